"""What the current and voltage sensors read when nothing flows, from the idle time before a weld.

A steady level there may also be a real preheating current, or the open-circuit voltage. So it counts as an
offset only if the recording ends on it too, or if it cannot be a current through the weld.
"""

import numpy as np

from weldwise.jobs.spot.channels import CURRENT, VOLTAGE
from weldwise.jobs.spot.cleaning import OVERRANGE, is_whole, peak_current
from weldwise.jobs.spot.curve import FLOWING
from weldwise.learn.frozen import Array

_NEGLIGIBLE = {CURRENT: 0.005, VOLTAGE: 0.001}
_GLANCE_SECONDS = 0.004
_SEARCH_SECONDS = 0.0005
# Its earlier half is one cycle of mains hum, and clear of the upslope.
_LEAD_SECONDS = 0.04
_PARTS = 4


def zeroed(raw: dict[str, Array], interval: float) -> dict[str, Array]:
    """`raw`, which holds a current, less its offsets."""
    return raw | {header: raw[header] - offset for header, offset in offsets(raw, interval).items()}


def offsets(raw: dict[str, Array], interval: float) -> dict[str, float]:
    """Of the current and the voltage, where they have one that stands out from their noise."""
    glance = max(round(_GLANCE_SECONDS / interval), _PARTS)
    sensors = {header: raw[header] for header in _NEGLIGIBLE if header in raw}
    if all(abs(values[:glance].sum()) < glance * _NEGLIGIBLE[header] for header, values in sensors.items()):
        return {}
    stride = max(round(_SEARCH_SECONDS / interval), 1)
    coarse = {header: _known(values[::stride]) for header, values in sensors.items()}
    onset = stride * _onset(coarse[CURRENT], stride * interval)
    lead = min(onset, round(_LEAD_SECONDS / interval))
    if lead < _PARTS:
        return {}
    part = max(lead // (2 * _PARTS), 1)
    idle = slice(onset - lead, onset - lead + _PARTS * part)
    levels = {header: _level(_known(values[idle])) for header, values in sensors.items()}
    if levels[CURRENT] and not _is_idle(levels, coarse, stride * interval):
        return {}
    if VOLTAGE in levels and not any(_small_and_last(levels[VOLTAGE], coarse[VOLTAGE], stride * interval)):
        del levels[VOLTAGE]
    return {header: level for header, level in levels.items() if abs(level) > _NEGLIGIBLE[header]}


def _known(values: Array) -> Array:
    """With blanks at the first known value, which is the idle level if there is any."""
    if is_whole(values):
        return values
    known = np.abs(values) < OVERRANGE
    return np.where(known, values, values[known.argmax()] if known.any() else 0)


def _onset(current: Array, interval: float) -> int:
    change = np.abs(current - current[0])
    above = change > FLOWING * peak_current(change, interval)
    return int((above[1:] & above[:-1]).argmax()) if len(above) > 1 else 0


def _level(idle: Array) -> float:
    """The mean, or 0 where noise, hum or a slope could account for it."""
    means = (idle.reshape(_PARTS, -1).sum(axis=1) * (_PARTS / len(idle))).tolist()
    level = sum(means) / _PARTS
    return level if abs(level) > 1.5 * (max(means) - min(means)) else 0.0


def _small_and_last(level: float, values: Array, interval: float) -> tuple[bool, bool]:
    """Whether `level` is small beside the weld, and whether the recording ends on it."""
    swing = peak_current(np.abs(values - level), interval)
    return abs(level) < FLOWING * swing, abs(values[-2:].sum() / 2 - level) < 0.04 * swing


def _is_idle(levels: dict[str, float], coarse: dict[str, Array], interval: float) -> bool:
    current, is_ohmic = coarse[CURRENT], True
    if VOLTAGE in coarse:
        peak = peak_current(np.abs(current), interval)
        strong = current * (np.abs(np.abs(current) - 0.75 * peak) <= 0.3 * peak)
        power, square = coarse[VOLTAGE] @ strong, strong @ strong
        is_ohmic = power != 0 and 0.3 < levels[VOLTAGE] / levels[CURRENT] * square / power < 10
    is_small, is_last = _small_and_last(levels[CURRENT], current, interval)
    return (is_last or not is_ohmic) if is_small else (is_last and not is_ohmic)
