"""The report of a spot model."""

from weldwise.jobs.spot.model import SpotModel
from weldwise.report.page import Report
from weldwise.report.spot.curves import verdict_figure
from weldwise.report.spot.sections import SECTIONS

__all__ = ["spot_report", "verdict_figure"]


def spot_report(model: SpotModel) -> Report:
    return Report(
        title="Spot welds" + " (simulated)" * model.simulated,
        subtitle=f"Model {model.model}, from {', '.join(model.channels)}",
        sections=[section for name in SECTIONS for section in SECTIONS[name](model)],
    )
