"""From profiles, or a whole recording, to hardness."""

from collections.abc import Mapping, Sequence

import pandas as pd

from weldwise.api.loading import load_as
from weldwise.api.thermal.extracting import extract
from weldwise.api.thermal.handling import check_clear_of_frames, read
from weldwise.errors import InputError
from weldwise.feedback import note
from weldwise.files.atomic import PathLike
from weldwise.files.tables import Table, TableOptions, TableSource
from weldwise.files.thermograms import Camera, FrameSource, holds_frames
from weldwise.files.writing import write_table
from weldwise.jobs.thermal.cuts import Extraction
from weldwise.jobs.thermal.inputs import Settings
from weldwise.jobs.thermal.model import SIMULATED, ThermalModel
from weldwise.jobs.thermal.predicting import predict_extraction, predict_table
from weldwise.jobs.thermal.prediction import Prediction
from weldwise.jobs.thermal.slicing import Slicing
from weldwise.jobs.thermal.verdicts import Limits
from weldwise.report.thermal import report as report_of


def predict(
    model: ThermalModel | PathLike,
    source: TableSource | FrameSource | Extraction,
    slicing: Slicing | None = None,
    *,
    minimum: float | None = None,
    maximum: float | None = None,
    inputs: Mapping[str, float | str] | None = None,
    input_table: TableSource | None = None,
    speed: float | None = None,
    cuts: Sequence[float] = (),
    start: float = 0.0,
    step: float = 0.5,
    camera: Camera | None = None,
    table_options: TableOptions | None = None,
    output: PathLike | None = None,
    report: PathLike | None = None,
) -> Prediction:
    """Hardness for a table of profiles or, with `slicing` and `speed` as for `extract`, for a recording.

    The result's `table` has a row per position, and its `summary` one per section. A limit that is left out
    is the model's. A model's further inputs come from the profiles' own columns, or else from `inputs` or
    `input_table` (a row per section or weld).
    """
    check_clear_of_frames(model, source, input_table, table=output, report=report)
    trained = load_as(ThermalModel, model)
    limits = Limits(
        trained.minimum if minimum is None else minimum, trained.maximum if maximum is None else maximum
    )
    settings: list[Settings] = [inputs] if inputs else []
    settings += [] if input_table is None else [read(input_table, table_options)]
    if slicing is not None and not isinstance(source, Extraction):
        if isinstance(source, Table | pd.DataFrame):
            raise InputError("A table of profiles has been sliced already. Leave out the slicing.")
        laid = trained.placement.applied_to(slicing) if trained.placement else slicing
        source = extract(source, laid, speed=speed, cuts=cuts, start=start, step=step, camera=camera)
    if isinstance(source, Extraction):
        prediction = predict_extraction(trained, source, settings, limits)
    elif holds_frames(source):
        raise InputError(
            "A recording needs the size of a pixel and the welding speed. Give --pixel and --speed."
        )
    else:
        prediction = predict_table(trained, read(source, table_options), settings, limits)
    if output is not None:
        write_table(prediction.table, output)
    if report is not None:
        report_of(prediction).save(report)
    _tell(prediction)
    return prediction


def _tell(prediction: Prediction) -> None:
    if prediction.model.simulated:
        note(SIMULATED)
    note(*prediction.doubts)
    if prediction.limits:
        note(prediction.tally)
