"""Where the slices lie on the picture. The camera travels with the torch, so they stay in place."""

from dataclasses import dataclass

import numpy as np

from weldwise.errors import InputError
from weldwise.files.thermograms import Thermogram
from weldwise.jobs.thermal.sections import MIN_CONTRAST, despiked
from weldwise.jobs.thermal.slicing import Slicing
from weldwise.learn.frozen import Array

_SAMPLED_FRAMES = 7
_MAX_POOL_DRIFT_MM = 5.0


@dataclass(frozen=True, kw_only=True)
class Layout:
    """lines: each slice's pixel row, or column if the travel is sideways. pool: that of the hottest point."""

    travel: str
    pool: float
    lines: Array
    pixel: float

    @property
    def sideways(self) -> bool:
        return self.travel in ("left", "right")

    @property
    def flipped(self) -> bool:
        """Whether the pixels count from the torch's right to its left."""
        return self.travel in ("down", "left")

    @property
    def behind(self) -> Array:
        """mm from the hottest point to each slice."""
        return (self.lines - self.pool) * _backwards(self.travel) * self.pixel

    def cut(self, frame: Array) -> Array:
        """(pixels across, slices), from the torch's left to its right, whichever way it travels."""
        values = frame[:, self.lines] if self.sideways else frame[self.lines].T
        return values[::-1] if self.flipped else values


def find_layout(recording: Thermogram, slicing: Slicing) -> Layout:
    pools, typical = _survey(recording, slicing)
    travel = slicing.travel or _travel(typical, np.median(pools, axis=0))
    axis = int(travel in ("left", "right"))
    if np.median(np.abs(pools[:, axis] - np.median(pools[:, axis]))) * slicing.pixel > _MAX_POOL_DRIFT_MM:
        raise InputError(
            f"{recording.name}: the hottest point moves through the picture, but the slices must keep their "
            "distance from the torch. Record with the camera fixed to the torch."
        )
    pool = float(np.median(pools[:, axis]))
    behind = slicing.placement.behind or 0.0
    first = pool + _backwards(travel) * behind / slicing.pixel if slicing.line is None else slicing.line
    lines = np.round(first) + _backwards(travel) * np.r_[0, np.cumsum(slicing.gaps)]
    if lines.min() < 0 or lines.max() >= recording.shape[axis]:
        raise InputError(
            f"{recording.name}: with the torch travelling {travel}, the slices fall on the pixel "
            f"{'columns' if axis else 'rows'} {', '.join(f'{line:.0f}' for line in lines)}, but the picture "
            f"has 0 to {recording.shape[axis] - 1}. Give a smaller --offset, or another --line or --travel."
        )
    return Layout(travel=travel, pool=pool, lines=lines.astype(int), pixel=slicing.pixel)


def _survey(recording: Thermogram, slicing: Slicing) -> tuple[Array, Array]:
    """The (row, column) of the hottest point in a few frames with the arc on, and their mean."""
    if min(recording.shape) < 5:
        raise InputError(
            f"{recording.name} has frames of {recording.shape} pixels. Export the whole picture."
        )
    spread = (np.arange(_SAMPLED_FRAMES) + 0.5) * recording.count / _SAMPLED_FRAMES
    frames = [_cleaned(recording.frame(int(index))) for index in np.unique(spread.astype(int))]
    heights = np.array([frame.max() for frame in frames])
    if heights.max() < MIN_CONTRAST:
        if slicing.line is not None and slicing.travel:
            return np.full((1, 2), slicing.line), frames[0]
        raise InputError(
            f"{recording.name} shows no seam: nothing in it is {MIN_CONTRAST:g} °C warmer than the rest. "
            "Check the file and its --scale, or place the slices yourself with --line and --travel."
        )
    lit = [frame for frame, height in zip(frames, heights, strict=True) if height > 0.7 * heights.max()]
    return np.array([_centroid(np.maximum(f - 0.9 * f.max(), 0)) for f in lit]), np.mean(lit, axis=0)


def _cleaned(frame: Array) -> Array:
    """Degrees above the background, without sparks or gaps."""
    known = np.isfinite(frame)
    background = np.median(frame[::4, ::4][known[::4, ::4]]) if known[::4, ::4].any() else 0
    return despiked(despiked(np.where(known, frame - background, 0)).T).T


def _centroid(weights: Array) -> Array:
    sums = weights.sum(axis=1), weights.sum(axis=0)
    return np.array([along @ np.arange(len(along)) / along.sum() for along in sums])


def _travel(frame: Array, pool: Array) -> str:
    """The warm tail lies behind the torch."""
    down, right = _centroid(np.maximum(frame - 0.3 * frame.max(), 0)) - pool
    if abs(down) >= abs(right):
        return "up" if down > 0 else "down"
    return "left" if right > 0 else "right"


def _backwards(travel: str) -> int:
    return 1 if travel in ("up", "left") else -1
