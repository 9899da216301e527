"""Figures that show how the model did on welds that it had not seen."""

from typing import Literal

import numpy as np

from weldwise.jobs.study.study import Study
from weldwise.jobs.study.trust.findings import verdicts
from weldwise.learn.frozen import Array
from weldwise.report.figure import GREY, RED, Figure, Trace, line, points
from weldwise.report.page import Callout

MOST_POINTS = 2000
TONES: dict[str, Literal["good", "caution", "bad"]] = {"good": "good", "rough": "caution", "nothing": "bad"}


def verdict_callouts(study: Study) -> list[Callout]:
    return [Callout(text, TONES[study.grades[header]]) for header, text in verdicts(study).items()]


def validation_figures(study: Study, response: int) -> list[Figure]:
    trials, trust = study.trials, study.trust[response]
    header, measured, predicted = trials.responses[response], trials.samples.y[:, response], trust.predicted
    known = np.flatnonzero(~np.isnan(measured))
    ordinary = np.setdiff1d(thinned(known), trust.suspects)
    suspects = np.array(trust.suspects[:MOST_POINTS], dtype=int)
    rows, order, residuals = (
        trials.rows[trials.measured],
        trials.run_order[trials.measured],
        measured - predicted,
    )

    def welds(x: Array, y: Array) -> list[Trace]:
        traces = [
            points(x[ordinary], y[ordinary], text=[f"row {row}" for row in rows[ordinary]], size=_size(known))
        ]
        if len(suspects):
            labels = [f"row {row}" for row in rows[suspects]]
            traces.append(points(x[suspects], y[suspects], "check this run", RED, labels, symbol="x", size=9))
        return traces

    def against(x: Array) -> list[Trace]:
        return [line([x[known].min(), x[known].max()], [0, 0], colour=GREY, width=1), *welds(x, residuals)]

    ends = [
        min(measured[known].min(), predicted[known].min()),
        max(measured[known].max(), predicted[known].max()),
    ]
    return [
        Figure(
            "Predicted against measured",
            [line(ends, ends, colour=GREY, width=1), *welds(measured, predicted)],
            f"measured {header}",
            "predicted",
            caption="A perfect model puts every weld on the line.",
        ),
        Figure(
            "Residuals",
            against(predicted),
            f"predicted {header}",
            "measured − predicted",
            caption="A curve or a funnel means that the model misses something.",
        ),
        Figure(
            "Residuals by run order",
            against(order),
            "run",
            "measured − predicted",
            caption="A trend means that something drifted during the trials.",
        ),
    ]


def thinned(rows: Array) -> Array:
    """At most `MOST_POINTS` of `rows`, evenly spaced, so that a large table's report stays small."""
    return rows[:: -(-len(rows) // MOST_POINTS)]


def _size(rows: Array) -> int:
    return 7 if len(rows) < 200 else 4
