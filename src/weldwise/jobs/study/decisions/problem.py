"""A study with goals and limits on its settings: everything that a search needs to rank settings."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Literal, Self, TypedDict, Unpack

import numpy as np

from weldwise.assignments import pair
from weldwise.errors import InputError
from weldwise.feedback import Silent, listening
from weldwise.files.options import as_list
from weldwise.jobs.study.decisions.space import Space
from weldwise.jobs.study.factors import NumericFactor, parse_number
from weldwise.jobs.study.goals.kinds import Goals
from weldwise.jobs.study.goals.parsing import parse_goals
from weldwise.jobs.study.goals.quantities import Known
from weldwise.jobs.study.predictions.outlook import Outlook, Variation
from weldwise.jobs.study.settings import find_factor, parse_assignment
from weldwise.jobs.study.study import Study
from weldwise.jobs.study.trials import Trials
from weldwise.jobs.study.trust.support import Support, blank_warning
from weldwise.jobs.study.wording import value_text
from weldwise.learn.frozen import Array
from weldwise.wording import listed

# A score's tier says what a setting has achieved; the part between 0 and 1 ranks it within its tier.
UNSUPPORTED, MISSES_SPEC, UNSURE_OF_SPEC, PAST_AN_AIM, DESIRABLE = -8.0, -6.0, -4.0, -2.0, 0.0


class Limits(TypedDict, total=False):
    """What may be chosen, each written as on the command line."""

    fix: Sequence[str]
    ranges: Sequence[str]
    steps: Sequence[str]
    conditions: Sequence[str]
    scatter: Sequence[str]
    given: Sequence[str]
    blanks: Literal["failed", "untested"] | None
    extrapolate: bool


@dataclass(frozen=True, kw_only=True)
class Problem:
    """`chance` is how sure of the specs a setting must be before the aims may move it.

    `margin` is that of `Variation`.
    """

    study: Study
    goals: Goals
    space: Space
    scatter: Array
    chance: float
    blanks: str | None
    extrapolate: bool
    margin: float = 0.0

    @classmethod
    def of(cls, study: Study, goals: Sequence[str], *, chance: float = 0.9, **limits: Unpack[Limits]) -> Self:
        trials = study.trials.with_conditions(as_list(limits.get("conditions", ())))
        parsed, space, scatter = _parse(trials, goals, chance, limits)
        return cls(
            study=study if trials is study.trials else study.replace(trials=trials),
            goals=parsed,
            space=space,
            scatter=scatter,
            chance=chance,
            blanks=limits.get("blanks"),
            extrapolate=limits.get("extrapolate", False),
        )

    @cached_property
    def variation(self) -> Variation:
        return Variation.of(self.study.trials, self.scatter, margin=self.margin)

    @cached_property
    def fine_variation(self) -> Variation:
        """More cases than a search can afford, for the figures that are reported."""
        return Variation.of(self.study.trials, self.scatter, cases=1024, margin=self.margin)

    @cached_property
    def support(self) -> Support:
        return self.study.support(self.space.judged)

    @property
    def runs(self) -> Array:
        return self.study.trials.x[self.study.trials.welded]

    def outlook(self, x: Array) -> Outlook:
        return Outlook(self.study, x, self.variation)

    def unsupported(self, x: Array) -> Array:
        """(rows,) above 0 for a setting that must not be recommended."""
        outside = np.zeros(len(x)) if self.extrapolate else self.support.outside(x)
        return outside if self.blanks == "untested" else outside + self.support.near_blank(x)

    def score(self, x: Array) -> Array:
        """(rows,) higher is better: supported, then inside the specs, then sure of them, then desirable."""
        excess = self.unsupported(x)
        scores = UNSUPPORTED + 1 / (1 + excess)
        if (inside := excess == 0).any():
            scores[inside] = self._merit(self.outlook(x[inside]))
        return scores

    def progress(self, outlook: Outlook) -> Array:
        """(rows, aims) of `Aim.progress`."""
        by_aim = (outlook.without_guesses(aim.progress(outlook.values(aim)), aim) for aim in self.goals.aims)
        return np.column_stack([progress.mean(axis=1) for progress in by_aim])

    def is_learned(self, header: str) -> bool:
        return self.study.grades.get(header) != "nothing"

    def notes(self) -> Iterator[str]:
        """What was assumed on the user's behalf."""
        trials = self.study.trials
        for index, factor in enumerate(trials.factors):
            if factor.header not in trials.conditions or index in self.space.free:
                continue
            value, start = self.space.base[index], f"{factor.header} is a condition that nobody sets, so it"
            if np.isnan(value):
                yield f"{start} varies as it did in the trials. Hold it with --fix, or free it with --range."
            elif value == trials.conditions[factor.header]:
                yield f"{start} is held at {value_text(factor, value)}. Change it with --fix, or free it with --range."
        if self.space.unrecorded:
            names = listed(trials.headers[index] for index in self.space.unrecorded)
            yield f"Left open, as most trials do not record them: {names}. Free one with --range."
        if self.blanks is None:
            yield from blank_warning(trials)

    def _merit(self, outlook: Outlook) -> Array:
        specs, aims = self.goals.specs, self.goals.aims
        if not specs:
            return self._appeal(outlook)
        by_spec = np.array([outlook.chances(spec) for spec in specs])
        importances = np.array([spec.importance for spec in specs])[:, None, None]
        scores = UNSURE_OF_SPEC + np.prod(by_spec**importances, axis=0).mean(axis=1)
        if aims:
            chance = by_spec.prod(axis=0).mean(axis=1)
            # Of equally desirable settings, the surest wins.
            scores = np.where(chance >= self.chance, self._appeal(outlook) + 1e-4 * chance, scores)
        # A limit on a factor or on heat input is certain, so it yields to nothing that is only predicted.
        miss = sum(
            outlook.miss(spec) * spec.importance * (1e3 if isinstance(spec.quantity, Known) else 1)
            for spec in specs
            if self.is_learned(spec.quantity.header)
        )
        return np.where(np.asarray(miss) > 0, MISSES_SPEC + 1 / (1 + miss), scores)

    def _appeal(self, outlook: Outlook) -> Array:
        """Desirability is flat at 0 and at 1, so the distance past the ramps' ends breaks those ties."""
        progress = self.progress(outlook)
        shortfall, surplus = (
            np.maximum(-progress, 0).sum(axis=1),
            np.log(np.maximum(progress, 1)).mean(axis=1),
        )
        reached = DESIRABLE + self.goals.desirability(progress) + 1e-3 * surplus
        return np.where(shortfall > 0, PAST_AN_AIM + 1 / (1 + shortfall), reached)


def check_problem(trials: Trials, goals: Sequence[str], *, chance: float, **limits: Unpack[Limits]) -> None:
    """Refuse a mistyped goal or limit now, not after a long fit."""
    with listening(Silent()):
        _parse(trials, goals, chance, limits)


def _parse(trials: Trials, goals: Sequence[str], chance: float, limits: Limits) -> tuple[Goals, Space, Array]:
    if unknown := limits.keys() - Limits.__annotations__.keys():
        raise TypeError(f"unexpected keyword argument {min(unknown)!r}")
    if not 0 < chance < 1:
        raise InputError(f"The chance must lie between 0 and 1, such as 0.9, not {chance:g}.")
    if limits.get("blanks") not in (None, "failed", "untested"):
        raise InputError(f"--blanks must be failed or untested, not {limits['blanks']!r}.")
    space = Space.of(
        trials,
        fix=as_list(limits.get("fix", ())),
        ranges=as_list(limits.get("ranges", ())),
        steps=as_list(limits.get("steps", ())),
    )
    scatter = _parse_scatter(trials, as_list(limits.get("scatter", ())))
    return parse_goals(trials, goals, as_list(limits.get("given", ()))), space, scatter


def _parse_scatter(trials: Trials, texts: Sequence[str]) -> Array:
    """(factors,) standard deviations, from `current=2` or, as a share of mid-range, `current=1.5%`."""
    scatter = np.zeros(len(trials.factors))
    for text in texts:
        name, value = pair(text, "current=2")
        index = find_factor(trials.factors, name)
        factor = trials.factors[index]
        if not isinstance(factor, NumericFactor):
            raise InputError(f"The scatter {text!r} is for a category, which cannot scatter.")
        if value.endswith("%") and "%" not in factor.header:
            scatter[index] = parse_number(value[:-1], repr(text)) / 100 * abs(factor.low + factor.high) / 2
        else:
            start, end = (parse_assignment(trials.factors, f"{name}={v}")[1] for v in (0, value))
            scatter[index] = end - start
        if scatter[index] < 0:
            raise InputError(f"The scatter {text!r} is a standard deviation, so it cannot be negative.")
    return scatter
