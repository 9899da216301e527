"""RMS current and dynamic resistance from raw samples, for MFDC and AC.

Resistance is mean power over mean squared current. The voltage that the leads pick up, L·di/dt, does no
work over a half cycle of AC; for MFDC, L is measured from the inverter's ripple and its share is removed.
"""

from functools import lru_cache

import numpy as np

from weldwise.jobs.spot.windows import window_means
from weldwise.learn.frozen import Array

# Half cycles of mains from 40 to 70 Hz.
_HALF_CYCLE_SECONDS = (0.007, 0.0125)
_PROBED_BLOCKS = 16
_FEWEST_SAMPLES_FOR_RIPPLE = 8


def block_means(values: Array, block: int) -> Array:
    """Means in triangular windows, two blocks wide and one apart, which reject ripple of any frequency."""
    if block == 1:
        return values
    halves = _blocks(values, block) @ _ramps(block)
    return halves[:-1, 0] + halves[1:, 1]


def direct_power(current: Array, voltage: Array, square: Array, block: int) -> Array:
    """`block_means` of the power that turns into heat. `square` is the squared current."""
    power = block_means(current * voltage, block)
    if block < _FEWEST_SAMPLES_FOR_RIPPLE:
        return power
    energy = _blocks(square, block) @ np.full(block, 1 / block)
    stored = (energy[1:] - energy[:-1]) / (2 * block)
    strong = (energy >= 0.5 * energy.max()).nonzero()[0]
    # Resistance changes least late in the weld.
    first = strong[len(strong) * 5 // 8] * block
    probed = slice(first, first + min(len(strong) // 4 + 1, _PROBED_BLOCKS) * block)
    return power - _inductance(current[probed], voltage[probed]) * stored


def half_cycles(current: Array, interval: float, level: float) -> Array | None:
    """The edges of the half cycles, counted in samples, or None if the current does not alternate."""
    if current.min() > -0.5 * level or current.max() < 0.5 * level:
        return None
    block = max(round(0.0005 / interval), 1)
    coarse = _blocks(current, block).mean(axis=1)
    strong = np.flatnonzero(np.abs(coarse) > 0.2 * level)
    turns = np.flatnonzero(np.diff(coarse[strong] > 0))
    crossings = (strong[turns] + strong[turns + 1] + 1) * block / 2
    if len(crossings) < 2:
        return _single_cycle(current, interval) if len(crossings) else None
    spans = np.diff(crossings)
    usual = np.median(spans)
    if not _HALF_CYCLE_SECONDS[0] < usual * interval < _HALF_CYCLE_SECONDS[1]:
        return None
    regular = np.abs(spans / usual - 1) < 0.4
    if not regular.any():
        return None
    # Pauses last whole half cycles, so one even grid fits the whole weld.
    counts = np.r_[0, np.cumsum(np.rint(spans / spans[regular].mean()))]
    trusted = np.r_[regular, False] | np.r_[False, regular]
    period, first = np.polyfit(counts[trusted], crossings[trusted], 1)
    before, after = int(first / period + 0.5), int((len(current) - first) / period + 0.5)
    return first + period * np.arange(-before, after + 1)


def _single_cycle(current: Array, interval: float) -> Array | None:
    """With one crossing only, the middles of the two lobes tell the half cycle's length."""
    places, square = np.arange(len(current)) + 0.5, current**2
    first, second = sorted(np.average(places, weights=square * side) for side in (current > 0, current < 0))
    if not _HALF_CYCLE_SECONDS[0] < (second - first) * interval < _HALF_CYCLE_SECONDS[1]:
        return None
    return np.asarray((first + second) / 2 + (second - first) * np.arange(-1, 2))


def half_cycle_means(values: Array, edges: Array) -> Array:
    return window_means(values, edges.clip(0, len(values)))


def _blocks(values: Array, block: int) -> Array:
    return values[: len(values) // block * block].reshape(-1, block)


@lru_cache(maxsize=16)
def _ramps(block: int) -> Array:
    rising = (np.arange(block) + 0.5) / block**2
    return np.c_[rising, rising[::-1]]


def _inductance(current: Array, voltage: Array) -> float:
    """L in resistance × samples, from a short stretch; 0 where there is no ripple to tell it by."""
    slope = current[3:-1] - current[1:-3]
    # Regressing on a slope from other samples keeps the noise in `slope` from shrinking the estimate.
    probe = current[4:] - current[:-4]
    probe -= probe.sum() / len(probe)
    shared = probe @ slope
    if shared <= 0 or shared**2 * len(slope) <= 16 * (probe @ probe) * (slope @ slope):
        return 0.0
    resistance = (voltage @ current) / (current @ current)
    return float(2 * (probe @ voltage[2:-2] - resistance * (probe @ current[2:-2])) / shared)
