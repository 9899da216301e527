"""Slices through the model: one factor or two changed, and the others held."""

from dataclasses import dataclass

import numpy as np

from weldwise.jobs.study.factors import CategoryFactor, Factor
from weldwise.jobs.study.trials import Trials
from weldwise.learn.frozen import Array


@dataclass(frozen=True)
class Slice:
    """`x` (points, factors) is the grid over `values`, with the first of the changed factors running fastest."""

    indices: tuple[int, ...]
    values: tuple[Array, ...]
    x: Array

    def as_grid(self, flat: Array) -> Array:
        return flat.reshape([len(values) for values in reversed(self.values)])


def slice_through(trials: Trials, setting: Array, *indices: int, points: int = 41) -> Slice:
    values = tuple(_values(trials.factors[index], points) for index in indices)
    grids = np.meshgrid(*values)
    x = np.tile(setting, (grids[0].size, 1))
    x[:, indices] = np.column_stack([grid.ravel() for grid in grids])
    return Slice(indices, values, x)


def _values(factor: Factor, points: int) -> Array:
    if isinstance(factor, CategoryFactor):
        return np.arange(float(len(factor.levels)))
    return np.linspace(factor.low, factor.high, min(points, factor.step_count + 1) if factor.step else points)
