"""What `optimize`, `window` and `confirm` find, whole, for a page that draws more than their tables."""

from dataclasses import replace
from typing import Any, Unpack

import pandas as pd

from weldwise.api.study.inputs import Names, settings_from
from weldwise.files.options import as_list
from weldwise.files.tables import TableSource
from weldwise.jobs.study.decisions.optimum import Recommendation, recommend
from weldwise.jobs.study.decisions.pareto import pareto_front
from weldwise.jobs.study.decisions.problem import Limits, Problem
from weldwise.jobs.study.decisions.window import Window, find_window
from weldwise.jobs.study.goals.kinds import Goals
from weldwise.jobs.study.study import Study
from weldwise.jobs.study.trials import decode
from weldwise.jobs.study.trust.confirmation import new_results


def best_settings(study: Study, goals: Names, *, chance: float, **limits: Unpack[Limits]) -> Recommendation:
    return recommend(Problem.of(study, as_list(goals), chance=chance, **limits))


def trade_offs(study: Study, goals: Names, *, chance: float, **limits: Unpack[Limits]) -> Recommendation:
    return pareto_front(Problem.of(study, as_list(goals), chance=chance, **limits))


def spec_window(study: Study, goals: Names, *, chance: float, **limits: Unpack[Limits]) -> Window:
    """The window of the specs among `goals`."""
    problem = Problem.of(study, as_list(goals), chance=chance, **limits)
    return find_window(replace(problem, goals=Goals(problem.goals.specs, ())))


def measured_welds(study: Study, table: TableSource) -> list[dict[str, Any]]:
    """The rows of a table for `confirm` that have a result, in the study's own headers and units."""
    welds, x = settings_from(study, table, None)
    results = new_results(study.trials, welds)
    frame = pd.DataFrame(decode(study.trials.factors, x) | results)
    return frame.dropna(subset=list(results), how="all").to_dict("records")
