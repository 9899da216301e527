"""One recorded weld beside others, before there is any model."""

from collections.abc import Sequence

from weldwise.jobs.spot.channels import channel_name
from weldwise.jobs.spot.curve import Curve
from weldwise.report.figure import BLUE, GREY, Figure, line
from weldwise.report.spot.curves import TIME


def curve_figures(curve: Curve, others: Sequence[Curve]) -> list[Figure]:
    """A figure per channel, the main one first."""
    figures = []
    for header in sorted(curve.values, key=lambda header: header != curve.main):
        faint = [
            line(other.ms, other.values[header], "" if place else "other welds", GREY, width=0.8)
            | {"opacity": 0.4, "hoverinfo": "skip"}
            for place, other in enumerate(others)
        ]
        traces = [*faint, line(curve.ms, curve.values[header], "this weld", BLUE, width=2.5)]
        is_main = header == curve.main
        layout = {"showlegend": is_main}
        title = channel_name(header).capitalize()
        figures.append(
            Figure(title, traces, TIME, header, layout, wide=is_main, height=280 if is_main else 190)
        )
    return figures
