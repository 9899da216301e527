"""Reports and figures for hardness from infrared frames."""

from weldwise.jobs.thermal.cuts import Extraction
from weldwise.jobs.thermal.model import ThermalModel
from weldwise.jobs.thermal.prediction import Prediction
from weldwise.jobs.thermal.scores import Scores, score_held_out
from weldwise.learn.registry import Registry
from weldwise.report.page import Report, Section
from weldwise.report.thermal.sections import OF_PREDICTION, OF_SCORES, OF_SLICES
from weldwise.wording import counted


def report(result: Extraction | ThermalModel | Prediction | Scores) -> Report:
    """The report on what `extract`, `train`, `predict` or `score` returned."""
    if isinstance(result, Extraction):
        title = "Slices of simulated seams" if result.simulated else "Slices"
        about = "Check that each slice crosses the seam behind the torch, clear of the torch, clamps and reflections."
        return Report(title, about, _sections(OF_SLICES, result))
    if isinstance(result, ThermalModel):
        about = f"{result.model}: {result.hardness} from {', '.join(result.slices + result.inputs)}"
        return Report("Thermal model", about, _sections(OF_SCORES, score_held_out({result.model: result})))
    if isinstance(result, Prediction):
        about = (
            f"{result.model.hardness} in {counted(len(result.profiles), 'section')}, by {result.model.model}"
        )
        return Report("Predicted hardness", about, _sections(OF_PREDICTION, result))
    about = f"{result.hardness} in {counted(len(result.traverses), 'section')}"
    return Report("Hardness scores", about, _sections(OF_SCORES, result))


def _sections(registry: Registry, result: object) -> list[Section]:
    return [section for name in registry for section in registry[name](result)]
