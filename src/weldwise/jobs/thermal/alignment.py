"""Profiles and traverses, each with its own spacing and length, on one grid around the seam's centre."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Self

import numpy as np

from weldwise.jobs.thermal.sections import Profile, Traverse, runs_of, seam_centre
from weldwise.learn.frozen import Array

GRID_POINTS = 129


@dataclass(frozen=True, kw_only=True)
class Aligned:
    """distances: (grid,) mm from the centre, even and symmetric.
    temperatures: (sections, grid, slices). inputs: (sections, grid, inputs).
    centres: (sections,) in each profile's own coordinates. seen: (sections,) whether a seam shows.
    covered: (sections,) mm from the centre to the profile's nearer end. gaps: (sections,) as in `Profile`.
    """

    distances: Array
    temperatures: Array
    inputs: Array
    centres: Array
    seen: Array
    covered: Array
    gaps: Array

    def __len__(self) -> int:
        return len(self.centres)

    def take(self, sections: Array | slice) -> Self:
        parts = {name: part[sections] for name, part in vars(self).items() if name != "distances"}
        return replace(self, **parts)


@dataclass(frozen=True, kw_only=True)
class Examples:
    """What a sensor learns from.

    welds: (sections,) integers; no split may part one. Per indent: its section's number in `owners`,
    its mm from the centre in `distances`, and its `hardness`.
    """

    aligned: Aligned
    welds: Array
    owners: Array
    distances: Array
    hardness: Array

    @property
    def rows(self) -> list[slice]:
        """Each section's indents."""
        return runs_of(self.owners)

    def take(self, sections: Array) -> "Examples":
        """`sections` is a mask."""
        kept = sections[self.owners]
        return Examples(
            aligned=self.aligned.take(sections),
            welds=self.welds[sections],
            owners=np.cumsum(sections)[self.owners[kept]] - 1,
            distances=self.distances[kept],
            hardness=self.hardness[kept],
        )

    def at_indents(self, values: Array) -> Array:
        """From (sections, grid, ...) to (indents, ...)."""
        left, share = between(self.aligned.distances, self.distances)
        share = share.reshape(-1, *[1] * (values.ndim - 2))
        return (1 - share) * values[self.owners, left] + share * values[self.owners, left + 1]


def grid_of(reach: float, points: int = GRID_POINTS) -> Array:
    return np.linspace(-reach, reach, points)


def between(grid: Array, places: Array) -> tuple[Array, Array]:
    """For each place, the grid point before it and its share of the way to the next. The ends are held."""
    steps = np.interp(places, grid, np.arange(len(grid)))
    left = np.minimum(steps.astype(int), len(grid) - 2)
    return left, steps - left


def align(profiles: Sequence[Profile], reach: float) -> Aligned:
    distances = grid_of(reach)
    centres, seen = zip(*(seam_centre(p.positions, p.temperatures) for p in profiles), strict=True)
    placed = list(zip(profiles, centres, strict=True))
    return Aligned(
        distances=distances,
        temperatures=np.array([_resampled(p.positions, p.temperatures, c + distances) for p, c in placed]),
        inputs=np.array([_resampled(p.positions, p.inputs, c + distances) for p, c in placed]),
        centres=np.array(centres),
        seen=np.array(seen),
        covered=np.array([min(c - p.positions[0], p.positions[-1] - c) for p, c in placed]),
        gaps=np.array([profile.gap for profile in profiles]),
    )


def pair(profiles: Sequence[Profile], traverses: Sequence[Traverse], welds: Array) -> Examples:
    """Each profile with the traverse at the same place in the list. The grid reaches the farthest indent."""
    centres = [seam_centre(profile.positions, profile.temperatures)[0] for profile in profiles]
    owners = np.repeat(np.arange(len(traverses)), [len(traverse.positions) for traverse in traverses])
    distances = np.concatenate([traverse.positions for traverse in traverses]) - np.take(centres, owners)
    return Examples(
        aligned=align(profiles, float(np.abs(distances).max())),
        welds=welds,
        owners=owners,
        distances=distances,
        hardness=np.concatenate([traverse.hardness for traverse in traverses]),
    )


def _resampled(positions: Array, values: Array, wanted: Array) -> Array:
    """(wanted, columns). Pixels finer than the grid are averaged, and the ends are held."""
    pixels = int((wanted[1] - wanted[0]) * (len(positions) - 1) / (positions[-1] - positions[0]) + 0.5)
    shifts = (np.arange(max(pixels, 1)) + 0.5) / max(pixels, 1) - 0.5
    places = wanted + shifts[:, None] * (wanted[1] - wanted[0])
    resampled = np.empty((len(wanted), values.shape[1]))
    for index, column in enumerate(values.T):
        resampled[:, index] = np.interp(places, positions, column).sum(axis=0) / len(places)
    return resampled
