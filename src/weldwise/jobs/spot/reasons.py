"""How a weld differs from the good ones, in a welder's words."""

import math

import numpy as np

from weldwise.jobs.spot.bands import Deviation
from weldwise.jobs.spot.channels import channel_name
from weldwise.jobs.spot.outline import POINTS, Outline
from weldwise.learn.frozen import Array
from weldwise.welding.units import split_header

_SLIGHT, NOTABLE = 2.0, 3.0
_NOTABLE_DROP = 0.03


def differences(outline: Outline, deviation: Deviation, usual: str) -> str:
    """The one or two clearest differences from the `usual` welds."""
    usual = f"class {usual}" if usual.isdigit() else usual
    sizes = np.abs(deviation.scores)
    peaks = sizes[:-2].reshape(-1, POINTS).max(axis=1).tolist()
    found = []
    is_mistimed = sizes[-1] > NOTABLE and abs(math.log(outline.duration) - deviation.centre[-1]) > 0.05
    if is_mistimed:
        expected = 1000 * math.exp(deviation.centre[-1])
        found.append(
            f"the weld lasted {outline.duration * 1000:.0f} ms against {expected:.0f} ms for {usual} welds"
        )
    if deviation.scores[-2] > NOTABLE and outline.drop > deviation.centre[-2] + _NOTABLE_DROP:
        found.append(f"resistance fell {outline.drop:.0%} at {outline.drop_ms:.0f} ms")
    *levels, form = peaks
    for row in sorted(range(len(levels)), key=lambda row: -levels[row]):
        # Levels are compared at equal shares of the weld time, which says little if that time differs.
        if len(found) < 2 and not is_mistimed and levels[row] > NOTABLE:
            found.append(_level(outline, deviation, row, usual))
    if found:
        return "; ".join(found)
    if form > NOTABLE:
        return _form(outline, deviation, usual)
    clearest = _level(outline, deviation, levels.index(max(levels)), usual)
    return clearest if max(levels) > _SLIGHT else f"only slight differences: {clearest}"


def _level(outline: Outline, deviation: Deviation, row: int, usual: str) -> str:
    part = slice(row * POINTS, (row + 1) * POINTS)
    span = _span(deviation.scores[part])
    name, unit = split_header(outline.headers[row])
    value, expected = (float(values[span].sum()) for values in (outline.rows[row], deviation.centre[part]))
    if value * expected > 0 and abs(value) < 3 * abs(expected):
        size = _percent(value / expected - 1)
    else:
        size = f"{abs(value - expected) / (span.stop - span.start):.3g} {unit or ''}".strip()
    return (
        f"{name} was {size} {'above' if value > expected else 'below'} {usual} welds {_when(outline, span)}"
    )


def _form(outline: Outline, deviation: Deviation, usual: str) -> str:
    part = slice(-2 - POINTS, -2)
    span = _span(deviation.scores[part])
    gap = float((outline.vector[part] - deviation.centre[part])[span].mean())
    return (
        f"{channel_name(outline.headers[0])}, against its own mean, was {_percent(gap)} "
        f"{'above' if gap > 0 else 'below'} {usual} welds {_when(outline, span)}"
    )


def _span(scores: Array) -> slice:
    """The run of points around the largest score that stray the same way, at least half as far."""
    values = scores.tolist()
    first = last = int(np.abs(scores).argmax())
    top = values[first]
    while first > 0 and values[first - 1] * top > 0.5 * top**2:
        first -= 1
    while last < POINTS - 1 and values[last + 1] * top > 0.5 * top**2:
        last += 1
    return slice(first, last + 1)


def _when(outline: Outline, span: slice) -> str:
    if span.stop - span.start >= 0.9 * POINTS:
        return "throughout"
    start, end = (round(place * outline.duration * 1000 / POINTS) for place in (span.start, span.stop))
    return f"from {start} to {end} ms" if end > start else f"at {start} ms"


def _percent(share: float) -> str:
    return f"{abs(share):.0%}" if abs(share) >= 0.01 else f"{abs(share):.1%}"
