"""`Shape`, and the resistance on the weld's own clock: at multiples of the times of its valley and peak.

Another current or a worn tip moves both landmarks in time, and leaves the form about them much as it was.
"""

import math

import numpy as np

from weldwise.jobs.spot.curve import Curve
from weldwise.jobs.spot.features.shape import LANDMARK_TIMES, LEVEL, RISE, Shape
from weldwise.learn.frozen import Array

_MULTIPLES = np.array([0.25, 0.5, 0.75, 1, 1.3, 1.6, 2])
# Points this close to a landmark, in log resistance, share in it. On a flat peak, noise picks the highest.
_NEAR = 0.015
_LEGEND = [
    *((f"resistance {name} time, smooth", LANDMARK_TIMES) for name in ("peak", "valley", "half rise")),
    *((f"resistance {name}, smooth", LEVEL) for name in ("peak", "valley")),
    *((f"resistance rise, smooth{kind}", RISE) for kind in ("", " and compressed")),
    *(
        (f"resistance at {multiple:g} times the {name}'s time", f"resistance around the {name}")
        for name in ("peak", "valley")
        for multiple in _MULTIPLES
    ),
]


class AlignedShape(Shape):
    """For curves with a current and a resistance."""

    form = "spot-aligned-shape"

    @property
    def portable(self) -> tuple[int, ...]:
        shared = super().portable or ()
        return (*range(len(_LEGEND)), *(len(_LEGEND) + place for place in shared))

    def legend(self) -> list[tuple[str, str]]:
        return [*_LEGEND, *super().legend()]

    def row(self, curve: Curve) -> Array:
        values, ms = curve.log_resistance, curve.ms
        valley, peak, _, _ = curve.landmarks
        peak_ms, top = _centre(ms[valley:], values[valley:], values[peak], 1)
        valley_ms, low = _centre(ms[: peak + 1], values[: peak + 1], values[valley], -1)
        half_ms = ms[valley + (values[valley:] >= (top + low) / 2).argmax()]
        times = math.log(peak_ms), math.log(valley_ms + 1), math.log(half_ms)
        return np.concatenate(
            [
                [*times, top, low, top - low, math.log(max(top - low, 0) + 0.02)],
                np.interp(_MULTIPLES * peak_ms, ms, values) - top,
                np.interp(_MULTIPLES * valley_ms, ms, values) - low,
                super().row(curve),
            ]
        )


def _centre(ms: Array, values: Array, extreme: float, sign: int) -> tuple[float, float]:
    """The time and value of the highest of `values`, or with a `sign` of -1 of the lowest."""
    weights = np.exp((values - extreme) * (sign / _NEAR))
    total = float(weights.sum())
    return float(weights.dot(ms)) / total, float(weights.dot(values)) / total
