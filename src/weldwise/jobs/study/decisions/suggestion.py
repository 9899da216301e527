"""The next trial welds: the batch with the greatest expected improvement over the noisy runs so far."""

from functools import cache

import numpy as np
from scipy.special import ndtri

from weldwise.errors import InputError, LimitError
from weldwise.jobs.study.decisions.problem import Problem
from weldwise.jobs.study.decisions.search import distinct, search
from weldwise.jobs.study.decisions.space import Choice, Space
from weldwise.jobs.study.decisions.utility import utility
from weldwise.jobs.study.goals.quantities import Known
from weldwise.learn.frozen import Array
from weldwise.learn.groups import distinct_rows, equal_rows
from weldwise.wording import counted, listed

MAX_COUNT, MAX_PENDING = 100, 500
_SCREENING_TRUTHS, _TRUTHS, _SHORTLIST, _RIVALS, _MOST_RUNS = 64, 1024, 150, 60, 2000
# The least distance between a batch's runs, as a share of the ranges. It shrinks where room runs out.
_DISTANCES = (0.2, 0.05, 1e-9)
_RULED_OUT = -1000.0


def next_runs(problem: Problem, count: int, *, pending: Array, seed: int = 0) -> Array:
    """(count, factors), the most promising first. None is a run of the study or a row of `pending`."""
    trials, rng = problem.study.trials, np.random.default_rng(seed)
    if problem.blanks == "untested":
        pending = np.vstack([pending, trials.x[trials.blank]])
    _check(problem, count, pending)
    quantiles = ndtri((np.arange(_SCREENING_TRUTHS) + 0.5) / _SCREENING_TRUTHS)[:, None]
    draws = cache(lambda header: rng.permutation(quantiles))

    def alone(x: Array) -> Array:
        return utility(problem.goals, problem.outlook(x), draws)

    runs = rng.permutation(_competing(problem, problem.runs))[:_MOST_RUNS]
    merits = alone(runs).mean(axis=0) if len(runs) else np.empty(0)
    leaders = runs[np.argsort(-merits)[:_RIVALS]]

    def promise(x: Array) -> Array:
        truths, breach = alone(x), _breach(problem, x)
        gain = np.maximum(truths - merits.max(initial=0), 0).mean(axis=0) + 1e-3 * truths.mean(axis=0)
        return np.where(breach > 0, _RULED_OUT - breach, np.log(gain + 1e-300))

    found = search(promise, problem.space, hints=leaders if len(leaders) else problem.runs, seed=seed)
    new = _new(problem, found.x[found.scores > _RULED_OUT], np.vstack([trials.x, pending]))
    planned = _competing(problem, pending)
    shortlist = _shortlist(problem.space, new, planned, leaders, count)
    return _best_batch(problem, shortlist, np.vstack([leaders, planned]), count, rng)


def _check(problem: Problem, count: int, pending: Array) -> None:
    if not 1 <= count <= MAX_COUNT:
        raise InputError(f"Ask for 1 to {MAX_COUNT} runs, not {count}.")
    if len(pending) > MAX_PENDING:
        raise LimitError(
            f"{len(pending):,} runs are pending, and the limit is {MAX_PENDING}. Weld some first."
        )
    if all(isinstance(goal.quantity, Known) for goal in problem.goals.all):
        raise InputError(
            "These goals are about the settings alone, so they need no trial. Add one on a result."
        )
    if not problem.space.free:
        raise InputError("Every factor is fixed, so there is nothing to choose. Leave out a --fix.")


def _breach(problem: Problem, x: Array) -> Array:
    """(rows,) above 0 where a setting breaks a limit that needs no model, or lies near failed welds."""
    outlook = problem.outlook(x)
    misses = (outlook.miss(spec) for spec in problem.goals.specs if isinstance(spec.quantity, Known))
    return sum(misses, problem.unsupported(x))


def _competing(problem: Problem, x: Array) -> Array:
    """The runs that a new one has to beat: those that the user's ranges and limits would allow."""
    space = problem.space
    x, inside = np.where(space.judged, x, np.nan), np.ones(len(x), dtype=bool)
    for index in np.flatnonzero(space.judged).tolist():
        axis, values = space.free.get(index), x[:, index]
        if axis is None:
            inside &= np.isclose(values, space.base[index])
        elif isinstance(axis, Choice):
            inside &= np.isin(values, axis.codes)
        else:
            inside &= ~((values < axis.low) | (values > axis.high))
    x = x[inside][distinct_rows(x[inside])]
    return x[_breach(problem, x) == 0] if len(x) else x


def _new(problem: Problem, ranked: Array, taken: Array) -> Array:
    """The rows of `ranked` that are not `taken`."""
    if not len(ranked):
        limits = listed(repr(spec.text) for spec in problem.goals.specs if isinstance(spec.quantity, Known))
        needs = [f"meets {limits}"] if limits else []
        needs += ["is clear of the welds with blank results"] if problem.study.trials.blank.any() else []
        raise InputError(f"No setting in these ranges {' and '.join(needs)}. Change --range or the goal.")
    labels = equal_rows(np.vstack([ranked, taken])[:, problem.space.judged].round(9))
    return ranked[~np.isin(labels[: len(ranked)], labels[len(ranked) :])]


def _shortlist(space: Space, ranked: Array, planned: Array, made: Array, count: int) -> Array:
    """The leading settings that keep clear of each other, of `planned` and, by less, of the runs `made`."""
    to_planned, to_made = (_distances(space, ranked, x).min(axis=1, initial=1) for x in (planned, made))
    for apart in _DISTANCES:
        new = ranked[(to_planned >= apart) & (to_made >= apart / 5)]
        chosen = distinct(new, space, _SHORTLIST + count, apart=apart)
        if len(chosen) >= 2 * count:
            break
    if len(chosen) < count:
        raise InputError(
            f"Besides those welded or pending, the limits allow only {counted(len(chosen), 'setting')}, so {count} "
            "cannot be proposed. Ask for fewer, or allow wider ranges or finer steps."
        )
    return new[chosen]


def _best_batch(
    problem: Problem, options: Array, rivals: Array, count: int, rng: np.random.Generator
) -> Array:
    """Picks in turn the option that adds most to the best utility, over truths drawn jointly for all."""
    x = np.vstack([options, rivals])
    root = np.linalg.cholesky(_correlation(problem.space, x) + 1e-6 * np.eye(len(x)))
    draws = cache(lambda header: rng.standard_normal((_TRUTHS, len(x))) @ root.T)
    truths, rival_truths = np.hsplit(utility(problem.goals, problem.outlook(x), draws), [len(options)])
    best = rival_truths.max(axis=1, initial=0)
    picks: list[int] = []
    for _ in range(count):
        gains = np.maximum(truths - best[:, None], 0).mean(axis=0)
        gains[picks] = -1
        picks.append(int(gains.argmax()))
        best = np.maximum(best, truths[:, picks[-1]])
    return options[picks]


def _correlation(space: Space, x: Array) -> Array:
    """(rows, rows): how alike the model's errors are at two settings, as a Matérn function of their distance.

    Unlike a Gaussian process's own covariance, this exists for classes and for tables of any size.
    """
    distance = np.sqrt(3) * _distances(space, x, x)
    return (1 + distance) * np.exp(-distance)


def _distances(space: Space, first: Array, second: Array) -> Array:
    """(rows of first, rows of second), where each range and each change of category is one unit long."""
    squares = np.zeros((len(first), len(second)))
    for axis, a, b in zip(space.free.values(), space.encode(first).T, space.encode(second).T, strict=True):
        gaps = a[:, None] - b
        squares += gaps != 0 if isinstance(axis, Choice) else gaps**2
    return np.sqrt(squares)
