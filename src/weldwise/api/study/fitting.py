"""Fit a model to trial welds."""

from collections.abc import Mapping
from concurrent.futures import Executor
from typing import Any

from weldwise.api.outputs import check_outputs
from weldwise.api.study.inputs import Names
from weldwise.feedback import note
from weldwise.files.atomic import PathLike
from weldwise.files.options import TableOptions, as_list
from weldwise.files.tables import TableSource, read_table
from weldwise.jobs.study.decisions.space import with_steps
from weldwise.jobs.study.fitting import fit_study
from weldwise.jobs.study.intake.reading import read_trials
from weldwise.jobs.study.study import Study
from weldwise.jobs.study.trials import Trials
from weldwise.jobs.study.trust.findings import findings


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
    check_outputs(table, model=output)
    trials = trials_from(table, responses, factors, group, conditions, table_options)
    study = fit_study(
        with_steps(trials, as_list(steps)), model=model, settings=settings, seed=seed, executor=executor
    )
    note(*findings(study))
    if output:
        study.save(output)
    return study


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
    note(*trials.notes)
    return trials
