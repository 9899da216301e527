"""XGBoost, LightGBM and CatBoost, each stored in its own stable format."""

import tempfile
from functools import cached_property
from pathlib import Path
from typing import Any, ClassVar

import numpy as np

from weldwise.learn.classifiers.base import Classifier, Labelled, Learner
from weldwise.learn.frozen import Array
from weldwise.learn.native import importing

_GRID = {"rounds": (100, 300), "depth": (3, 6), "rate": (0.03, 0.1, 0.3)}


class XgboostTrees(Classifier):
    form = "xgboost-classifier"

    content: bytes

    @cached_property
    def _booster(self) -> Any:
        return _xgboost().Booster({"nthread": 1}, model_file=bytearray(self.content))

    def probabilities(self, x: Array) -> Array:
        return np.asarray(self._booster.inplace_predict(x), dtype=float)


class Xgboost(Learner):
    grid: ClassVar[dict[str, tuple[Any, ...]]] = _GRID

    rounds: int = 100
    depth: int = 6
    rate: float = 0.3

    def _train(self, data: Labelled, seed: int) -> XgboostTrees:
        xgboost = _xgboost()
        settings = {"objective": "multi:softprob", "num_class": data.classes, "seed": seed, "nthread": 1}
        settings |= {"max_depth": self.depth, "eta": self.rate}
        booster = xgboost.train(settings, xgboost.DMatrix(data.x, data.y), self.rounds)
        return XgboostTrees(content=bytes(booster.save_raw("ubj")))


class LightgbmTrees(Classifier):
    form = "lightgbm-classifier"

    content: bytes

    @cached_property
    def _booster(self) -> Any:
        return _lightgbm().Booster(model_str=self.content.decode())

    def probabilities(self, x: Array) -> Array:
        return np.asarray(self._booster.predict(x, num_threads=1))


class Lightgbm(Learner):
    grid: ClassVar[dict[str, tuple[Any, ...]]] = _GRID

    rounds: int = 100
    depth: int = -1
    rate: float = 0.1

    def _train(self, data: Labelled, seed: int) -> LightgbmTrees:
        lightgbm = _lightgbm()
        settings = {"objective": "multiclass", "num_class": data.classes, "seed": seed, "num_threads": 1}
        settings |= {"max_depth": self.depth, "learning_rate": self.rate, "verbose": -1}
        # Its default of 20 rows a leaf allows no split at all on a small trial.
        settings["min_data_in_leaf"] = min(20, max(len(data.y) // 10, 1))
        booster = lightgbm.train(settings, lightgbm.Dataset(data.x, data.y), self.rounds)
        return LightgbmTrees(content=booster.model_to_string().encode())


class CatboostTrees(Classifier):
    form = "catboost-classifier"

    content: bytes

    @cached_property
    def _booster(self) -> Any:
        return _catboost().CatBoostClassifier().load_model(blob=self.content)

    def probabilities(self, x: Array) -> Array:
        return np.asarray(self._booster.predict_proba(x, thread_count=1))


class Catboost(Learner):
    """With ordered boosting, which CatBoost uses only when asked."""

    grid: ClassVar[dict[str, tuple[Any, ...]]] = _GRID

    rounds: int = 300
    depth: int = 6
    rate: float = 0.15

    def _train(self, data: Labelled, seed: int) -> CatboostTrees:
        booster = (
            _catboost()
            .CatBoostClassifier(
                iterations=self.rounds,
                depth=self.depth,
                learning_rate=self.rate,
                boosting_type="Ordered",
                border_count=32,
                random_seed=seed,
                thread_count=1,
                allow_writing_files=False,
                logging_level="Silent",
            )
            .fit(data.x, data.y)
        )
        with tempfile.TemporaryDirectory() as folder:
            path = Path(folder) / "model.cbm"
            booster.save_model(str(path))
            return CatboostTrees(content=path.read_bytes())


def _xgboost() -> Any:
    with importing("XGBoost"):
        import xgboost
    return xgboost


def _catboost() -> Any:
    with importing("CatBoost"):
        import catboost
    return catboost


def _lightgbm() -> Any:
    with importing("LightGBM"):
        import lightgbm
    return lightgbm
