"""Text files of separated values, read a block at a time."""

import io
import re
from collections.abc import Iterator
from dataclasses import dataclass
from typing import BinaryIO

from weldwise.errors import InputError
from weldwise.files import limits
from weldwise.files.options import TableOptions
from weldwise.files.tables.body import Body
from weldwise.files.tables.grid import Grid, Sheet
from weldwise.files.tables.layout import HEAD_LINES, find_layout
from weldwise.files.tables.separators import find_separator, named_separator, split_lines
from weldwise.files.text import decoded, undecodable

_BLOCK = 4_000_000
_NO_SEPARATOR = "\x1f"


def read(stream: BinaryIO, source: str, options: TableOptions, most_columns: int) -> Sheet:
    text = _Text(decoded(stream, source, options.encoding), source)
    head = text.head(options.header_row or 0)
    if "\0" in "".join(head[:1]):
        raise InputError(f"{source} is not a table. Save it as .csv, .xlsx or .parquet.")
    separator = named_separator(options.separator) if options.separator else None
    if head and (declared := re.fullmatch(r'"?sep=(.)"?\W*', head[0])):
        separator, head = separator or named_separator(declared[1]), head[1:]
    separator = separator or find_separator(head) or _NO_SEPARATOR
    lines = list(split_lines(head, separator))
    limits.check_limit(source, max(map(len, lines), default=0), most_columns, "columns")
    rows = range(1, len(lines) + 1)
    layout = find_layout(lines[: HEAD_LINES + (options.header_row or 0)], rows, options, source)
    width = max(len(layout.headers), len(lines[layout.start - 1]) if layout.header is not None else 0)
    headers = layout.headers + [""] * (width - len(layout.headers))
    body = Body(source, separator, headers)
    first = body.ragged_grid(lines[layout.start :], layout.start + 1)
    if len(head) == len(lines) >= HEAD_LINES:
        body.expect_numbers(first, options.decimal)

    def parts() -> Iterator[Grid]:
        with text.file:
            # The first rows are parsed again with the first block, so that all have the same types.
            row, again = (layout.start + 1, head[layout.start :]) if body.numeric else (len(lines) + 1, [])
            if not again:
                yield first
            block = "".join(again) + text.block()
            while block:
                grid = body.grid(block, row)
                yield grid
                row, block = row + len(grid), text.block()

    header_row = None if layout.header is None else layout.header + 1
    preamble = lines[: layout.header or 0]
    return Sheet(source, headers, parts(), body.notes, header_row, separator, body.decimal, preamble=preamble)


@dataclass(frozen=True)
class _Text:
    """Reads whole records: a quoted cell may hold line breaks."""

    file: io.TextIOWrapper
    source: str

    def head(self, extra_lines: int) -> list[str]:
        lines, size = list[str](), 0
        while len(lines) < HEAD_LINES + extra_lines and size < _BLOCK and (line := self._line()):
            lines.append(line)
            size += len(line)
        return lines + self._closing_lines("".join(lines))

    def block(self) -> str:
        try:
            block = self.file.read(_BLOCK) + self._line()
        except UnicodeError:
            raise undecodable(self.source) from None
        return block + "".join(self._closing_lines(block))

    def _closing_lines(self, text: str) -> list[str]:
        lines, quotes = list[str](), text.count('"') if '"' in text else 0
        while quotes % 2 and len(lines) < 10_000 and (line := self._line()):
            lines.append(line)
            quotes += line.count('"')
        return lines

    def _line(self) -> str:
        try:
            line = self.file.readline(limits.LINE_CHARACTERS + 1)
        except UnicodeError:
            raise undecodable(self.source) from None
        limits.check_limit(self.source, len(line), limits.LINE_CHARACTERS, "characters in one line")
        return line
