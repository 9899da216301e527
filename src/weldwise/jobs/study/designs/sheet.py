"""The run sheet: what to weld, in random order, with room for the results."""

import re
from collections.abc import Sequence

import numpy as np
import pandas as pd

from weldwise.errors import InputError, LimitError
from weldwise.files.columns import name_key
from weldwise.jobs.study.designs.constraints import level_values
from weldwise.jobs.study.designs.request import MAX_FACTORS
from weldwise.jobs.study.factors import CategoryFactor, Factor
from weldwise.jobs.study.intake.roles import RESULT_MARK, SHEET_BOOKKEEPING, plain_header
from weldwise.jobs.study.intake.sufficiency import MAX_LEVELS
from weldwise.jobs.study.trials import level_names
from weldwise.learn.frozen import Array


def check_columns(factors: Sequence[Factor], results: Sequence[str]) -> None:
    levels = [len(factor.levels) if isinstance(factor, CategoryFactor) else 2 for factor in factors]
    if max(levels, default=0) < 2:
        raise InputError("Name a factor to vary, as in --factor 'current (A)=130..170:5'.")
    if len(factors) > MAX_FACTORS or sum(levels) > MAX_LEVELS:
        raise LimitError(f"A design takes at most {MAX_FACTORS} factors with {MAX_LEVELS} categories in all.")
    taken = set(map(name_key, SHEET_BOOKKEEPING))
    for header in [*(factor.header for factor in factors), *results]:
        if not header or name_key(header) in taken or plain_header(header) != header:
            raise InputError(
                f"The name {header!r} is empty, used twice or kept for the sheet. Choose another."
            )
        taken.add(name_key(header))


def run_sheet(factors: Sequence[Factor], x: Array, results: Sequence[str], *, made: int = 0) -> pd.DataFrame:
    """The rows of `x` in their order, numbered on from the runs already `made`."""
    settings = {f.header: _cells(f, values) for f, values in zip(factors, x.T, strict=True)}
    blanks = {result_header(result): np.nan for result in results}
    return pd.DataFrame({"run": made + 1 + np.arange(len(x))} | settings | blanks)


def result_header(result: str) -> str:
    return f"{RESULT_MARK} {result}"


def _cells(factor: Factor, values: Array) -> Array:
    if not isinstance(factor, CategoryFactor):
        return values
    # A list such as 1,1.5,2 is written as numbers, but names such as 007 stay as typed.
    numbers = level_values(factor)
    if numbers is None or any(re.match(r"0\d|.*[eE]", level) for level in factor.levels):
        return level_names(factor.levels, values)
    return np.r_[numbers, np.nan][np.nan_to_num(values, nan=-1).astype(int)]
