"""A row per sample: one weld, many welds under a column of names, or a column for each weld."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field

import numpy as np
import pandas as pd
import pyarrow.compute as pc

from weldwise.errors import InputError
from weldwise.files import limits
from weldwise.files.columns import find_column, name_key
from weldwise.files.recordings.capture import Capture, Trace, headed, time_header
from weldwise.files.recordings.layouts.side_by_side import welds_side_by_side
from weldwise.files.recordings.layouts.signals import SignalTable, texts
from weldwise.files.recordings.vocabulary import is_asked_for, step_among
from weldwise.files.tables.grid import Grid, flags
from weldwise.files.tables.headers import is_id_header
from weldwise.welding.units import quantity_of, split_header
from weldwise.wording import listed

# So many rows are read before the first weld is handed on, to see whether the welds' rows are mixed.
_ROWS_AHEAD = 500_000
_COUNTERS = {"", "sample", "index", "point", "n", "#"}


@dataclass
class _Weld:
    details: dict[str, str]
    pieces: list[list[np.ndarray]] = field(default_factory=list)
    samples: int = 0


def fits(table: SignalTable) -> bool:
    return True


def read(table: SignalTable) -> Iterator[Capture]:
    reader = _Reader(table)
    for name, weld in reader.welds():
        columns = [np.concatenate(pieces) for pieces in zip(*weld.pieces, strict=True)]
        traces = reader.traces(columns, weld.details)
        if name is None:
            yield from welds_side_by_side(traces, table.options) or [Capture(traces, details=weld.details)]
        else:
            yield Capture(traces, name, details=weld.details)


class _Reader:
    def __init__(self, table: SignalTable) -> None:
        self.table = table
        self.time = self._time_place()
        self.is_clock = self.time is not None and not table.is_numeric(self.time)
        self.clock_start: pd.Timestamp | None = None
        self.signals = self._signal_places()
        self.others = [
            at
            for at, header in enumerate(table.headers)
            if at not in self.signals and name_key(header) not in _COUNTERS
        ]

    def welds(self) -> Iterator[tuple[str | None, _Weld]]:
        """Each weld as soon as the next begins, unless their rows are mixed."""
        source, held, done = self.table.sheet.source, dict[str | None, _Weld](), set[str | None]()
        last, is_mixed, rows = None, False, 0
        for grid in self.table.parts:
            names, starts, grid, was_mixed = self._runs(grid, last)
            columns = [self._numbers(grid, place) for place in self.signals]
            details = self.table.details(grid.take(starts), self.others)
            for name, start, end, found in zip(names, starts, [*starts[1:], len(grid)], details, strict=True):
                if name in done:
                    raise InputError(
                        f"{source}, row {grid.rows[start]} returns to weld {name!r} long after its other rows. "
                        "Sort the table by weld, and name each weld once."
                    )
                is_mixed = is_mixed or was_mixed or (name in held and name != last)
                weld = held.setdefault(name, _Weld(found))
                weld.pieces.append([column[start:end] for column in columns])
                weld.samples += end - start
                limits.check_limit(source, weld.samples, limits.WELD_SAMPLES, "samples in one weld")
                last = name
            rows += len(grid)
            if is_mixed:
                held_rows = sum(weld.samples for weld in held.values())
                limits.check_limit(
                    source, held_rows, limits.WELD_SAMPLES, "unsorted rows", "Sort it by weld."
                )
            elif rows > _ROWS_AHEAD:
                for name in list(held)[:-1]:
                    done.add(name)
                    yield name, held.pop(name)
        yield from held.items()

    def traces(self, columns: list[np.ndarray], details: dict[str, str]) -> list[Trace]:
        headers = [self.table.headers[place] for place in self.signals]
        if self.is_clock:
            headers[0], columns[0] = "time (s)", columns[0] - np.nanmin(columns[0])
        elif self.time is not None and time_header(headers[:1]) is None and not self._mapped_time():
            headers[0] = headed("time", split_header(headers[0])[1])
        step = None if self.time is not None else step_among(details) or step_among(self.table.stated)
        time = None if step is None else step * np.arange(len(columns[0]))
        return [Trace(header, values, time) for header, values in zip(headers, columns, strict=True)]

    def _runs(self, grid: Grid, last: str | None) -> tuple[list[str | None], np.ndarray, Grid, bool]:
        """The name and first row of each weld, the grid with each weld's rows together, and whether any moved."""
        if self.table.weld is None:
            return [None], np.zeros(1, int), grid, False
        ids = grid.columns[self.table.weld]
        ids = pc.fill_null_forward(ids) if ids.null_count else ids
        changes = flags(pc.not_equal(ids[1:], ids[:-1])) | (
            flags(ids[1:].is_valid()) & flags(ids[:-1].is_null())
        )
        starts = np.r_[0, np.flatnonzero(changes) + 1]
        is_mixed = len(ids.take(starts).unique()) < len(starts)
        if is_mixed:
            codes = ids.dictionary_encode(null_encoding="encode").indices.to_numpy()
            order = np.argsort(codes, kind="stable")
            grid, ids, starts = (
                grid.take(order),
                ids.take(order),
                np.flatnonzero(np.diff(codes[order], prepend=-1)),
            )
        names = [name or last for name in texts(ids.take(starts))]
        if names[0] is None:
            raise self.table.unnamed(grid.rows[0])
        return names, starts, grid, is_mixed

    def _numbers(self, grid: Grid, place: int) -> np.ndarray:
        if not (self.is_clock and place == self.time):
            return self.table.numbers(grid, place)
        cells = pd.Series(grid.columns[place], grid.rows, dtype="str")
        stamps = cells.str.replace(",", ".").str.replace(
            r"^(?:[\d./]+[./]\d+ +)?(?=\d+:)", "2000-01-01 ", regex=True
        )
        moments = pd.to_datetime(stamps, format="ISO8601", errors="coerce", utc=True)
        if len(wrong := cells[moments.isna() & cells.notna()]):
            raise InputError(
                f"{self.table.sheet.source}, row {wrong.index[0]}, column {self.table.headers[place]!r}: "
                f"{wrong.iloc[0]!r} is not a time. Give a number, or a time such as 2026-01-31 12:00:00.001."
            )
        self.clock_start = self.clock_start or moments.min()
        return (moments - self.clock_start).dt.total_seconds().to_numpy()

    def _mapped_time(self) -> str | None:
        channels = self.table.options.channels
        return channels.get(time_header(list(channels)) or "")

    def _time_place(self) -> int | None:
        table = self.table
        if name := self._mapped_time():
            return table.headers.index(find_column(table.headers, name, table.sheet.source))
        timed = [header for header in table.headers if quantity_of(split_header(header)[1]) == "time"]
        named = time_header(table.headers)
        places = [table.headers.index(header) for header in ([named] if named else []) + timed]
        varying = next((place for place in places if self._varies(place)), None)
        return places[0] if varying is None and named and table.is_numeric(places[0]) else varying

    def _signal_places(self) -> list[int]:
        """The time, then the channels. Another column that stays the same within each weld is a detail."""
        table = self.table
        numeric = [
            at
            for at, header in enumerate(table.headers)
            if at not in (self.time, table.weld)
            and name_key(header) not in _COUNTERS
            and table.is_numeric(at)
        ]
        quantities = {at: quantity_of(split_header(table.headers[at])[1]) for at in numeric}
        varying = {at for at in numeric if self._varies(at)}
        varying = {at for at in varying if table.weld is None or not is_id_header(table.headers[at])}
        # A lead that is lost or a probe that is off gives a flat line, which is still that channel.
        flat = {"current", "voltage", "force"} - {quantities[at] for at in varying}
        channels = [
            at
            for at in numeric
            if at in varying
            or quantities[at] in flat
            or re.fullmatch(r"(?i)ch(?:annel)? ?\d+.*|current|voltage", table.headers[at])
            or is_asked_for(table.headers[at], table.options)
        ]
        if not channels:
            raise InputError(
                f"{table.sheet.source} holds no signals: its columns are {listed(map(repr, table.headers), 20)}. "
                "Signals have the columns 'weld', 'time (ms)', and one per channel, such as 'current (kA)'."
            )
        return channels if self.time is None else [self.time, *channels]

    def _varies(self, place: int) -> bool:
        grid, weld = self.table.first, self.table.weld
        cells = grid.columns[place]
        if weld is None or grid.columns[weld].null_count:
            changes = flags(pc.not_equal(cells[1:], cells[:-1]))
            return bool(
                (changes if weld is None else changes & flags(grid.columns[weld][1:].is_null())).any()
            )
        # A channel shows itself in the first rows, which spares the longer look.
        return any(
            cells[:rows]
            .to_pandas()
            .groupby(grid.columns[weld][:rows].to_pandas(), sort=False)
            .nunique()
            .max()
            > 1
            for rows in (1_000, 100_000)
        )
