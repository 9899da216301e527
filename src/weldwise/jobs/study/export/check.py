"""What every export shares: the settings that it is tried on, and its comparison with `predict`."""

import numpy as np

from weldwise.errors import WeldwiseError
from weldwise.jobs.study.factors import CategoryFactor
from weldwise.jobs.study.study import Study
from weldwise.learn.frozen import Array

LEVEL = 0.9
BOUNDS = ("predicted", "low", "high")
_TOLERANCE = 1e-6


def random_settings(study: Study, count: int) -> Array:
    """(count, factors), anywhere inside the ranges."""
    random = np.random.default_rng(0)
    columns = [
        random.permutation(np.arange(count) % len(factor.levels))
        if isinstance(factor, CategoryFactor)
        else random.uniform(factor.low, factor.high, count)
        for factor in study.trials.factors
    ]
    return np.column_stack(columns).astype(float)


def largest_difference(study: Study, x: Array, exported: Array) -> Array:
    """(responses,) between `exported` (3, rows, responses), as in `BOUNDS`, and the study. Refuses a mismatch."""
    forecast = study.forecast(x)
    expected = np.array([forecast.mean, *study.interval(forecast, LEVEL)])
    differences = np.abs(exported - expected)
    allowed = _TOLERANCE * (np.nanstd(study.trials.y, axis=0) + expected[2] - expected[1])
    if not (differences <= allowed).all():
        raise WeldwiseError(
            f"The export differs from the model's own predictions by {differences.max():.3g}, so it was not "
            "written. This is a fault in weldwise: please report it, and use 'weldwise predict' meanwhile."
        )
    return differences.max(axis=(0, 1))
