"""Paper 001's random forest."""

from functools import partial
from typing import Any

import numpy as np
from pydantic import Field

from weldwise.learn.encoding import Encoding
from weldwise.learn.estimates import Calibrated, Estimate, SeparateTrainer, fit_calibrated
from weldwise.learn.frozen import Array
from weldwise.learn.growing import boosted, unchecked
from weldwise.learn.predictor import Trainer
from weldwise.learn.samples import Samples
from weldwise.learn.trees import Trees


class TreeAverage(Estimate):
    form = "tree-average"

    encoding: Encoding
    trees: Trees

    def predict(self, x: Array) -> Array:
        return self.trees.predict(self.encoding.encode(x))


class TreeTrainer(Trainer):
    """`seed` is added to that of the run."""

    trees: int = Field(100, ge=1, le=10_000)
    seed: int = Field(42, ge=0, lt=2**31)

    def grow_forest(self, x: Array, y: Array, seed: int, max_features: Any = 1.0) -> Trees:
        """Exactly scikit-learn's forest."""
        from sklearn.tree import DecisionTreeRegressor

        x, random = np.asfortranarray(x, np.float32), np.random.RandomState(self._seed(seed))
        forest = []
        with unchecked():
            for tree_seed in random.randint(np.iinfo(np.int32).max, size=self.trees):
                random.seed(tree_seed)
                draws = np.bincount(random.randint(len(x), size=len(x)), minlength=len(x)).astype(float)
                random.seed(tree_seed)
                tree = DecisionTreeRegressor(max_features=max_features, random_state=random)
                forest.append(tree.fit(x, y, sample_weight=draws, check_input=False))
        return Trees.averaging(forest)

    def grow_boosting(self, x: Array, y: Array, seed: int, max_features: Any = 1.0) -> Trees:
        """With scikit-learn's defaults."""
        from sklearn.tree import DecisionTreeRegressor

        random = np.random.RandomState(self._seed(seed))
        tree = partial(DecisionTreeRegressor, max_depth=3, max_features=max_features, random_state=random)
        return Trees.averaging(boosted(tree, x, y, count=self.trees, rate=0.1))

    def _seed(self, seed: int) -> int:
        return (self.seed + seed) % 2**32


class Forest(SeparateTrainer, TreeTrainer):
    def train_one(self, samples: Samples, seed: int) -> Calibrated:
        return fit_calibrated(partial(self._fit, seed=seed), samples, seed)

    def _fit(self, samples: Samples, seed: int) -> TreeAverage:
        encoding = Encoding.fit(samples.x, samples.levels)
        return TreeAverage(
            encoding=encoding, trees=self.grow_forest(encoding.encode(samples.x), samples.y[:, 0], seed)
        )
