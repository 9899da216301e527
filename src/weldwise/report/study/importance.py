"""Figures of the Shapley values."""

import numpy as np

from weldwise.jobs.study.factors import NumericFactor
from weldwise.jobs.study.predictions.explanation import Explanation
from weldwise.report.figure import BLUE, GREY, ORANGE, Figure, Trace, points

_MOST_FACTORS = 12


def ranked_factors(explanation: Explanation, output: int) -> list[int]:
    return np.argsort(-explanation.importance[:, output], kind="stable")[:_MOST_FACTORS].tolist()


def importance_figure(explanation: Explanation, output: int) -> Figure:
    ranked, headers = ranked_factors(explanation, output)[::-1], explanation.study.trials.headers
    bars = {
        "type": "bar",
        "orientation": "h",
        "x": explanation.importance[ranked, output],
        "marker": {"color": BLUE},
    }
    left_out = len(headers) - len(ranked)
    return Figure(
        "Importance",
        [bars | {"y": [headers[index] for index in ranked]}],
        f"average effect on {explanation.study.outputs[output]}",
        layout={"yaxis": {"type": "category"}},
        caption="How far each factor moves the prediction, on average over the trials."
        + (f" {left_out} weaker factors are not shown." if left_out else ""),
        height=_height(ranked),
    )


def shapley_figure(explanation: Explanation, output: int) -> Figure:
    ranked, factors = ranked_factors(explanation, output)[::-1], explanation.study.trials.factors
    jitter = np.random.default_rng(0).uniform(-0.25, 0.25, len(explanation.x))
    scale = {"colorscale": [[0, BLUE], [0.5, "#c9ced4"], [1, ORANGE]], "cmin": 0, "cmax": 1}
    legend = {"tickvals": [0, 1], "ticktext": ["low", "high"], "thickness": 10, "outlinewidth": 0}
    traces: list[Trace] = []
    for place, index in enumerate(ranked):
        factor, values = factors[index], explanation.x[:, index]
        effects, heights = explanation.shapley.values[:, index, output], place + jitter
        if isinstance(factor, NumericFactor):
            first = not any("colorbar" in trace["marker"] for trace in traces)
            shares = (values - factor.low) / factor.span
            style: Trace = scale | ({"colorbar": legend, "showscale": True} if first else {})
            traces.append(
                points(effects, heights, colour=np.nan_to_num(shares, nan=0.5), text=values, size=6, **style)
            )
        else:
            names = [None if np.isnan(code) else factor.levels[int(code)] for code in values]
            traces.append(points(effects, heights, colour=GREY, text=names, size=6, symbol="square"))
    ticks = {"tickvals": list(range(len(ranked))), "ticktext": [factors[index].header for index in ranked]}
    return Figure(
        "SHAP summary",
        traces,
        f"effect on {explanation.study.outputs[output]}",
        layout={"yaxis": ticks, "xaxis": {"zeroline": True, "zerolinecolor": GREY}},
        caption="A point per weld, coloured by the factor's value. Points on the right raise the prediction.",
        height=_height(ranked),
    )


def _height(ranked: list[int]) -> int:
    return max(240, 90 + 28 * len(ranked))
