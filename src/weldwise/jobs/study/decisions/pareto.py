"""The Pareto front: settings at which no aim can improve without another getting worse."""

import numpy as np

from weldwise.errors import InputError
from weldwise.jobs.study.decisions.optimum import Recommendation, goal_table, recommend
from weldwise.jobs.study.decisions.problem import PAST_AN_AIM, Problem
from weldwise.learn.frozen import Array
from weldwise.learn.groups import distinct_rows

_POPULATION, _GENERATIONS = 80, 50
# The chance that a child's factor moves, and how many of its factors are drawn anew on average.
_CROSSOVER, _MUTATIONS = 0.7, 0.2


def pareto_front(problem: Problem, *, count: int = 25, seed: int = 0) -> Recommendation:
    """Up to `count` settings spread along the front, all sure enough of the specs, most desirable first."""
    best = recommend(problem, count=1, seed=seed)
    problem = best.problem
    if len(problem.goals.aims) < 2:
        raise InputError(
            "A Pareto front needs two or more goals to trade off, such as 'max UTS' and 'min distortion'."
        )
    if problem.score(best.x)[0] < PAST_AN_AIM or not problem.space.free:
        return best
    x = _front(problem, np.vstack([best.x, _evolve(problem, best.x, seed)]))
    x = x[np.argsort(-problem.score(x), kind="stable")]
    x = x[np.sort(_spread(problem.progress(problem.outlook(x)), count))]
    return Recommendation(problem, x, goal_table(problem, x), best.shortfalls, best.history)


def _evolve(problem: Problem, start: Array, seed: int) -> Array:
    """Differential evolution, in which the least beaten settings survive, spread along the front."""
    space, rng = problem.space, np.random.default_rng(seed)
    known = space.encode(np.vstack([start, rng.permutation(problem.runs)[: _POPULATION // 2]]))
    unit = np.vstack([known, rng.random((_POPULATION - len(known), len(space.free)))])
    for _ in range(_GENERATIONS):
        own, base, ahead, behind = unit[rng.integers(len(unit), size=(4, _POPULATION))]
        moved = np.clip(base + rng.random((_POPULATION, 1)) * (ahead - behind), 0, 1)
        children = np.where(rng.random(own.shape) < _CROSSOVER, moved, own)
        children = np.where(
            rng.random(own.shape) < _MUTATIONS / own.shape[1], rng.random(own.shape), children
        )
        unit = np.vstack([unit, children])
        unit = unit[distinct_rows(space.decode(unit))]
        unit = unit[_survivors(problem, space.decode(unit))]
    return space.decode(unit)


def _survivors(problem: Problem, x: Array) -> Array:
    shortfall = np.maximum(PAST_AN_AIM - problem.score(x), 0)
    progress = problem.progress(problem.outlook(x))
    beaten = _beats(progress)[shortfall == 0].sum(axis=0)
    front = np.flatnonzero((shortfall == 0) & (beaten == 0))
    if len(front) > _POPULATION:
        return front[_spread(progress[front], _POPULATION)]
    return np.lexsort((beaten, shortfall))[:_POPULATION]


def _beats(progress: Array) -> Array:
    """(rows, rows): whether the first is better in some aim, and worse in none."""
    gains = progress[:, None] - progress
    return (gains >= 0).all(axis=2) & (gains > 0).any(axis=2)


def _front(problem: Problem, x: Array) -> Array:
    x = x[distinct_rows(x)]
    x = x[problem.score(x) >= PAST_AN_AIM]
    return x[~_beats(problem.progress(problem.outlook(x))).any(axis=0)]


def _spread(points: Array, count: int) -> list[int]:
    """The first point, and then each time the one furthest from those chosen."""
    points = points / np.maximum(np.ptp(points, axis=0), 1e-12)
    chosen, gaps = [0], np.linalg.norm(points - points[0], axis=1)
    while len(chosen) < count and gaps.max() > 1e-6:
        chosen.append(int(gaps.argmax()))
        gaps = np.minimum(gaps, np.linalg.norm(points - points[chosen[-1]], axis=1))
    return chosen
