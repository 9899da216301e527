"""The published methods on one table: compared with each other, and as response surfaces."""

from collections.abc import Mapping, Sequence
from concurrent.futures import Executor
from contextlib import nullcontext
from dataclasses import replace
from typing import Any, Unpack

import pandas as pd

from weldwise.api.outputs import check_outputs
from weldwise.api.study.fitting import trials_from
from weldwise.api.study.inputs import Names
from weldwise.errors import InputError
from weldwise.feedback import note
from weldwise.files.atomic import PathLike
from weldwise.files.columns import find_column, labels
from weldwise.files.options import TableOptions, as_list
from weldwise.files.tables import Table, TableSource, read_table
from weldwise.jobs.study.comparison.contest import compare_models
from weldwise.jobs.study.comparison.entrants import choose_trainers, plan_protocol, repays_a_pool
from weldwise.jobs.study.comparison.reviews import optima_table, review_models, untrained
from weldwise.jobs.study.decisions.problem import Limits, Problem
from weldwise.jobs.study.fitting import fit_study
from weldwise.jobs.study.intake.reading import read_trials
from weldwise.jobs.study.surfaces import SurfaceTables
from weldwise.jobs.study.trials import Trials
from weldwise.jobs.study.trust.findings import findings
from weldwise.jobs.study.vocabulary import is_block
from weldwise.learn.parallel import local_pool
from weldwise.report.study.comparison import Comparison
from weldwise.report.study.surfaces import surface_report


def compare(
    table: TableSource,
    responses: Names = (),
    *,
    factors: Names = (),
    group: Names = (),
    models: Names = (),
    settings: Mapping[str, Any] | None = None,
    folds: int | None = None,
    repeats: int = 1,
    split: str | None = None,
    goals: Names = (),
    seed: int = 0,
    report: PathLike | None = None,
    workers: int | None = None,
    executor: Executor | None = None,
    table_options: TableOptions | None = None,
    **limits: Unpack[Limits],
) -> pd.DataFrame:
    """Score `models`, or all of them, on the same grouped folds: a row per response and model, the best first.

    A key of `settings` is `ridge.penalty` for one model, or `epochs` for all that have it. `split` is a paper's
    single split, `80/20` or `70/15/15`. With `goals`, each model's optimum is added. The work runs on
    `executor`, or else on `workers` local processes.
    """
    check_outputs(table, report=report)
    trials = trials_from(table, responses, factors, group, (), table_options)
    found = compare_trials(
        trials,
        models=models,
        settings=settings,
        folds=folds,
        repeats=repeats,
        split=split,
        goals=goals,
        seed=seed,
        explain=bool(report),
        workers=workers,
        executor=executor,
        **limits,
    )
    note(*found.findings())
    if report:
        found.report().save(report)
    return found.scores


def compare_trials(
    trials: Trials,
    *,
    models: Names = (),
    settings: Mapping[str, Any] | None = None,
    folds: int | None = None,
    repeats: int = 1,
    split: str | None = None,
    goals: Names = (),
    seed: int = 0,
    explain: bool = True,
    workers: int | None = None,
    executor: Executor | None = None,
    **limits: Unpack[Limits],
) -> Comparison:
    """`compare` for trials that are already read. `explain` gives its report each model's importances."""
    if workers is not None and not 1 <= workers <= 60:
        raise InputError(f"Ask for 1 to 60 workers, not {workers}.")
    if limits and not goals:
        raise InputError("Limits on the settings matter only to an optimum. Add a --goal, or leave them out.")
    trials, aims = _numeric_only(trials), as_list(goals)
    protocol = plan_protocol(trials.samples, split=split, folds=folds, repeats=repeats, seed=seed)
    trainers = choose_trainers(trials, as_list(models), settings or {}, split)
    problem = Problem.of(untrained(trials, "auto", seed), aims, **limits) if aims else None
    workers = workers or (None if repays_a_pool(trainers, protocol, len(trials.responses)) else 1)
    with nullcontext(executor) if executor else local_pool(workers) as pool:
        contest = compare_models(trials, trainers, protocol, seed=seed, executor=pool)
        if not (explain or problem):
            return Comparison(contest, {}, contest.table)
        reviews = review_models(
            contest, trainers, explain=explain, goals=aims, limits=limits, seed=seed, executor=pool
        )
    if problem is None:
        return Comparison(contest, reviews, contest.table)
    note(*problem.notes())
    optima = optima_table(contest, reviews, problem)
    return Comparison(contest, reviews, contest.table.merge(optima, on=["model", "response"]))


def surface(
    table: TableSource,
    responses: Names = (),
    *,
    factors: Names = (),
    group: Names = (),
    blocks: Names = (),
    terms: str = "quadratic",
    reduce: float = 0,
    report: PathLike | None = None,
    output: PathLike | None = None,
    table_options: TableOptions | None = None,
) -> SurfaceTables:
    """Least squares on coded factors, with its ANOVA. `terms` is `linear`, `interactions` or `quadratic`.

    `reduce` is the p-value that a term must reach to stay. `output` is a model file to write.
    """
    check_outputs(table, model=output, report=report)
    if terms not in ("linear", "interactions", "quadratic"):
        raise InputError(f"The terms must be linear, interactions or quadratic, not {terms!r}.")
    roles = {"responses": as_list(responses), "groups": as_list(group)}
    trials, blocked = _blocked_trials(
        read_table(table, table_options), as_list(factors), as_list(blocks), roles
    )
    note(*trials.notes)
    settings = {"interactions": terms != "linear", "reduce": reduce, "blocks": blocked}
    model = "quadratic" if terms == "quadratic" else "linear"
    study = fit_study(_numeric_only(trials), model=model, settings=settings)
    note(*findings(study))
    if report:
        surface_report(study).save(report)
    if output:
        study.save(output)
    return SurfaceTables.of(study)


def _blocked_trials(
    table: Table, factors: list[str], blocks: Sequence[str], roles: Mapping[str, list[str]]
) -> tuple[Trials, list[str]]:
    """The trials with each block as a category that nobody sets, and the blocks' headers."""
    headers = list(table.frame.columns)
    found = [find_column(headers, name, table.source) for name in blocks]
    found = found or [header for header in headers if is_block(header) and table.frame[header].nunique() > 1]
    varying = []
    if found:
        if not factors:
            guessed = read_trials(replace(table, frame=table.frame.drop(columns=found)), **roles)
            factors, varying = guessed.headers, [h for h, held in guessed.conditions.items() if held is None]
        factors = list(
            dict.fromkeys([*(find_column(headers, name, table.source) for name in factors), *found])
        )
        table = replace(
            table, frame=table.frame.assign(**{header: labels(table, header) for header in found})
        )
    return read_trials(table, factors=factors, conditions=[*found, *varying], **roles), found


def _numeric_only(trials: Trials) -> Trials:
    if not trials.responses:
        raise InputError(
            f"These methods need a numeric response, and {trials.classes[0].header!r} holds categories. "
            "Use 'weldwise analyze' for it."
        )
    for response in trials.classes:
        note(f"{response.header} is left out: these methods take numeric responses only.")
    return trials.replace(classes=(), class_codes=trials.class_codes[:, :0])
