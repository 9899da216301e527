"""Any table model as a scikit-learn estimator."""

from typing import Any, Self

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike
from pandas.api.types import infer_dtype
from sklearn.base import BaseEstimator, RegressorMixin
from sklearn.utils import Tags, check_array, check_consistent_length
from sklearn.utils.validation import check_is_fitted, validate_data

from weldwise.errors import InputError
from weldwise.learn.frozen import Array
from weldwise.learn.groups import equal_rows, join_groups
from weldwise.learn.models import MODELS
from weldwise.learn.registry import configured
from weldwise.learn.samples import Samples


class Regressor(RegressorMixin, BaseEstimator):
    """The table model named `model`, with `settings` in place of its defaults.

    `X` is an array of numbers, or a DataFrame whose text and categorical columns are categories. Its columns
    are matched by name. `y` may have several columns. Both may have gaps.
    """

    def __init__(self, model: str = "auto", settings: dict[str, Any] | None = None, seed: int = 0) -> None:
        self.model = model
        self.settings = settings
        self.seed = seed

    def fit(self, X: ArrayLike, y: ArrayLike, groups: ArrayLike | None = None) -> Self:
        """Equal rows of `X` are replicates. `groups` labels a coarser unit, such as the plate."""
        trainer = configured(MODELS, self.model, self.settings)
        self.categories_ = _categories(X) if isinstance(X, pd.DataFrame) else {}
        x = self._numbers(X, reset=True)
        responses = _responses(y)
        check_consistent_length(x, responses, groups)
        self._flat = responses.ndim == 1
        responses = responses.reshape(len(x), -1)
        levels = tuple(len(self.categories_.get(index, ())) for index in range(x.shape[1]))
        joined = join_groups(equal_rows(x), *([] if groups is None else [_group_codes(groups)]))
        samples = Samples(x=x, y=responses, groups=joined, levels=levels)
        self.predictor_ = trainer.train(samples.take(~np.isnan(responses).all(axis=1)), seed=self.seed)
        return self

    def predict(self, X: ArrayLike) -> Array:
        check_is_fitted(self, "predictor_")
        return self._shaped(self.predictor_.predict(self._numbers(X, reset=False)))

    def predict_interval(self, X: ArrayLike, level: float = 0.9) -> tuple[Array, Array]:
        """(low, high), between which one new weld falls with the chance `level`."""
        check_is_fitted(self, "predictor_")
        low, high = self.predictor_.forecast(self._numbers(X, reset=False)).interval(level)
        return self._shaped(low), self._shaped(high)

    def __sklearn_tags__(self) -> Tags:
        tags = super().__sklearn_tags__()
        tags.input_tags.allow_nan = True
        tags.target_tags.multi_output = True
        return tags

    def _shaped(self, values: Array) -> Array:
        return values[:, 0] if self._flat else values

    def _numbers(self, rows: Any, *, reset: bool) -> Array:
        if isinstance(rows, pd.DataFrame):
            rows = _coded(rows if reset else self._matched(rows), self.categories_)
        elif self.categories_:
            raise InputError("This model was fitted on a DataFrame with categories, so X must be one too.")
        return validate_data(self, rows, reset=reset, dtype=float, ensure_all_finite="allow-nan")

    def _matched(self, frame: pd.DataFrame) -> pd.DataFrame:
        names = list(getattr(self, "feature_names_in_", ()))
        if missing := [name for name in names if name not in frame.columns]:
            raise InputError(f"X lacks the column {missing[0]!r}. The model needs: {', '.join(names)}.")
        if not names and frame.shape[1] != self.n_features_in_:
            raise InputError(f"X has {frame.shape[1]} columns, and the model needs {self.n_features_in_}.")
        return frame[names] if names else frame


def _categories(frame: pd.DataFrame) -> dict[int, list[Any]]:
    """The levels of each text or categorical column, by its position."""
    kinds = ("string", "categorical", "mixed", "mixed-integer")
    return {
        index: sorted(column.dropna().unique(), key=str)
        for index, (_, column) in enumerate(frame.items())
        if infer_dtype(column) in kinds and column.notna().any()
    }


def _coded(frame: pd.DataFrame, categories: dict[int, list[Any]]) -> pd.DataFrame:
    """Numbers only. A level that training did not see becomes a gap."""
    coded = np.empty(frame.shape)
    for index, (name, column) in enumerate(frame.items()):
        if index in categories:
            codes = pd.Index(categories[index], dtype=object).get_indexer(column.astype(object))
            coded[:, index] = np.where(codes < 0, np.nan, codes)
            continue
        try:
            coded[:, index] = column.to_numpy(dtype=float, na_value=np.nan)
        except (TypeError, ValueError) as error:
            raise InputError(f"The column {name!r} must hold numbers: {error}.") from None
    return pd.DataFrame(coded, columns=frame.columns)


def _responses(y: Any) -> Array:
    if y is None:
        raise InputError("Regressor requires y to be passed, but the target y is None.")
    responses = check_array(y, ensure_2d=False, dtype=float, ensure_all_finite="allow-nan", input_name="y")
    empty = np.isnan(responses).reshape(len(responses), -1).all(axis=0)
    if empty.any():
        raise InputError(f"Column {empty.argmax() + 1} of y holds only NaN. Leave it out.")
    return responses


def _group_codes(groups: Any) -> Array:
    """A row without a label stands alone."""
    codes = pd.factorize(np.asarray(groups, dtype=object).ravel())[0]
    return np.where(codes < 0, -1 - np.arange(len(codes)), codes)
