"""The prediction profiler: a study seen through one setting, quickly enough to follow a slider."""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any, Unpack

import numpy as np
import pandas as pd

from weldwise.jobs.study.decisions.problem import Limits, Problem
from weldwise.jobs.study.decisions.space import Space
from weldwise.jobs.study.factors import CategoryFactor, NumericFactor
from weldwise.jobs.study.goals.kinds import Spec
from weldwise.jobs.study.predictions.effects import slice_through
from weldwise.jobs.study.predictions.outlook import Outlook, Variation
from weldwise.jobs.study.study import Study
from weldwise.jobs.study.trials import decode
from weldwise.learn.frozen import Array

# Each factor's header with its number or category. None is a condition that varies, or a value not given.
Setting = Mapping[str, float | str | None]

_POINTS, _FEWER_POINTS, _RANKING_RUNS = 31, 17, 48
_MANY_RUNS = 300


@dataclass(frozen=True, kw_only=True, eq=False)
class Heights:
    """`mean`, `low` and `high` are (points, outputs). `chance` of meeting all specs is (points,)."""

    mean: Array
    low: Array
    high: Array
    chance: Array | None

    def take(self, rows: slice) -> "Heights":
        chance = None if self.chance is None else self.chance[rows]
        return Heights(mean=self.mean[rows], low=self.low[rows], high=self.high[rows], chance=chance)


@dataclass(frozen=True, kw_only=True, eq=False)
class Curve:
    """One factor moved through `values`. `tested` says which of them lie in the tested region."""

    factor: int
    values: Array
    heights: Heights
    tested: Array


@dataclass(frozen=True, kw_only=True, eq=False)
class Profile:
    """`here` has the one point of the setting itself, and `doubt` says why the trials do not support it."""

    here: Heights
    curves: list[Curve]
    doubt: str


class Profiler:
    """Predictions of `study`, with the chance of meeting the specs among `goals`."""

    def __init__(self, study: Study, goals: Sequence[str] = (), **limits: Unpack[Limits]) -> None:
        self.study, self.trials, self.goals, self._limits = study, study.trials, list(goals), limits
        problem = Problem.of(study, goals, **limits) if goals else None
        self.specs: tuple[Spec, ...] = problem.goals.specs if problem else ()
        self._variation = problem.variation if problem else Variation.of(self.trials)
        ranges, steps = limits.get("ranges", ()), limits.get("steps", ())
        self._space = Space.of(self.trials.replace(conditions={}), ranges=ranges, steps=steps)

    def profile(self, setting: Setting, factors: Sequence[int] = ()) -> Profile:
        """The prediction at `setting`, and a curve along each of `factors`."""
        x = self.encode(setting)
        is_costly = len(self.trials.welded) > _MANY_RUNS or self._variation.affects(x[None])[0]
        points = _FEWER_POINTS if is_costly else _POINTS
        cuts = [slice_through(self.trials, x, index, points=points) for index in factors]
        heights, first, curves = self._heights(np.vstack([x, *(cut.x for cut in cuts)])), 1, []
        for index, cut in zip(factors, cuts, strict=True):
            rows, first = slice(first, first + len(cut.x)), first + len(cut.x)
            tested = np.array([not doubt for doubt in self._doubts(cut.x)])
            curves.append(
                Curve(factor=index, values=cut.values[0], heights=heights.take(rows), tested=tested)
            )
        return Profile(here=heights.take(slice(1)), curves=curves, doubt=self._doubts(x[None])[0])

    @cached_property
    def stepped(self) -> dict[int, NumericFactor]:
        """The factors that the machine sets in steps, each with its step and one value on it (`low`)."""
        return {i: a for i, a in self._space.free.items() if isinstance(a, NumericFactor) and a.step}

    def completed(self, setting: Setting) -> Setting:
        """`setting` with a usable value for every factor. An empty one gives the start."""
        return self.decode(self.encode(setting))

    @cached_property
    def _start(self) -> Array:
        """The most central trial, with the conditions as the study holds them."""
        pairs = zip(self.trials.headers, self.trials.typical, strict=True)
        return np.array([self.trials.conditions.get(header, value) for header, value in pairs], dtype=float)

    @cached_property
    def may_be_blank(self) -> Array:
        """(factors,) whether the factor is a condition, or had gaps in the trials."""
        gaps = np.isnan(self.trials.x[self.trials.welded]).any(axis=0)
        return gaps | np.isin(self.trials.headers, list(self.trials.conditions))

    @cached_property
    def ranking(self) -> list[int]:
        """The factors, by how far they move the predictions over the spread of their tested values."""
        runs = self.trials.x[self.trials.welded]
        rng = np.random.default_rng(0)
        x = runs[rng.integers(len(runs), size=_RANKING_RUNS)]
        moved = np.tile(x, (runs.shape[1], 1, 1))
        for index, rows in enumerate(moved):
            rows[:, index] = rng.choice(runs[:, index], _RANKING_RUNS)
        outputs = self.study.predict_outputs(np.vstack([x, *moved])).reshape(len(moved) + 1, len(x), -1)
        swings = np.abs(outputs[1:] - outputs[0]).mean(axis=1)
        return np.argsort(-(swings / swings.sum(axis=0).clip(1e-300)).sum(axis=1), kind="stable").tolist()

    def encode(self, setting: Setting) -> Array:
        """(factors,). What `setting` lacks, or has wrong since the table was changed, is as at the start."""
        x = self._start.copy()
        for index, factor in enumerate(self.trials.factors):
            value = setting.get(factor.header, np.nan)
            if value is None and self.may_be_blank[index]:
                x[index] = np.nan
            elif isinstance(factor, CategoryFactor):
                x[index] = factor.levels.index(value) if value in factor.levels else x[index]
            elif isinstance(value, int | float) and np.isfinite(value):
                x[index] = value
        return x

    def decode(self, x: Array) -> Setting:
        return self.setting_in({h: column[0] for h, column in decode(self.trials.factors, x[None]).items()})

    def setting_in(self, row: Mapping[str, Any]) -> Setting:
        """The setting in a row of `predict`, `optimize` or `suggest`."""
        values = {header: row[header] for header in self.trials.headers}
        return {h: None if pd.isna(v) else v if isinstance(v, str) else float(v) for h, v in values.items()}

    def holding(self, setting: Setting, locked: Collection[str]) -> tuple[Study, Limits]:
        """The study and limits with which a search leaves the `locked` factors as they are, and only those."""
        held = {h: value for h, value in self.completed(setting).items() if h in locked}
        conditions: dict[str, float | None] = {h: None for h, value in held.items() if value is None}
        study = self.study.replace(trials=self.trials.replace(conditions=conditions))
        fixed = [f"{header}={value}" for header, value in held.items() if value is not None]
        return study, self._limits | Limits(fix=fixed)

    def _heights(self, x: Array) -> Heights:
        outlook = Outlook(self.study, x, self._variation)
        low, high = outlook.interval()
        mean = outlook.outputs if self.trials.classes else outlook.means.mean(axis=1)
        chances = mean[:, low.shape[1] :]
        return Heights(
            mean=mean,
            low=np.hstack([low, chances]),
            high=np.hstack([high, chances]),
            chance=outlook.chance_of_all(self.specs) if self.specs else None,
        )

    def _doubts(self, x: Array) -> list[str]:
        """As `predict` marks them. All rows of `x` leave the same factors blank."""
        return self.study.support(~self._variation.filled(x[:1])[0]).marks(x)
