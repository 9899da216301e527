"""Tables on their way out. Text stays text in a spreadsheet, and numbers stay numbers."""

import csv
import io
import re
from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from itertools import chain
from pathlib import Path
from typing import BinaryIO

import numpy as np
import pandas as pd

from weldwise.errors import InputError, LimitError
from weldwise.files.atomic import PathLike, replacing
from weldwise.files.opening import open_binary, parsing

_FORMULA = re.compile(r"'*\s*[=+\-@]")
_HARMLESS = re.compile(r"[+-]+|[+-]\d*\.?\d+(?:[eE][+-]?\d+)?")
_SHEET_ROWS = 1_048_575
# As text, a table takes several times its own memory.
_ROWS_AT_ONCE = 20_000


def csv_text(frame: pd.DataFrame) -> str:
    """CSV in which text that a spreadsheet would run as a formula has an apostrophe before it."""
    text = io.StringIO()
    writer = csv.writer(text, lineterminator="\n")
    writer.writerow(_csv_cell(str(header)) for header in frame.columns)
    writer.writerows(zip(*(_csv_cells(column) for _, column in frame.items()), strict=True))
    return text.getvalue()


def write_table(frame: pd.DataFrame, path: PathLike) -> None:
    """Write a `.csv`, `.xlsx` or `.parquet` file, whole or not at all."""
    writers: dict[str, Callable[[pd.DataFrame, Path], None]] = {
        ".csv": _write_csv,
        ".xlsx": _write_workbook,
        ".parquet": _write_parquet,
    }
    write = writers[table_suffix(path)]
    _protect_other_tables(path, frame)
    with replacing(path) as scratch:
        write(frame, scratch)


def table_suffix(path: PathLike) -> str:
    if (suffix := Path(path).suffix.lower()) not in (".csv", ".xlsx", ".parquet"):
        raise InputError(f"Cannot write a table to {path}. End its name in .csv, .xlsx or .parquet.")
    return suffix


def write_batches(frames: Iterator[pd.DataFrame], path: PathLike) -> None:
    """`write_table` for a table that comes in one or more parts with the same columns and types."""
    import pyarrow as pa
    from pyarrow import parquet

    if (suffix := table_suffix(path)) == ".xlsx":
        return write_table(pd.concat(frames, ignore_index=True), path)
    first = next(frames)
    _protect_other_tables(path, first)
    with replacing(path) as scratch:
        if suffix == ".csv":
            _write_csv(first, scratch, frames)
        else:
            schema = pa.Schema.from_pandas(first, preserve_index=False)
            with parquet.ParquetWriter(scratch, schema) as writer:
                for frame in chain([first], frames):
                    writer.write_table(pa.Table.from_pandas(frame, schema, preserve_index=False))
    return None


def _protect_other_tables(path: PathLike, frame: pd.DataFrame) -> None:
    """A command may replace its own earlier result, known by its headers, but no other table."""
    if not Path(path).is_file() or not Path(path).stat().st_size:
        return
    with open_binary(path) as file, suppress(InputError), parsing(path, "a table"):
        if _has_headers(file, table_suffix(path), frame):
            return
    raise InputError(f"{path} exists, and holds another table. Choose another name, or delete it first.")


def _has_headers(file: BinaryIO, suffix: str, frame: pd.DataFrame) -> bool:
    headers = list(map(str, frame.columns))
    if suffix == ".xlsx":
        from python_calamine import CalamineWorkbook

        from weldwise.files.tables.packed import check_packed

        check_packed(file, "")
        file.seek(0)
        book = CalamineWorkbook.from_filelike(file)
        sheets = (book.get_sheet_by_name(name, load_merged_cells=False) for name in book.sheet_names)
        return [sheet.to_python(nrows=1) for sheet in sheets] == [[headers]]
    if suffix == ".parquet":
        from pyarrow import parquet

        return parquet.read_schema(file).names == headers
    line = csv_text(frame.iloc[:0]).encode("utf-8-sig")
    return file.read(len(line)) == line


def _write_csv(first: pd.DataFrame, path: Path, others: Iterable[pd.DataFrame] = ()) -> None:
    header = csv_text(first.iloc[:0])
    # Without the byte-order mark, Excel garbles µ and °.
    with path.open("w", encoding="utf-8-sig", newline="") as file:
        file.write(header)
        for frame in chain([first], others):
            for start in range(0, len(frame), _ROWS_AT_ONCE):
                file.write(csv_text(frame.iloc[start : start + _ROWS_AT_ONCE])[len(header) :])


def _write_parquet(frame: pd.DataFrame, path: Path) -> None:
    frame.astype({header: "str" for header in frame if frame[header].dtype == object}).to_parquet(
        path, index=False
    )


def _write_workbook(frame: pd.DataFrame, path: Path) -> None:
    import xlsxwriter

    if len(frame) > _SHEET_ROWS:
        raise LimitError(
            f"A sheet holds {_SHEET_ROWS:,} rows, not {len(frame):,}. Write a .csv file instead."
        )
    content = io.BytesIO()
    with xlsxwriter.Workbook(content, {"in_memory": True}) as book:
        sheet, bold = book.add_worksheet(), book.add_format({"bold": True})
        sheet.freeze_panes(1, 0)
        for place, (header, column) in enumerate(frame.items()):
            sheet.write_string(0, place, str(header), bold)
            sheet.set_column(place, place, max(len(str(header)) + 2, 10))
            for row, cell in enumerate(_cells(column), start=1):
                if isinstance(cell, int | float) and abs(cell) < 1e15:
                    sheet.write_number(row, place, float(f"{cell:.15g}"))
                elif cell is not None:
                    sheet.write_string(row, place, str(cell))
    path.write_bytes(content.getvalue())


def _cells(column: pd.Series) -> list[object]:
    """Plain numbers and text, with None for gaps."""
    if column.dtype == np.float32:
        column = pd.Series(column.to_numpy().astype(str).astype(float))
    cells = column.astype(object).where(column.notna(), None).tolist()
    return cells if column.dtype.kind in "fiu" or column.dtype == "str" else [_plain(cell) for cell in cells]


def _plain(cell: object) -> object:
    cell = cell.item() if isinstance(cell, np.generic) else cell
    return str(cell) if isinstance(cell, bool) else cell


def _csv_cells(column: pd.Series) -> list[str]:
    """Each distinct value is worded once, but for mixed columns, where 1 and True would count as one."""
    if column.dtype == object:
        return list(map(_csv_cell, _cells(column)))
    codes, values = column.factorize()
    return np.array([*map(_csv_cell, _cells(pd.Series(values))), ""], object)[codes].tolist()


def _csv_cell(cell: object) -> str:
    if isinstance(cell, float):
        return f"{cell + 0.0:.15g}"
    text = "" if cell is None else str(cell)
    return f"'{text}" if _FORMULA.match(text) and not _HARMLESS.fullmatch(text) else text
