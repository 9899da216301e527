"""Shapley values of any function of rows: exact where affordable, sampled beyond that.

An absent input takes its value from a background row (the interventional form, as in `shap`).
"""

import math
from collections.abc import Callable
from dataclasses import dataclass
from functools import reduce

import numpy as np

from weldwise.feedback import track
from weldwise.learn.frozen import Array

Function = Callable[[Array], Array]

_LOOKUPS_PER_EVALUATION = 100
_CHUNK = 2**21


@dataclass(frozen=True)
class Shapley:
    """`values` (rows, inputs, outputs) sum over the inputs to each row's output minus `base` (outputs,)."""

    values: Array
    base: Array
    exact: bool


def shapley_values(
    function: Function, x: Array, background: Array, *, budget: int = 200_000, seed: int = 0
) -> Shapley:
    """Explain `function`, from (rows, inputs) to (rows, outputs), at each row of `x`.

    `budget` is about the most rows that the function is asked for. Sampling never goes below
    2 · inputs for each pair of a row and a background row.
    """
    inputs = x.shape[1]
    at_background = function(background)
    base = at_background.mean(axis=0)
    mixtures = len(x) * len(background) * 2**inputs
    levels = [np.unique(column, return_inverse=True) for column in np.vstack([x, background]).T]
    grid_size = math.prod(len(values) for values, _ in levels)
    if grid_size <= min(budget, mixtures) and mixtures <= budget * _LOOKUPS_PER_EVALUATION:
        worths = _worths_from_grid(function, levels, len(x))
    elif mixtures <= budget:
        worths = _worths(function, x, background)
    else:
        orders = max(1, budget // (2 * inputs * len(x) * len(background)))
        starts, at_starts = (np.tile(part, (2 * orders, 1)) for part in (background, at_background))
        return Shapley(_sampled(function, x, starts, at_starts, np.random.default_rng(seed)), base, False)
    return Shapley(_weights(inputs) @ worths, base, True)


def _coalitions(inputs: int) -> Array:
    return (np.arange(2**inputs)[:, None] >> np.arange(inputs) & 1).astype(bool)


def _weights(inputs: int) -> Array:
    """(inputs, coalitions): what each coalition's worth adds to each input's value."""
    members = _coalitions(inputs)
    sizes = members.sum(axis=1, keepdims=True)
    by_others = np.array([1 / (inputs * math.comb(inputs - 1, size)) for size in range(inputs)] + [0.0])
    return np.where(members, by_others[sizes - 1], -by_others[sizes]).T


def _worths(function: Function, x: Array, background: Array) -> Array:
    """(rows, coalitions, outputs): the mean output with only the coalition's inputs taken from the row."""
    members = _coalitions(x.shape[1])
    # Where the rows are their own background, a coalition's mixtures are those of its opposite, transposed.
    mirrored = np.array_equal(x, background, equal_nan=True)
    mixed = np.where(members[: len(members) >> mirrored, None], x[:, None, None], background)
    outputs = function(mixed.reshape(-1, x.shape[1])).reshape(*mixed.shape[:3], -1)
    opposites = [outputs.mean(axis=0).swapaxes(0, 1)[:, ::-1]] if mirrored else []
    return np.concatenate([outputs.mean(axis=2), *opposites], axis=1)


def _worths_from_grid(function: Function, levels: list[tuple[Array, Array]], rows: int) -> Array:
    """The same as `_worths`. A designed experiment has so few levels that all mixtures lie on a small grid."""
    grid = np.stack(np.meshgrid(*(values for values, _ in levels), indexing="ij"), axis=-1)
    outputs = function(grid.reshape(-1, len(levels)))
    strides = [math.prod(grid.shape[axis + 1 : -1]) for axis in range(len(levels))]
    offsets = np.column_stack([codes for _, codes in levels]) * strides
    members = _coalitions(len(levels))
    from_row, from_background = offsets[:rows] @ members.T, offsets[rows:] @ ~members.T
    total = reduce(np.add, (outputs[from_row + other] for other in from_background))
    return total / len(from_background)


def _sampled(
    function: Function, x: Array, starts: Array, at_starts: Array, rng: np.random.Generator
) -> Array:
    """Walk from each start to each row, an input at a time, in random orders and their reverses."""
    inputs = x.shape[1]
    chunk = max(1, _CHUNK // (len(starts) * (inputs + 1) * inputs))
    values = []
    for first in track(range(0, len(x), chunk), "Explaining"):
        rows = x[first : first + chunk]
        ranks = rng.random((len(rows), len(starts) // 2, inputs)).argsort(axis=-1)
        ranks = np.concatenate([ranks, inputs - 1 - ranks], axis=1)
        taken = ranks[:, :, None, :] < np.arange(1, inputs)[:, None]
        path = np.where(taken, rows[:, None, None], starts[:, None])
        outputs = np.empty((len(rows), len(starts), inputs + 1, at_starts.shape[1]))
        outputs[:, :, 0], outputs[:, :, -1] = at_starts, function(rows)[:, None]
        outputs[:, :, 1:-1] = function(path.reshape(-1, inputs)).reshape(outputs[:, :, 1:-1].shape)
        gains = np.diff(outputs, axis=2)
        values.append(np.take_along_axis(gains, ranks[..., None], axis=2).mean(axis=1))
    return np.concatenate(values)
