"""What the model goes by."""

from collections.abc import Iterator

import numpy as np

from weldwise.jobs.spot.explanation import explain, importance
from weldwise.jobs.spot.judges.reference import BandJudge
from weldwise.jobs.spot.model import SpotModel
from weldwise.report.figure import BLUE, Figure
from weldwise.report.page import Section
from weldwise.report.spot.curves import colours

_SHOWN_TOPICS = 12


def sections(model: SpotModel) -> Iterator[Section]:
    if isinstance(model.decider, BandJudge):
        return
    found = explain(model)
    table = importance(found)[:_SHOWN_TOPICS][::-1]
    sizes = np.abs(found.values).mean(axis=0)[[found.topics.index(topic) for topic in table["feature"]]]
    bars = [
        {"type": "bar", "orientation": "h", "y": table["feature"], "x": sizes[:, place], "name": output}
        | {"marker": {"color": colours(model).get(output, BLUE)}}
        for place, output in enumerate(found.outputs)
    ]
    figure = Figure(
        "What the model goes by",
        bars,
        "mean absolute SHAP value",
        "",
        {"barmode": "stack", "legend": {"traceorder": "normal"}},
        wide=True,
        height=400,
        caption="How far each group of features moves the prediction, over a sample of the training welds.",
    )
    yield Section("Explanation", [[figure]])
