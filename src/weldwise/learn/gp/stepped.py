"""The process's companion on larger tables: a straight-line trend, and trees on what it leaves."""

from dataclasses import dataclass
from functools import partial
from typing import Any, Self

import numpy as np

from weldwise.learn.frozen import Array
from weldwise.learn.gp.sites import Sites
from weldwise.learn.gp.solving import MOST_EXACT
from weldwise.learn.growing import boosted, mean_of, rescaled, unchecked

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
        sites = sites.thinned(_MOST_SITES)
        centred, columns = sites.x - sites.x.mean(axis=0), sites.x.shape[1]
        penalty = _PENALTY_PER_COLUMN * columns * np.eye(columns)
        slopes = np.linalg.solve(centred.T @ centred + penalty, centred.T @ sites.y)
        return cls(slopes, _grown(sites.x, sites.y - sites.x @ slopes, seed))

    def predict(self, x: Array) -> Array:
        return x @ self.slopes + mean_of(self.trees, x)


def _grown(x: Array, y: Array, seed: int) -> list[Any]:
    """Extra trees, averaged and boosted. Each kind makes half of their mean."""
    from sklearn.tree import ExtraTreeRegressor

    tree = partial(ExtraTreeRegressor, random_state=np.random.RandomState(seed))
    rows, half = np.asfortranarray(x, np.float32), (_AVERAGED + _BOOSTED) / 2
    with unchecked():
        deep = [tree(max_leaf_nodes=_MOST_LEAVES).fit(rows, y, check_input=False) for _ in range(_AVERAGED)]
    shallow = partial(tree, max_depth=5 if len(y) <= MOST_EXACT else 8, min_samples_leaf=3)
    stages = boosted(shallow, x, y, count=_BOOSTED, rate=_RATE)
    return rescaled(deep, half / _AVERAGED) + rescaled(stages, half / _BOOSTED)
