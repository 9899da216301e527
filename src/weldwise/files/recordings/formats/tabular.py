"""Signals in a table: told apart by their layout, and read a part at a time."""

from collections.abc import Iterator
from dataclasses import replace
from itertools import chain

import numpy as np
import pandas as pd

from weldwise.errors import InputError
from weldwise.files import limits
from weldwise.files.atomic import PathLike
from weldwise.files.columns import name_key
from weldwise.files.options import RecordingOptions
from weldwise.files.recordings.capture import Capture, time_header
from weldwise.files.recordings.layouts import listed, long, scope, wide
from weldwise.files.recordings.layouts.signals import SignalTable
from weldwise.files.tables.remarks import without_remarks
from weldwise.files.tables.sheets import open_sheet

_FEWEST_SAMPLES = 30


def read(source: PathLike | pd.DataFrame, options: RecordingOptions) -> Iterator[Capture]:
    table = _open(source, options)
    if table is None:
        return
    layout = next(layout for layout in (scope, listed, wide, long) if layout.fits(table))
    for capture in layout.read(table):
        notes = tuple(table.sheet.notes)
        table.sheet.notes.clear()
        own = set(map(name_key, capture.details)) if table.stated else set()
        stated = {name: value for name, value in table.stated.items() if name_key(name) not in own}
        yield replace(capture, notes=capture.notes + notes, details=capture.details | stated)


def holds_signals(source: PathLike | pd.DataFrame, options: RecordingOptions) -> bool:
    """Whether a table looks like signals. In a table of trials, `time` is a setting and does not run on."""
    try:
        table = _open(source, options)
        if table is None:
            return False
        if (
            scope.fits(table)
            or listed.fits(table)
            or (len(table.headers) > _FEWEST_SAMPLES and wide.fits(table))
        ):
            return True
        time = time_header(table.headers)
        if (
            time is None
            or len(table.first) < _FEWEST_SAMPLES
            or not table.is_numeric(table.headers.index(time))
        ):
            return False
        return bool(np.mean(np.diff(table.numbers(table.first, table.headers.index(time))) > 0) > 0.9)
    except InputError:
        return False


def _open(source: PathLike | pd.DataFrame, options: RecordingOptions) -> SignalTable | None:
    sheet = open_sheet(source, options.table, limits.SIGNAL_COLUMNS)
    parts = filter(len, (without_remarks(grid, sheet) for grid in sheet.parts))
    first = next(parts, None)
    return None if first is None else SignalTable(sheet, first, chain([first], parts), options)
