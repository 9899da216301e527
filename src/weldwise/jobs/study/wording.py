"""Settings and chances as they read in a sentence."""

from collections.abc import Sequence

import numpy as np

from weldwise.jobs.study.factors import CategoryFactor, Factor
from weldwise.learn.frozen import Array
from weldwise.wording import listed


def value_text(factor: Factor, value: float) -> str:
    if np.isnan(value):
        return "blank"
    return factor.levels[int(value)] if isinstance(factor, CategoryFactor) else f"{value:.10g}"


def setting_text(factors: Sequence[Factor], row: Array) -> str:
    pairs = zip(factors, row, strict=True)
    return listed(f"{f.header} = {value_text(f, value)}" for f, value in pairs if not np.isnan(value))


def chance_text(chance: float) -> str:
    """Never 0% or 100%, which no model can know."""
    return "over 99%" if chance > 0.99 else "under 1%" if chance < 0.01 else f"{chance:.0%}"
