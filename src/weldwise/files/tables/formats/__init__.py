"""One module per table format, whose `read(stream, source, options, most_columns)` returns a `Sheet`.

The stream is the reader's to close, since it may read its rows later.
"""

from typing import NamedTuple


class Format(NamedTuple):
    """A format is known by its first bytes, whatever the file's name. One without `starts` goes by its suffix."""

    suffixes: tuple[str, ...]
    starts: tuple[bytes, ...] = ()


FORMATS = {
    "workbook": Format((".xlsx", ".xlsm", ".xls", ".ods"), (b"PK\x03\x04", b"\xd0\xcf\x11\xe0")),
    "parquet": Format((".parquet",), (b"PAR1",)),
    "delimited": Format((".csv", ".tsv", ".txt")),
}


def format_of(start: bytes, suffix: str) -> str:
    by_start = [name for name, known in FORMATS.items() if start.startswith(known.starts)]
    by_suffix = [name for name, known in FORMATS.items() if not known.starts and suffix in known.suffixes]
    return [*by_start, *by_suffix, "delimited"][0]


def table_suffixes() -> list[str]:
    return [suffix for known in FORMATS.values() for suffix in known.suffixes]
