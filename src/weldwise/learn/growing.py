"""Ensembles of scikit-learn's trees. Its own ensembles spend two thirds of a small job on checks and copies."""

from collections.abc import Callable, Sequence
from typing import Any

import numpy as np

from weldwise.learn.frozen import Array


def _single(x: Array) -> Array:
    """Rows as a bare tree takes them."""
    return np.ascontiguousarray(x, np.float32)


def unchecked() -> Any:
    """A context in which a tree trusts its settings."""
    from sklearn import config_context

    return config_context(skip_parameter_validation=True, assume_finite=True)


def boosted(make_tree: Callable[[], Any], x: Array, y: Array, *, count: int, rate: float) -> list[Any]:
    """Gradient boosting by least squares, as trees whose mean is the prediction."""
    rows, residuals, trees = _single(x), y - y.mean(), []
    by_column = np.asfortranarray(rows)
    with unchecked():
        for _ in range(count):
            trees.append(make_tree().fit(by_column, residuals, check_input=False))
            residuals = residuals - rate * trees[-1].tree_.predict(rows)[:, 0]
    return rescaled(trees, count * rate, y.mean())


def rescaled(trees: list[Any], gain: float, offset: float = 0) -> list[Any]:
    """In place."""
    for tree in trees:
        values = tree.tree_.value
        values[:] = offset + gain * values
    return trees


def mean_of(trees: Sequence[Any], x: Array) -> Array:
    """(rows,)."""
    rows = _single(x)
    return np.mean([tree.tree_.predict(rows)[:, 0] for tree in trees], axis=0)
