"""Columns that only restate the settings. As factors they would share out the effects, and be set apart from them."""

import numpy as np
import pandas as pd

from weldwise.jobs.study.vocabulary import may_be_computed, meaning
from weldwise.learn.frozen import Array
from weldwise.welding.units import split_header

_MOST_CODES = 7
# What rounding may leave of a computed column's spread.
_ROUNDING = 0.1
_FOLLOWING = 0.75


def redundancy(column: pd.Series, settings: pd.DataFrame) -> str | None:
    """Why `column` adds nothing to the other `settings`, if it does not."""
    if column.dtype.kind != "f":
        return None
    if _is_coded(column) and any(_codes(column, settings[header]) for header in settings):
        return "the coded levels of another factor"
    if may_be_computed(str(column.name)) and _is_product(column, settings):
        return "computed from other factors"
    return None


def follows(reading: pd.Series, settings: pd.DataFrame) -> bool:
    """Whether a straight line in the numeric `settings` explains most of a meter's `reading`."""
    settings = settings.select_dtypes("float")
    rows = pd.concat([reading, settings.fillna(settings.median())], axis=1).dropna().to_numpy()
    spare = len(rows) - rows.shape[1]
    return spare > 1 and bool((_unexplained(rows) ** 2).sum() / spare < (1 - _FOLLOWING) * rows[:, 0].var())


def _unexplained(rows: Array) -> Array:
    """What least squares on the other columns leaves of the first."""
    rows = rows - rows.mean(axis=0)
    return rows[:, 0] - rows[:, 1:] @ np.linalg.lstsq(rows[:, 1:], rows[:, 0], rcond=None)[0]


def _is_coded(column: pd.Series) -> bool:
    """Levels 1, 2, 3 or -1, 0, 1 under a header that names no quantity."""
    header = str(column.name)
    if "coded" not in header.casefold() and (meaning(header) != "unknown" or split_header(header)[1]):
        return False
    levels = np.unique(column.dropna())
    counted = np.array_equal(levels, np.arange(len(levels)) + 1)
    return len(levels) <= _MOST_CODES and (counted or (np.allclose(levels, -levels[::-1]) and 1 in levels))


def _codes(coded: pd.Series, actual: pd.Series) -> bool:
    pairs = len(pd.concat([coded, actual], axis=1).drop_duplicates())
    matches = pairs == coded.nunique(dropna=False) == actual.nunique(dropna=False)
    return matches and not (actual.dtype.kind == "f" and _is_coded(actual))


def _is_product(column: pd.Series, settings: pd.DataFrame) -> bool:
    """Whether it is a product of powers of the settings, as U·I/v is."""
    inputs = [h for h in settings if settings[h].dtype.kind == "f" and not may_be_computed(str(h))]
    positive = [h for h in inputs if (settings[h] > 0).all()]
    logs = np.log(
        pd.concat([column[column > 0], settings[positive]], axis=1).dropna().drop_duplicates().to_numpy()
    )
    if len(logs) < len(positive) + 3:
        return False
    return bool(_unexplained(logs).std() < _ROUNDING * logs[:, 0].std())
