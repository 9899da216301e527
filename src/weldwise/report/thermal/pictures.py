"""The slices on their frame, and the map of a seam."""

from collections.abc import Sequence
from itertools import cycle
from typing import Any

import numpy as np

from weldwise.jobs.thermal.extraction import Seam
from weldwise.jobs.thermal.prediction import Prediction
from weldwise.jobs.thermal.tables import ALONG
from weldwise.report.figure import BLUE, GREEN, GREY, INK, ORANGE, PALETTE, RED, Figure, Trace, line, points
from weldwise.report.thermal.figures import limit_lines, titled

_MOST_PIXELS, _MOST_COLUMNS = 200, 1200
_HEAT = [[0, "#000004"], [0.25, "#57106e"], [0.5, "#bc3754"], [0.75, "#f98e09"], [1, "#fcffa4"]]
_VERDICTS = {"pass": GREEN, "review": ORANGE, "fail": RED}
# Fixed margins line the two figures of a seam up with each other.
_MARGIN = {"l": 64, "r": 90, "b": 44, "t": 28, "autoexpand": False}


def frame_figure(seam: Seam) -> Figure:
    """The frame of the middle cut. Its axes count pixels, as `Slicing.line` does."""
    rows, columns = seam.frame.shape
    stride = -(-max(rows, columns) // _MOST_PIXELS)
    values = seam.frame[::stride, ::stride].round()
    picture = _heatmap(np.arange(0, columns, stride), np.arange(0, rows, stride), values, "°C", _HEAT)
    square = {"autorange": "reversed", "scaleanchor": "x", "constrain": "domain"}
    return Figure(
        f"{seam.weld}: the slices at {seam.along[seam.shown]:g} mm",
        [picture, *_slice_marks(seam)],
        "pixel column",
        "pixel row",
        {"xaxis": {"constrain": "domain"}, "yaxis": square},
        seam.placed,
        height=420,
    )


def map_figures(prediction: Prediction, sections: Sequence[int], weld: str) -> list[Figure]:
    """The hardness over one seam and, below it, each section's extremes with their bounds and verdict."""
    model, places = prediction.model, np.asarray(prediction.along)
    order = np.array(sorted(sections, key=places.__getitem__))
    along, shown = places[order], slice(None, None, -(-len(order) // _MOST_COLUMNS))
    known = np.array(prediction.estimate.unfamiliar)[order, None] == ""
    hardness = np.where(known, prediction.estimate.mean[order], np.nan).round(1)
    bounds = np.where(known, prediction.estimate.extremes[order], np.nan)
    layout = {"xaxis": {"range": along[[0, -1]], "anchor": "free"}, "margin": _MARGIN}
    seam = Figure(
        titled(f"Hardness along {weld or 'the seam'}", model.simulated),
        [_heatmap(along[shown], model.grid, hardness[shown].T, "", "Viridis")],
        ALONG,
        "from the centre (mm)",
        layout,
        f"The colour is {model.hardness}. Sections unlike those in training are left blank.",
        wide=True,
    )
    traces = [
        line(along, hardness.max(axis=1), "highest", BLUE),
        line(along, hardness.min(axis=1), "lowest", INK),
        line(along, bounds[:, 3], "bounds", GREY, dash="dot"),
        line(along, bounds[:, 0], "", GREY, dash="dot"),
        *limit_lines(along, prediction.limits),
        *(
            _verdict_marks(along, [prediction.verdicts[index][0] for index in order])
            if prediction.limits
            else []
        ),
    ]
    strip = layout | {"yaxis": {"domain": [0.1, 1]}, "yaxis2": {"domain": [0, 0.08], "visible": False}}
    return [
        seam,
        Figure("Extremes of each section", traces, ALONG, model.hardness, strip, wide=True, height=280),
    ]


def _slice_marks(seam: Seam) -> list[Trace]:
    layout = seam.layout
    across = seam.centres[seam.shown] + np.r_[0, seam.profiles[seam.shown].positions[[0, -1]]] / layout.pixel
    if layout.flipped:
        across = seam.frame.shape[0 if layout.sideways else 1] - 1 - across
    marks = [
        line(across[1:], [at, at], f"slice {number}", colour, width=3)
        for number, (at, colour) in enumerate(zip(layout.lines, cycle(PALETTE)), start=1)
    ]
    outline = {"color": INK, "width": 1}
    marks.append(points(across[:1], layout.lines[:1], "centre", "white", symbol="x", size=11, line=outline))
    return [mark | {"x": mark["y"], "y": mark["x"]} for mark in marks] if layout.sideways else marks


def _verdict_marks(along: np.ndarray, verdicts: list[str]) -> list[Trace]:
    places = {name: along[np.array(verdicts) == name] for name in _VERDICTS}
    return [
        points(x, 0 * x, name, _VERDICTS[name], symbol="square") | {"yaxis": "y2"}
        for name, x in places.items()
    ]


def _heatmap(x: np.ndarray, y: np.ndarray, z: np.ndarray, unit: str, colours: Any) -> Trace:
    scale = {"title": {"text": unit}, "thickness": 14}
    return {"type": "heatmap", "x": x, "y": y, "z": z, "colorscale": colours, "colorbar": scale}
