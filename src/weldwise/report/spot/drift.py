"""A gun's control chart and a stored weld, from what the line service answers."""

from collections.abc import Mapping, Sequence
from typing import Any

from weldwise.jobs.spot.channels import RESISTANCE
from weldwise.report.figure import BLUE, INK, RED, Figure, line, points
from weldwise.report.spot.curves import TIME

_ACROSS = "welds before the latest"


def drift_figures(chart: Mapping[str, Any]) -> list[Figure]:
    """The watched measure, and the sums that raise the alarm."""
    level, rise, fall, weld = (
        [point[n] for point in chart["points"]] for n in ("level", "rise", "fall", "weld")
    )
    x = range(1 - len(level), 1)
    sums = [
        line(x, rise, "rising", BLUE),
        line(x, fall, "falling", INK, dash="dot"),
        line([x.start, 0], [chart["limit"]] * 2, "alarm", RED, dash="dash"),
    ]
    caption = f"A steady gun reaches the alarm once in {chart['false_alarm_every']:,} welds."
    return [
        Figure(
            "Each weld", [points(x, level, text=weld, size=5)], _ACROSS, chart["measure"] or "", height=240
        ),
        Figure("Drift", sums, _ACROSS, "summed shift", caption=caption, height=240),
    ]


def stored_curve_figure(curve: Mapping[str, Sequence[float]]) -> Figure:
    header = RESISTANCE if RESISTANCE in curve else next(name for name in curve if name != TIME)
    return Figure("", [line(curve[TIME], curve[header])], TIME, header, height=240)
