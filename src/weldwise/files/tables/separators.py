"""What parts the columns of a text file."""

import csv
import re
from collections import Counter
from collections.abc import Iterable, Iterator

from weldwise.errors import InputError
from weldwise.files import limits

# Runs of spaces: one or more, and two or more, as in a table aligned by eye.
SPACES, WIDE_SPACES = " ", "  "
_NAMED = {"tab": "\t", "\\t": "\t", "space": SPACES, "spaces": SPACES, "comma": ",", "semicolon": ";"}
_WORD = re.compile(r'"[^"]*"|\S+(?: ?± ?\S+| [(\[][^()\[\]]*[)\]])?')
_STARTS_AS_NUMBER = re.compile(r"\W{0,2}\d")
_CHARACTERS_SEEN = 4_000

# A controller's log holds a whole curve in one cell.
csv.field_size_limit(max(csv.field_size_limit(), limits.LINE_CHARACTERS))


def named_separator(name: str) -> str:
    separator = _NAMED.get(name.lower(), name)
    if len(separator) != 1 or not separator.isascii() or separator in '"\r\n\0':
        raise InputError(f"--separator is {name!r}. Give one character such as ';', or tab, or space.")
    return separator


def split_lines(lines: Iterable[str], separator: str) -> Iterator[list[str]]:
    if separator == WIDE_SPACES:
        return (re.split(r"\s{2,}", line.strip()) for line in lines)
    if separator == SPACES:
        return ([word.strip('"') for word in _WORD.findall(line)] for line in lines)
    records = csv.reader(lines, delimiter=separator, skipinitialspace=True)
    return (list(map(str.strip, record)) for record in records)


def find_separator(lines: list[str]) -> str | None:
    """None for a single column. A separator must part the header too, so a lone `150,5` stays whole."""
    lines = [line[:_CHARACTERS_SEEN].strip("\n") for line in lines if line.strip()]
    signs = filter("".join(lines).__contains__, "\t;|,")
    split = {sign: [next(split_lines([line], sign)) for line in lines] for sign in signs}
    counts = {sign: sum(len(cells) > 1 for cells in records) for sign, records in split.items()}
    least = min(sum(bool(re.search(r"\d", line)) for line in lines), len(lines) / 2) / 2
    for is_sound in (_parts_a_header, lambda records: len(records[0]) > 1):
        fitting = [sign for sign in split if counts[sign] > least and is_sound(split[sign])]
        if fitting:
            return next(
                sign for sign in fitting if counts[sign] >= 0.6 * max(map(counts.__getitem__, fitting))
            )
    return _find_spaces(lines)


def _parts_a_header(records: list[list[str]]) -> bool:
    """Whether some line of words is parted about as often as the lines of values are."""
    usual = _usual_width(records)
    return any(
        len(cells) >= max(2, usual / 2) and 2 * sum(map(_is_word, cells)) >= sum(map(bool, cells)) > 0
        for cells in records
    )


def _find_spaces(lines: list[str]) -> str | None:
    best, most = None, len(lines) / 2
    for sign in (WIDE_SPACES, SPACES):
        records = list(split_lines(lines, sign))
        usual = _usual_width(records)
        rows = [cells for cells in records if len(cells) == usual]
        # `150 A` is one cell, and a line of prose is no row.
        has_columns = any(sum(not _is_word(cell) for cell in cells) > (sign == SPACES) for cells in rows)
        if (
            usual > 1
            and len(rows) > most
            and (has_columns or (len(rows) == len(lines) and "(" not in lines[0]))
        ):
            best, most = sign, len(rows)
    return best


def _usual_width(records: list[list[str]]) -> int:
    return Counter(map(len, reversed(records))).most_common(1)[0][0] if records else 0


def _is_word(cell: str) -> bool:
    return bool(cell) and not _STARTS_AS_NUMBER.match(cell)
