"""Predicting with a study. This module imports nothing that only fitting needs."""

from collections.abc import Mapping
from typing import Any

import numpy as np
import pandas as pd

from weldwise.api.loading import load_as
from weldwise.api.outputs import check_outputs, written
from weldwise.api.study.inputs import StudySource, settings_from
from weldwise.feedback import note
from weldwise.files.atomic import PathLike
from weldwise.files.options import TableOptions
from weldwise.files.tables import TableSource
from weldwise.jobs.study.predictions.table import DOUBT, prediction_table
from weldwise.jobs.study.study import Study


def predict(
    model: StudySource,
    table: TableSource | Mapping[str, Any],
    *,
    level: float = 0.9,
    output: PathLike | None = None,
    table_options: TableOptions | None = None,
) -> pd.DataFrame:
    """Each response with its interval for one new weld, per row of `table` or for one setting as a dict."""
    check_outputs(model, table, table=output)
    study = load_as(Study, model)
    _, x = settings_from(study, table, table_options)
    predictions = prediction_table(study, x, level=level)
    if doubtful := np.count_nonzero(predictions[DOUBT] != ""):
        note(f"{doubtful} of {len(x)} predictions carry a caution: see the last column.")
    if isinstance(table, pd.DataFrame) and len(table) == len(x):
        predictions = predictions.set_axis(table.index)
    return written(predictions, output)
