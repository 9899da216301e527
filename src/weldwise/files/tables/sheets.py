"""Opening a table of any format, or a DataFrame."""

import io
import sys
from dataclasses import replace
from importlib import import_module
from pathlib import Path
from typing import BinaryIO

import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from weldwise.errors import InputError
from weldwise.files import limits
from weldwise.files.atomic import PathLike
from weldwise.files.opening import open_binary
from weldwise.files.options import TableOptions
from weldwise.files.tables import formats
from weldwise.files.tables.frames import open_frame
from weldwise.files.tables.grid import Grid, Sheet, is_text
from weldwise.files.tables.numerals import parse_numeral


def open_sheet(source: PathLike | pd.DataFrame, options: TableOptions, most_columns: int) -> Sheet:
    if isinstance(source, pd.DataFrame):
        sheet = open_frame(source, most_columns)
    else:
        stream = _standard_input() if str(source) == "-" else open_binary(source)
        name = "standard input" if str(source) == "-" else str(source)
        try:
            sheet = _open_stream(
                stream if stream.seekable() else _copied(stream, name), name, options, most_columns
            )
        except BaseException:
            stream.close()
            raise
    if options.missing:
        return replace(sheet, parts=(_without(grid, list(options.missing)) for grid in sheet.parts))
    return sheet


def _open_stream(stream: BinaryIO, name: str, options: TableOptions, most_columns: int) -> Sheet:
    start = stream.read(64)
    stream.seek(0)
    reader = import_module(f"{formats.__name__}.{formats.format_of(start, Path(name).suffix.lower())}")
    return reader.read(stream, name, options, most_columns)


def _standard_input() -> BinaryIO:
    if sys.stdin is None or sys.stdin.isatty():
        raise InputError("'-' stands for a table on standard input, but none is piped in. Name a file.")
    return _copied(sys.stdin.buffer, "standard input")


def _copied(stream: BinaryIO, name: str) -> BinaryIO:
    copy = io.BytesIO()
    while block := stream.read(1 << 20):
        copy.write(block)
        limits.check_limit(name, copy.tell(), limits.TABLE_BYTES, "bytes", "Save it as a file.")
    copy.seek(0)
    return copy


def _without(grid: Grid, missing: list[str]) -> Grid:
    numbers = [n.value(".") for n in map(parse_numeral, missing) if n and n.kind == "exact" and not n.unit]
    texts = missing + [
        f"{n:.{digits}f}".replace(".", mark)
        for n in numbers
        for digits in range(1, 7)
        for mark in ".,"
        if round(n, digits) == n
    ]
    columns = []
    for column in grid.columns:
        cells, codes = (
            (column, texts) if is_text(column) else (pc.cast(column, pa.float64(), safe=False), numbers)
        )
        columns.append(pc.if_else(pc.is_in(cells, pa.array(codes, cells.type)), None, column))
    return replace(grid, columns=columns)
