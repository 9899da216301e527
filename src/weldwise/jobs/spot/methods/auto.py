"""The default: logistic regression and extra trees, taught also on copies of the welds at other settings.

Trees follow a mixed set of programs but cannot reach past it; the linear model can. The copies keep both
from taking the set current, the tips' wear or the weld time for a sign of a defect.
"""

import math
from collections.abc import Sequence
from itertools import chain

import numpy as np

from weldwise.jobs.spot.channels import CURRENT, RESISTANCE
from weldwise.jobs.spot.curve import Curve
from weldwise.jobs.spot.drifting import drifted
from weldwise.jobs.spot.features.aligned import AlignedShape
from weldwise.jobs.spot.features.shape import Shape
from weldwise.jobs.spot.methods.base import Labeller, Method, Welds
from weldwise.learn.classifiers.base import Average, Labelled
from weldwise.learn.classifiers.forests import Forest
from weldwise.learn.classifiers.linear import Logistic
from weldwise.learn.frozen import Array

_COPIES_A_WELD, _MOST_COPIES = 6, 6000
_MIXED_LENGTHS = 0.25  # the standard deviation of the weld times' logarithms


class Auto(Method):
    pace = "quick"

    def train(self, welds: Welds, classes: int, *, seed: int = 0) -> Labeller:
        features, x, sources = _described(welds, seed)
        count, copies = len(welds.curves), len(sources) - len(welds.curves)
        data = Labelled(x=x, y=welds.targets[sources], groups=welds.groups[sources], classes=classes)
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


def _described(welds: Welds, seed: int) -> tuple[Shape, Array, Array]:
    """The features, their rows for the welds and then the copies, and the weld that each row comes from.

    Making them is most of the work, so folds share them. A fold gets no row of a weld that it holds out.
    """
    if welds.whole is not None and welds.rows is not None:
        features, x, sources = _described(welds.whole, seed)
        places = np.full(len(welds.whole.curves), -1)
        places[welds.rows] = np.arange(len(welds.rows))
        own = places[sources] >= 0
        return features, x[own], places[sources[own]]
    if (key := (__name__, seed)) not in welds.cache:
        features, random, count = shape_features(welds.curves), np.random.default_rng(seed), len(welds.curves)
        copies = min(_COPIES_A_WELD * count, _MOST_COPIES) if features.portable else 0
        sources = np.r_[np.arange(count), np.resize(random.permutation(count), copies)]
        curves = chain(welds.curves, (drifted(welds.curves[row], random) for row in sources[count:]))
        welds.cache[key] = features, np.array([features.row(curve) for curve in curves]), sources
    return welds.cache[key]
