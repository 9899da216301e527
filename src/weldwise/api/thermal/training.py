"""From profiles and traverses to a validated model."""

from collections.abc import Mapping, Sequence
from concurrent.futures import Executor
from typing import Any

from weldwise.api.outputs import check_outputs
from weldwise.api.thermal.handling import read
from weldwise.feedback import note
from weldwise.files.atomic import PathLike
from weldwise.files.options import as_list
from weldwise.files.tables import TableOptions, TableSource
from weldwise.jobs.thermal.model import ThermalModel
from weldwise.jobs.thermal.models import METHODS
from weldwise.jobs.thermal.pairing import pair_tables
from weldwise.jobs.thermal.training import train_model
from weldwise.jobs.thermal.verdicts import Limits
from weldwise.learn.registry import configured
from weldwise.report.thermal import report as report_of
from weldwise.report.thermal.findings import findings


def train(
    profiles: TableSource,
    hardness: TableSource,
    *,
    group: str | Sequence[str] = (),
    model: str = "auto",
    inputs: str | Sequence[str] = (),
    settings: Mapping[str, Any] | None = None,
    minimum: float | None = None,
    maximum: float | None = None,
    origin: str | None = None,
    seed: int = 0,
    executor: Executor | None = None,
    table_options: TableOptions | None = None,
    output: PathLike | None = None,
    report: PathLike | None = None,
) -> ThermalModel:
    """A model of hardness across the seam. Its `scores` are from whole welds that were held out.

    `group` names the column of welds, unless that is called `weld`. `inputs` are further columns of either
    table. `origin="zone"` centres each traverse on its own softened or hardened zone. The limits are kept
    for `predict`.
    """
    check_outputs(profiles, hardness, model=output, report=report)
    method, limits = configured(METHODS, model, settings), Limits(minimum, maximum)
    pairs = pair_tables(
        read(profiles, table_options),
        read(hardness, table_options),
        groups=as_list(group),
        inputs=as_list(inputs),
        origin=origin,
    )
    trained = train_model(pairs, model, method, limits=limits, seed=seed, executor=executor)
    if output is not None:
        trained.save(output)
    if report is not None:
        report_of(trained).save(report)
    note(*(finding.text for finding in findings(trained)))
    return trained
