"""Reading a set of recordings once: each weld's curve, and which of them are fit to learn from."""

from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import dataclass

import numpy as np

from weldwise.errors import InputError
from weldwise.feedback import note, track
from weldwise.files.recordings import Recording
from weldwise.jobs.spot.channels import CURRENT, channels_of
from weldwise.jobs.spot.curve import FLOWING, RESOLUTION, Curve, NoCurve
from weldwise.jobs.spot.faults import Sensors
from weldwise.jobs.spot.labels import Labels
from weldwise.jobs.spot.measuring import measure
from weldwise.jobs.spot.model import Timing
from weldwise.jobs.spot.segments import SHORTEST_GAP, checked_gap, split
from weldwise.jobs.spot.verdict import NO_WELD, SENSOR_FAULT

_IDLE_SHARE = 0.03
_RAW_CANDIDATES = 8
_LONGEST_SINGLE = 3.0


@dataclass(frozen=True, kw_only=True, eq=False)
class Weld:
    """`problem` is None, `sensor fault` or `no weld`."""

    name: str
    curve: Curve | None
    problem: str | None = None
    reason: str = ""


@dataclass(frozen=True, kw_only=True)
class Screen:
    """Checks further recordings as a survey checked its own. A current below `idle` (kA) is no weld."""

    channels: tuple[str, ...]
    sensors: Sensors
    idle: float
    gap: float | None

    def welds(self, recording: Recording) -> list[Weld]:
        return [
            _checked(weld.name, measure(weld, self.channels), self.sensors, self.idle)
            for weld in _welds(recording, self.channels, None, self.gap)
        ]


@dataclass(frozen=True, kw_only=True, eq=False)
class Survey:
    """`raw` is one sound weld as it was recorded, with its curve."""

    channels: tuple[str, ...]
    welds: list[Weld]
    sensors: Sensors
    timing: Timing
    raw: tuple[Recording, Curve]
    screen: Screen

    @property
    def sound(self) -> list[tuple[str, Curve]]:
        return [(weld.name, weld.curve) for weld in self.welds if weld.curve and not weld.problem]

    @property
    def left_out(self) -> dict[str, int]:
        return dict(Counter(weld.problem for weld in self.welds if weld.problem))

    def note_left_out(self) -> None:
        for problem, count in self.left_out.items():
            first = next(weld for weld in self.welds if weld.problem == problem)
            note(
                f"{count} of {len(self.welds)} welds are left out as {problem}, "
                f"such as {first.name}: {first.reason}."
            )


def survey(
    recordings: Iterable[Recording], labels: Labels | None = None, *, gap_ms: float | None = None
) -> Survey:
    """Only the curves are kept, so the raw samples need not fit in memory."""
    gap = None if gap_ms is None else checked_gap(gap_ms / 1000)
    channels: tuple[str, ...] = ()
    measured: list[tuple[str, Curve | NoCurve]] = []
    candidates: list[tuple[Recording, Curve]] = []
    for recording in track(recordings, "Reading welds"):
        channels = channels or _channels(recording)
        for weld in _welds(recording, channels, labels, gap):
            curve = measure(weld, channels)
            measured.append((weld.name, curve))
            if isinstance(curve, Curve) and len(candidates) < _RAW_CANDIDATES:
                candidates.append((weld, curve))
    curves = [curve for _, curve in measured if isinstance(curve, Curve)]
    if not curves:
        first = next(
            (f" Weld {name}: {curve.reason}." for name, curve in measured if isinstance(curve, NoCurve)), ""
        )
        raise InputError(f"The signals hold no weld.{first} Check the channels and their units.")
    idle = _IDLE_SHARE * float(np.median([curve.peak for curve in curves]))
    sensors = Sensors.fit(curves)
    welds = [_checked(name, curve, sensors, idle) for name, curve in measured]
    sound = [weld.curve for weld in welds if weld.curve and not weld.problem]
    raw = next(
        (pair for pair in candidates if not sensors.fault(pair[1]) and pair[1].peak >= idle), candidates[0]
    )
    return Survey(
        channels=channels,
        welds=welds,
        sensors=sensors,
        timing=_timing(sound or curves, gap),
        raw=raw,
        screen=Screen(channels=channels, sensors=sensors, idle=idle, gap=gap),
    )


def _channels(recording: Recording) -> tuple[str, ...]:
    if not recording.channels:
        raise InputError(f"Weld {recording.name} has no channel. Add a column such as 'current (kA)'.")
    return channels_of(recording)


def _welds(
    recording: Recording, channels: tuple[str, ...], labels: Labels | None, gap: float | None
) -> Iterator[Recording]:
    is_labelled = labels is not None and labels.row_of(recording.name) is not None
    seconds = float(recording.time[-1] - recording.time[0]) if len(recording.time) else 0.0
    is_single = recording.single and gap is None and seconds < _LONGEST_SINGLE
    if CURRENT not in channels or seconds <= 0 or is_labelled or is_single:
        yield recording
        return
    yield from split(recording, channels, gap=SHORTEST_GAP if gap is None else gap)


def _checked(name: str, curve: Curve | NoCurve, sensors: Sensors, idle: float) -> Weld:
    if isinstance(curve, NoCurve):
        return Weld(
            name=name, curve=None, problem=SENSOR_FAULT if curve.is_fault else NO_WELD, reason=curve.reason
        )
    if curve.peak < idle:
        return Weld(
            name=name, curve=None, problem=NO_WELD, reason=f"the current reached only {curve.peak:.2g} kA"
        )
    fault = sensors.fault(curve)
    return Weld(name=name, curve=curve, problem=SENSOR_FAULT if fault else None, reason=fault or "")


def _timing(curves: list[Curve], gap: float | None) -> Timing:
    peaks, steps = [curve.peak for curve in curves], [curve.step for curve in curves]
    pause = max(curve.pauses.max(initial=0) for curve in curves)
    return Timing(
        threshold=min(FLOWING * float(np.median(peaks)), 0.3 * min(peaks)),
        gap=max(SHORTEST_GAP, 1.5 * pause) if gap is None else gap,
        longest=max(curve.duration for curve in curves),
        resolution=min((curve.step for curve in curves if not curve.alternating), default=RESOLUTION),
        coarsest=max(steps),
        supplies=tuple(sorted({curve.supply for curve in curves})),
    )
