"""Temperatures and hardness across a section, and the measures."""

from collections.abc import Sequence
from itertools import cycle

import numpy as np

from weldwise.jobs.thermal.model import ThermalModel
from weldwise.jobs.thermal.prediction import Prediction
from weldwise.jobs.thermal.scores import BASELINE, Scores
from weldwise.jobs.thermal.sections import Profile, runs_of
from weldwise.jobs.thermal.tables import POSITION
from weldwise.jobs.thermal.verdicts import Limits
from weldwise.report.figure import GREY, INK, PALETTE, RED, Figure, Trace, band, line, points

MOST_ROWS = 500
_HEIGHT = 260


def slices_figure(profile: Profile, height: int = _HEIGHT) -> Figure:
    traces = [
        line(profile.positions, values, f"slice {number}", colour)
        for number, (values, colour) in enumerate(zip(profile.temperatures.T, cycle(PALETTE)), start=1)
    ]
    return Figure(f"{profile.section}: temperature", traces, POSITION, "°C", height=height)


def predicted_figure(prediction: Prediction, section: int) -> Figure:
    profile, (mean, low, high) = prediction.profiles[section], prediction.curve(section)
    x, title, reason = profile.positions, profile.section, prediction.estimate.unfamiliar[section]
    if prediction.limits:
        verdict, reason = prediction.verdicts[section]
        title += f": {verdict}"
    traces = [band(x, low, high, "90% band"), line(x, mean, "predicted"), *limit_lines(x, prediction.limits)]
    title, caption = titled(title, prediction.model.simulated), reason and f"{reason.capitalize()}."
    return Figure(title, traces, POSITION, prediction.model.hardness, caption=caption, height=_HEIGHT)


def held_out_figure(model: ThermalModel, section: int) -> Figure:
    held = model.validation
    rows = runs_of(held.owners)[section]
    x, mean, margin = held.positions[rows], held.predicted[rows], held.margin[rows]
    traces = [
        band(x, mean - margin, mean + margin),
        line(x, held.baseline[rows], BASELINE, GREY, dash="dot"),
        line(x, mean, model.model),
        points(x, held.measured[rows], "measured", INK, size=5),
    ]
    return Figure(
        titled(held.sections[section], model.simulated), traces, POSITION, model.hardness, height=_HEIGHT
    )


def compared_figure(scores: Scores, section: int) -> Figure:
    traverse = scores.traverses[section]
    traces = [
        line(traverse.positions, scores.predicted[name][section], name, colour)
        for name, colour in _colours(scores).items()
    ]
    traces.append(points(traverse.positions, traverse.hardness, "measured", INK, size=5))
    return Figure(
        titled(traverse.section, scores.simulated), traces, POSITION, scores.hardness, height=_HEIGHT
    )


def measure_figure(scores: Scores, measure: str, sections: Sequence[int]) -> Figure:
    traces = []
    for name, colour in _colours(scores).items():
        own = scores.table[scores.table["model"] == name].iloc[list(sections)]
        marks = points(own["section"], own[measure], name, colour)
        bars = {"type": "bar", "x": marks["x"], "y": marks["y"], "name": name, "marker": {"color": colour}}
        # Every cosine is close to 1, which bars from 0 would hide.
        traces.append(marks if measure == "cosine" else bars)
    better = "higher" if measure in ("cosine", "pearson", "lcss") else "lower"
    layout = {"xaxis": {"type": "category", "tickfont": {"size": 10}}, "showlegend": True}
    return Figure(f"{measure} ({better} is better)", traces, layout=layout, height=300)


def limit_lines(x: np.ndarray, limits: Limits) -> list[Trace]:
    given = [limit for limit in (limits.minimum, limits.maximum) if limit is not None]
    return [
        line(x[[0, -1]], [limit, limit], "" if index else "limit", RED, dash="dash", width=1)
        for index, limit in enumerate(given)
    ]


def titled(title: str, simulated: bool) -> str:
    return f"{title} (simulated)" if simulated else title


def spread(count: int, most: int = 9) -> list[int]:
    """Which of `count` sections to draw."""
    return np.unique(np.linspace(0, count - 1, most).round().astype(int)).tolist()


def _colours(scores: Scores) -> dict[str, str]:
    return {
        name: GREY if name == BASELINE else colour for name, colour in zip(scores.predicted, cycle(PALETTE))
    }
