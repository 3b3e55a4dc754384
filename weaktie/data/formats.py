"""Telling a file's format from its content, and opening it as a table."""

import os
from typing import Any

import pandas as pd
import pyarrow as pa

from weaktie.data.delimited import read_delimited
from weaktie.data.files import Upload, as_utf8, fetch, reading
from weaktie.data.frames import from_frame
from weaktie.data.options import DataOptions
from weaktie.data.table import Table
from weaktie.errors import InputError


def open_table(source: Any, what: str, options: DataOptions) -> Table:
    """The table in a path, an upload, a frame or a graph. `what` is "data" or the option that names the file."""
    if isinstance(source, Table):
        return source
    if isinstance(source, pd.DataFrame):
        return from_frame(f"the {what} table", source)
    if not isinstance(source, Upload | str | os.PathLike):
        raise InputError(f"{what} must be a path, a pandas frame or a networkx graph, not a {type(source).__name__}.")
    file = fetch(source)
    with reading(file.name, "a table", pa.ArrowException):
        return read_delimited(file.name, as_utf8(file, options.encoding), options.header if what == "data" else None)
