"""The default: logistic regression and extra trees, taught also on copies of the welds at other settings.

Trees follow a mixed set of programs but cannot reach past it; the linear model can. The copies keep both
from taking the set current, the tips' wear or the weld time for a sign of a defect.
"""

import math
from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from weldwise.jobs.spot.channels import CURRENT, RESISTANCE, VOLTAGE
from weldwise.jobs.spot.curve import Curve
from weldwise.jobs.spot.features.aligned import AlignedShape
from weldwise.jobs.spot.features.shape import Shape
from weldwise.jobs.spot.methods.base import Labeller, Method, Welds
from weldwise.learn.classifiers.base import Average, Labelled
from weldwise.learn.classifiers.forests import Forest
from weldwise.learn.classifiers.linear import Logistic
from weldwise.learn.frozen import Array

_COPIES_A_WELD, _MOST_COPIES = 6, 6000
# Standard deviations of logarithms.
_CURRENT_DRIFT, _RESISTANCE_DRIFT, _LENGTH_DRIFT, _NOISE = 0.08, 0.06, 0.2, 0.006
_MIXED_LENGTHS = 0.25
_WOBBLE, _WOBBLE_KNOTS = 0.005, 12
_DROWNING, _FEWEST_FOR_NOISE = 4, 12
_START_JITTER = 0.0007  # seconds
_STEEPEST_END = 0.03  # in an eighth of the weld


class Auto(Method):
    def train(self, welds: Welds, classes: int, *, seed: int = 0) -> Labeller:
        features, random = shape_features(welds.curves), np.random.default_rng(seed)
        count = len(welds.curves)
        copies = min(_COPIES_A_WELD * count, _MOST_COPIES) if features.portable else 0
        sources = np.r_[np.arange(count), np.resize(random.permutation(count), copies)]
        curves = [*welds.curves, *(_drifted(welds.curves[row], random) for row in sources[count:])]
        data = Labelled(
            x=features.rows(curves), y=welds.targets[sources], groups=welds.groups[sources], classes=classes
        )
        linear = Logistic(penalty=1.5, floor=0.01)
        if copies:
            # A copy is worth less than a new weld, and more than nothing.
            repeats = math.sqrt(len(sources) / count)
            linear = linear.replace(penalty=3, features=features.portable, reweighings=3, repeats=repeats)
        if copies and np.log([curve.duration for curve in welds.curves]).std() < _MIXED_LENGTHS:
            # Walking the trees is the dearest part of a verdict, so they are few and shallow.
            forest, rows, share = Forest(trees=16, leaf=4, share=0.2, extra=True), count + copies // 4, 0.3
        else:
            # Among many programs the settings do bear on the label, and copies would blur them.
            forest, rows, share = Forest(trees=200 if count < 2000 else 100, extra=True), count, 0.75
        members = linear.train(data, seed=seed), forest.train(data.take(np.arange(rows)), seed=seed)
        return Labeller(features=features, classifier=Average(members=members, weights=(1 - share, share)))


def shape_features(curves: Sequence[Curve]) -> Shape:
    heats = [(curve.values[CURRENT] ** 2).sum() * curve.step for curve in curves if CURRENT in curve.values]
    kind = AlignedShape if heats and RESISTANCE in curves[0].values else Shape
    return kind(
        channels=tuple(curves[0].values),
        seconds=float(np.quantile([curve.duration for curve in curves], 0.75)),
        heat=float(np.quantile(heats or [0], 0.75)),
    )


def _drifted(curve: Curve, random: np.random.Generator) -> Curve:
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
