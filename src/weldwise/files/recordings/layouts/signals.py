"""A table of signals, whose parts are turned into numbers as they are read."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property

import numpy as np
import pyarrow as pa

from weldwise.errors import InputError
from weldwise.files.columns import find_column
from weldwise.files.options import RecordingOptions
from weldwise.files.recordings.vocabulary import weld_header
from weldwise.files.tables.categories import unescaped
from weldwise.files.tables.grid import Grid, Sheet, as_text, is_text
from weldwise.files.tables.numerals import agreed_mark
from weldwise.files.tables.quantities import TextColumn
from weldwise.welding.units import split_header

_COLUMNS_SEEN = 50


@dataclass(frozen=True)
class SignalTable:
    """`first` is the first of `parts`, from which the layout and the decimal mark are found."""

    sheet: Sheet
    first: Grid
    parts: Iterator[Grid]
    options: RecordingOptions

    @property
    def headers(self) -> list[str]:
        return self.sheet.headers

    @cached_property
    def weld(self) -> int | None:
        """The place of the column that names the weld."""
        named = self.options.weld_column
        header = find_column(self.headers, named, self.sheet.source) if named else weld_header(self.headers)
        return None if header is None else self.headers.index(header)

    @cached_property
    def stated(self) -> dict[str, str]:
        """What the lines above the header say, as `Program;7` or `# Program: 7`."""
        lines = ([cell.strip() for cell in line if cell.strip()] for line in self.sheet.preamble)
        pairs = (re.split("[:=]", cells[0], maxsplit=1) if len(cells) == 1 else cells for cells in lines)
        found = {pair[0].strip("#:= "): pair[1].strip() for pair in pairs if len(pair) > 1}
        return {name: value for name, value in found.items() if name and value}

    @cached_property
    def mark(self) -> str | None:
        places = [at for at, cells in enumerate(self.first.columns[:_COLUMNS_SEEN]) if is_text(cells)]
        columns = [self._column(self.first, at) for at in places if at != self.weld]
        found = (
            self.options.table.decimal
            or self.sheet.decimal
            or agreed_mark(mark for column in columns for mark in column.marks)
        )
        return found or ("." if all(column.usual_mark(self.sheet.separator) for column in columns) else None)

    def is_numeric(self, place: int) -> bool:
        if not is_text(self.first.columns[place]):
            return True
        found = self._column(self.first, place).quantities(self.mark or ".")
        return found is not None or self.first.columns[place].null_count == len(self.first)

    def numbers(self, grid: Grid, place: int) -> np.ndarray:
        if not is_text(grid.columns[place]):
            return grid.columns[place].to_numpy(zero_copy_only=False)
        return self.parsed(self._column(grid, place))

    def parsed(self, column: TextColumn) -> np.ndarray:
        found = column.quantities(self.mark, given=bool(self.options.table.decimal), strict=True)
        assert found is not None
        if found.header != column.header:
            unit = split_header(found.header)[1]
            raise InputError(
                f"{column.source}: put the unit {unit} in the header {column.header!r}, not in its cells."
            )
        self.sheet.notes.extend(found.notes)
        return found.values

    def names(self, grid: Grid) -> list[str] | None:
        """The weld of each row, where each row is a weld."""
        if self.weld is None:
            return None
        names = texts(grid.columns[self.weld])
        if "" in names:
            raise self.unnamed(grid.rows[names.index("")])
        return names

    def details(self, grid: Grid, places: list[int]) -> list[dict[str, str]]:
        columns = {
            self.headers[at]: texts(grid.columns[at]) for at in places if self.headers[at] and at != self.weld
        }
        return [
            {header: cells[row] for header, cells in columns.items() if cells[row]}
            for row in range(len(grid))
        ]

    def unnamed(self, row: int) -> InputError:
        header = self.headers[self.weld or 0]
        return InputError(f"{self.sheet.source}, row {row}, column {header!r} is empty. Name the weld.")

    def _column(self, grid: Grid, place: int) -> TextColumn:
        return TextColumn(
            self.sheet.source, self.headers[place], grid.rows, grid.columns[place], grid.stored.get(place)
        )


def texts(cells: pa.Array) -> list[str]:
    """Ids as `columns.labels` gives them, so that signals and labels match."""
    if pa.types.is_floating(cells.type):
        return ["" if cell is None else f"{cell + 0.0:.15g}" for cell in cells.to_pylist()]
    names = unescaped(as_text(cells)).fill_null("").to_pylist()
    # A program that holds its ids as floats writes 7 as 7.0.
    return [name[:-2] for name in names] if all(re.fullmatch(r"\d+\.0|", name) for name in names) else names
