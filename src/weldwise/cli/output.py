"""Results on standard output: a readable table on a terminal, CSV in a pipe, JSON on request."""

import json
import sys
from typing import TYPE_CHECKING, Annotated, Literal

from weldwise.cli.flags import option
from weldwise.feedback import note

if TYPE_CHECKING:
    import pandas as pd

_MOST_TURNED = 5
# In characters: between columns, text that is kept on one line, and a word that is kept whole.
_GAP, _PHRASE, _LONGEST_WORD = 3, 16, 30

AsJson = Annotated[bool, option("--json", "", "Print JSON.")]


def show(frame: "pd.DataFrame", as_json: bool = False) -> None:
    if as_json:
        print(_json(frame))
    elif sys.stdout.isatty():
        _show_table(frame)
    else:
        from weldwise.files.writing import csv_text

        _write(csv_text(frame))


def show_text(text: str, tables: dict[str, "pd.DataFrame"], as_json: bool) -> None:
    """A summary in sentences or, as JSON, that with the tables behind it."""
    if as_json:
        print(
            json.dumps({"summary": text} | {name: json.loads(_json(table)) for name, table in tables.items()})
        )
    else:
        _write(text + "\n")


def show_unless_written(frame: "pd.DataFrame", output: object, as_json: bool) -> None:
    if output is None or as_json:
        show(frame, as_json)
    note_written(output)


def note_written(*paths: object) -> None:
    """Those that are None were not asked for."""
    if given := [str(path) for path in paths if path]:
        note(f"Wrote {' and '.join(given)}.")


def _json(frame: "pd.DataFrame") -> str:
    return frame.to_json(orient="records", double_precision=15, date_format="iso")


def _write(text: str) -> None:
    """As UTF-8, since a pipe on Windows would otherwise fail on µ or √."""
    sys.stdout.flush()
    sys.stdout.buffer.write(text.encode("utf-8"))
    sys.stdout.buffer.flush()


def _show_table(frame: "pd.DataFrame") -> None:
    from rich import box
    from rich.console import Console
    from rich.table import Table

    from weldwise.report.numbers import cell_text

    console = Console(markup=False, highlight=False, emoji=False)
    columns = [
        _Column([str(header), *map(cell_text, values)], values.dtype.kind in "fiu")
        for header, values in frame.items()
        if values.empty or not values.eq("").all()
    ]
    if not _fits(columns, console.width):
        counted = _Column(["", *map(str, range(1, len(frame) + 1))], True)
        columns.insert(0, counted)
        if len(frame) <= _MOST_TURNED:
            # Too wide to read across, so each row becomes a column.
            lines = zip(*(column.cells for column in columns), strict=True)
            columns = [_Column(list(line), number > 0) for number, line in enumerate(lines)]
    for part in _parts(columns, console.width):
        table = Table(box=box.SIMPLE_HEAD, pad_edge=False)
        for column, width in zip(part, _widths(part, console.width), strict=True):
            side: Literal["right", "left"] = "right" if column.is_numeric else "left"
            table.add_column(column.cells[0], justify=side, overflow="fold", width=width)
        for row in zip(*(column.cells[1:] for column in part), strict=True):
            table.add_row(*row)
        console.print(table)


class _Column:
    """Its header and cells, with the least width that breaks no word or number, and the width of one line each."""

    def __init__(self, cells: list[str], is_numeric: bool) -> None:
        self.cells, self.is_numeric = cells, is_numeric
        self.full = max(1, *map(len, cells))
        longest_word = max((len(word) for cell in set(cells) for word in cell.split()), default=1)
        self.least = max(min(longest_word, _LONGEST_WORD), min(max(map(len, cells[1:]), default=0), _PHRASE))


def _fits(columns: list[_Column], width: int) -> bool:
    return sum(column.least + _GAP for column in columns) <= width


def _parts(columns: list[_Column], width: int) -> list[list[_Column]]:
    """Tables that fit, to stand below each other. Each starts with the first column."""
    parts = [columns[:2]]
    for column in columns[2:]:
        if _fits([*parts[-1], column], width):
            parts[-1].append(column)
        else:
            parts.append([columns[0], column])
    return parts


def _widths(columns: list[_Column], width: int) -> list[int]:
    """Spare room goes to text first, and then to the headers of numbers."""
    widths = [column.least for column in columns]
    for index in sorted(range(len(columns)), key=lambda i: (columns[i].is_numeric, columns[i].full)):
        spare = max(width - sum(widths) - _GAP * len(columns), 0)
        widths[index] = min(columns[index].full, widths[index] + spare)
    return widths
