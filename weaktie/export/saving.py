"""Putting an export on disk."""

import os
from collections.abc import Collection
from pathlib import Path

from weaktie.errors import InputError
from weaktie.store import replacing


def format_of(path: str | os.PathLike[str], formats: Collection[str]) -> str:
    """The format that a path's ending names."""
    ending = Path(path).suffix.lower().removeprefix(".")
    if ending not in formats:
        raise InputError(f"{Path(path).name} must end in one of {', '.join(f'.{each}' for each in formats)}.")
    return ending


def save(path: str | os.PathLike[str], content: bytes) -> None:
    """Write a file whole or not at all."""
    try:
        with replacing(Path(os.path.expanduser(path))) as draft:
            draft.write_bytes(content)
    except OSError as fault:
        raise InputError(f"{path} could not be written: {fault.strerror}.") from None
