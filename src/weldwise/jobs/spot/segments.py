"""Finding each weld in a continuous recording, whether it comes whole or in chunks."""

import numpy as np

from weldwise.errors import InputError
from weldwise.files.recordings import Recording
from weldwise.jobs.spot.channels import CURRENT, signals
from weldwise.jobs.spot.cleaning import peak_current
from weldwise.jobs.spot.curve import FLOWING
from weldwise.jobs.spot.offsets import offsets
from weldwise.learn.frozen import Array

SHORTEST_GAP = 0.15
LONGEST_WELD = 10.0
_MARGIN = 0.02
_GLITCH = 0.0015


class Segmenter:
    """Cuts one stream into welds named `name#1`, `name#2` and so on. How it is chunked changes nothing.

    Current flows where two samples in a row lie further than `threshold` (kA) from the sensor's `zero`. A weld
    ends after `gap` seconds without current, so shorter pauses stay inside it. Current that never stops is
    cut after `LONGEST_WELD` seconds.
    """

    def __init__(self, *, threshold: float, gap: float = SHORTEST_GAP, zero: float = 0.0) -> None:
        self._threshold, self._gap, self._zero = threshold, checked_gap(gap), zero
        self._chunks: list[Recording] = []
        self._open: tuple[float, float] | None = None
        self._was_above = False
        self._count = 0

    def feed(self, chunk: Recording) -> list[Recording]:
        """The welds that have ended by the end of `chunk`, whose times go on from the previous chunk's."""
        if not len(chunk.time):
            return []
        self._check_follows(chunk)
        above = np.abs(signals(chunk, (CURRENT,))[0] - self._zero) > self._threshold
        flowing = chunk.time[above & np.concatenate(([self._was_above], above[:-1]))]
        self._was_above = bool(above[-1])
        self._chunks.append(chunk)
        ended = self._extend(flowing)
        if self._open and chunk.time[-1] - self._open[1] > self._gap:
            ended.append(self._open)
            self._open = None
        welds = self._cut(ended)
        self._forget(self.needed_from)
        return welds

    @property
    def needed_from(self) -> float:
        """After `feed`: the time from which a fresh segmenter must be fed to go on as this one would."""
        return float(self._open[0] if self._open else self._chunks[-1].time[-1]) - _MARGIN

    def flush(self) -> list[Recording]:
        """The weld that was under way when the stream ended, if any. Time may then start anew."""
        welds = self._cut([self._open] if self._open else [])
        self._chunks, self._open, self._was_above = [], None, False
        return welds

    def _check_follows(self, chunk: Recording) -> None:
        if not self._chunks:
            return
        previous = self._chunks[-1]
        if chunk.time[0] < previous.time[-1]:
            raise InputError(
                f"{chunk.name}: a chunk starts at {chunk.time[0]:g} s, before the previous one's end at "
                f"{previous.time[-1]:g} s. Send chunks in order, with times that go on."
            )
        if chunk.channels.keys() != previous.channels.keys():
            raise InputError(f"{chunk.name}: every chunk must have the channels {list(previous.channels)}.")

    def _extend(self, flowing: Array) -> list[tuple[float, float]]:
        """Add the times at which current flows to the open weld, and return the spans that they end."""
        ended = []
        for burst in np.split(flowing, np.flatnonzero(np.diff(flowing) > self._gap) + 1):
            while len(burst):
                if self._open and (
                    burst[0] - self._open[1] > self._gap or burst[0] > self._open[0] + LONGEST_WELD
                ):
                    ended.append(self._open)
                    self._open = None
                first = self._open[0] if self._open else burst[0]
                taken = np.searchsorted(burst, first + LONGEST_WELD, side="right")
                self._open, burst = (first, burst[taken - 1]), burst[taken:]
        return ended

    def _cut(self, spans: list[tuple[float, float]]) -> list[Recording]:
        welds = []
        for first, last in spans:
            if last - first > _GLITCH:
                self._count += 1
                welds.append(self._between(first - _MARGIN, min(last + _MARGIN, first + LONGEST_WELD)))
        return welds

    def _between(self, start: float, end: float) -> Recording:
        parts = [
            (chunk, slice(np.searchsorted(chunk.time, start), np.searchsorted(chunk.time, end, side="right")))
            for chunk in self._chunks
        ]
        source = next(chunk for chunk, rows in parts if rows.stop > rows.start)
        return Recording(
            name=f"{source.name}#{self._count}",
            time=np.concatenate([chunk.time[rows] for chunk, rows in parts]),
            channels={
                header: np.concatenate([chunk.channels[header][rows] for chunk, rows in parts])
                for header in source.channels
            },
            details=source.details,
            single=True,
        )

    def _forget(self, before: float) -> None:
        stale = next(place for place, chunk in enumerate(self._chunks) if chunk.time[-1] >= before)
        del self._chunks[:stale]


def checked_gap(gap: float) -> float:
    if not _MARGIN <= gap <= LONGEST_WELD:
        raise InputError(f"--gap is {gap * 1000:g}. Give the time that ends a weld, from 20 to 10000 ms.")
    return gap


def split(
    recording: Recording, channels: tuple[str, ...], *, gap: float, threshold: float | None = None
) -> list[Recording]:
    """The welds in a whole recording. With one weld or none, that is the recording under its own name.

    Without a `threshold`, current flows above a tenth of the recording's peak.
    """
    raw = dict(zip(channels, signals(recording, channels), strict=True))
    interval = float(recording.time[-1] - recording.time[0]) / len(recording.time)
    zero = offsets(raw, interval).get(CURRENT, 0.0)
    if threshold is None:
        threshold = FLOWING * peak_current(np.nan_to_num(np.abs(raw[CURRENT] - zero)), interval)
    segmenter = Segmenter(threshold=threshold, gap=gap, zero=zero)
    welds = segmenter.feed(recording) + segmenter.flush()
    if len(welds) == 1:
        return [Recording(recording.name, welds[0].time, welds[0].channels, recording.details, single=True)]
    return welds or [recording]
