"""From a table of trial welds to a report and a model, in one call."""

from collections.abc import Mapping
from pathlib import Path
from typing import Any, Unpack

from weldwise.api.outputs import check_outputs
from weldwise.api.study.fitting import trials_from
from weldwise.api.study.inputs import Names
from weldwise.errors import InputError
from weldwise.feedback import note
from weldwise.files.atomic import PathLike
from weldwise.files.options import TableOptions, as_list
from weldwise.files.tables import TableSource
from weldwise.jobs.study.decisions.optimum import recommend
from weldwise.jobs.study.decisions.problem import Limits, Problem, check_problem
from weldwise.jobs.study.decisions.space import with_steps
from weldwise.jobs.study.fitting import fit_study
from weldwise.jobs.study.predictions.explanation import explain_study
from weldwise.jobs.study.study import Study
from weldwise.report.study.analysis import Analysis

REPORT_FILE, MODEL_FILE = "report.html", "model.weld"


def analyze(
    table: TableSource,
    responses: Names = (),
    *,
    factors: Names = (),
    group: Names = (),
    goals: Names = (),
    model: str = "auto",
    settings: Mapping[str, Any] | None = None,
    chance: float = 0.9,
    seed: int = 0,
    output: PathLike | None = None,
    table_options: TableOptions | None = None,
    **limits: Unpack[Limits],
) -> Analysis:
    """Fit, validate, explain and optimise. With `output`, write the report and the model into that folder."""
    if output:
        if Path(output).is_file():
            raise InputError(f"{output} is a file. Name a folder, for the report and the model.")
        check_outputs(table, model=Path(output, MODEL_FILE), report=Path(output, REPORT_FILE))
    trials = trials_from(table, responses, factors, group, limits.pop("conditions", ()), table_options)
    trials = with_steps(trials, as_list(limits.pop("steps", ())))
    if goals:
        check_problem(trials, as_list(goals), chance=chance, **limits)
    study = fit_study(trials, model=model, settings=settings, seed=seed)
    analysis = analyze_study(study, goals, chance=chance, **limits)
    if output:
        study.save(Path(output, MODEL_FILE))
        analysis.report().save(Path(output, REPORT_FILE))
    return analysis


def analyze_study(
    study: Study, goals: Names = (), *, chance: float = 0.9, **limits: Unpack[Limits]
) -> Analysis:
    """The analysis of a study that is already fitted."""
    recommendation, reason = (
        None,
        "No goal was given, so no setting is recommended. Add one, like --goal 'max UTS'.",
    )
    if goals:
        problem = Problem.of(study, as_list(goals), chance=chance, **limits)
        note(*problem.notes())
        try:
            recommendation, reason = recommend(problem, seed=study.seed), ""
        except InputError as refusal:
            reason = str(refusal)
    return Analysis(study, explain_study(study), recommendation, reason)
