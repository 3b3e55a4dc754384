"""Tables whose columns already have types: frames, Parquet files and lists of records."""

from collections.abc import Iterable, Mapping, Sequence
from typing import Any

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from weaktie.data import limits
from weaktie.data.files import Upload
from weaktie.data.table import Table, distinct_names


def from_frame(name: str, frame: pd.DataFrame) -> Table:
    limits.check_count(name, len(frame), limits.MAX_ROWS, "rows")
    header = not all(isinstance(label, int) for label in frame.columns)
    if any(level and level not in frame.columns for level in frame.index.names) or frame.index.dtype == "str":
        frame = frame.reset_index(allow_duplicates=True)
    names = distinct_names([str(label) if header else "" for label in frame.columns])
    return Table(name, pa.table([_column(column) for _, column in frame.items()], names=names), header)


def from_parquet(file: Upload) -> Table:
    from pyarrow import parquet

    source = parquet.ParquetFile(pa.BufferReader(file.content))
    about = source.metadata
    limits.check_count(file.name, about.num_rows, limits.MAX_ROWS, "rows")
    unpacked = sum(about.row_group(group).total_byte_size for group in range(about.num_row_groups))
    limits.check_size(f"{file.name}, unpacked,", unpacked, limits.MAX_BYTES)
    names = [name for name in source.schema_arrow.names if not name.startswith("__index_level_")]
    cells = source.read(names)
    header = not all(name.isdecimal() for name in names)
    names = distinct_names([name if header else "" for name in cells.column_names])
    return Table(file.name, pa.table([_simple(column) for column in cells.columns], names=names), header)


def from_records(name: str, records: Sequence[Mapping[Any, Any]], first: Mapping[str, Iterable[Any]]) -> Table:
    """A table with the columns in `first`, then one for each key that the records have."""
    limits.check_count(name, len(records), limits.MAX_ROWS, "rows")
    keys = list({key: None for record in records for key in record})
    limits.check_count(name, len(keys), limits.MAX_COLUMNS, "columns")
    columns = [*first.values(), *([record.get(key) for record in records] for key in keys)]
    return Table(
        name, pa.table([text_column(each) for each in columns], names=distinct_names([*first, *map(str, keys)]))
    )


def text_column(values: Iterable[Any]) -> pa.Array:
    """Values of mixed types as text."""
    return pa.array([cell_text(value) for value in values], pa.string())


def cell_text(value: Any) -> str:
    """A value as it would be typed. A float too long to be exact keeps an exponent, which marks it as rounded."""
    if isinstance(value, str):
        return value if value.isascii() else value.encode(errors="replace").decode()  # JSON may hold half an emoji
    if isinstance(value, list | set | np.ndarray):
        return " ".join(map(cell_text, value))
    if value is None or value is pd.NA or value != value:
        return ""
    if isinstance(value, float) and value.is_integer():
        return str(int(value)) if abs(value) < 1e15 else f"{value:.15e}"
    return str(value)


def _column(values: pd.Series) -> pa.Array | pa.ChunkedArray:
    try:
        column = pa.array(values, from_pandas=True)
    except (pa.ArrowException, OverflowError, UnicodeError):
        return text_column(values)
    return _simple(column)


def _simple(column: pa.Array | pa.ChunkedArray) -> pa.Array | pa.ChunkedArray:
    """A column as text, numbers or times. Lists are joined with spaces."""
    kind = column.type
    if pa.types.is_dictionary(kind):
        return _simple(column.cast(kind.value_type))
    if pa.types.is_integer(kind) or pa.types.is_floating(kind) or pa.types.is_timestamp(kind):
        return column
    if pa.types.is_list(kind) and pa.types.is_string(kind.value_type):
        return pc.binary_join(column, " ")
    try:
        return column.cast(pa.string())
    except pa.ArrowException:
        return text_column(column.to_pylist())
