"""The process's companion on larger tables: a straight-line trend, and trees on what it leaves."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any, Self

import numpy as np

from weldwise.learn.frozen import Array
from weldwise.learn.gp.sites import Sites
from weldwise.learn.gp.solving import MOST_EXACT

_MOST_SITES = 20_000
_PENALTY_PER_COLUMN = 3
_AVERAGED, _MOST_LEAVES = 24, 256
_BOOSTED, _RATE = 60, 0.2


@dataclass(frozen=True)
class Stepped:
    """`x @ slopes` plus the mean of scikit-learn's `trees`. Trees alone would go level past the last run."""

    slopes: Array
    trees: list[Any]

    @classmethod
    def fit(cls, sites: Sites, seed: int) -> Self:
        from sklearn import config_context

        sites = sites.thinned(_MOST_SITES)
        centred, columns = sites.x - sites.x.mean(axis=0), sites.x.shape[1]
        penalty = _PENALTY_PER_COLUMN * columns * np.eye(columns)
        slopes = np.linalg.solve(centred.T @ centred + penalty, centred.T @ sites.y)
        with config_context(skip_parameter_validation=True):
            return cls(slopes, list(_grown(_single(sites.x), sites.y - sites.x @ slopes, seed)))

    def predict(self, x: Array) -> Array:
        rows = _single(x)
        return x @ self.slopes + np.mean([tree.tree_.predict(rows)[:, 0] for tree in self.trees], axis=0)


def _grown(x: Array, y: Array, seed: int) -> Iterator[Any]:
    """Extra trees, averaged and boosted, with leaves scaled so that each kind makes half of their mean.

    scikit-learn's own ensembles spend two thirds of a small job on checks.
    """
    from sklearn.tree import ExtraTreeRegressor

    random, by_column, half = np.random.RandomState(seed), np.asfortranarray(x), (_AVERAGED + _BOOSTED) / 2

    def grow(target: Array, **limits: int) -> Any:
        return ExtraTreeRegressor(random_state=random, **limits).fit(by_column, target, check_input=False)

    for _ in range(_AVERAGED):
        tree = grow(y, max_leaf_nodes=_MOST_LEAVES)
        tree.tree_.value[:] *= half / _AVERAGED
        yield tree
    for _ in range(_BOOSTED):
        tree = grow(y, max_depth=5 if len(y) <= MOST_EXACT else 8, min_samples_leaf=3)
        y = y - _RATE * tree.tree_.predict(x)[:, 0]
        tree.tree_.value[:] *= half * _RATE
        yield tree


def _single(x: Array) -> Array:
    return np.ascontiguousarray(x, np.float32)
