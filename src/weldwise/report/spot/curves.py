"""A weld against its band, and what the report's pictures share."""

from weldwise.jobs.spot.bands import Band
from weldwise.jobs.spot.model import SpotModel
from weldwise.jobs.spot.verdict import Verdict
from weldwise.report.figure import INK, PALETTE, RED, Figure, Trace, band, line

TIME = "time (ms)"


def verdict_figure(model: SpotModel, verdict: Verdict) -> Figure:
    """One weld against the band of good welds, with its reason."""
    good = model.band(verdict.program)
    traces = band_traces(good, model.decider.usual)
    if verdict.curve:
        colour = INK if verdict.verdict == model.decider.usual else RED
        traces.append(line(verdict.curve.ms, verdict.curve.values[good.channel], verdict.weld, colour))
    return Figure(f"{verdict.weld}: {verdict.verdict}", traces, TIME, good.channel, caption=verdict.reason)


def colours(model: SpotModel) -> dict[str, str]:
    """Each label's colour, the usual label first."""
    labels = sorted(set(model.examples.labels), key=lambda label: (label != model.decider.usual, label))
    return {label: PALETTE[place % len(PALETTE)] for place, label in enumerate(labels)}


def band_traces(good: Band, usual: str) -> list[Trace]:
    return [
        band(good.ms, good.low, good.high, f"band of {usual} welds"),
        line(good.ms, good.centre, "their mean"),
    ]
