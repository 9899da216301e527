"""Where a table starts among the titles and notes of a sheet, and what its columns are called."""

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import pairwise, zip_longest

from weldwise.errors import InputError
from weldwise.files.options import TableOptions
from weldwise.files.tables.headers import is_id_header, is_units_row, merged_headers
from weldwise.files.tables.numerals import is_gap, is_number, parse_numeral
from weldwise.welding.units import split_header

Line = Sequence[str]

HEAD_LINES = 300
_COLUMNS_SEEN = 200


@dataclass(frozen=True)
class Layout:
    """`header` and `start` are the places, among the lines, of the header and the first line after it."""

    headers: list[str]
    header: int | None
    start: int


def find_layout(lines: Sequence[Line], rows: Sequence[int], options: TableOptions, source: str) -> Layout:
    """`lines` are the first lines of a sheet, and `rows` their numbers. Unnamed columns get the header ""."""
    if not any(map(any, lines)):
        raise InputError(f"{source} is empty. Save or export the table again.")
    shape = _Shape(lines)
    if options.header_row is not None:
        header = next((at for at, row in enumerate(rows) if row == options.header_row), None)
        if header is None or not any(lines[header]):
            raise InputError(f"{source} has no headers in row {options.header_row}. Check --header-row.")
        first, last = header, header + shape.gives_units(header + 1)
    elif (found := shape.header()) is not None:
        first, header, last = shape.header_block(found)
    elif options.headers:
        return _given(Layout([""] * shape.width, None, shape.first_full_line), options, source)
    else:
        start = shape.first_full_line
        raise InputError(
            f"{source} has no header: row {rows[start]} already holds values ({', '.join(lines[start][:4])}"
            "). Add a row of column names, or give them with --headers, or name their row with --header-row."
        )
    units = lines[last] if last > header else ()
    headers = merged_headers(lines[first] if first < header else (), lines[header], units)
    layout = Layout(headers, header, last + 1)
    return _given(layout, options, source) if options.headers else layout


def _given(layout: Layout, options: TableOptions, source: str) -> Layout:
    width = max((at + 1 for at, header in enumerate(layout.headers) if header), default=len(layout.headers))
    if len(options.headers) != width:
        raise InputError(f"{source} has {width} columns, but --headers names {len(options.headers)}.")
    return Layout([*options.headers, *layout.headers[width:]], layout.header, layout.start)


class _Shape:
    """The lines as patterns: each cell is a number (n), text (t), a word for a gap (g) or empty (-)."""

    def __init__(self, lines: Sequence[Line]) -> None:
        self.lines = lines
        kind = {cell: _kind(cell) for cell in {cell for line in lines for cell in line[:_COLUMNS_SEEN]}}
        self.kinds = ["".join(map(kind.__getitem__, line[:_COLUMNS_SEEN])) for line in lines]
        self.filled = [len(kinds) - kinds.count("-") for kinds in self.kinds]
        usual = Counter(count for count in self.filled if count)
        self.usual = max(usual, key=lambda count: (usual[count] * count**2, count), default=0)
        body = [at for at in range(len(lines)) if self._is_full(at)]
        self.width = max((len(lines[at]) - _trailing(lines[at]) for at in body), default=0)
        later = [self.kinds[at] for at in body[len(body) // 4 or 1 :] or body]
        self.numeric = [
            at for at, cells in enumerate(zip_longest(*later)) if cells.count("n") >= cells.count("t") + 0.5
        ]
        self.over_numbers = {
            kinds: "".join(kinds[at : at + 1] for at in self.numeric) for kinds in set(self.kinds)
        }
        self.first_full_line = body[0] if body else 0

    def line(self, at: int) -> Line:
        return self.lines[at] if 0 <= at < len(self.lines) else ()

    def header(self) -> int | None:
        """The last line of names before the main run of values."""
        if not self.numeric:
            return next(at for at, count in enumerate(self.filled) if count >= self.usual)
        sections: dict[int, int] = {}
        current = None
        for at in filter(self._is_full, range(len(self.lines))):
            if current is not None and self.lines[at] == self.lines[current]:
                continue
            if self._names_columns(at) or (current is None and self._numbers_columns(at)):
                current = at
            elif current is not None:
                sections[current] = sections.get(current, 0) + 1
        best = next(iter(sections), current)
        if best is not None and not self._is_set_apart(best) and self._has_values_before(best):
            return None
        for at, count in sections.items():
            if best is not None and count > sections[best] and self._is_set_apart(at):
                best = at
        return best

    def header_block(self, found: int) -> tuple[int, int, int]:
        """The places of the group names, the names and the units; a part that is absent repeats the names'."""
        header = found
        if self.gives_units(found) or self._is_row_of_values(found):
            header = found - 1
        elif self._divides_groups(found + 1):
            header = found + 1
        last = header + self.gives_units(header + 1)
        has_groups = header > 0 and self.filled[header - 1] > 0 and "n" not in self.kinds[header - 1]
        return header - has_groups, header, last

    def gives_units(self, at: int) -> bool:
        return is_units_row(self.line(at), self.line(at - 1), set(self.numeric))

    def _is_row_of_values(self, at: int) -> bool:
        """A first run such as `1, no fusion, no fusion`, right below a complete header."""
        above = [cell for cell in self.line(at - 1)[:_COLUMNS_SEEN] if cell]
        if len(set(above)) < self.filled[at] or not self._names_columns(at - 1) or above[0].endswith(":"):
            return False
        has_units = any(split_header(cell)[1] for cell in self.lines[at][:_COLUMNS_SEEN])
        return not has_units and (self._count(at, "n") > 0 or len(self.numeric) == 1)

    def _divides_groups(self, at: int) -> bool:
        """A line such as `, , width, height` or `, , 1, 2, 3`, below names that each span several columns."""
        line, above = self.line(at), [*self.line(at - 1), *[""] * _COLUMNS_SEEN]
        cells = {column: line[column] for column in self.numeric if column < len(line) and line[column]}
        spanned = [
            column
            for column in cells
            if column and above[column] in ("", above[column - 1]) and any(above[:column])
        ]
        if not spanned or self.gives_units(at):
            return False
        is_counted = len(cells) < len(self.numeric) and all(
            line[column - 1].isdecimal() and line[column] == str(int(line[column - 1]) + 1)
            for column in spanned
        )
        return "n" not in self.kinds[at] or is_counted

    def _count(self, at: int, kind: str) -> int:
        return self.over_numbers[self.kinds[at]].count(kind)

    def _is_full(self, at: int) -> bool:
        return 2 * self.filled[at] > self.usual or self.filled[at] > 3

    def _names_columns(self, at: int) -> bool:
        """More words than numbers where the numbers belong. `N`, `x` and `-` may be names too."""
        words, gaps, numbers = map(self.over_numbers[self.kinds[at]].count, "tgn")
        if at <= self.first_full_line:
            words += gaps * (words > 0 or not numbers)
        return words > numbers and 2 * (words + gaps + numbers) >= len(self.numeric) and 3 * words >= gaps

    def _numbers_columns(self, at: int) -> bool:
        """A header such as `weld, 0.0, 0.1, 0.2`."""
        pattern = re.fullmatch(r"-*(t+)n{2,}-*", self.kinds[at])
        if pattern is None:
            return False
        first = pattern.start(1)
        name = self.lines[at][first]
        cells = self.lines[at][pattern.end(1) : _COLUMNS_SEEN]
        values = [numeral.value(".") for numeral in map(parse_numeral, cells) if numeral]
        is_name = first in self.numeric or (is_id_header(name) and not re.search(r"\d", name))
        return is_name and (first in self.numeric or all(low < high for low, high in pairwise(values)))

    def _is_set_apart(self, at: int) -> bool:
        """Whether what stands above this line is no part of its table."""
        while at > 0 and self._is_full(at - 1) and self._names_columns(at - 1):
            at -= 1
        above = self.line(at - 1)
        label = next(filter(None, above), ":")
        return label.endswith(":") or label.startswith("#") or self.filled[at - 1] < self.filled[at]

    def _has_values_before(self, at: int) -> bool:
        return sum(self._is_full(line) and not self._names_columns(line) for line in range(at)) > 2


def _kind(cell: str) -> str:
    if not cell:
        return "-"
    if cell[0].isalpha() and not cell[-1].isdigit():
        return "g" if is_gap(cell) else "t"
    return "n" if is_number(cell) else "g" if is_gap(cell) else "t"


def _trailing(line: Line) -> int:
    return next((count for count, cell in enumerate(reversed(line)) if cell), len(line))
