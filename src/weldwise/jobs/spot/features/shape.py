"""The default model's features: each channel over dyadic intervals, and the form of the resistance curve.

Electrical channels enter as logarithms, so that a change of scale is a plain shift. The form is read on two
clocks that do not depend on how long the weld lasts: time, and the integral of the squared current.
"""

import math
from functools import cached_property
from itertools import pairwise

import numpy as np

from weldwise.jobs.spot.channels import CURRENT, RESISTANCE, VOLTAGE, channel_name
from weldwise.jobs.spot.curve import FLOWING, Curve
from weldwise.jobs.spot.features import Features
from weldwise.jobs.spot.windows import stretched, window_means
from weldwise.learn.frozen import Array

_POINTS = 64
_INTERVALS = [(part, parts) for parts in (1, 2, 4, 8) for part in range(parts)]
# Each level ends on a spare column, as `reduceat` needs.
_CUTS = np.concatenate([np.arange(0, _POINTS + 1, _POINTS // parts) for parts in (1, 2, 4, 8)])
_KEPT = np.flatnonzero(_CUTS < _POINTS)
_WIDTHS = np.diff(_CUTS)[_KEPT]
_SHARES = np.array([0, 4, 8, 12, 18, 26, 36, 48, 64, 84, 110, 140, 180]) / 240
LEVEL, RISE, LANDMARK_TIMES = (
    "resistance level",
    "resistance settling and rise",
    "time to the valley and peak",
)
_LANDMARKS = {
    LEVEL: ("start", "valley", "peak", "end"),
    RISE: ("settling", "rise", "steepest rise"),
    "resistance fall after the peak": ("fall after the peak",),
    LANDMARK_TIMES: ("valley time", "peak time", "heat to the valley", "heat to the peak"),
    "sharpest resistance drop": ("sharpest drop", "sharpest drop, compressed"),
}


class Shape(Features):
    """`seconds` and `heat` (kA²·s) are those of a typical training weld, and set the two clocks."""

    form = "spot-shape"

    channels: tuple[str, ...]
    seconds: float
    heat: float

    @cached_property
    def _is_electrical(self) -> bool:
        return CURRENT in self.channels and RESISTANCE in self.channels

    @property
    def portable(self) -> tuple[int, ...] | None:
        """The features that carry over to other settings: all but the electrical channels' intervals."""
        if not self._is_electrical:
            return None
        each = 6 * len(_INTERVALS)
        first = len(Shape.legend(self)) - each * len(self.channels)
        places = np.arange(first, first + each * len(self.channels)).reshape(-1, each)
        further = places[[header not in (CURRENT, VOLTAGE, RESISTANCE) for header in self.channels]]
        return (*range(first - each // 2), *further.ravel().tolist())

    def row(self, curve: Curve) -> Array:
        values = np.array([self._scaled(header, curve) for header in self.channels])
        grid = np.zeros((len(values), 2, _POINTS + 1))
        grid[:, 0, :-1] = stretched(values, _POINTS)
        grid[:, 1, 1:-1] = grid[:, 0, 1:-1] - grid[:, 0, :-2]
        intervals = np.concatenate(
            [
                np.add.reduceat(grid, _CUTS, axis=2).take(_KEPT, axis=2) / _WIDTHS,
                np.minimum.reduceat(grid, _CUTS, axis=2).take(_KEPT, axis=2),
                np.maximum.reduceat(grid, _CUTS, axis=2).take(_KEPT, axis=2),
            ],
            axis=2,
        )
        if self._is_electrical:
            place = self.channels.index(RESISTANCE)
            head = self._form(values[place], curve, intervals[place, 0])
        else:
            head = _ends(values)
        return np.concatenate([[math.log(curve.duration)], head, intervals.ravel()])

    def legend(self) -> list[tuple[str, str]]:
        legend = [("duration", "duration")]
        if self._is_electrical:
            legend += [("current", "current"), ("energy", "energy")]
            legend += [(f"resistance {name}", topic) for topic, names in _LANDMARKS.items() for name in names]
            for clock, count in (("time", 12), ("heat", 12), ("time, change", 11)):
                legend += [
                    (f"resistance form {step + 1} by {clock}", _form_topic(start))
                    for step, (start, _) in enumerate(list(pairwise(_SHARES))[:count])
                ]
            legend += [(f"resistance form {name}", _form_topic(start)) for name, start in _interval_names()]
        else:
            names = map(channel_name, self.channels)
            legend += [(f"{name} {end}", f"{name} peak and end") for name in names for end in _ENDS]
        for name in map(channel_name, self.channels):
            for kind in ("", " slope"):
                legend += [
                    (f"{name}{kind} {interval}", _topic(name, kind, start, self._is_electrical))
                    for interval, start in _interval_names()
                ]
        return legend

    @staticmethod
    def _scaled(header: str, curve: Curve) -> Array:
        if header == RESISTANCE:
            return curve.log_resistance
        values = curve.values[header]
        if header not in (CURRENT, VOLTAGE):
            return values
        return np.log(np.maximum(values, max(FLOWING * values.max(), 1e-6)))

    def _form(self, resistance: Array, curve: Curve, intervals: Array) -> Array:
        valley, peak, fall, fallen = curve.landmarks
        heat = (curve.values[CURRENT] ** 2).cumsum() * curve.step
        by_heat = np.interp(_SHARES * self.heat, heat, np.arange(1.0, len(heat) + 1), left=0) + _SHARES * 1e-3
        means = window_means(resistance, np.concatenate([_SHARES * (self.seconds / curve.step), by_heat]))
        by_time, by_heat = means[: len(_SHARES) - 1], means[len(_SHARES) :]
        start, low, top, end = resistance[[0, valley, peak, -1]].tolist()
        drop = max(resistance[fall] - resistance[fallen], 0)
        lag = fallen - fall
        rise = (resistance[lag:] - resistance[: len(resistance) - lag]).max()
        scalars = [
            math.log(heat[-1] / curve.duration) / 2,
            math.log(heat[-1]) + intervals[0],
            *(start, low, top, end, start - low, top - low, math.log(0.005 + max(rise, 0)), top - end),
            *(math.log(place * curve.step + 0.012 * self.seconds) for place in (valley, peak)),
            *(math.log(heat[place] + 0.007 * self.heat) for place in (valley, peak)),
            *(drop, math.log(0.005 + drop)),
        ]
        forms = by_time - top, by_heat - top, by_time[1:] - by_time[:-1]
        return np.concatenate([scalars, *forms, intervals - intervals[0]])


_ENDS = ("lowest", "highest", "last", "time of the highest", "area")


def _ends(values: Array) -> Array:
    extremes = values.min(axis=1), values.max(axis=1), values[:, -1]
    return np.array([*extremes, values.argmax(axis=1) / values.shape[1], values.sum(axis=1)]).T.ravel()


def _interval_names() -> list[tuple[str, float | None]]:
    return [
        (f"{statistic} {part + 1}/{parts}", part / parts if parts > 1 else None)
        for statistic in ("mean", "minimum", "maximum")
        for part, parts in _INTERVALS
    ]


def _form_topic(start: float | None) -> str:
    return "resistance form, " + ("early" if start is not None and start < 0.25 else "later")


def _topic(name: str, kind: str, start: float | None, is_electrical: bool) -> str:
    if not is_electrical:
        return f"{name}{kind}, " + (
            "whole" if start is None else "first half" if start < 0.5 else "second half"
        )
    if name == "resistance":
        return "resistance slope" if kind else LEVEL
    return name
