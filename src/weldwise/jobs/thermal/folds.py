"""Nested validation: a weld has no say in the sensors, the weights or the band that it is scored with.

Sensors are trained without each fold, and without each pair of folds. For a held-out fold, the pairs that
include it give errors on the other welds from sensors that never saw it, which set its weights and its band.
"""

from collections.abc import Mapping, Sequence
from concurrent.futures import Executor
from dataclasses import dataclass
from itertools import combinations_with_replacement

import numpy as np

from weldwise.jobs.thermal.alignment import Examples
from weldwise.jobs.thermal.calibration import Calibration, Guess
from weldwise.jobs.thermal.models.mean import MeanProfile
from weldwise.jobs.thermal.sensor import Learner, Method, Sensor
from weldwise.jobs.thermal.shapes import Familiar
from weldwise.learn.frozen import Array
from weldwise.learn.groups import grouped_folds
from weldwise.learn.parallel import run_all
from weldwise.learn.threads import one_thread

_LEAST_WEIGHT = 0.05


@dataclass(frozen=True, kw_only=True)
class HeldOut:
    """Every section as predicted while its fold was held out.

    margin (half the band), baseline: (sections, grid). extremes: (sections, 4). errors: (candidates, indents).
    """

    guess: Guess
    unfamiliar: tuple[str, ...]
    margin: Array
    extremes: Array
    baseline: Array
    errors: Array


def hold_out(
    examples: Examples, learners: Mapping[str, Learner], method: Method, seed: int, executor: Executor | None
) -> HeldOut:
    fold_of = np.empty(len(examples.welds), dtype=int)
    for fold, (_, sections) in enumerate(grouped_folds(examples.welds, method.folds, seed=seed)):
        fold_of[sections] = fold
    pairs = list(combinations_with_replacement(range(fold_of.max() + 1), 2))
    hidden = [np.isin(fold_of, pair) for pair in pairs]
    tasks = [(learner, examples, held) for learner in learners.values() for held in hidden]
    found = run_all(_predict_hidden, tasks, "Validating", executor)
    # (folds, sections, members, grid) per candidate.
    predicted = [
        _crossed(found[at : at + len(pairs)], pairs, fold_of) for at in range(0, len(found), len(pairs))
    ]
    judged = [_strangeness(examples, held) for held in hidden]
    strangeness, reasons = (_crossed(part, pairs, fold_of) for part in zip(*judged, strict=True))

    own = fold_of, np.arange(len(fold_of))
    parts = [
        _score_fold(examples, fold_of == fold, [each[fold] for each in predicted], strangeness[fold], method)
        for fold in range(len(strangeness))
    ]
    mean, disagreement, margin, extremes, baseline = (
        np.array(part)[own] for part in zip(*parts, strict=True)
    )
    return HeldOut(
        guess=Guess(mean=mean, disagreement=disagreement, strangeness=strangeness[own]),
        unfamiliar=tuple(reasons[own]),
        margin=margin,
        extremes=extremes,
        baseline=baseline,
        errors=_errors(examples, [each[own] for each in predicted]),
    )


def learn(task: tuple[Learner, Examples]) -> Sensor:
    learner, examples = task
    with one_thread():
        return learner(examples)


def weigh(errors: Array, blends: bool) -> Array:
    """From (candidates, indents): shares that sum to 1. Close candidates get close shares."""
    products = errors @ errors.T
    if not blends or not products.any():
        return np.eye(len(errors))[products.diagonal().argmin()]
    from scipy.optimize import nnls

    root = np.linalg.cholesky(products / products.diagonal().mean() + 0.03 * np.eye(len(errors)))
    weights = nnls(root.T, np.linalg.solve(root, np.ones(len(errors))))[0]
    weights[weights < _LEAST_WEIGHT * weights.sum()] = 0
    return weights / weights.sum()


def _predict_hidden(task: tuple[Learner, Examples, Array]) -> Array:
    """(hidden sections, members, grid)."""
    learner, examples, hidden = task
    return learn((learner, examples.take(~hidden))).predict(examples.aligned.take(hidden)).swapaxes(0, 1)


def _strangeness(examples: Examples, hidden: Array) -> tuple[Array, Array]:
    sizes, reasons = Familiar.of(examples.aligned.take(~hidden)).strangeness(examples.aligned.take(hidden))
    return sizes, np.array(reasons, dtype=object)


def _crossed(results: Sequence[Array], pairs: Sequence[tuple[int, int]], fold_of: Array) -> Array:
    """(folds, sections, ...): each section's result while both that fold and its own were hidden."""
    crossed = np.empty((fold_of.max() + 1, len(fold_of), *results[0].shape[1:]), results[0].dtype)
    for pair, result in zip(pairs, results, strict=True):
        sections = np.flatnonzero(np.isin(fold_of, pair))
        crossed[sum(pair) - fold_of[sections], sections] = result
    return crossed


def _score_fold(
    examples: Examples, held: Array, predicted: Sequence[Array], strangeness: Array, method: Method
) -> tuple[Array, ...]:
    """Results for all sections, to which the hardness of those that are `held` has added nothing."""
    others = examples.take(~held)
    weights = weigh(_errors(others, [each[~held] for each in predicted]), method.blends)
    guess = Guess.blend([each.swapaxes(0, 1) for each in predicted], list(weights), strangeness)
    calibration = Calibration.of(others, guess.take(~held))
    scale, baseline = calibration.scale(guess), MeanProfile.train(others).predict(examples.aligned)[0]
    extremes = calibration.extremes(guess.mean, scale)
    return guess.mean, guess.disagreement, calibration.band * scale, extremes, baseline


def _errors(examples: Examples, predicted: Sequence[Array]) -> Array:
    return np.array([examples.at_indents(each.mean(axis=1)) - examples.hardness for each in predicted])
