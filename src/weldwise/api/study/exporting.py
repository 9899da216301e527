"""Write a study's model for use without weldwise."""

from importlib.util import find_spec
from pathlib import Path

import pandas as pd

from weldwise.api.loading import load_as
from weldwise.api.study.inputs import StudySource
from weldwise.errors import InputError, MissingExtraError
from weldwise.feedback import note
from weldwise.files.atomic import PathLike, protect_inputs, replacing
from weldwise.jobs.study.study import Study
from weldwise.jobs.study.trust.findings import verdicts


def export(model: StudySource, output: PathLike) -> pd.DataFrame:
    """Write an `.xlsx` workbook with live formulas, or an `.onnx` graph, after checking it against `predict`.

    Returns, per response, the largest difference that the check found.
    """
    protect_inputs(output, model)
    suffix = Path(output).suffix.lower()
    if suffix == ".xlsx":
        from weldwise.jobs.study.export.workbook import protect_other_workbooks
        from weldwise.jobs.study.export.workbook import workbook as build

        protect_other_workbooks(output)
    elif suffix != ".onnx":
        raise InputError(f"Cannot export to {output}. End its name in .xlsx or .onnx.")
    elif find_spec("onnx") and find_spec("onnxruntime"):
        from weldwise.jobs.study.export.onnx_model import onnx_model as build
    else:
        raise MissingExtraError("Export to ONNX", "onnx")
    study = load_as(Study, model)
    if not study.trials.responses:
        raise InputError("Only numeric responses can be exported, and this model has none.")
    content, differences = build(study)
    with replacing(output) as scratch:
        scratch.write_bytes(content)
    for response in study.trials.classes:
        note(f"{response.header} is left out of the export, which holds numeric responses only.")
    note(*(verdicts(study)[header] for header in study.trials.responses if study.grades[header] == "nothing"))
    return pd.DataFrame(
        {"file": str(output), "response": study.trials.responses, "largest difference": differences}
    )
