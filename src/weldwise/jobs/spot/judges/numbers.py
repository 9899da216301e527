"""A numeric label, such as the nugget's diameter, predicted with an interval."""

from collections.abc import Sequence
from dataclasses import replace
from functools import cached_property
from typing import Self

import numpy as np

from weldwise.jobs.spot.bands import Deviation
from weldwise.jobs.spot.curve import Curve
from weldwise.jobs.spot.features.shape import Shape
from weldwise.jobs.spot.judges import Judge, Ruling
from weldwise.jobs.spot.methods.auto import shape_features
from weldwise.jobs.spot.methods.base import Welds
from weldwise.jobs.spot.verdict import REVIEW
from weldwise.learn.classifiers.linear import Scaling
from weldwise.learn.classifiers.scores import rarely_exceeded
from weldwise.learn.frozen import Array, Frozen
from weldwise.learn.trees import Trees
from weldwise.welding.units import split_header

LEVEL = 0.9


class Gauge(Frozen):
    """The mean of a ridge regression and extra trees, kept within the range of the training values."""

    features: Shape
    scaling: Scaling
    weights: Array
    bias: float
    trees: Trees
    lowest: float
    highest: float

    @classmethod
    def train(cls, welds: Welds, *, seed: int = 0) -> Self:
        from sklearn.ensemble import ExtraTreesRegressor

        features = shape_features(welds.curves)
        x, y = features.rows(welds.curves), welds.targets
        scaling = Scaling.fit(x, 0.01)
        z = scaling(x)
        weights = np.linalg.solve(z.T @ z + 0.1 * x.shape[1] * np.eye(x.shape[1]), z.T @ (y - y.mean()))
        forest = ExtraTreesRegressor(100, min_samples_leaf=2, max_features=0.15, random_state=seed).fit(x, y)
        return cls(
            features=features,
            scaling=scaling,
            weights=weights,
            bias=y.mean(),
            trees=Trees.of(forest),
            lowest=y.min(),
            highest=y.max(),
        )

    def predict(self, rows: Array) -> Array:
        """(welds,) from rows of features."""
        linear = (self.scaling(rows) @ self.weights + self.bias).clip(self.lowest, self.highest)
        return (linear + self.trees.predict(rows)[:, 0]) / 2


class NumberTrial(Frozen):
    """(welds,) values, measured and predicted, of welds that the model did not see."""

    name: str
    truth: Array
    predicted: Array


class NumberJudge(Judge):
    """`trials[0]` is the cross-validation whose errors set the interval's width."""

    form = "spot-number"

    header: str
    gauge: Gauge
    minimum: float | None
    trials: tuple[NumberTrial, ...]

    @property
    def usual(self) -> str:
        return "typical" if self.minimum is None else "good"

    @property
    def passing(self) -> str | None:
        return None if self.minimum is None else self.usual

    @cached_property
    def half_width(self) -> float:
        errors = np.abs(self._errors)
        return rarely_exceeded(errors, 1 - LEVEL) or float(errors.max())

    @cached_property
    def _errors(self) -> Array:
        return self.trials[0].truth - self.trials[0].predicted

    def rule(self, curves: Sequence[Curve], deviations: Sequence[Deviation]) -> list[Ruling]:
        return [
            self._ruling(value) for value in self.gauge.predict(self.gauge.features.rows(curves)).tolist()
        ]

    def _ruling(self, value: float) -> Ruling:
        low, high = value - self.half_width, value + self.half_width
        low = max(low, 0.0) if self.gauge.lowest >= 0 else low
        name, unit = split_header(self.header)
        reason = f"{name} between {self._text(low)} and {self._text(high)} {unit or ''}".strip()
        verdict = likeliest = self._text(value)
        confidence, is_plain = LEVEL, True
        if self.minimum is not None:
            passes = (np.count_nonzero(value + self._errors >= self.minimum) + 1) / (len(self._errors) + 2)
            likeliest, confidence = ("good", passes) if passes >= 0.5 else ("too small", 1 - passes)
            is_plain = low >= self.minimum
            verdict = likeliest if is_plain or high < self.minimum else REVIEW
        return Ruling(
            verdict=verdict,
            likeliest=likeliest,
            confidence=float(confidence),
            reason=reason,
            tell_differences=not is_plain,
            estimates=self._estimates(value, low, high),
        )

    def guess(self) -> Ruling:
        usual = float(np.median(self.trials[0].truth))
        likeliest = (
            self._text(usual) if self.minimum is None else "good" if usual >= self.minimum else "too small"
        )
        return Ruling(
            verdict=REVIEW, likeliest=likeliest, confidence=None, estimates=self._estimates(None, None, None)
        )

    def doubted(self, ruling: Ruling, reason: str) -> Ruling:
        """The held-out errors say nothing of such a weld, so its interval takes in every training value."""
        value, low, high = (number or 0.0 for number in ruling.estimates.values())
        widened = self._estimates(value, min(low, self.gauge.lowest), max(high, self.gauge.highest))
        return replace(super().doubted(ruling, reason), estimates=widened)

    def _estimates(self, *values: float | None) -> dict[str, float | None]:
        return {
            f"{self.header} {part}": value
            for part, value in zip(("predicted", "low", "high"), values, strict=True)
        }

    def _text(self, value: float) -> str:
        return f"{value:.0f}" if abs(value) >= 100 else f"{value:.3g}"
