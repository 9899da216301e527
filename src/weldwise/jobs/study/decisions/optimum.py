"""The recommended settings, and what to say about them."""

from collections.abc import Iterator
from dataclasses import dataclass, replace

import numpy as np
import pandas as pd

from weldwise.errors import InputError, NothingLearnedError
from weldwise.jobs.study.decisions.problem import MISSES_SPEC, PAST_AN_AIM, UNSURE_OF_SPEC, Problem
from weldwise.jobs.study.decisions.search import Found, distinct, fly, search
from weldwise.jobs.study.goals.kinds import Aim, Goals, Spec
from weldwise.jobs.study.goals.quantities import Classes, Known
from weldwise.jobs.study.predictions.outlook import Outlook
from weldwise.jobs.study.predictions.table import DOUBT, prediction_table
from weldwise.jobs.study.wording import chance_text, setting_text
from weldwise.learn.frozen import Array
from weldwise.learn.swarm import PAPER_001_SWARM
from weldwise.wording import listed

CHANCE, DESIRABILITY = "chance of meeting spec", "desirability"
# An alternative may give up this much desirability or chance.
_ALTERNATIVE_MARGIN = 0.25
_NEARLY_SUREST = 0.95


@dataclass(frozen=True)
class Recommendation:
    """`x` (rows, factors) and `table` have the best setting first.

    `shortfalls` say which goals that setting does not reach. `history` is the search's best value by iteration.
    """

    problem: Problem
    x: Array
    table: pd.DataFrame
    shortfalls: tuple[str, ...]
    history: list[float]

    @property
    def title(self) -> str:
        return "nearest" if _missed_goals(self.problem, self.x[:1])[0] else "recommended"


def recommend(problem: Problem, *, count: int = 3, seed: int = 0) -> Recommendation:
    """The best setting by desirability and chance, and distinct alternatives that are nearly as good."""
    require_learning(problem)
    steered = problem
    found = search(steered.score, problem.space, hints=problem.runs, seed=seed)
    require_support(problem, found)
    if steered.goals.aims and UNSURE_OF_SPEC < found.scores[0] < PAST_AN_AIM:
        # The wanted chance is out of reach, so the aims choose among the settings that are nearly the surest.
        surest = steered.outlook(found.x[:1]).chance_of_all(steered.goals.specs)[0]
        steered = replace(steered, chance=_NEARLY_SUREST * surest)
        found = search(steered.score, problem.space, hints=found.x[:50], seed=seed)
    best = found.scores[0]
    floor = best if best <= MISSES_SPEC + 1 else max(best - _ALTERNATIVE_MARGIN, 2 * (best // 2))
    candidates = found.x[found.scores >= floor]
    x = candidates[distinct(candidates, problem.space, count if floor < best else 1)]
    shortfalls = tuple(_shortfalls(problem, x[:1]))
    return Recommendation(steered, x, goal_table(steered, x), shortfalls, found.history)


def recommend_as_paper_001(problem: Problem, *, seed: int = 0) -> Recommendation:
    """That paper's swarm on the summed squared distance from each target, in the responses' own units."""
    if problem.goals.specs:
        raise InputError(
            f"Paper 001's objective takes targets, like 'UTS=225', not {problem.goals.specs[0].text!r}."
        )
    require_learning(problem)

    def score(x: Array) -> Array:
        outlook, excess = problem.outlook(x), problem.unsupported(x)
        squares = sum((outlook.values(aim).mean(axis=1) - aim.best) ** 2 for aim in problem.goals.aims)
        return -np.where(excess > 0, 1e100 * (1 + excess), np.nan_to_num(squares, nan=1e99))

    found = fly(score, problem.space, PAPER_001_SWARM, seed=seed)
    require_support(problem, found)
    x, history = found.x[:1], [-value if value > -1e100 else np.nan for value in found.history]
    return Recommendation(problem, x, goal_table(problem, x), tuple(_shortfalls(problem, x)), history)


def goal_table(problem: Problem, x: Array) -> pd.DataFrame:
    """The prediction table, with the derived quantities, desirability and chance that the goals call for."""
    goals, outlook = problem.goals, Outlook(problem.study, x, problem.fine_variation)
    table = prediction_table(problem.study, x, variation=problem.fine_variation)
    doubts = table.pop(DOUBT)
    limits = [limit for spec in goals.specs for limit in (*spec.lows, *spec.highs)]
    for known in (*(goal.quantity for goal in goals.all), *limits):
        if isinstance(known, Known) and known.header not in table:
            table[known.header] = known.compute(x)
    if goals.aims:
        table[DESIRABILITY] = goals.desirability(problem.progress(outlook))
    if specs := (*goals.specs, *_limits_of_aims(goals.aims, goals.specs)):
        table[CHANCE] = outlook.chance_of_all(specs)
    missed = [listed(f"misses {goal.text}" for goal in row) for row in _missed_goals(problem, x)]
    table[DOUBT] = ["; ".join(filter(None, pair)) for pair in zip(missed, doubts, strict=True)]
    return table


def require_learning(problem: Problem) -> None:
    modelled = [goal.quantity.header for goal in problem.goals.all if not isinstance(goal.quantity, Known)]
    if modelled and not any(map(problem.is_learned, modelled)):
        raise NothingLearnedError(
            f"No setting is recommended, because nothing was learned about {listed(dict.fromkeys(modelled))}: "
            "on unseen welds the model does not clearly beat the average. Check for mistyped results and missing "
            "factors. 'weldwise compare' shows whether a simpler model does better, and 'weldwise suggest' "
            "proposes more trials."
        )


def require_support(problem: Problem, found: Found) -> None:
    if problem.unsupported(found.x[:1])[0] > 0:
        trials = problem.study.trials
        fixed = [i for i in range(len(trials.factors)) if i not in problem.space.free]
        held = setting_text([trials.factors[i] for i in fixed], problem.space.base[fixed])
        raise InputError(
            f"The trials support no setting in these ranges{held and ' with ' + held}: the nearest is "
            f"{problem.support.marks(found.x[:1])[0]}. Change --fix or --range, or weld trials there. "
            "--extrapolate and --blanks untested lift these checks."
        )


def _limits_of_aims(aims: tuple[Aim, ...], specs: tuple[Spec, ...]) -> Iterator[Spec]:
    """Where no spec is given, the limits that the user wrote for an aim serve as one."""
    for aim in aims if not specs else ():
        if aim.has_limits:
            yield Spec(text=aim.text, quantity=aim.quantity, lows=(aim.low,), highs=(aim.high,))


def _missed_goals(problem: Problem, x: Array) -> list[list[Spec | Aim]]:
    """Per row of `x`, the goals on learned or known quantities that it is not expected to meet."""
    outlook = problem.outlook(x)
    judged = [goal for goal in problem.goals.all if problem.is_learned(goal.quantity.header)]
    misses = [(goal, _misses(outlook, goal)) for goal in judged]
    return [[goal for goal, missed in misses if missed[row]] for row in range(len(x))]


def _misses(outlook: Outlook, goal: Spec | Aim) -> Array:
    if isinstance(goal, Spec):
        return outlook.miss(goal) > 0
    progress = goal.progress(outlook.values(goal).mean(axis=1))
    return progress < (0 if goal.has_limits or not goal.is_target else 0.95)


def _shortfalls(problem: Problem, x: Array) -> Iterator[str]:
    outlook, goals = Outlook(problem.study, x, problem.fine_variation), problem.goals
    for goal in goals.all:
        if not problem.is_learned(goal.quantity.header):
            yield f"Do not rely on this setting for {goal.text!r}: nothing was learned about that response."
    blocking = _missed_goals(problem, x)[0]
    if blocking:
        reached = listed((_reached(goal, outlook) for goal in blocking), separator="; ")
        together = (
            " together with the other goals" if all(_reachable(problem, goal) for goal in blocking) else ""
        )
        yield (
            f"No supported setting is expected to meet {listed(repr(goal.text) for goal in blocking)}{together}. "
            f"The nearest setting is shown: {reached}. Relax the goal, or weld trials over wider ranges."
        )
    elif goals.specs and (chance := outlook.chance_of_all(goals.specs)[0]) < problem.chance - 0.01:
        weakest = min(goals.specs, key=lambda spec: outlook.chances(spec).mean())
        trade = " A lower --chance leaves more room for the other goals." if goals.aims else ""
        yield (
            f"No setting meets the spec with a chance of {problem.chance:.0%}. "
            f"The one shown has {chance_text(chance)}; {weakest.text!r} limits it.{trade}"
        )


def _reachable(problem: Problem, goal: Spec | Aim) -> bool:
    """Whether the goal could be met if it were the only one."""
    alone = replace(problem, goals=Goals((goal,), ()) if isinstance(goal, Spec) else Goals((), (goal,)))
    return not _missed_goals(alone, search(alone.score, problem.space, hints=problem.runs).x[:1])[0]


def _reached(goal: Spec | Aim, outlook: Outlook) -> str:
    value = outlook.values(goal).mean()
    if isinstance(goal.quantity, Classes):
        return f"the chance of {goal.text} is {chance_text(value)}"
    return f"{goal.quantity.header} reaches {float(f'{value:.4g}'):g}"
