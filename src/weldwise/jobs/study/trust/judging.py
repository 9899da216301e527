"""Grading a model on welds that it did not see, and finding the runs that look mistyped."""

import numpy as np
from scipy.special import gammaln, ndtri, stdtrit

from weldwise.jobs.study.trials import Trials
from weldwise.jobs.study.trust.grades import ClassTrust, Grade, Trust
from weldwise.learn.frozen import Array
from weldwise.learn.groups import equal_rows
from weldwise.learn.predictor import Forecast
from weldwise.learn.validation import r_squared, score

_GOOD_R2 = 0.7
_THIN_TAILS = 1e4


def judge(measured: Array, forecast: Forecast, trials: Trials) -> Trust:
    """`measured` and `forecast` have an entry per row of `trials.samples`."""
    known = ~np.isnan(measured)
    truth, predicted = measured[known], forecast.mean[known]
    rows = trials.measured[known]
    settings = np.unique(trials.replicates[rows], return_inverse=True)[1]
    # Welds under different wear share a fold, but their difference is no scatter.
    conditions = trials.x[rows][:, np.isin(trials.headers, list(trials.conditions))]
    scores = score(measured, forecast)
    setting_r2 = r_squared(_means(truth, settings), _means(predicted, settings))
    low, high = forecast.interval(0.9)
    surprise = (truth - predicted) / forecast.scale[known]
    suspects = _without_bystanders(_suspects(truth, surprise, settings), truth, predicted)
    overshoot = np.abs(surprise) / stdtrit(forecast.dof[known], 0.95)
    widening = _widening(overshoot, settings.max() + 1)
    return Trust(
        grade=_grade(scores.r2, setting_r2 > _luck(settings.max() + 1)),
        scores=scores,
        scatter=_scatter(truth, equal_rows(np.column_stack([settings, conditions]))),
        widening=widening,
        most_dof=_most_dof(overshoot / widening, settings),
        predicted=forecast.mean,
        low=low,
        high=high,
        suspects=tuple(np.flatnonzero(known)[suspects].tolist()),
    )


def judge_classes(codes: Array, probabilities: Array, replicates: Array) -> ClassTrust:
    truth = (codes[:, None] == np.arange(probabilities.shape[1])).astype(float)
    settings = np.unique(replicates, return_inverse=True)[1]
    skill = 1 - ((truth - probabilities) ** 2).mean() / truth.var(axis=0).mean()
    rates, predicted = (
        np.column_stack([_means(c, settings) for c in part.T]) for part in (truth, probabilities)
    )
    setting_skill = 1 - ((rates - predicted) ** 2).mean() / max(rates.var(axis=0).mean(), 1e-12)
    # A rate from many welds at one setting is better evidence than one weld's class.
    evidence = min(len(codes), 3 * len(rates))
    return ClassTrust(
        grade=_grade(skill, setting_skill > _luck(evidence)),
        count=len(codes),
        accuracy=np.mean(probabilities.argmax(axis=1) == codes),
        baseline=truth.mean(axis=0).max(),
        skill=skill,
        rates=truth.mean(axis=0),
        shrinkage=_shrinkage((truth * probabilities).sum(axis=1), truth @ truth.mean(axis=0)),
    )


def _shrinkage(predicted: Array, overall: Array) -> float:
    """The mix with the best likelihood, from the chances given to each weld's true class. Never quite 0."""
    shares = np.geomspace(2 / (len(predicted) + 4), 1, 30)
    return float(
        shares[np.log(np.outer(1 - shares, predicted) + np.outer(shares, overall)).sum(axis=1).argmax()]
    )


def _luck(settings: int) -> float:
    """The held-out R² that pure noise reaches in a few tables of a hundred."""
    return max(0.05, 0.45 * min(1, 16 / settings) ** 1.5)


def _grade(r2: float, beats_luck: bool) -> Grade:
    if not (beats_luck and r2 > 0):
        return "nothing"
    return "good" if r2 >= _GOOD_R2 else "rough"


def _means(values: Array, settings: Array) -> Array:
    return np.bincount(settings, values) / np.bincount(settings)


def _scatter(truth: Array, settings: Array) -> float:
    spare = len(truth) - (settings.max() + 1)
    return (
        float(np.sqrt(((truth - _means(truth, settings)[settings]) ** 2).sum() / spare)) if spare else np.nan
    )


def _widening(overshoot: Array, settings: int) -> float:
    """1, unless the 90% intervals missed more often than chance explains."""
    too_few = np.mean(overshoot <= 1) < 0.9 - 1.645 * np.sqrt(0.09 / settings)
    return float(np.quantile(overshoot, 0.9)) if too_few else 1.0


def _most_dof(overshoot: Array, settings: Array) -> float:
    """The Student-t that best fits the held-out errors at the same 90% interval, if it fits clearly better."""
    dofs = np.array([_THIN_TAILS, 8, 5, 3.5, 2.5])
    stretch = stdtrit(dofs, 0.95)
    height = np.log(stretch) + gammaln((dofs + 1) / 2) - gammaln(dofs / 2) - np.log(dofs) / 2
    logs = height - (dofs + 1) / 2 * np.log1p((overshoot[:, None] * stretch) ** 2 / dofs)
    fits = (1 / np.bincount(settings)[settings]) @ logs
    return float(dofs[fits.argmax()]) if fits.max() > fits[0] + 3 else _THIN_TAILS


def _suspects(truth: Array, surprise: Array, settings: Array) -> Array:
    """Runs far from their prediction, unless their own replicates bear them out. The worst come first."""
    bar = max(4.5, ndtri(1 - 0.001 / len(truth))) * max(1.0, 1.4826 * np.median(np.abs(surprise)))
    sizes = np.abs(surprise)
    least = np.full(settings.max() + 1, np.inf)
    np.minimum.at(least, settings, sizes)
    differs = np.bincount(settings, np.abs(truth - _means(truth, settings)[settings]))[settings] > 1e-9
    borne_out = differs & (least[settings] > sizes / 2)
    found = np.flatnonzero((sizes > bar) & ~borne_out)
    return found[np.argsort(-sizes[found], kind="stable")]


def _without_bystanders(suspects: Array, truth: Array, predicted: Array) -> Array:
    """Less the runs whose prediction was dragged most of the way to the worst one's value, against their own."""
    if not len(suspects):
        return suspects
    worst = suspects[0]
    dragged = np.abs(predicted[suspects] - truth[worst]) < np.abs(predicted - truth)[suspects] / 2
    opposed = (truth - predicted)[suspects] * (truth - predicted)[worst] < 0
    return suspects[~(dragged & opposed)]
