"""What drives each response."""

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
from weldwise.jobs.study.predictions.explanation import explain_study
from weldwise.jobs.study.study import Study
from weldwise.jobs.study.trust.findings import verdicts


def explain(
    model: StudySource,
    at: TableSource | Mapping[str, Any] | None = None,
    *,
    output: PathLike | None = None,
    table_options: TableOptions | None = None,
) -> pd.DataFrame:
    """Each factor's importance overall or, with `at`, its contribution to the prediction at those settings."""
    check_outputs(model, at, table=output)
    study = load_as(Study, model)
    note(*(text for header, text in verdicts(study).items() if study.grades[header] == "nothing"))
    if at is None:
        return written(explain_study(study).importance_table(), output)
    given, x = settings_from(study, at, table_options)
    rows = np.arange(1, 2) if isinstance(at, Mapping) else given.frame.index.to_numpy()
    return written(explain_study(study, x).contribution_table(rows), output)
