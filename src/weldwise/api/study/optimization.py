"""Settings that meet the goals, and the window in which the specs hold."""

from typing import Unpack

import pandas as pd

from weldwise.api.loading import load_as
from weldwise.api.outputs import check_outputs
from weldwise.api.study.inputs import Names, StudySource
from weldwise.api.study.planning import protect_results, write_sheet
from weldwise.errors import InputError
from weldwise.feedback import note
from weldwise.files.atomic import PathLike
from weldwise.files.options import as_list
from weldwise.jobs.study.decisions.optimum import recommend, recommend_as_paper_001
from weldwise.jobs.study.decisions.pareto import pareto_front
from weldwise.jobs.study.decisions.problem import Limits, Problem
from weldwise.jobs.study.decisions.window import NO_QUALIFICATION, find_window
from weldwise.jobs.study.designs.sheet import run_sheet
from weldwise.jobs.study.study import Study
from weldwise.jobs.study.trust.findings import verdicts
from weldwise.report.study.choices import convergence_figure, optimum_report, pareto_figures, window_report

_CONFIRMATION_WELDS = 4


def optimize(
    model: StudySource,
    goals: Names,
    *,
    count: int | None = None,
    chance: float = 0.9,
    pareto: bool = False,
    paper: bool = False,
    seed: int = 0,
    report: PathLike | None = None,
    output: PathLike | None = None,
    **limits: Unpack[Limits],
) -> pd.DataFrame:
    """The best setting first, then distinct alternatives or, with `pareto`, the front of trade-offs.

    `paper` runs paper 001's swarm and objective. `report` is an HTML file to write, and `output` a run
    sheet of confirmation welds at the best setting.
    """
    if pareto and paper:
        raise InputError("Paper 001's objective has one optimum and no front. Give --pareto or --paper.")
    if count is not None and count < 1:
        raise InputError(f"Ask for at least 1 setting, not {count}.")
    check_outputs(model, report=report, table=output)
    protect_results(output)
    problem = _problem(model, goals, chance, limits)
    if pareto:
        found = pareto_front(problem, count=count or 25, seed=seed)
    elif paper:
        found = recommend_as_paper_001(problem, seed=seed)
    else:
        found = recommend(problem, count=count or 3, seed=seed)
    note(*found.shortfalls)
    if report:
        convergence = [convergence_figure(found)] if paper else []
        optimum_report(found, pareto_figures(found) if pareto else convergence).save(report)
    if output:
        trials, x = problem.study.trials, found.x[[0] * _CONFIRMATION_WELDS]
        write_sheet(run_sheet(trials.factors, x, trials.response_headers, made=len(trials.x)), output)
    return found.table


def window(
    model: StudySource,
    goals: Names,
    *,
    chance: float = 0.9,
    over: Names = (),
    seed: int = 0,
    report: PathLike | None = None,
    **limits: Unpack[Limits],
) -> pd.DataFrame:
    """A range per factor, inside which all specs hold with at least `chance`. `report` maps it `over` two factors."""
    if over and not report:
        raise InputError("A map is drawn in the report. Add --report window.html.")
    check_outputs(model, report=report)
    found = find_window(_problem(model, goals, chance, limits), seed=seed)
    note(NO_QUALIFICATION)
    if report:
        window_report(found, as_list(over)).save(report)
    return found.table()


def _problem(model: StudySource, goals: Names, chance: float, limits: Limits) -> Problem:
    problem = Problem.of(load_as(Study, model), as_list(goals), chance=chance, **limits)
    aimed_at = {goal.quantity.header for goal in problem.goals.all}
    study = problem.study
    note(
        *(
            text
            for header, text in verdicts(study).items()
            if header in aimed_at and study.grades[header] == "rough"
        )
    )
    note(*problem.notes())
    return problem
