"""Rows that must stay together in every split."""

from collections.abc import Sequence

import numpy as np
import pandas as pd

from weldwise.jobs.study.trials import group_count
from weldwise.learn.frozen import Array
from weldwise.learn.groups import equal_rows, join_groups

_ENOUGH_GROUPS = 8


def find_replicates(x: Array, settable: Array, y: Array, identifiers: Sequence[pd.Series]) -> Array:
    """Labels that join the welds made at one setting, and the rows that describe one weld.

    Welds that differ only in a condition such as electrode wear count as one setting, if enough remain.
    """
    joined = equal_rows(x)
    coarser = [equal_rows(x[:, settable]), _repeated_results(y)]
    coarser += [codes for codes in map(column_labels, identifiers) if _is_one_weld_each(codes, y)]
    for labels in coarser:
        candidate = join_groups(joined, labels) if group_count(labels) < len(labels) else joined
        if group_count(candidate) >= _ENOUGH_GROUPS:
            joined = candidate
    return joined


def column_labels(column: pd.Series) -> Array:
    """A label per distinct value. A blank joins nothing."""
    codes = pd.factorize(column, sort=True)[0]
    return np.where(codes < 0, len(codes) + np.arange(len(codes)), codes)


def _is_one_weld_each(codes: Array, y: Array) -> bool:
    """A weld's rows stand together or share their result. A counter that restarts does neither."""
    stretches = 1 + np.count_nonzero(np.diff(codes))
    return group_count(codes) in (stretches, group_count(equal_rows(np.column_stack([codes, y]))))


def _repeated_results(y: Array) -> Array:
    """In a log with a row per time sample, each weld's result repeats down its rows."""
    results = equal_rows(y)
    stretches = np.r_[0, np.cumsum(np.diff(results) != 0)]
    is_log = stretches[-1] < len(y) / 2 and group_count(results) > stretches[-1] / 4
    return stretches if is_log else np.arange(len(y))
