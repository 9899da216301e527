"""Copies of a weld as it might have gone at other settings, to train on."""

import math
from dataclasses import replace

import numpy as np

from weldwise.jobs.spot.channels import CURRENT, RESISTANCE, VOLTAGE
from weldwise.jobs.spot.curve import Curve
from weldwise.learn.frozen import Array

# Standard deviations of logarithms.
_CURRENT_DRIFT, _RESISTANCE_DRIFT, _LENGTH_DRIFT, _NOISE = 0.08, 0.06, 0.2, 0.006
_WOBBLE, _WOBBLE_KNOTS = 0.005, 12
_DROWNING, _FEWEST_FOR_NOISE = 4, 12
_START_JITTER = 0.0007  # seconds
_STEEPEST_END = 0.03  # in an eighth of the weld


def drifted(curve: Curve, random: np.random.Generator) -> Curve:
    """The weld as it might have gone with another current, worn or fresh tips, and another weld time."""
    current, resistance, length = np.exp(random.normal(0, [_CURRENT_DRIFT, _RESISTANCE_DRIFT, _LENGTH_DRIFT]))
    places, count = np.arange(len(curve)), max(round(len(curve) * length), 1)
    program = np.linspace(0, len(curve) - 1, count)
    # The metal heats at I²R, and a tip that lowers R also spreads the heat. Pulses and slopes keep their
    # place in the program, and the resistance must stay in step with them.
    steady = curve.values[CURRENT]
    is_steady = np.mean(steady > 0.8 * steady.max()) > 0.85
    process = np.arange(count) * (current**2 * resistance**1.5) if is_steady else program
    # Another recorder finds the start a little earlier or later, and has other noise.
    process = process + random.normal(0, _START_JITTER / curve.step)
    noise = 1 + random.normal(0, _NOISE * random.random(), count)
    # Without a wobble of its own, each copy would teach its original's as a sign of the label.
    knots = np.arange(_WOBBLE_KNOTS) * (len(curve) / (_WOBBLE_KNOTS - 1))
    noise *= 1 + np.interp(program, knots, random.normal(0, _WOBBLE, _WOBBLE_KNOTS))
    values = {header: np.interp(program, places, points) for header, points in curve.values.items()}
    values[CURRENT] *= current
    for header, points in curve.values.items():
        if header not in (CURRENT, VOLTAGE, RESISTANCE) and len(points) >= _FEWEST_FOR_NOISE:
            # Likewise, a force's noise must drown in new noise, or it is learnt by heart.
            values[header] += random.normal(0, _DROWNING * _noise(points), count)
    values[RESISTANCE] = resistance * noise * _continued(curve.values[RESISTANCE], process)
    if VOLTAGE in values:
        values[VOLTAGE] = values[CURRENT] * values[RESISTANCE] / 1000
    return replace(curve, values=values)


def _noise(values: Array) -> float:
    """About one standard deviation, unmoved by slopes and by a few steps."""
    return float(np.median(np.abs(np.diff(values, 2)))) / 1.6


def _continued(resistance: Array, places: Array) -> Array:
    """The resistance at `places`. Past its end it goes on as it was going, and levels off."""
    count, part = len(resistance), len(resistance) // 8
    values = np.interp(places, np.arange(count), resistance)
    if not part or places[-1] < count:
        return values
    # The median and the cap keep a late expulsion from being carried on.
    change = math.log(np.sort(resistance[-part:] / resistance[-2 * part : -part])[part // 2])
    reach = min(max(change, -_STEEPEST_END), _STEEPEST_END) * count / (3 * part)
    return values * np.exp(reach * -np.expm1(np.minimum(count - 1 - places, 0) * (3 / count)))
