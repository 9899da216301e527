"""A fitted scikit-learn tree ensemble, stored and run by Treelite."""

from functools import cache, cached_property
from typing import Any, Self

import numpy as np

from weldwise.learn.frozen import Array, Form
from weldwise.learn.native import importing

# Below this, starting threads costs more than they save.
_ROWS_FOR_THREADS = 2000


@cache
def _treelite() -> Any:
    with importing("Treelite"):
        import treelite
    return treelite


class _Runtime:
    """A native model that can be copied and sent to other processes."""

    def __init__(self, content: bytes) -> None:
        treelite = _treelite()
        try:
            self.model = treelite.Model.deserialize_bytes(content)
        except treelite.TreeliteError as error:
            raise ValueError("the stored trees cannot be read") from error

    def __reduce__(self) -> tuple[type, tuple[bytes]]:
        return _Runtime, (self.model.serialize_bytes(),)


class Trees(Form):
    """A random forest, extra trees or (histogram) gradient boosting; a regressor or a classifier."""

    form = "trees"

    content: bytes
    single_precision: bool = True
    second_class_only: bool = False

    @classmethod
    def of(cls, estimator: Any) -> Self:
        kind = type(estimator).__name__
        return cls(
            content=_treelite().sklearn.import_model(estimator).serialize_bytes(),
            # All but the histogram models round inputs to float32 before comparing them with a threshold.
            single_precision=not kind.startswith("Hist"),
            second_class_only=kind.endswith("BoostingClassifier") and len(estimator.classes_) == 2,
        )

    @classmethod
    def averaging(cls, trees: list[Any]) -> Self:
        """The mean of single fitted regression trees."""
        from sklearn.ensemble import RandomForestRegressor

        forest = RandomForestRegressor(len(trees))
        forest.estimators_, forest.n_outputs_, forest.n_features_in_ = trees, 1, trees[0].n_features_in_
        return cls.of(forest)

    def predict(self, x: Array) -> Array:
        """A regressor's (rows, outputs), also where there is one output."""
        return self._run(x)[:, :, 0]

    def probabilities(self, x: Array) -> Array:
        """A classifier's (rows, classes), in the order of the estimator's `classes_`."""
        chances = self._run(x)[:, 0, :]
        return np.c_[1 - chances, chances] if self.second_class_only else chances

    @cached_property
    def _runtime(self) -> _Runtime:
        return _Runtime(self.content)

    def _run(self, x: Array) -> Array:
        rows = np.asarray(x, np.float32 if self.single_precision else np.float64)
        threads = -1 if len(rows) > _ROWS_FOR_THREADS else 1
        return _treelite().gtil.predict(self._runtime.model, rows, nthread=threads)
