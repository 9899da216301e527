"""The profiler's sliders and curves. `matrix.js` draws them, because Plotly cannot follow a slider."""

import asyncio
import math
from collections.abc import Callable
from typing import Any

import numpy as np
from nicegui import background_tasks, run, ui

from weldwise.api.study.profiler import Heights, Profiler, Setting
from weldwise.jobs.study.factors import CategoryFactor
from weldwise.jobs.study.goals.quantities import Response
from weldwise.jobs.study.wording import chance_text
from weldwise.learn.frozen import Array

_GRADES = {"good": "trusted", "rough": "rough guide", "nothing": "nothing learned"}
_MOST_TICKS = 60


class Matrix(ui.element, component="matrix.js"):
    """`settled` gets the setting when a slider is let go, and `toggled` a factor's header with its lock."""

    def __init__(
        self,
        profiler: Profiler,
        setting: Setting,
        *,
        shown: list[int],
        locked: list[str],
        settled: Callable[[Setting], object],
        toggled: Callable[[str, bool], object],
    ) -> None:
        super().__init__()
        self.setting, self.shown = setting, shown
        self._drawing = asyncio.Lock()
        headers = profiler.trials.headers
        self.props["lockedAtFirst"] = [header in locked for header in headers]
        self.use(profiler)
        self.on("ready", lambda: self.redraw(adopt=True))
        self.on("move", lambda event: self._move(*event.args))
        self.on("settle", lambda event: settled(dict(zip(headers, event.args, strict=True))))
        self.on("lock", lambda event: toggled(headers[event.args[0]], event.args[1]))

    def use(self, profiler: Profiler) -> None:
        """Take over its goals, and the machine's steps."""
        self.profiler = profiler
        self.props["factors"] = [_factor(profiler, index) for index in range(len(profiler.trials.factors))]

    def load(self, setting: Setting) -> None:
        self.setting = self.profiler.completed(setting)
        self.redraw(adopt=True)

    def redraw(self, *, adopt: bool = False, answers: int | None = None) -> None:
        """With `adopt`, the sliders move to the setting too."""

        async def draw(setting: Setting) -> None:
            async with self._drawing:
                frame = await run.io_bound(_frame, self.profiler, setting, self.shown)
                if not self.is_deleted:
                    self.run_method("draw", frame, adopt, answers)

        background_tasks.create(draw(self.setting), name="profile")

    def _move(self, number: int, values: list[float | str | None]) -> None:
        self.setting = dict(zip(self.profiler.trials.headers, values, strict=True))
        self.redraw(answers=number)


def expected_texts(profiler: Profiler, here: Heights) -> list[tuple[str, str]]:
    """Each output's prediction and its interval, to no more digits than the interval's width bears out."""
    texts = []
    for output, (mean, low, high) in enumerate(zip(here.mean[0], here.low[0], here.high[0], strict=True)):
        if output < len(profiler.trials.responses):
            places = max(1 - math.floor(math.log10(max((high - low) / 2, 1e-9))), 0)
            texts.append((f"{mean:.{places}f}", f"{low:.{places}f} to {high:.{places}f}"))
        else:
            texts.append((chance_text(mean), ""))
    return texts


def _factor(profiler: Profiler, index: int) -> dict[str, Any]:
    trials = profiler.trials
    factor = trials.factors[index]
    blank = (
        "varies" if factor.header in trials.conditions else "not given" * bool(profiler.may_be_blank[index])
    )
    if isinstance(factor, CategoryFactor):
        axis = {
            "levels": list(factor.levels),
            "low": 0,
            "high": len(factor.levels) - 1,
            "step": 1,
            "origin": 0,
        }
    else:
        runs = np.unique(trials.x[trials.welded, index])
        runs = runs[np.isfinite(runs)]
        grid = profiler.stepped.get(index, factor)
        axis = {"low": factor.low, "high": factor.high, "step": grid.resolution, "snaps": bool(grid.step)}
        axis |= {
            "origin": grid.low if grid.step else 0,
            "runs": runs[:: len(runs) // _MOST_TICKS + 1].tolist(),
        }
    return {"header": factor.header, "blank": blank, **axis}


def _frame(profiler: Profiler, setting: Setting, shown: list[int]) -> dict[str, Any]:
    profile, study = profiler.profile(setting, shown), profiler.study
    limits = {
        spec.quantity.index: [float(end[0]) for end in spec.limits(profiler.encode(setting)[None])]
        for spec in profiler.specs
        if isinstance(spec.quantity, Response)
    }
    rows: list[dict[str, Any]] = []
    for output, (value, interval) in enumerate(expected_texts(profiler, profile.here)):
        grade, measured = study.grades[study.output_owners[output]], study.trials.y[:, output : output + 1]
        rows.append(
            {"header": study.outputs[output], "value": value, "interval": interval}
            | {"grade": grade, "verdict": _GRADES[grade]}
            | {"range": [float(np.nanmin(measured)), float(np.nanmax(measured))] if measured.size else None}
            | {"spec": [end if math.isfinite(end) else None for end in limits.get(output, [])]}
        )
    if profile.here.chance is not None:
        rows.append(
            {"header": "Chance of meeting the spec", "value": chance_text(profile.here.chance[0]), "spec": []}
        )
    curves = [
        {
            "factor": curve.factor,
            "x": curve.values.tolist(),
            "tested": curve.tested.tolist(),
            **_rows(curve.heights),
        }
        for curve in profile.curves
    ]
    values = [setting[header] for header in study.trials.headers]
    return {
        "values": values,
        "rows": rows,
        "here": _rows(profile.here),
        "curves": curves,
        "doubt": profile.doubt,
    }


def _rows(heights: Heights) -> dict[str, list[list[float]]]:
    """Each part as (rows of the matrix, points), the chance of meeting the spec last."""
    last: list[Array] = [] if heights.chance is None else [heights.chance]
    return {part: np.vstack([getattr(heights, part).T, *last]).tolist() for part in ("mean", "low", "high")}
