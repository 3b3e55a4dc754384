"""Where the backend computes. Each one takes a GPU by itself when it can use one."""

import shutil
import subprocess
from functools import cache

import keras

#: Each backend's name, and what gives it an NVIDIA GPU.
BACKENDS = {
    "tensorflow": ("TensorFlow", 'pip install "tensorflow[and-cuda]" (on Linux or WSL2)'),
    "jax": ("JAX", 'pip install "jax[cuda12]"'),
    "torch": ("PyTorch", "pip install --force-reinstall torch"),
}


@cache
def has_gpu() -> bool:
    """Whether the backend runs on a GPU."""
    return any(device.lower().startswith(("gpu", "cuda")) for device in keras.distribution.list_devices())


@cache
def installed_gpu() -> str | None:
    """The name of this machine's first NVIDIA GPU according to its driver, whatever the backend can use."""
    if not (program := shutil.which("nvidia-smi")):
        return None
    try:
        command = [program, "--query-gpu=name", "--format=csv,noheader"]
        names = subprocess.run(command, capture_output=True, text=True, timeout=10, check=True).stdout
    except (OSError, subprocess.SubprocessError):
        return None
    return names.strip().partition("\n")[0] or None


def device_note() -> str:
    """The device in use, and how to bring in a GPU that is present but idle."""
    backend, install = BACKENDS.get(keras.backend.backend(), (keras.backend.backend(), "its GPU build"))
    gpu = installed_gpu()
    if has_gpu():
        return f"Running on the GPU{f' ({gpu})' if gpu else ''} with {backend}."
    if gpu:
        return f"Running on the CPU: this machine has a GPU ({gpu}), but {backend} cannot use it. To add it: {install}"
    return f"Running on the CPU with {backend}."
