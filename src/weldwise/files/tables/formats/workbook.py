"""Excel and OpenDocument workbooks."""

from collections.abc import Sequence
from itertools import compress, repeat
from typing import Any, BinaryIO

import numpy as np
import pyarrow as pa
from python_calamine import CalamineSheet, CalamineWorkbook, SheetTypeEnum, SheetVisibleEnum

from weldwise.errors import InputError, LimitError
from weldwise.files import limits
from weldwise.files.opening import parsing
from weldwise.files.options import TableOptions
from weldwise.files.tables.grid import Grid, Sheet, cell_text
from weldwise.files.tables.layout import HEAD_LINES, find_layout
from weldwise.files.tables.packed import FAR_CELLS_REMEDY, Block, check_packed

_KIND = "an .xlsx, .xls or .ods workbook without a password"


def read(stream: BinaryIO, source: str, options: TableOptions, most_columns: int) -> Sheet:
    with stream, parsing(source, _KIND):
        merges = check_packed(stream, source)
        stream.seek(0)
        book = CalamineWorkbook.from_filelike(stream)
        names = [sheet.name for sheet in book.sheets_metadata if sheet.typ == SheetTypeEnum.WorkSheet]
        visible = [sheet.name for sheet in book.sheets_metadata if sheet.visible == SheetVisibleEnum.Visible]
        wanted = [name for name in names if name in visible] or names
        if options.sheet is not None:
            wanted = [_named(names, options.sheet, source)]
        sheets = [book.get_sheet_by_name(name, load_merged_cells=merges is None) for name in wanted]
    if not sheets:
        raise InputError(f"{source} has no sheet of cells. Save the table again.")
    # A cover page or a key to the codes is much smaller than the table itself.
    largest = max(sheet.height * sheet.width for sheet in sheets)
    failures = []
    for sheet in sorted(
        sheets, key=lambda sheet: 5 * sheet.height * sheet.width < largest or sheet.width < 2
    ):
        try:
            found = _read_sheet(
                sheet,
                sheet.merged_cell_ranges if merges is None else merges[sheet.name],
                source,
                options,
                most_columns,
            )
        except LimitError:
            raise
        except InputError as error:
            failures.append(error)
            continue
        if others := [repr(other.name) for other in sheets if other is not sheet and other.height]:
            found.notes.append(
                f"Sheet {sheet.name!r} was read; --sheet chooses another: {', '.join(others)}."
            )
        return found
    raise failures[0]


def _named(names: list[str], wanted: str | int, source: str) -> str:
    by_name = {name.strip().casefold(): name for name in names}
    by_number = {str(number): name for number, name in enumerate(names, start=1)}
    key = str(wanted).strip().casefold()
    if name := (by_number if isinstance(wanted, int) else by_number | by_name).get(key):
        return name
    raise InputError(f"{source} has no sheet {wanted!r}. Its sheets are {', '.join(map(repr, names))}.")


def _read_sheet(
    sheet: CalamineSheet, merged: list[Block], source: str, options: TableOptions, most_columns: int
) -> Sheet:
    bottom, right = sheet.end or (0, 0)
    limits.check_limit(source, right + 1, most_columns, "columns", FAR_CELLS_REMEDY)
    limits.check_limit(source, (bottom + 1) * (right + 1), limits.WORKBOOK_CELLS, "cells", FAR_CELLS_REMEDY)
    with parsing(source, _KIND):
        cells: list[list[Any]] = sheet.to_python(skip_empty_area=False)
    reach = HEAD_LINES + (options.header_row or 0)
    # Across a row, a merged cell is a group's name only in the header. Below it, it is a remark.
    head = _texts(_unmerged([list(row) for row in cells[:reach]], merged, across=False))
    layout = find_layout(head, range(1, len(head) + 1), options, source)
    if layout.header is not None and merged:
        groups = [block for block in merged if 0 < layout.start - block[0][0] <= 3 and _is_group(block, head)]
        head = _texts(_unmerged(head, groups, across=True))
        layout = find_layout(head, range(1, len(head) + 1), options, source)
    body = _unmerged(cells, merged, across=False)[layout.start :]
    headers = layout.headers + [""] * (right + 1 - len(layout.headers))
    columns = [_column(cells) for cells in zip(*body, strict=True)]
    columns += [_column([""] * len(body))] * (len(headers) - len(columns))
    stored = {place: marks for place, (_, marks) in enumerate(columns)}
    grid = Grid(np.arange(layout.start, len(cells)) + 1, [values for values, _ in columns], stored)
    header_row = None if layout.header is None else layout.header + 1
    return Sheet(source, headers, iter([grid]), header_row=header_row, preamble=head[: layout.header or 0])


def _column(cells: Sequence[Any]) -> tuple[pa.Array, np.ndarray]:
    """The cells, and which are stored as numbers. As text, a formula's result loses the noise in its last digits."""
    stored = np.fromiter(map(isinstance, cells, repeat(float)), bool, len(cells))
    if stored.any() and stored.sum() + cells.count("") == len(cells):
        values = np.zeros(len(cells))
        values[stored] = list(compress(cells, stored.tolist()))
        if np.all(np.abs(values) < 1e9) and np.array_equal(values, values.round(6)):
            return pa.array(values + 0.0, mask=~stored), stored
    return pa.array([cell_text(cell) or None for cell in cells], pa.large_string()), stored


def _is_group(block: Block, head: list[list[str]]) -> bool:
    """A merged cell that stands alone in the first column of its row is a title."""
    (top, left), _ = block
    return top < len(head) and (left > 0 or sum(map(bool, head[top])) > 1)


def _texts(cells: list[list[Any]]) -> list[list[str]]:
    return [list(map(cell_text, row)) for row in cells]


def _unmerged(cells: list[list[Any]], merged: list[Block], *, across: bool) -> list[list[Any]]:
    """Repeats each merged cell's value down its block, and across it if asked."""
    for (top, left), (bottom, right) in merged:
        if top < len(cells) and left < len(cells[top]):
            end = min(right + 1, len(cells[top])) if across else left + 1
            for row in cells[top : bottom + 1]:
                row[left:end] = [cells[top][left]] * (end - left)
    return cells
