"""Fit a model to trial welds, predict with it, and explain it."""

from collections.abc import Iterable, Mapping, Sequence
from concurrent.futures import Executor
from typing import Any

import numpy as np
import pandas as pd

from weldwise.api.loading import load_as
from weldwise.errors import InputError
from weldwise.feedback import note
from weldwise.files.atomic import PathLike, protect_inputs
from weldwise.files.options import TableOptions, as_list
from weldwise.files.tables import Table, TableSource, read_table
from weldwise.jobs.study.decisions.space import with_steps
from weldwise.jobs.study.intake.reading import read_trials
from weldwise.jobs.study.predictions.explanation import explain_study
from weldwise.jobs.study.predictions.table import DOUBT, prediction_table
from weldwise.jobs.study.settings import read_settings, settings_frame
from weldwise.jobs.study.study import Study, fit_study
from weldwise.jobs.study.trials import Trials
from weldwise.jobs.study.trust.findings import suspect_runs, verdicts
from weldwise.learn.frozen import Array

Names = str | Sequence[str]
StudySource = Study | PathLike


def fit(
    table: TableSource,
    responses: Names = (),
    *,
    factors: Names = (),
    group: Names = (),
    conditions: Names = (),
    steps: Names = (),
    model: str = "auto",
    settings: Mapping[str, Any] | None = None,
    seed: int = 0,
    output: PathLike | None = None,
    executor: Executor | None = None,
    table_options: TableOptions | None = None,
) -> Study:
    """Fit and validate a model of `responses`, and save it as `output` if that is given."""
    if output:
        protect_inputs(output, table)
    trials = trials_from(table, responses, factors, group, conditions, table_options)
    study = fit_study(
        with_steps(trials, as_list(steps)), model=model, settings=settings, seed=seed, executor=executor
    )
    tell([*verdicts(study).values(), *suspect_runs(study)])
    if output:
        study.save(output)
    return study


def predict(
    model: StudySource,
    table: TableSource | Mapping[str, Any],
    *,
    level: float = 0.9,
    table_options: TableOptions | None = None,
) -> pd.DataFrame:
    """Each response with its interval for one new weld, per row of `table` or for one setting as a dict."""
    study = load_as(Study, model)
    _, x = settings_from(study, table, table_options)
    predictions = prediction_table(study, x, level=level)
    if doubtful := np.count_nonzero(predictions[DOUBT] != ""):
        note(f"{doubtful} of {len(x)} predictions carry a caution: see the last column.")
    return (
        predictions.set_axis(table.index)
        if isinstance(table, pd.DataFrame) and len(table) == len(x)
        else predictions
    )


def explain(
    model: StudySource,
    at: TableSource | Mapping[str, Any] | None = None,
    *,
    table_options: TableOptions | None = None,
) -> pd.DataFrame:
    """Each factor's importance overall or, with `at`, its contribution to the prediction at those settings."""
    study = load_as(Study, model)
    tell(text for header, text in verdicts(study).items() if study.grades[header] == "nothing")
    if at is None:
        return explain_study(study).importance_table()
    given, x = settings_from(study, at, table_options)
    rows = np.arange(1, 2) if isinstance(at, Mapping) else given.frame.index.to_numpy()
    return explain_study(study, x).contribution_table(rows)


def trials_from(
    table: TableSource,
    responses: Names,
    factors: Names,
    group: Names,
    conditions: Names = (),
    table_options: TableOptions | None = None,
) -> Trials:
    """Read the trials, and tell the user how the table was used."""
    trials = read_trials(
        read_table(table, table_options),
        responses=as_list(responses),
        factors=as_list(factors),
        groups=as_list(group),
        conditions=as_list(conditions),
    )
    tell(trials.notes)
    return trials


def settings_from(
    study: Study, table: TableSource | Mapping[str, Any], table_options: TableOptions | None
) -> tuple[Table, Array]:
    """The table as read, and its settings as (rows, factors)."""
    if isinstance(table, Mapping):
        table = settings_frame(study.trials.factors, table)
    given = read_table(table, table_options)
    tell(given.notes)
    if given.frame.empty:
        raise InputError(f"{given.source} has no rows under its headers.")
    return given, read_settings(given, study.trials.factors)


def tell(notes: Iterable[str]) -> None:
    for text in notes:
        note(text)
