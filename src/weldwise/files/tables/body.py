"""The lines below the header of a text file, as a grid."""

import io
from dataclasses import dataclass, field

import numpy as np
import pyarrow as pa
import pyarrow.csv

from weldwise.errors import InputError
from weldwise.files.tables.categories import holds_ids
from weldwise.files.tables.grid import Grid, is_text, text_grid, trimmed
from weldwise.files.tables.headers import is_id_header
from weldwise.files.tables.numerals import agreed_mark, is_number
from weldwise.files.tables.quantities import TextColumn
from weldwise.files.tables.separators import SPACES, WIDE_SPACES, split_lines
from weldwise.welding.units import is_unit, split_header
from weldwise.wording import quoted, rows_text

_MOST_EXPECTED = 200


@dataclass
class Body:
    """`numeric` is the columns that are parsed straight into numbers, for as long as that succeeds."""

    source: str
    separator: str
    headers: list[str]
    notes: list[str] = field(default_factory=list)
    numeric: set[int] = field(default_factory=set)
    decimal: str | None = None

    def expect_numbers(self, first: Grid, decimal: str | None) -> None:
        """Choose the columns that are surely measurements, if the first rows leave no doubt of the mark."""
        columns = {
            place: TextColumn(self.source, header, first.rows, cells)
            for place, (header, cells) in enumerate(
                zip(self.headers[:_MOST_EXPECTED], first.columns, strict=False)
            )
            if not is_id_header(header) and not holds_ids(header, cells)
        }
        self.decimal = decimal or agreed_mark(mark for column in columns.values() for mark in column.marks)
        for place, column in columns.items() if self.decimal and not self.notes else ():
            # Whole numbers without a unit may yet turn out to be ids.
            is_measured = self.decimal in column.marks or is_unit(split_header(column.header)[1] or "")
            if is_measured and column.marks and all(column.sample):
                self.numeric.add(place)

    def grid(self, block: str, row: int) -> Grid:
        grid = self._regular_grid(block, row)
        if grid is None and self.numeric:
            self.numeric.clear()
            grid = self._regular_grid(block, row)
        return grid or self.ragged_grid(list(split_lines(io.StringIO(block), self.separator)), row)

    def _regular_grid(self, block: str, row: int) -> Grid | None:
        """The fast way, for a block in which every line has one cell per header."""
        if self.separator in (SPACES, WIDE_SPACES) or ('"' in block and f'{self.separator} "' in block):
            return None
        names = [str(place) for place in range(len(self.headers))]
        content = block.encode()
        try:
            table = pyarrow.csv.read_csv(
                pa.BufferReader(content),
                pyarrow.csv.ReadOptions(column_names=names, block_size=len(content) + 1, use_threads=False),
                pyarrow.csv.ParseOptions(
                    delimiter=self.separator, newlines_in_values='"' in block, ignore_empty_lines=False
                ),
                pyarrow.csv.ConvertOptions(
                    column_types={
                        name: pa.float64() if int(name) in self.numeric else pa.large_string()
                        for name in names
                    },
                    decimal_point=self.decimal or ".",
                    null_values=[""],
                    strings_can_be_null=True,
                    check_utf8=False,
                ),
            )
        except pa.ArrowInvalid:
            return None
        if '"' in block and len(table) < block.count("\n"):
            return None
        columns = [column.chunk(0) for column in table.combine_chunks().columns]
        if not block.isascii() or any(space in block for space in " \t" if space != self.separator):
            columns = [trimmed(column) if is_text(column) else column for column in columns]
        return Grid(np.arange(row, row + len(table)), columns)

    def ragged_grid(self, lines: list[list[str]], first_row: int) -> Grid:
        width, short = len(self.headers), []
        named = max((at + 1 for at, header in enumerate(self.headers) if header), default=width)
        for row, line in enumerate(lines, start=first_row):
            if line and "\n" in line[-1]:
                self._check_quote(line[-1], row)
            if named <= len(line) and not any(line[width:]):
                continue
            if not self._holds_values(line):
                line[:] = [" ".join(line).strip()]
            elif len(line) > width or self.separator in (SPACES, WIDE_SPACES):
                raise InputError(
                    f"{self.source}, row {row} has {len(line)} cells, but there are {width} headers: "
                    f"{quoted(self.separator.join(line))}. Put quotes around any cell that holds "
                    f"{self.separator[0]!r}, or save the table with tabs or semicolons between its columns."
                )
            else:
                short.append(row)
        if short:
            self.notes.append(f"There are fewer cells than headers in {rows_text(short)}; the last are gaps.")
        return text_grid(range(first_row, first_row + len(lines)), lines, width)

    def _holds_values(self, line: list[str]) -> bool:
        """A remark below the table may hold any number of separators."""
        count = sum(map(is_number, line[:50]))
        if self.separator in (SPACES, WIDE_SPACES):
            return 2 * count > min(len(line), 50)
        is_remark = bool(line) and (
            line[0].startswith(("#", "*")) or ":" in line[0] or line[0].count(" ") > 2
        )
        return sum(map(bool, line)) > 1 and (count > 1 or not is_remark)

    def _check_quote(self, cell: str, row: int) -> None:
        if any(part.count(self.separator) == len(self.headers) - 1 > 0 for part in cell.split("\n")[1:]):
            raise InputError(
                f"{self.source}, row {row}: the quote before {quoted(cell)} is not closed, and takes in the "
                "rows after it. Close or remove it."
            )
