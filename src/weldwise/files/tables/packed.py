"""A look inside a zipped workbook, for what its parser does not tell in time or at all."""

import re
import zipfile
from collections import defaultdict
from string import ascii_uppercase, digits
from typing import IO, BinaryIO
from xml.parsers import expat

from weldwise.files import limits
from weldwise.files.containers import unpacked_bytes

# The (row, column) of a merged block's first and last cell, from 0.
Block = tuple[tuple[int, int], tuple[int, int]]

FAR_CELLS_REMEDY = "Delete stray cells far from the table, or save it as CSV."


def check_packed(stream: BinaryIO, source: str) -> dict[str, list[Block]] | None:
    """Refuses a workbook that would exhaust the memory. For OpenDocument, returns each sheet's merged cells."""
    if not zipfile.is_zipfile(stream):
        return None
    with zipfile.ZipFile(stream) as archive:
        size = unpacked_bytes(archive)
        limits.check_limit(source, size, limits.WORKBOOK_BYTES, "bytes when unpacked", "Save it as CSV.")
        if "content.xml" in archive.namelist():
            return _OpenDocument(source).merged_in(archive.open("content.xml"))
        area = sum(
            _area(archive.read(name)) for name in archive.namelist() if re.search(r"worksheets/[^/]*$", name)
        )
        limits.check_limit(source, area, limits.WORKBOOK_CELLS, "cells", FAR_CELLS_REMEDY)
        return None


def _area(sheet: bytes) -> int:
    """The cells up to the farthest value, since the parser sets memory aside for every one of them."""
    cells = re.findall(rb'c r="([A-Z]{1,3}[0-9]{1,9})"[^<>]*+(?<!/)>', sheet)
    places = b" ".join(cells)
    rows = max(map(int, set(places.translate(None, ascii_uppercase.encode()).split())), default=0)
    column = max(map(int.from_bytes, set(places.translate(None, digits.encode()).split())), default=0)
    return rows * sum(max((column >> 8 * power & 255) - 64, 0) * 26**power for power in range(3))


class _OpenDocument:
    def __init__(self, source: str) -> None:
        self.source, self.sheet = source, ""
        self.merged = defaultdict[str, list[Block]](list)
        self.row = self.next_row = self.column = self.widest = 0

    def merged_in(self, content: IO[bytes]) -> dict[str, list[Block]]:
        parser = expat.ParserCreate()
        parser.StartElementHandler = self._start
        parser.ParseFile(content)
        return self.merged

    def _start(self, tag: str, attributes: dict[str, str]) -> None:
        def count(name: str) -> int:
            return int(attributes.get(f"table:number-{name}", 1))

        if tag == "table:table":
            self.sheet, self.next_row, self.widest = attributes.get("table:name", ""), 0, 0
        elif tag == "table:table-row":
            self.row, self.next_row, self.column = self.next_row, self.next_row + count("rows-repeated"), 0
        elif tag in ("table:table-cell", "table:covered-table-cell"):
            first = self.row, self.column
            last = self.row + count("rows-spanned") - 1, self.column + count("columns-spanned") - 1
            self.column += count("columns-repeated")
            if last != first:
                self.merged[self.sheet].append((first, last))
            if "office:value-type" in attributes:
                self.widest = max(self.widest, self.column)
                area = self.next_row * self.widest
                limits.check_limit(self.source, area, limits.WORKBOOK_CELLS, "cells", FAR_CELLS_REMEDY)
