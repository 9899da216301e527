"""The temperatures across one cut of a seam, and the hardness measured there."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import pairwise

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from weldwise.learn.frozen import Array

# A seam stands at least this far (°C) above the plate on both sides.
MIN_CONTRAST = 15.0
_FLANK_HEIGHTS = np.linspace(0.1, 0.85, 16)
# About evenly spaced across a bell-shaped profile.
_ALL_HEIGHTS, _AGREEING_HEIGHTS = 0.5 - 0.49 * np.cos(np.linspace(0.2, 2.8, 40)), 24


@dataclass(frozen=True, kw_only=True)
class Profile:
    """positions: (points,) in mm, ascending.
    temperatures: (points, slices) in °C, without gaps.
    inputs: (points, inputs), the process settings and other sensors.
    gap: the longest stretch, in mm, over which temperatures had to be filled in.
    """

    section: str
    positions: Array
    temperatures: Array
    inputs: Array
    gap: float = 0.0


@dataclass(frozen=True, kw_only=True)
class Traverse:
    """positions: (indents,) in mm, ascending. hardness: (indents,), without gaps."""

    section: str
    positions: Array
    hardness: Array


def longest_gap(positions: Array, known: Array) -> float:
    """mm between neighbouring `known` points, beyond the usual spacing. The ends count as known."""
    steps = np.diff(np.r_[positions[0], positions[known], positions[-1]])
    return max(float(steps.max() - np.median(np.diff(positions))), 0.0)


def despiked(values: Array) -> Array:
    """The median of each three neighbours along the first axis, which removes dead pixels and sparks."""
    before, here, after = values[:-2], values[1:-1], values[2:]
    middle = np.maximum(np.minimum(before, here), np.minimum(np.maximum(before, here), after))
    return np.concatenate([middle[:1], middle, middle[-1:]])


def seam_centre(positions: Array, temperatures: Array) -> tuple[float, bool]:
    """The middle between the flanks, and whether there is a seam at all. Stored models are centred on it."""
    middles, seen = _middles(positions, temperatures, _FLANK_HEIGHTS)
    return float(middles[5:-5].mean()), seen


def undisturbed_centre(positions: Array, temperatures: Array) -> tuple[float, bool]:
    """As `seam_centre`, but from the heights that agree best, so a hot or cold patch on a flank has no say.

    A traverse is laid against this point, and at a zone's edge 0.1 mm can be 20 HV.
    """
    middles, seen = _middles(positions, temperatures, _ALL_HEIGHTS)
    runs = sliding_window_view(middles, _AGREEING_HEIGHTS)
    return float(runs[(runs[:, -1] - runs[:, 0]).argmin()].mean()), seen


def _middles(positions: Array, temperatures: Array, shares: Array) -> tuple[Array, bool]:
    """Sorted: the middle of the clearest slice at each share of its height or, without a seam, of the view.

    The top is ignored, so neither saturated pixels nor a shiny pool that reads cold move them.
    """
    slices = despiked(temperatures).T.copy()
    floors = np.maximum(slices[:, 0], slices[:, -1])
    heights = slices.max(axis=1) - floors
    best = heights.argmax()
    if heights[best] < MIN_CONTRAST:
        return np.full(len(shares), (positions[0] + positions[-1]) / 2), False
    level = (slices[best] - floors[best]) / heights[best]
    return np.sort(_flank(positions, level, shares) + _flank(positions[::-1], level[::-1], shares)) / 2, True


def _flank(positions: Array, level: Array, shares: Array) -> Array:
    """Where `level`, which starts at 0 or below, first reaches each of `shares`."""
    after = np.searchsorted(np.maximum.accumulate(level), shares)
    back = (level[after] - shares) / (level[after] - level[after - 1])
    return positions[after] - back * (positions[after] - positions[after - 1])


def mean_curve(curves: Sequence[tuple[Array, Array]], places: Array) -> Array:
    """At each place, the mean of those (positions, values) that reach it; failing any, of their ends."""
    held = np.array([np.interp(places, positions, values) for positions, values in curves])
    reached = np.array([(places >= positions[0]) & (places <= positions[-1]) for positions, _ in curves])
    return np.average(held, axis=0, weights=reached + 1e-9)


def runs_of(owners: Array) -> list[slice]:
    """The rows of each run of equal values."""
    ends = [0, *np.flatnonzero(owners[1:] != owners[:-1]) + 1, len(owners)]
    return [slice(start, stop) for start, stop in pairwise(ends)]
