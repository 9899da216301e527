"""The Pareto front: settings at which no aim can improve without another getting worse."""

import numpy as np

from weldwise.errors import InputError
from weldwise.jobs.study.decisions.optimum import Recommendation, goal_table, recommend
from weldwise.jobs.study.decisions.problem import PAST_AN_AIM, Problem
from weldwise.learn.frozen import Array
from weldwise.learn.groups import distinct_rows

_POPULATION, _GENERATIONS = 80, 50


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
    from pymoo.algorithms.moo.nsga2 import NSGA2
    from pymoo.core.problem import Problem as Task
    from pymoo.optimize import minimize

    space, rng = problem.space, np.random.default_rng(seed)

    class TradeOff(Task):
        def _evaluate(self, unit: Array, out: dict[str, Array], *_: object, **__: object) -> None:
            x = space.decode(unit)
            out["F"] = -problem.progress(problem.outlook(x))
            out["G"] = PAST_AN_AIM - problem.score(x)

    known = space.encode(np.vstack([start, rng.permutation(problem.runs)[: _POPULATION // 2]]))
    first = np.vstack([known, rng.random((_POPULATION - len(known), len(space.free)))])
    task = TradeOff(n_var=len(space.free), n_obj=len(problem.goals.aims), n_ieq_constr=1, xl=0.0, xu=1.0)
    method = NSGA2(pop_size=_POPULATION, sampling=first, eliminate_duplicates=False)
    return space.decode(minimize(task, method, ("n_gen", _GENERATIONS), seed=seed).pop.get("X"))


def _front(problem: Problem, x: Array) -> Array:
    x = x[distinct_rows(x)]
    x = x[problem.score(x) >= PAST_AN_AIM]
    progress = problem.progress(problem.outlook(x))
    gains = progress[:, None] - progress
    return x[~((gains >= 0).all(axis=2) & (gains > 0).any(axis=2)).any(axis=0)]


def _spread(points: Array, count: int) -> list[int]:
    """The first point, and then each time the one furthest from those chosen."""
    points = points / np.maximum(np.ptp(points, axis=0), 1e-12)
    chosen, gaps = [0], np.linalg.norm(points - points[0], axis=1)
    while len(chosen) < count and gaps.max() > 1e-6:
        chosen.append(int(gaps.argmax()))
        gaps = np.minimum(gaps, np.linalg.norm(points - points[chosen[-1]], axis=1))
    return chosen
