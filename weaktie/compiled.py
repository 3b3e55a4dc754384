"""Compiled loops, and running them on every core.

Kernels are serial and release the GIL. numba's own `parallel=True` aborts the process when two threads enter it on the
fallback threading layer, and the dashboard has a thread for each visitor.
"""

import hashlib
import os
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import Any, TypeVar, cast

import numba

from weaktie import progress

F = TypeVar("F", bound=Callable[..., Any])
T = TypeVar("T")

CORES = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1

#: Kernels allocate nothing, so they need no reference counts, which cost more than a small function's own work.
OPTIONS = {"nogil": True, "error_model": "numpy", "_nrt": False, "no_cfunc_wrapper": True}


def kernel(function: F) -> F:
    """Compile `function` on first use and keep the result on disk. The caller allocates all of its arrays."""
    try:
        return cast(F, numba.njit(cache=True, **OPTIONS)(function))
    except RuntimeError:  # no folder is writable
        return cast(F, numba.njit(**OPTIONS)(function))


def inner(function: F) -> F:
    """Compile a function that only kernels call."""
    return cast(F, numba.njit(forceinline=True, no_cpython_wrapper=True, **OPTIONS)(function))


def source_digest(*folders: Path) -> str:
    """A short hash of the Python files directly in `folders`, to tie cached work to the code that made it."""
    files = sorted(file for folder in folders for file in folder.glob("*.py"))
    return hashlib.sha256(b"".join(file.read_bytes() for file in files)).hexdigest()[:12]


def in_blocks(work: Callable[[int, int], T], count: int, size: int, label: str | None = None) -> list[T]:
    """Call `work(start, stop)` on consecutive blocks of range(count), on all cores, and give the results in order."""
    if count <= size:
        return [work(0, count)]
    starts = range(0, count, size)
    pool = ThreadPoolExecutor(CORES)
    try:
        results = []
        for result in pool.map(lambda start: work(start, min(start + size, count)), starts):
            results.append(result)
            if label:
                progress.report(label, len(results), len(starts))
        return results
    finally:
        pool.shutdown(cancel_futures=True)
