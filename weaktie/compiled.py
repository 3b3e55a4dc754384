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
from llvmlite import ir
from numba import extending, types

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


@extending.intrinsic
def prefetch(_: Any, array: Any, index: Any) -> Any:
    """Start loading an array's element number `index`, which may lie outside it, into the processor's cache.

    On a large network, loops that jump from user to user otherwise spend most of their time waiting for memory.
    """

    def emit(context: Any, builder: Any, signature: Any, values: Any) -> None:
        data = context.make_array(array)(context, builder, values[0]).data
        address = builder.gep(data, [context.cast(builder, values[1], index, types.intp)])
        pointer, flag = ir.IntType(8).as_pointer(), ir.IntType(32)
        hint = builder.module.declare_intrinsic(
            "llvm.prefetch", [pointer], ir.FunctionType(ir.VoidType(), [pointer, flag, flag, flag])
        )
        builder.call(hint, [builder.bitcast(address, pointer), flag(0), flag(3), flag(1)])

    return types.void(array, index), emit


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
