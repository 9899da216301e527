"""One weld, reduced to about a point each millisecond."""

from dataclasses import dataclass, field
from functools import cached_property

import numpy as np

from weldwise.jobs.spot.channels import CURRENT, RESISTANCE
from weldwise.jobs.spot.landmarks import Landmarks, find_landmarks
from weldwise.learn.frozen import Array

RESOLUTION = 0.001
FLOWING = 0.1  # of the peak current
FAST_SAMPLING_HZ = 1500


@dataclass(frozen=True, kw_only=True, eq=False)
class Curve:
    """One weld, from its first pulse to its last. Each of `values` is (points,), `step` seconds apart.

    Current and voltage are RMS values. Resistance is bridged where too little current flows to measure it.
    `start` is the recording's time at the weld's start, `peak` the highest raw current, and `held` the
    share of each channel's raw `samples` that equal its highest. `hole` is the longest time within the weld
    for which a channel has no samples. `is_rounded` tells that a held current may be due to a coarse log.
    """

    values: dict[str, Array]
    start: float
    step: float
    samples: int
    held: dict[str, float]
    peak: float = 0.0
    hole: float = 0.0
    alternating: bool = False
    is_rounded: bool = False
    details: dict[str, str] = field(default_factory=dict)

    def __len__(self) -> int:
        return len(self.values[self.main])

    @cached_property
    def main(self) -> str:
        """The channel that says most about the weld."""
        return RESISTANCE if RESISTANCE in self.values else next(iter(self.values))

    @property
    def supply(self) -> str:
        return "AC" if self.alternating else "DC"

    @cached_property
    def duration(self) -> float:
        return len(self) * self.step

    @property
    def ms(self) -> Array:
        """(points,) the middle of each step, since the weld's start."""
        return np.arange(0.5, len(self)) * (self.step * 1000)

    @property
    def flowing(self) -> Array:
        """(points,) whether current flows. It always does where there is no current channel."""
        current = self.values.get(CURRENT)
        return np.ones(len(self), dtype=bool) if current is None else current >= FLOWING * current.max()

    @cached_property
    def log_resistance(self) -> Array:
        return np.log(self.values[RESISTANCE])

    @cached_property
    def landmarks(self) -> Landmarks:
        """Of the resistance."""
        return find_landmarks(self.log_resistance, self.step)

    @property
    def pauses(self) -> Array:
        """The length of each pause between pulses, in seconds."""
        skipped = np.diff(np.flatnonzero(self.flowing)) - 1
        return skipped[skipped > 0] * self.step


@dataclass(frozen=True)
class NoCurve:
    """Why a recording has no curve. `is_fault` tells a broken signal from a gun that did not fire."""

    reason: str
    is_fault: bool = True
