"""From a path or an upload to bytes, unpacked and within the limits."""

import gzip
import io
import os
import zipfile
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from pathlib import Path

import charset_normalizer

from weaktie.data import limits
from weaktie.errors import InputError

_BLOCK = 2**24


@dataclass(frozen=True, eq=False)
class Upload:
    """A file in memory. Its name is only ever shown, never opened."""

    name: str
    content: bytes = field(repr=False)

    def __str__(self) -> str:
        return self.name


@contextmanager
def reading(name: str, kind: str, *faults: type[Exception]) -> Iterator[None]:
    """Turn a parser's complaints into a message about the file."""
    try:
        yield
    except InputError:
        raise
    except faults as fault:
        cause = f"it lacks {fault}" if isinstance(fault, KeyError) else str(fault)
        raise InputError(f"{name} could not be read as {kind}: {cause[:200].rstrip('.')}.") from None


def fetch(source: Upload | str | os.PathLike[str]) -> Upload:
    """The file's content, out of its gzip or single-file zip wrapping."""
    file = source if isinstance(source, Upload) else _from_disk(Path(os.path.expanduser(source)))
    limits.check_size(file.name, len(file.content), limits.MAX_BYTES)
    with reading(file.name, "a compressed file", OSError, EOFError, RuntimeError, zlib.error, zipfile.BadZipFile):
        if file.content.startswith(b"\x1f\x8b"):
            file = Upload(file.name, _gunzip(file))
        elif file.content.startswith(b"PK\x03\x04"):
            file = Upload(file.name, _unzip(file))
    if not file.content or file.content.isspace():
        raise InputError(f"{file.name} is empty.")
    return file


def as_utf8(file: Upload, encoding: str | None) -> bytes:
    """A text file's content in UTF-8."""
    if encoding:
        with reading(file.name, f"{encoding} text", LookupError, UnicodeError):
            return file.content.decode(encoding).removeprefix("\ufeff").encode()
    # Tables of ids look like noise, so no reading is ruled out for being untidy, and UTF-8 wins whenever it is valid.
    matches = charset_normalizer.from_bytes(file.content, cp_isolation=["utf_8", "utf_16", "cp1252"], threshold=10)
    match = min(matches, key=lambda each: each.encoding != "utf_8", default=None)
    if match is None:
        raise InputError(f"{file.name} is not UTF-8, UTF-16 or Windows-1252 text. Name its encoding with --encoding.")
    return file.content if match.encoding == "utf_8" and not match.bom else str(match).encode()


def _from_disk(path: Path) -> Upload:
    try:
        limits.check_size(path.name, path.stat().st_size, limits.MAX_BYTES)
        return Upload(path.name, path.read_bytes())
    except OSError as fault:
        raise InputError(f"{path} could not be opened: {fault.strerror}.") from None


def _gunzip(file: Upload) -> bytes:
    unpacked = io.BytesIO()
    with gzip.open(io.BytesIO(file.content)) as stream:
        while block := stream.read(_BLOCK):
            limits.check_unpacked(file.name, len(file.content), unpacked.tell() + len(block), limits.MAX_BYTES)
            unpacked.write(block)
    return unpacked.getvalue()


def _unzip(file: Upload) -> bytes:
    """The one file in a zip archive. A workbook is a zip archive too, and stays as it is."""
    with zipfile.ZipFile(io.BytesIO(file.content)) as archive:
        members = [each for each in archive.infolist() if not each.is_dir() and "__MACOSX" not in each.filename]
        is_workbook = any(each.filename in ("[Content_Types].xml", "mimetype") for each in members)
        limit = limits.MAX_DOCUMENT_BYTES if is_workbook else limits.MAX_BYTES
        limits.check_unpacked(file.name, len(file.content), sum(each.file_size for each in members), limit)
        if is_workbook:
            return file.content
        if len(members) != 1:
            raise InputError(f"{file.name} holds {len(members)} files. Unpack it and choose one.")
        return archive.read(members[0])
