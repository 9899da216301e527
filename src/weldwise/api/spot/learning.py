"""Training a spot model, and comparing methods."""

import time
from collections.abc import Sequence
from concurrent.futures import Executor

import pandas as pd

from weldwise.api.outputs import check_outputs
from weldwise.api.spot.sources import Signals, read_labels, recordings, with_paths
from weldwise.errors import InputError
from weldwise.feedback import note
from weldwise.files.atomic import PathLike
from weldwise.files.options import RecordingOptions, TableOptions, as_list
from weldwise.files.tables import TableSource
from weldwise.jobs.spot.judges.labels import MAX_MISS
from weldwise.jobs.spot.judges.reference import FALSE_ALARM
from weldwise.jobs.spot.methods import METHODS
from weldwise.jobs.spot.model import SpotModel
from weldwise.jobs.spot.plan import Plan
from weldwise.jobs.spot.scoring import cautions, label_scores, tested
from weldwise.jobs.spot.survey import survey
from weldwise.jobs.spot.training import Training


def train(
    signals: Signals,
    labels: TableSource | None = None,
    *,
    label: str | None = None,
    group: str | Sequence[str] = (),
    model: str = "auto",
    good: str | None = None,
    max_miss: float = MAX_MISS,
    false_alarm: float = FALSE_ALARM,
    program: str | None = None,
    minimum: float | None = None,
    windows: Sequence[float] | None = None,
    tune: str | None = None,
    gap_ms: float | None = None,
    test: Signals | None = None,
    test_labels: TableSource | None = None,
    seed: int = 0,
    output: PathLike | None = None,
    report: PathLike | None = None,
    table_options: TableOptions | None = None,
    recording_options: RecordingOptions | None = None,
    executor: Executor | None = None,
) -> SpotModel:
    """Learn the column `label` of `labels`, or without labels a good band per program.

    `test` holds independent welds to score the model on, labelled in `test_labels` or else in `labels`.
    """
    signals, paths = with_paths(signals)
    test, test_paths = (None, []) if test is None else with_paths(test)
    check_outputs(*paths, labels, *test_paths, test_labels, model=output, report=report)
    plan = Plan(
        model=model.lower(),
        groups=tuple(as_list(group)),
        program=program,
        good=good,
        max_miss=max_miss,
        false_alarm=false_alarm,
        minimum=minimum,
        windows=tuple(windows) if windows else None,
        tune=tune,
        seed=seed,
    )
    if labels is None and (label is not None or test is not None):
        raise InputError("--label and --test need a table of labels. Give it with --labels.")
    if test is None and test_labels is not None:
        raise InputError("--test-labels needs the test welds' signals. Give them with --test.")
    known = None if labels is None else read_labels(labels, label, table_options, recording_options)
    answers = (
        known if test_labels is None else read_labels(test_labels, label, table_options, recording_options)
    )
    found = survey(recordings(signals, recording_options), known, gap_ms=gap_ms)
    training = Training(found, known, plan, executor)
    trained = training.model()
    if test is not None and answers is not None:
        trained = tested(trained, recordings(test, recording_options), answers, training.vectors)
    for caution in cautions(trained):
        note(caution)
    if output is not None:
        trained.save(output)
    if report is not None:
        from weldwise.report.spot import spot_report

        spot_report(trained).save(report)
    return trained


def compare(
    signals: Signals,
    labels: TableSource,
    *,
    label: str | None = None,
    group: str | Sequence[str] = (),
    model: str | Sequence[str] = (),
    good: str | None = None,
    max_miss: float = MAX_MISS,
    windows: Sequence[float] | None = None,
    tune: str | None = None,
    gap_ms: float | None = None,
    seed: int = 0,
    table_options: TableOptions | None = None,
    recording_options: RecordingOptions | None = None,
    executor: Executor | None = None,
) -> pd.DataFrame:
    """A row per method, all scored on the same folds, the most accurate first.

    Without `model`, every method but the two slow stacks is scored.
    """
    base = Plan(groups=tuple(as_list(group)), good=good, max_miss=max_miss, seed=seed)
    names = [name.lower() for name in as_list(model)] or [
        name for name in METHODS if METHODS[name].pace != "slow"
    ]
    widths = tuple(windows) if windows else None
    plans = [base.for_model(name, tune=tune, windows=widths) for name in dict.fromkeys(names)]
    known = read_labels(labels, label, table_options, recording_options)
    training = Training(
        survey(recordings(signals, recording_options), known, gap_ms=gap_ms), known, base, executor
    )
    rows = []
    for plan in plans:
        started = time.perf_counter()
        judge = training.label_judge(plan)
        headline, *others = (label_scores(judge, trial) for trial in judge.trials)
        beside = {f"{other['scored on']} accuracy": other["accuracy"] for other in others}
        rows.append(
            {"model": plan.model, **headline, **beside, "seconds": round(time.perf_counter() - started, 1)}
        )
    table = pd.DataFrame(rows).sort_values("accuracy", ascending=False, kind="stable", ignore_index=True)
    return table.assign(data="simulated") if training.is_simulated else table
