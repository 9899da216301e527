"""The settings that may be chosen, as a unit cube for the search."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Self

import numpy as np

from weldwise.errors import InputError
from weldwise.jobs.study.factors import CategoryFactor, Factor, NumericFactor, parse_factor
from weldwise.jobs.study.settings import find_factor, in_unit_of, level_code, parse_assignment
from weldwise.jobs.study.trials import Trials
from weldwise.learn.frozen import Array

_MOSTLY_BLANK = 2 / 3


@dataclass(frozen=True)
class Choice:
    """The allowed categories of one factor, as codes."""

    codes: tuple[int, ...]


@dataclass(frozen=True)
class Space:
    """`base` (factors,) holds the fixed values, and NaN for a condition that varies. `free` are the axes.

    `unrecorded` factors are blank in most trials, so they are left blank too: any value would be a guess.
    """

    base: Array
    free: dict[int, NumericFactor | Choice]
    unrecorded: tuple[int, ...] = ()

    @classmethod
    def of(
        cls, trials: Trials, *, fix: Sequence[str] = (), ranges: Sequence[str] = (), steps: Sequence[str] = ()
    ) -> Self:
        """From `thickness=5`, `current=140..160:5` or `pin=SC,SS`, and `current=5`. A range frees a condition."""
        base = np.array([trials.conditions.get(header) for header in trials.headers], dtype=float)
        sparse = np.flatnonzero(np.isnan(trials.x[trials.welded]).mean(axis=0) > _MOSTLY_BLANK).tolist()
        free: dict[int, NumericFactor | Choice] = {
            index: Choice(tuple(range(len(factor.levels)))) if isinstance(factor, CategoryFactor) else factor
            for index, factor in enumerate(trials.factors)
            if factor.header not in trials.conditions and index not in sparse
        }
        free |= dict(_parse_range(trials, text) for text in ranges)
        for text in steps:
            index, step = parse_assignment(trials.factors, text)
            stepped = _stepped(free.get(index, trials.factors[index]), step, text)
            if index in free:
                free[index] = stepped
        for index, axis in free.items():
            stored = trials.steps.get(trials.headers[index])
            if stored and isinstance(axis, NumericFactor) and axis.step is None and stored <= axis.span:
                free[index] = _stepped(axis, stored, trials.headers[index])
        for index, value in (parse_assignment(trials.factors, text) for text in fix):
            base[index] = value
            free.pop(index, None)
        left_open = (i for i in sparse if i not in free and trials.headers[i] not in trials.conditions)
        return cls(base, dict(sorted(free.items())), tuple(i for i in left_open if np.isnan(base[i])))

    @property
    def judged(self) -> Array:
        """(factors,) false for a condition that varies."""
        return ~np.isnan(self.base) | np.isin(np.arange(len(self.base)), [*self.free, *self.unrecorded])

    @property
    def counts(self) -> list[int]:
        """How many values each axis has."""
        return [len(a.codes) if isinstance(a, Choice) else a.step_count + 1 for a in self.free.values()]

    def decode(self, unit: Array) -> Array:
        """(rows, factors) from (rows, axes), on the machine's steps and exactly as they will print."""
        x = np.tile(self.base, (len(unit), 1))
        for (index, axis), share in zip(self.free.items(), unit.T, strict=True):
            if isinstance(axis, Choice):
                x[:, index] = np.take(axis.codes, (share * len(axis.codes)).astype(int), mode="clip")
            else:
                x[:, index] = axis.snap(axis.low + share * axis.span)
        return x

    def encode(self, x: Array) -> Array:
        """(rows, axes): the nearest points of the cube. A gap goes to its column's median."""
        unit = np.empty((len(x), len(self.free)))
        for position, (index, axis) in enumerate(self.free.items()):
            column = x[:, index]
            if isinstance(axis, Choice):
                unit[:, position] = ((column[:, None] == axis.codes).argmax(axis=1) + 0.5) / len(axis.codes)
            else:
                if (gaps := np.isnan(column)).any():
                    column = np.where(gaps, axis.low if gaps.all() else np.nanmedian(column), column)
                unit[:, position] = (column - axis.low) / (axis.span or 1.0)
        return np.clip(unit, 0, 1)

    def grid(self) -> Array:
        """Every setting, as points of the cube."""
        shares = [
            (np.arange(count) + 0.5) / count if isinstance(axis, Choice) else np.arange(count + 1) * step
            for axis, count, step in zip(self.free.values(), self.counts, self.unit_steps, strict=True)
        ]
        if not shares:
            return np.empty((1, 0))
        return np.minimum(np.stack(np.meshgrid(*shares), axis=-1).reshape(-1, len(shares)), 1)

    @property
    def unit_steps(self) -> Array:
        """(axes,) one step along each axis."""
        axes = self.free.values()
        return np.array(
            [1 / len(a.codes) if isinstance(a, Choice) else a.resolution / (a.span or 1) for a in axes]
        )


def with_steps(trials: Trials, texts: Sequence[str]) -> Trials:
    """The trials with the machine's steps, each `current=5`, kept for every later search."""
    steps = dict(trials.steps)
    for text in texts:
        index, step = parse_assignment(trials.factors, text)
        steps[_stepped(trials.factors[index], step, text).header] = step
    return trials.replace(steps=steps)


def _parse_range(trials: Trials, text: str) -> tuple[int, NumericFactor | Choice]:
    wanted = parse_factor(text)
    index = find_factor(trials.factors, wanted.header)
    factor = trials.factors[index]
    if isinstance(factor, CategoryFactor) and isinstance(wanted, CategoryFactor):
        return index, Choice(
            tuple(level_code(factor.header, factor.levels, n, repr(text)) for n in wanted.levels)
        )
    if isinstance(factor, NumericFactor) and isinstance(wanted, NumericFactor):
        low, high, stepped = (
            in_unit_of(factor.header, wanted.header, value)
            for value in (wanted.low, wanted.high, wanted.low + (wanted.step or 0))
        )
        step = float(f"{stepped - low:.10g}") if wanted.step else factor.step
        return index, factor.replace(low=low, high=high, step=step)
    example = (
        ",".join(factor.levels) if isinstance(factor, CategoryFactor) else f"{factor.low:g}..{factor.high:g}"
    )
    raise InputError(f"Cannot use the range {text!r}. Write it like '{factor.header}={example}'.")


def _stepped(axis: Factor | Choice, step: float, text: str) -> NumericFactor:
    """The axis on whole multiples of `step`."""
    if not isinstance(axis, NumericFactor):
        raise InputError(f"The step {text!r} is not for a numeric factor.")
    if not axis.span * 1e-9 < step <= axis.span * (1 + 1e-9):
        raise InputError(f"The step {text!r} must be above 0 and at most {axis.span:g}, the factor's range.")
    return axis.replace(low=float(f"{math.ceil(axis.low / step - 1e-9) * step:.12g}"), step=step)
