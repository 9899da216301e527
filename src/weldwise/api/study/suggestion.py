"""Which welds to make next."""

from collections.abc import Iterator, Sequence
from typing import Unpack

import numpy as np
import pandas as pd

from weldwise.api.loading import load_as
from weldwise.api.outputs import check_outputs
from weldwise.api.study.inputs import Names, StudySource, settings_from
from weldwise.api.study.planning import protect_results, write_sheet
from weldwise.errors import InputError
from weldwise.feedback import note
from weldwise.files.atomic import PathLike
from weldwise.files.options import TableOptions, as_list
from weldwise.files.tables import TableSource
from weldwise.jobs.study.decisions.optimum import goal_table
from weldwise.jobs.study.decisions.problem import Limits, Problem
from weldwise.jobs.study.decisions.suggestion import next_runs
from weldwise.jobs.study.designs.sheet import run_sheet
from weldwise.jobs.study.fitting import fit_study
from weldwise.jobs.study.study import Study


def suggest(
    model: StudySource,
    goals: Names,
    *,
    count: int = 3,
    pending: TableSource | Sequence[TableSource] = (),
    seed: int = 0,
    output: PathLike | None = None,
    table_options: TableOptions | None = None,
    **limits: Unpack[Limits],
) -> pd.DataFrame:
    """The next trial welds, the most promising first, from anywhere in the ranges.

    `pending` holds runs that are planned but not in the model yet. `output` is a run sheet to write.
    """
    tables = list(pending) if isinstance(pending, list | tuple) else [pending]
    check_outputs(model, *tables, table=output)
    protect_results(output)
    study = load_as(Study, model)
    trials = study.trials
    planned = np.vstack([trials.x[:0], *(settings_from(study, table, table_options)[1] for table in tables)])
    if study.model != "auto":
        note(f"The model {study.model!r} is set aside: the default knows better where it is unsure.")
        study = fit_study(trials, seed=study.seed)
    limits["extrapolate"] = True
    problem = Problem.of(study, as_list(goals), **limits)
    if blank := [trials.headers[i] for i in problem.space.free if np.isnan(planned[:, i]).any()]:
        raise InputError(f"A pending run has no {blank[0]!r}, so it could be repeated. Fill it in.")
    note(*problem.notes())
    x = next_runs(problem, count, pending=planned, seed=seed)
    note(*_advice(problem))
    if output is not None:
        made = len(trials.x) + len(planned)
        write_sheet(run_sheet(trials.factors, x, trials.response_headers, made=made), output)
        note(f"Wrote {output}. Fill in its results, then add them to the model with `weldwise confirm -o`.")
    return goal_table(problem, x)


def _advice(problem: Problem) -> Iterator[str]:
    yield "These are trials to learn from, and some may fail. `weldwise optimize` recommends a setting."
    for header in dict.fromkeys(goal.quantity.header for goal in problem.goals.all):
        if not problem.is_learned(header):
            yield f"Little is known about {header} yet, so its predictions here are only guesses."
