"""Scores from welds that the model did not see."""

from collections.abc import Callable
from concurrent.futures import Executor

import numpy as np

from weldwise.jobs.spot.bands import Bands
from weldwise.jobs.spot.judges.numbers import Gauge
from weldwise.jobs.spot.methods.base import Method, Welds
from weldwise.learn.frozen import Array
from weldwise.learn.groups import Split, grouped_folds
from weldwise.learn.parallel import run_all

FOLDS = 5

Fold = tuple[Welds, Welds]


def held_out(
    predict: Callable[[Fold], Array], welds: Welds, splits: list[Split], task: str, executor: Executor | None
) -> Array:
    """Each weld's output of `predict`, from the fold that holds it out."""
    parts = run_all(predict, [(welds.take(fit), welds.take(held)) for fit, held in splits], task, executor)
    return np.concatenate(parts)[np.argsort(np.concatenate([held for _, held in splits]))]


def band_scores(
    vectors: Array, programs: Array, groups: Array, headers: tuple[str, ...], *, named: bool, seed: int
) -> Array:
    """Each weld's worst standard score against bands drawn without its group, ascending.

    Where the program is `named`, a weld whose program is then left without a band has no score.
    """
    scores = []
    for training, held in grouped_folds(groups, 4 * FOLDS, seed=seed, strata=programs):
        bands = Bands.fit(vectors[training], programs[training], headers)
        scores += [
            bands.deviation(vectors[row], programs[row] if named else None).worst
            for row in held
            if not named or programs[row] in bands.programs
        ]
    return np.sort(scores)


def label_chances(method: Method, classes: int, seed: int, fold: Fold) -> Array:
    return method.train(fold[0], classes, seed=seed).probabilities(fold[1].curves)


def gauged_values(seed: int, fold: Fold) -> Array:
    gauge = Gauge.train(fold[0], seed=seed)
    return gauge.predict(gauge.features.rows(fold[1].curves))
