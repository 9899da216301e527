"""Verdicts from labelled examples."""

from collections.abc import Sequence
from functools import cached_property
from typing import Self

import numpy as np

from weldwise.errors import InputError
from weldwise.jobs.spot.bands import Deviation
from weldwise.jobs.spot.curve import Curve
from weldwise.jobs.spot.judges import Judge, Ruling
from weldwise.jobs.spot.methods.base import Labeller
from weldwise.jobs.spot.verdict import REVIEW
from weldwise.learn.classifiers.scores import rarely_exceeded, sharpened
from weldwise.learn.frozen import Array, Frozen

MAX_MISS = 0.02
_SURE_ENOUGH = 0.6


class Trial(Frozen):
    """Held-out welds: (welds,) `truth` and `novel`, and calibrated (welds, labels) chances."""

    name: str
    truth: Array
    chances: Array
    novel: Array


class LabelJudge(Judge):
    """`trials[0]` is the cross-validation that sets how sure a good verdict must be."""

    form = "spot-labels"

    labels: tuple[str, ...]
    good: int | None
    labeller: Labeller
    power: float
    max_miss: float
    trials: tuple[Trial, ...]

    @cached_property
    def commonest(self) -> int:
        return int(np.bincount(self.trials[0].truth).argmax())

    @property
    def usual(self) -> str:
        return self.labels[self.commonest if self.good is None else self.good]

    @property
    def passing(self) -> str | None:
        return None if self.good is None else self.usual

    @cached_property
    def good_above(self) -> float:
        """The chance of being good that all but `max_miss` of the held-out defects stay at or below."""
        if self.good is None:
            return _SURE_ENOUGH
        trial = self.trials[0]
        defects = trial.chances[trial.truth != self.good, self.good]
        level = rarely_exceeded(defects, self.max_miss)
        # With too few defects to rank, none may pass, and the calibrated chance must be high as well.
        return max(_SURE_ENOUGH, max(defects.max(), 0.9) if level is None else level)

    def with_max_miss(self, rate: float) -> Self:
        return self.replace(max_miss=checked_rate("--max-miss", rate))

    def chances(self, rows: Array) -> Array:
        """(welds, labels) calibrated probabilities from rows of features."""
        return sharpened(self.labeller.classifier.probabilities(rows), self.power)

    def is_sure(self, chances: Array) -> Array:
        """(welds,) whether the likeliest label may stand as the verdict."""
        return np.asarray((chances > self._needed).any(axis=1))

    @cached_property
    def _needed(self) -> Array:
        return np.where(np.arange(len(self.labels)) == self.good, self.good_above, _SURE_ENOUGH)

    def rule(self, curves: Sequence[Curve], deviations: Sequence[Deviation]) -> list[Ruling]:
        return [self._ruling(row) for row in self.chances(self.labeller.features.rows(curves)).tolist()]

    def _ruling(self, chances: list[float]) -> Ruling:
        best, second = sorted(range(len(chances)), key=lambda label: -chances[label])[:2]
        likeliest, confidence = self.labels[best], chances[best]
        if confidence > self._needed[best]:
            is_usual = likeliest == self.usual
            reason = f"the curves match those of {likeliest} welds" if is_usual else ""
            return Ruling(
                verdict=likeliest,
                likeliest=likeliest,
                confidence=confidence,
                reason=reason,
                tell_differences=not is_usual,
            )
        if confidence > _SURE_ENOUGH:
            reason = f"too unsure to pass: {confidence:.1%} {likeliest}, and {self.good_above:.1%} is needed"
        else:
            reason = f"too close to call: {confidence:.0%} {likeliest}, {chances[second]:.0%} {self.labels[second]}"
        return Ruling(verdict=REVIEW, likeliest=likeliest, confidence=confidence, reason=reason)

    def guess(self) -> Ruling:
        return Ruling(verdict=REVIEW, likeliest=self.labels[self.commonest], confidence=None)


def checked_rate(option: str, rate: float) -> float:
    if not 0 < rate <= 0.5:
        raise InputError(f"{option} is {rate:g}. Give a share above 0 and up to 0.5, such as 0.02 for 2%.")
    return rate
