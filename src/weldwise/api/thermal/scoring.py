"""Models and tables of predictions, scored against measured traverses."""

import os
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import TypeAlias

import numpy as np

from weldwise.api.loading import load_as
from weldwise.api.outputs import check_outputs
from weldwise.api.thermal.handling import read
from weldwise.errors import InputError
from weldwise.feedback import note
from weldwise.files.atomic import PathLike
from weldwise.files.tables import Table, TableOptions, TableSource
from weldwise.jobs.thermal.measures import LCSS_TOLERANCE
from weldwise.jobs.thermal.model import ThermalModel
from weldwise.jobs.thermal.scores import SIMULATED_SCORES, Scores, score_held_out
from weldwise.jobs.thermal.scoring import score_measured
from weldwise.report.thermal import report as report_of

Entry: TypeAlias = ThermalModel | TableSource


def score(
    predicted: Entry | Sequence[Entry] | Mapping[str, Entry] = (),
    hardness: TableSource | None = None,
    *,
    profiles: TableSource | None = None,
    tolerance: float = LCSS_TOLERANCE,
    origin: str | None = None,
    table_options: TableOptions | None = None,
    report: PathLike | None = None,
) -> Scores:
    """Every measure for each of `predicted`, beside the mean profile: see the result's `table` and `summary`.

    Each is a table of predicted hardness, or a model that predicts from `profiles`. Without `hardness`,
    models are scored on their training sections, as predicted while their weld was held out.
    """
    entries = _named(predicted)
    check_outputs(*entries.values(), hardness, profiles, report=report)
    if not 0 <= tolerance < np.inf:
        raise InputError(f"The tolerance must be 0 or more, not {tolerance:g}.")
    opened = {name: _opened(entry, table_options) for name, entry in entries.items()}
    models = {name: entry for name, entry in opened.items() if isinstance(entry, ThermalModel)}
    if hardness is not None:
        thermal = None if profiles is None else read(profiles, table_options)
        scores = score_measured(opened, read(hardness, table_options), thermal, origin, tolerance)
    elif models and len(models) == len(opened) and profiles is None:
        scores = score_held_out(models, tolerance)
    else:
        raise InputError("There is nothing to score against. Give the measured traverses with --hardness.")
    if scores.simulated:
        note(SIMULATED_SCORES)
    if report is not None:
        report_of(scores).save(report)
    return scores


def _named(predicted: Entry | Sequence[Entry] | Mapping[str, Entry]) -> dict[str, Entry]:
    if isinstance(predicted, Mapping):
        return dict(predicted)
    named: dict[str, Entry] = {}
    for entry in predicted if isinstance(predicted, list | tuple) else [predicted]:
        name = Path(entry).stem if isinstance(entry, str | os.PathLike) else "predicted"
        name = entry.model if isinstance(entry, ThermalModel) else name
        named[f"{name} {len(named) + 1}" if name in named else name] = entry
    return named


def _opened(entry: Entry, options: TableOptions | None) -> ThermalModel | Table:
    if isinstance(entry, ThermalModel):
        return entry
    if isinstance(entry, str | os.PathLike) and Path(entry).suffix.lower() == ".weld":
        return load_as(ThermalModel, Path(entry))
    return read(entry, options)
