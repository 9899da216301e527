"""Verdicts from good welds alone: a weld passes if it stays inside its program's band."""

from collections.abc import Sequence

import numpy as np

from weldwise.jobs.spot.bands import Deviation
from weldwise.jobs.spot.curve import Curve
from weldwise.jobs.spot.judges import Judge, Ruling
from weldwise.jobs.spot.verdict import REVIEW
from weldwise.learn.classifiers.scores import rarely_exceeded
from weldwise.learn.frozen import Array

FALSE_ALARM = 0.01


class BandJudge(Judge):
    """`scores` holds each good weld's worst standard score against bands drawn without it, ascending."""

    form = "spot-band"

    label: str
    false_alarm: float
    limit: float
    scores: Array

    @property
    def usual(self) -> str:
        return self.label

    def rule(self, curves: Sequence[Curve], deviations: Sequence[Deviation]) -> list[Ruling]:
        return [self._ruling(deviation) for deviation in deviations]

    def _ruling(self, deviation: Deviation) -> Ruling:
        further = len(self.scores) - int(np.searchsorted(self.scores, deviation.worst))
        is_inside = deviation.worst <= self.limit
        return Ruling(
            verdict=self.label if is_inside else REVIEW,
            likeliest=self.label,
            confidence=(further + 1) / (len(self.scores) + 1),
            reason=f"{'inside' if is_inside else 'outside'} the band of program {deviation.program}",
            tell_differences=not is_inside,
        )

    def guess(self) -> Ruling:
        return Ruling(verdict=REVIEW, likeliest=self.label, confidence=None)


def band_limit(scores: Array, false_alarm: float) -> float:
    """The score that a good weld passes at the given rate. Past the scores at hand, a tail is assumed."""
    limit = rarely_exceeded(scores, false_alarm)
    if limit is not None:
        return limit
    # The largest of many scores follows Gumbel's distribution.
    scale = scores.std() * np.sqrt(6) / np.pi
    return float(
        max(scores.max(), scores.mean() - scale * (np.euler_gamma + np.log(-np.log1p(-false_alarm))))
    )
