"""Signals that cannot be trusted: a lost lead, a hole in the samples, a clipped channel or a flat one."""

from collections.abc import Sequence
from typing import Self

import numpy as np

from weldwise.jobs.spot.channels import CURRENT, RESISTANCE, VOLTAGE, channel_name
from weldwise.jobs.spot.curve import FAST_SAMPLING_HZ, FLOWING, Curve
from weldwise.learn.frozen import Frozen

# In a measured log, lost leads peaked at 46 mV or less, and sound welds at 245 mV or more.
LEAST_PEAK_VOLTS = 0.11
_SHARE_OF_USUAL_VOLTS = 0.4
_FAINTEST_VOLTS = 0.01
_DEAD_VOLTS = 0.06
_FEWEST_HELD_SAMPLES = 12
_HOLE_SHARE = 0.1
_ENDLESS_SECONDS = 5.0


class Sensors(Frozen):
    """`usually_held` is the share of samples that each channel commonly spends at its highest value.

    A regulated or coarsely logged channel holds its highest value too, so only an unusual share is clipping.
    Some controllers log nothing between pulses, so a hole of `usual_hole` seconds is no fault either.
    A voltage that stays under `least_volts` is a lost lead: less than for steel where the training welds are
    of copper or aluminium.
    """

    usually_held: dict[str, float]
    usual_hole: float = 0.0
    least_volts: float = LEAST_PEAK_VOLTS

    @classmethod
    def fit(cls, curves: Sequence[Curve]) -> Self:
        shares = {header: [curve.held[header] for curve in curves] for header in curves[0].held}
        return cls(
            usually_held={header: float(np.quantile(held, 0.6)) for header, held in shares.items()},
            usual_hole=float(np.quantile([curve.hole for curve in curves], 0.6)),
            least_volts=_least_volts(curves),
        )

    @property
    def is_faint(self) -> bool:
        """Whether the training welds' own voltage would be a lost lead on steel."""
        return self.least_volts < _SHARE_OF_USUAL_VOLTS * LEAST_PEAK_VOLTS

    def fault(self, curve: Curve) -> str | None:
        """What is wrong with the signals, if anything."""
        return (
            _endless(curve)
            or self._hole(curve)
            or self._flat(curve)
            or _lost_lead(curve, self.least_volts)
            or self._clipped(curve)
        )

    def _hole(self, curve: Curve) -> str | None:
        if curve.hole > max(_HOLE_SHARE * curve.duration, 1.5 * self.usual_hole):
            return f"samples are missing for {curve.hole * 1000:.0f} ms of the weld: check the recorder"
        return None

    def _flat(self, curve: Curve) -> str | None:
        for header, share in _held(curve).items():
            fewest = 5 if header == VOLTAGE else _FEWEST_HELD_SAMPLES
            if share == 1 and self.usually_held[header] < 0.6 and curve.samples >= fewest:
                return f"{channel_name(header)} is flat: check the sensor, its lead and the recorder's range"
        return None

    def _clipped(self, curve: Curve) -> str | None:
        for header, share in _held(curve).items():
            usual = self.usually_held[header]
            limit = max(_may_hold(header, curve), min(3 * usual, usual + 0.4))
            if share > limit and share * curve.samples >= _FEWEST_HELD_SAMPLES:
                return f"{channel_name(header)} is clipped for {share:.0%} of the weld: widen its range"
        return None


def _held(curve: Curve) -> dict[str, float]:
    """A regulated current in a coarse log may hold one value throughout."""
    return curve.held | {CURRENT: 0.0} if curve.is_rounded else curve.held


def _may_hold(header: str, curve: Curve) -> float:
    if header == VOLTAGE or curve.alternating:
        return 0.08 if curve.samples / curve.duration > FAST_SAMPLING_HZ else 0.3
    return 0.65


def _endless(curve: Curve) -> str | None:
    if CURRENT in curve.values and curve.duration > _ENDLESS_SECONDS:
        return (
            f"the current does not stop for {curve.duration:.1f} s: zero the current sensor or, if these are "
            "several welds, lower --gap"
        )
    return None


def _least_volts(curves: Sequence[Curve]) -> float:
    """From the highest voltages, so that even a majority of lost leads does not lower the limit."""
    if CURRENT not in curves[0].values or VOLTAGE not in curves[0].values:
        return LEAST_PEAK_VOLTS
    peaks = [curve.values[VOLTAGE][curve.flowing].max() for curve in curves if _follows_current(curve)]
    usual = float(np.quantile(peaks, 0.95)) if len(peaks) > len(curves) / 2 else np.inf
    return min(max(_SHARE_OF_USUAL_VOLTS * usual, _FAINTEST_VOLTS), LEAST_PEAK_VOLTS)


def _follows_current(curve: Curve) -> bool:
    """A weld's resistance moves smoothly. What an open lead picks up jumps about."""
    resistance = curve.values[RESISTANCE]
    return len(resistance) > 1 and bool(np.abs(np.diff(resistance)).mean() < 0.08 * resistance.mean())


def _lost_lead(curve: Curve, least_volts: float) -> str | None:
    if CURRENT not in curve.values or VOLTAGE not in curve.values:
        return None
    current, voltage = curve.values[CURRENT], curve.values[VOLTAGE]
    peak = current.max()
    highest = voltage[current >= FLOWING * peak].max()
    if highest < least_volts:
        return (
            f"voltage peaks at only {abs(highest) * 1000:.0f} mV while current flows: check the voltage leads"
        )
    dead = (current > 0.5 * peak) & (voltage < min(_DEAD_VOLTS, 0.1 * highest))
    if np.count_nonzero(dead) >= max(3, 0.02 * len(dead)):
        return f"voltage vanishes at {curve.ms[dead.argmax()]:.0f} ms: check the voltage leads"
    return None
