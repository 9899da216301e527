"""What the training profiles looked like, to tell local disturbances and unfamiliar seams from the usual."""

from typing import Self

import numpy as np

from weldwise.jobs.thermal.alignment import Aligned
from weldwise.learn.frozen import Array, Frozen

_COMPONENTS = 4
# How far outside the training sections a level may lie, as shares of their range and of their mean.
_RANGE_MARGIN, _LEVEL_MARGIN = 0.25, 0.03


class UsualShapes(Frozen):
    """The main ways in which symmetric profiles vary. mean: (values,). components: (count, values)."""

    mean: Array
    components: Array

    @classmethod
    def of(cls, temperatures: Array, components: int = _COMPONENTS) -> Self:
        symmetric = ((temperatures + temperatures[:, ::-1]) / 2).reshape(len(temperatures), -1)
        mean = symmetric.mean(axis=0)
        directions = np.linalg.svd(symmetric - mean, full_matrices=False)[2]
        return cls(mean=mean, components=directions[: min(components, len(symmetric) // 3)])

    def departure(self, temperatures: Array) -> Array:
        """(sections, grid, slices): degrees above the nearest usual shape."""
        centred = temperatures.reshape(len(temperatures), -1) - self.mean
        return (centred - centred @ self.components.T @ self.components).reshape(temperatures.shape)

    def undisturbed(self, temperatures: Array) -> Array:
        """The usual shape that most points lie on. The nearest one would bend towards a hot or cold patch."""
        centred = temperatures.reshape(len(temperatures), 1, -1) - self.mean
        trust = np.ones_like(centred)
        for _ in range(4):
            weighted = self.components * trust
            fitted = np.linalg.solve(weighted @ self.components.T, weighted @ centred.mT).mT @ self.components
            misses = np.abs(centred - fitted)
            trust = 1 / (1 + (misses / (3 * np.median(misses, axis=2, keepdims=True) + 1e-3)) ** 2)
        return (self.mean + fitted).reshape(temperatures.shape)


class Familiar(Frozen):
    """The range of `_traits` over the training sections, with a margin."""

    shapes: UsualShapes
    low: Array
    high: Array
    covered: float
    gap: float

    @classmethod
    def of(cls, aligned: Aligned) -> Self:
        shapes = UsualShapes.of(aligned.temperatures)
        traits = _traits(aligned, shapes)
        low, high = traits.min(axis=0), traits.max(axis=0)
        margin = np.maximum(_RANGE_MARGIN * (high - low), _LEVEL_MARGIN * np.abs(traits).mean(axis=0)) + 1e-9
        low, high = low - margin, high + margin
        # The last two traits are departures from the usual shapes, which cannot be too small.
        floor = np.ptp(aligned.temperatures) * np.array([0.01, 0.03])
        high[-2:] = np.maximum(1.5 * traits[:, -2:].max(axis=0), floor)
        low[-2:] = -high[-2:]
        reach = aligned.distances[-1]
        covered = 0.9 * min(aligned.covered.min(), reach)
        return cls(shapes=shapes, low=low, high=high, covered=covered, gap=aligned.gaps.max() + 0.1 * reach)

    def strangeness(self, aligned: Aligned) -> tuple[Array, list[str]]:
        """Per section, from 0 (familiar) to 1 (nothing is known of it), and why."""
        outside = (
            np.abs(2 * _traits(aligned, self.shapes) - self.low - self.high) / (self.high - self.low) - 1
        )
        levels = 2 * aligned.temperatures.shape[2]
        causes = {
            "no seam shows": ~aligned.seen,
            "the profile is too short": aligned.covered < self.covered,
            "the profile has a long gap": aligned.gaps > self.gap,
            "hotter or colder than in training": outside[:, :levels].max(axis=1),
            "an input is outside its training range": outside[:, levels:-2].max(axis=1, initial=0),
            "shaped unlike the training profiles": outside[:, -2:].max(axis=1),
        }
        sizes = np.clip(np.array(list(causes.values()), dtype=float), 0, 1)
        reasons = np.where(sizes.any(axis=0), np.take(list(causes), (sizes > 0).argmax(axis=0)), "")
        return sizes.max(axis=0), reasons.tolist()


def _traits(aligned: Aligned, shapes: UsualShapes) -> Array:
    temperatures, inputs = aligned.temperatures, aligned.inputs
    departure = shapes.departure(temperatures).reshape(len(aligned), -1)
    levels = temperatures.max(axis=1), temperatures.mean(axis=1), inputs.min(axis=1), inputs.max(axis=1)
    return np.column_stack([*levels, np.sqrt((departure**2).mean(axis=1)), np.abs(departure).max(axis=1)])
