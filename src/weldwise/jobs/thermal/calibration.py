"""Bands and bounds from the errors on held-out welds."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Self

import numpy as np
from scipy.special import stdtrit

from weldwise.jobs.thermal.alignment import Examples
from weldwise.learn.classifiers.scores import rarely_exceeded
from weldwise.learn.frozen import Array, Frozen

BAND_LEVEL = 0.9
BOUND_LEVEL = 0.95
MIN_SECTIONS_TO_PASS = round(1 / (1 - BOUND_LEVEL)) - 1


@dataclass(frozen=True, kw_only=True)
class Guess:
    """mean, disagreement (a variance): (sections, grid). strangeness: (sections,), from 0 to 1."""

    mean: Array
    disagreement: Array
    strangeness: Array

    @classmethod
    def blend(cls, members: Sequence[Array], weights: Sequence[float], strangeness: Array) -> Self:
        """From each sensor's (members, sections, grid)."""
        weighted = list(zip(weights, members, strict=True))
        mean = np.sum([weight * part.mean(axis=0) for weight, part in weighted], axis=0)
        squares = [weight * ((part - mean) ** 2).mean(axis=0) for weight, part in weighted]
        return cls(mean=mean, disagreement=np.sum(squares, axis=0), strangeness=strangeness)

    def take(self, sections: Array) -> Self:
        return type(self)(**{name: part[sections] for name, part in vars(self).items()})


class Calibration(Frozen):
    """The error's variance is `variances` times `_causes`, and `ignorance` for a wholly strange section.

    band: half the band, in standard errors.
    highest, lowest: the least and most by which a traverse's extremes overshoot, in standard errors.
    """

    variances: Array
    levels: tuple[float, float]
    ignorance: float
    band: float
    highest: tuple[float, float]
    lowest: tuple[float, float]

    @classmethod
    def of(cls, examples: Examples, guess: Guess) -> Self:
        """`guess` must come from sensors that did not see those welds."""
        errors = examples.hardness - examples.at_indents(guess.mean)
        familiar = guess.strangeness[examples.owners] == 0
        typical = familiar if familiar.mean() > 0.5 else np.ones_like(familiar)
        levels = guess.mean.min(), guess.mean.max()
        causes = examples.at_indents(_causes(guess, levels))[typical]
        variances = _fit_variances(causes, errors[typical] ** 2)
        ratios = np.abs(errors[typical]) / np.sqrt(causes @ variances)
        unbounded = cls(
            variances=variances,
            levels=levels,
            ignorance=examples.hardness.var(),
            band=np.quantile(ratios, BAND_LEVEL, method="higher"),
            highest=(-np.inf, np.inf),
            lowest=(-np.inf, np.inf),
        )
        scale, starts = unbounded.scale(guess), [rows.start for rows in examples.rows]
        above = (np.maximum.reduceat(examples.hardness, starts)[:, None] - guess.mean) / scale
        below = (guess.mean - np.minimum.reduceat(examples.hardness, starts)[:, None]) / scale
        welds = len(np.unique(examples.welds))
        return unbounded.replace(
            highest=_range(above.min(axis=1), welds), lowest=_range(below.min(axis=1), welds)
        )

    @property
    def can_pass(self) -> bool:
        return math.isfinite(self.highest[1])

    def scale(self, guess: Guess) -> Array:
        """(sections, grid): the standard error of one new indent."""
        usual = _causes(guess, self.levels) @ self.variances
        return np.sqrt(usual + self.ignorance * guess.strangeness[:, None] ** 2)

    def extremes(self, mean: Array, scale: Array) -> Array:
        """(sections, 4): the lowest indent of a traverse at least and at most, and then the highest."""
        lowest = [(mean - times * scale).min(axis=1) for times in self.lowest[::-1]]
        return np.column_stack(lowest + [(mean + times * scale).max(axis=1) for times in self.highest])


def _causes(guess: Guess, levels: tuple[float, float]) -> Array:
    """(sections, grid, 6). Errors grow at some levels of hardness, on flanks, and where members disagree."""
    level = np.clip((guess.mean - levels[0]) / (levels[1] - levels[0] + 1e-9), 0, 1)
    flank = np.gradient(guess.mean, axis=1) ** 2
    section = np.broadcast_to(guess.disagreement.mean(axis=1, keepdims=True), level.shape)
    return np.stack(
        [(1 - level) ** 2, level * (1 - level), level**2, flank, guess.disagreement, section], axis=2
    )


def _fit_variances(causes: Array, squares: Array) -> Array:
    """The likeliest shares, none negative, by multiplicative updates."""
    squares = squares + 1e-6
    variances = squares.mean() / (causes.mean(axis=0) + 1e-9) / causes.shape[1]
    for _ in range(40):
        precision = 1 / (causes @ variances)
        # Capping keeps one wild indent from widening the band at its level everywhere.
        ratios = np.minimum(squares * precision, 16)
        variances = variances * ((ratios * precision) @ causes) / (precision @ causes + 1e-12)
        variances[:3] = np.maximum(variances[:3], 0.01 * np.median(squares))
    return variances


def _range(scores: Array, welds: int) -> tuple[float, float]:
    return -_bound(-scores, welds), _bound(scores, welds)


def _bound(scores: Array, welds: int) -> float:
    """What a new section's score stays under, with the chance `BOUND_LEVEL`.

    The rank allows for rare spikes. Student's t allows for sections of one weld being alike.
    """
    ranked = rarely_exceeded(scores, 1 - BOUND_LEVEL)
    if ranked is None or welds < 2:
        return np.inf
    normal = scores.mean() + stdtrit(welds - 1, BOUND_LEVEL) * scores.std(ddof=1) * math.sqrt(1 + 1 / welds)
    return float(max(ranked, normal))
