"""Rows among and below the values that are not values: blanks, remarks, totals and repeated headers."""

import re
from collections.abc import Sequence

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from weldwise.errors import InputError
from weldwise.files.tables.grid import Grid, Sheet, as_text, count, flags, is_text
from weldwise.files.tables.headers import is_units_row, tidied
from weldwise.files.tables.numerals import is_gap, is_number
from weldwise.welding.units import split_header
from weldwise.wording import quoted, rows_text

_SUMMARY = (
    r"^(?:(?:grand |sub ?)?totals?|sum|summe|gesamt|mean|average|avg|mittelwert|median|min|max|minimum|maximum"
    r"|sd|st\.? ?dev|std(?:\.? ?dev)?|standard deviation|count|range|overall)(?: values?)?[.:]?$"
)
_RULE = re.compile(r":?[-=_]{3,}:?|```\w*")
_SAMPLE = 200


def without_remarks(grid: Grid, sheet: Sheet) -> Grid:
    """Notes in `sheet` what is left out, but for blank rows, rules and repeated headers."""
    if sheet.has_types:
        return grid
    filled = np.full(len(grid), len(grid.columns), np.int32)
    for column in grid.columns:
        if column.null_count:
            filled -= flags(column.is_null())
    if not filled.all():
        grid, filled = grid.keep(filled > 0), filled[filled > 0]
    if not len(grid):
        return grid
    numeric = [at for at, column in enumerate(grid.columns[:_SAMPLE]) if _is_numeric(column)]
    usual = np.median(filled[:1000])
    suspect = _suspects(grid, sheet.headers, numeric, filled < usual)
    judge = _Judge(grid, sheet, numeric, usual)
    wanted, remarks = np.ones(len(grid), bool), {}
    for at, line in zip(np.flatnonzero(suspect).tolist(), grid.keep(suspect).lines(), strict=True):
        first = next(filter(None, line))
        if judge.is_rule_or_header(line, at):
            wanted[at] = False
        elif judge.starts_another_table(line, at):
            wanted[at:] = False
            sheet.notes.append(
                f"A second table starts in row {grid.rows[at]} ({quoted(first)}); it is left out."
            )
            break
        elif judge.is_remark(line, at) or judge.is_summary(line, at):
            wanted[at], remarks[grid.rows[at]] = False, first
    if remarks:
        shown = ", ".join(map(quoted, list(remarks.values())[:3]))
        sheet.notes.append(f"Left out as remarks or totals: {rows_text(remarks)} ({shown}).")
    return grid.keep(wanted)


def _is_numeric(column: pa.Array) -> bool:
    cells = [cell for cell in as_text(column[:_SAMPLE]).drop_null().unique().to_pylist() if not is_gap(cell)]
    return 2 * sum(map(is_number, cells[:40])) >= len(cells[:40]) > 0


def _starts_as_number(column: pa.Array) -> np.ndarray:
    """Text that sorts from `+` to `9` starts with a digit or a sign. All else gets a closer look."""
    if not is_text(column):
        return flags(column.is_valid())
    return flags(pc.and_(pc.greater_equal(column, "+"), pc.less(column, ":"))) & ~flags(
        pc.starts_with(column, "--")
    )


def _suspects(grid: Grid, headers: list[str], numeric: list[int], is_sparse: np.ndarray) -> np.ndarray:
    """A quick choice of the rows that deserve a closer look."""
    if not numeric:
        place = min(range(len(headers)), key=lambda at: grid.columns[at].null_count)
        first = as_text(grid.columns[place])
        is_rule = pc.match_substring_regex(first, f"^(?:{_RULE.pattern})$")
        return is_sparse | flags(is_rule) | flags(pc.equal(pc.utf8_lower(first), headers[place].lower()))
    fullest = min(numeric, key=lambda at: grid.columns[at].null_count)
    suspect = ~_starts_as_number(grid.columns[fullest])
    for place in [at for at, column in enumerate(grid.columns[:3]) if column.null_count < len(column)][:2]:
        column = grid.columns[place]
        if place != fullest and is_text(column) and len(words := _summary_words(column)):
            suspect |= flags(pc.is_in(column, words))
    suspect[-20:] = True
    return suspect


def _summary_words(column: pa.Array) -> pa.Array:
    cells = column.filter(pc.greater_equal(column, "A")).unique()
    return cells.filter(pc.match_substring_regex(cells, _SUMMARY, ignore_case=True))


class _Judge:
    def __init__(self, grid: Grid, sheet: Sheet, numeric: list[int], usual_filled: float) -> None:
        self.grid, self.sheet, self.numeric, self.usual_filled = grid, sheet, numeric, usual_filled
        self.names = [split_header(header)[0].lower() for header in sheet.headers[:_SAMPLE]]
        gaps = np.flatnonzero(np.diff(grid.rows) > 1)
        self.last_block = gaps[-1] + 1 if len(gaps) else len(grid)

    def is_rule_or_header(self, line: Sequence[str], at: int) -> bool:
        if all(_RULE.fullmatch(cell) for cell in line if cell):
            return True
        if any(is_number(line[column]) for column in self.numeric):
            return False
        names = [split_header(tidied(cell))[0].lower() for cell in line[:_SAMPLE]]
        if len(set(names) & set(self.names) - {""}) <= len(set(self.names) - {""}) / 2:
            return bool(self.numeric) and self._repeats_units(line, at)
        for cell, name, header in zip(line, names, self.sheet.headers, strict=False):
            unit = split_header(cell)[1]
            is_moved = name and name in self.names and name != split_header(header)[0].lower()
            if is_moved or (unit and unit != split_header(header)[1]):
                raise InputError(
                    f"{self.sheet.source}, row {self.grid.rows[at]} repeats the headers, but has {cell!r} "
                    f"under {header!r}. Give both parts of the table the same columns and units."
                )
        return True

    def _repeats_units(self, line: Sequence[str], at: int) -> bool:
        if not is_units_row(line, self.sheet.headers, self.numeric):
            return False
        units = [(line[column], split_header(self.sheet.headers[column])[1]) for column in self.numeric]
        if any(unit and not is_gap(cell) and unit not in cell for cell, unit in units):
            raise InputError(
                f"{self.sheet.source}, row {self.grid.rows[at]} gives other units than the headers do. "
                "Give each column one unit."
            )
        return True

    def starts_another_table(self, line: Sequence[str], at: int) -> bool:
        is_after_gap = at > 2 and np.any(np.diff(self.grid.rows[at - 2 : at + 1]) > 1)
        names = {cell for cell in line if not is_gap(cell)}
        is_header = len(names) > 1 and len(names) == sum(map(bool, line)) and not any(map(is_number, line))
        if not (is_after_gap and is_header and self.numeric and at + 1 < len(self.grid)):
            return False
        is_over_numbers = any(line[column] for column in self.numeric)
        return is_over_numbers and any(map(is_number, next(self.grid.take(np.array([at + 1])).lines())))

    def is_remark(self, line: Sequence[str], at: int) -> bool:
        cells = [(column, cell) for column, cell in enumerate(line) if cell]
        (place, first), is_sparse = cells[0], 2 * len(cells) <= self.usual_filled + 1
        if len(line) == 1:
            return bool(self.numeric) and at >= self.last_block and not is_number(first) and not is_gap(first)
        is_misplaced = place in self.numeric and not is_number(first) and not is_gap(first)
        is_prose = first.startswith(("#", "*", "†")) or ": " in f"{first} " or first.count(" ") > 2
        if any(is_number(line[column]) for column in self.numeric):
            return is_sparse and len(cells) < self.usual_filled and (is_misplaced or first.endswith(":"))
        return is_misplaced or (len(cells) < self.usual_filled and (is_prose or at >= self.last_block))

    def is_summary(self, line: Sequence[str], at: int) -> bool:
        """`average` may be a level of a factor, so the word alone is not enough."""
        place, first = next((column, cell) for column, cell in enumerate(line) if cell)
        if not self.numeric or not re.match(_SUMMARY, first, re.IGNORECASE):
            return False
        if place in self.numeric or re.search("(?i)total|sum|dev|:", first):
            return True
        column = self.grid.columns[place]
        is_last = at >= len(column) - 20 and all(
            re.match(_SUMMARY, cell or "sum", re.IGNORECASE) for cell in column[at:].to_pylist()
        )
        return (is_last and count(pc.equal(column, first)) == 1) or sum(
            map(bool, line)
        ) < self.usual_filled - 1
