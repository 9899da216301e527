"""Effect curves and contour maps through one setting."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from weldwise.jobs.study.factors import CategoryFactor, Factor
from weldwise.jobs.study.predictions.effects import Slice, slice_through
from weldwise.jobs.study.predictions.outlook import Outlook, Variation
from weldwise.jobs.study.study import Study
from weldwise.learn.frozen import Array
from weldwise.learn.groups import distinct_rows
from weldwise.report.figure import BLUE, GREY, INK, RED, Figure, Trace, band, line, points
from weldwise.report.study.validation import thinned


class Slices:
    """Draws one study through one `setting` (factors,). An output is an index into `Study.outputs`."""

    def __init__(self, study: Study, setting: Array) -> None:
        self._study, self._setting, self._factors = study, setting, study.trials.factors
        self._variation = Variation.of(study.trials)
        self._support = study.support(~self._variation.filled(setting))

    def curves(self, output: int, indices: Sequence[int]) -> list[Figure]:
        """A figure per factor, all on one vertical scale."""
        cuts = [slice_through(self._study.trials, self._setting, index) for index in indices]
        heights = [self._heights(cut.x, output) for cut in cuts]
        least, most = min(low.min() for _, low, _ in heights), max(high.max() for *_, high in heights)
        scale = {"range": [least - 0.04 * (most - least), most + 0.04 * (most - least)]}
        here = self._heights(self._setting[None], output)[0]
        return [
            Figure(
                self._factors[index].header,
                [*self._curve(cut, *parts), self._star(self._setting[[index]], here)],
                y_title=self._study.outputs[output],
                layout={"xaxis": _axis(self._factors[index]), "yaxis": scale},
                height=240,
            )
            for index, cut, parts in zip(indices, cuts, heights, strict=True)
        ]

    def contour(self, output: int, across: int, up: int) -> Figure:
        cut = slice_through(self._study.trials, self._setting, across, up, points=self._map_points)
        values = Outlook(self._study, cut.x, self._variation).outputs[:, output]
        return self.map(cut, values, self._study.outputs[output], {"colorscale": "Viridis", "ncontours": 12})

    def map(self, cut: Slice, values: Array, title: str, style: Trace, extra: Sequence[Trace] = ()) -> Figure:
        """`values` over a two-factor slice, veiled outside the tested region, with the runs drawn in."""
        across, up = (self._factors[index] for index in cut.indices)
        grid = {"x": cut.values[0], "y": cut.values[1]}
        smooth = min(map(len, cut.values)) > 2 and not any(
            isinstance(f, CategoryFactor) for f in (across, up)
        )
        kind = {"type": "contour", "line": {"width": 0.5}} if smooth else {"type": "heatmap"}
        field = (
            kind | grid | {"z": cut.as_grid(values), "colorbar": {"thickness": 10, "outlinewidth": 0}} | style
        )
        veil = {"type": "heatmap", **grid, "z": cut.as_grid(1 - self._supported(cut.x)), "zmin": 0, "zmax": 1}
        veil |= {
            "colorscale": [[0, "rgba(255,255,255,0)"], [1, "rgba(255,255,255,0.75)"]],
            "showscale": False,
        }
        veil |= {"hoverinfo": "skip", "zsmooth": "best" if smooth else False, "zorder": 1}
        runs = self._study.trials.x[self._study.trials.welded][:, cut.indices]
        runs = runs[thinned(distinct_rows(runs))]
        dots = points(
            runs[:, 0],
            runs[:, 1],
            colour="white",
            size=6 if len(runs) < 100 else 3,
            line={"color": INK, "width": 1},
        )
        marks = [dots, *extra, self._star(*self._setting[list(cut.indices), None])]
        traces = [field, veil, *(mark | {"zorder": 2} for mark in marks)]
        axes = {"xaxis": _axis(across, tight=smooth), "yaxis": _axis(up, tight=smooth)}
        return Figure(title, traces, across.header, up.header, layout=axes)

    @property
    def _map_points(self) -> int:
        return 25 if self._variation.affects(self._setting[None])[0] else 41

    def _heights(self, x: Array, output: int) -> tuple[Array, Array, Array]:
        outlook = Outlook(self._study, x, self._variation)
        if output >= len(self._study.trials.responses):
            return (outlook.outputs[:, output],) * 3
        low, high = outlook.interval()
        return outlook.outputs[:, output], low[:, output], high[:, output]

    def _supported(self, x: Array) -> Array:
        return (self._support.outside(x) + self._support.near_blank(x) == 0).astype(int)

    def _curve(self, cut: Slice, mean: Array, low: Array, high: Array) -> list[Trace]:
        values, supported = cut.values[0], self._supported(cut.x) == 1
        if len(values) > 2 and not isinstance(self._factors[cut.indices[0]], CategoryFactor):
            solid = line(values, np.where(supported, mean, np.nan), width=2.5)
            return [band(values, low, high), line(values, mean, colour=GREY, dash="dot", width=1.5), solid]
        bars = {
            "type": "data",
            "symmetric": False,
            "array": high - mean,
            "arrayminus": mean - low,
            "color": GREY,
        }
        symbols = np.where(supported, "circle", "circle-open")
        return [points(values, mean, colour=BLUE, symbol=symbols, size=9) | {"error_y": bars}]

    @staticmethod
    def _star(x: Array, y: Array) -> Trace:
        return points(
            x, y, colour=RED, symbol="star", size=13, opacity=1, line={"color": "white", "width": 1}
        )


def _axis(factor: Factor, *, tight: bool = False) -> dict[str, Any]:
    if isinstance(factor, CategoryFactor):
        count = len(factor.levels)
        return {"tickvals": list(range(count)), "ticktext": factor.levels, "range": [-0.5, count - 0.5]}
    margin = 0.04 * factor.span
    return {"range": [factor.low - margin, factor.high + margin], "showgrid": False} if tight else {}
