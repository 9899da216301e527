"""The trial welds of a study, checked and in numbers."""

from collections.abc import Sequence
from functools import cached_property
from typing import Self

import numpy as np
import pandas as pd
from pydantic import model_validator

from weldwise.jobs.study.factors import CategoryFactor, Factor
from weldwise.jobs.study.settings import parse_conditions
from weldwise.jobs.study.vocabulary import is_magnitude
from weldwise.learn.frozen import Array, Frozen
from weldwise.learn.groups import equal_rows
from weldwise.learn.samples import Samples


class ClassResponse(Frozen):
    """A result such as cracking, modelled as a probability per weld."""

    header: str
    levels: tuple[str, ...]


class Trials(Frozen):
    """Every row that has settings, those with blank results included.

    x: (rows, factors), as in `Samples`. y: (rows, responses). class_codes: (rows, classes). NaN is a gap.
    rows: each row's number in the user's file. run_order: its place in the welding sequence.
    replicates: a label shared by rows of one setting or one weld. groups: those, joined by `--group`.
    blank: whether the weld gave no measurement.
    conditions: the factors that nobody sets, each with its fixed value in `x`'s terms, or None if it varies.
    steps: the machine's step, for the factors that have one.
    """

    source: str
    factors: tuple[Factor, ...]
    responses: tuple[str, ...]
    classes: tuple[ClassResponse, ...]
    conditions: dict[str, float | None]
    steps: dict[str, float]
    x: Array
    y: Array
    class_codes: Array
    rows: Array
    run_order: Array
    replicates: Array
    groups: Array
    blank: Array
    notes: tuple[str, ...]

    @model_validator(mode="after")
    def _check_shapes(self) -> Self:
        widths = {"x": self.factors, "y": self.responses, "class_codes": self.classes}
        for name in (*widths, "run_order", "replicates", "groups", "blank"):
            expected = (len(self.rows), len(widths[name])) if name in widths else (len(self.rows),)
            if getattr(self, name).shape != expected:
                raise ValueError(f"{name} must have the shape {expected}")
        return self

    @property
    def headers(self) -> list[str]:
        """The factors' headers."""
        return [factor.header for factor in self.factors]

    @property
    def response_headers(self) -> list[str]:
        """Those of the numeric responses, then of the categorical ones."""
        return [*self.responses, *(response.header for response in self.classes)]

    @property
    def results(self) -> Array:
        """(rows, all responses): `y`, then `class_codes`."""
        return np.hstack([self.y, self.class_codes])

    @cached_property
    def measured(self) -> Array:
        """The indices of the rows with a numeric response, which are the rows of `samples`."""
        return np.flatnonzero(~np.isnan(self.y).all(axis=1))

    @cached_property
    def welded(self) -> Array:
        """The indices of the rows with any response."""
        return np.flatnonzero(~np.isnan(self.results).all(axis=1))

    @cached_property
    def floors(self) -> Array:
        """(responses,) 0 for a result that is a magnitude or piles up at 0, and otherwise minus infinity."""
        named = np.array([is_magnitude(header) for header in self.responses], dtype=bool)
        bounded = (named | ((self.y == 0).sum(axis=0) > 1)) & ~(self.y < 0).any(axis=0)
        return np.where(bounded, 0.0, -np.inf)

    @cached_property
    def samples(self) -> Samples:
        return self._samples(self.y).take(self.measured)

    def class_samples(self, index: int) -> tuple[Array, Samples]:
        """The indices of the rows that have class response `index`, and those rows."""
        known = np.flatnonzero(~np.isnan(self.class_codes[:, index]))
        return known, self._samples(self.class_codes[:, [index]]).take(known)

    @cached_property
    def set_values(self) -> Array:
        """`x`, blank where a condition varies: welds that differ only there were made at one setting."""
        varies = [self.conditions.get(header, 0) is None for header in self.headers]
        return np.where(varies, np.nan, self.x)

    @cached_property
    def blank_settings(self) -> Array:
        """(rows,) whether the row's setting gave no measurement at all, or none in half its welds or more."""
        settings = equal_rows(self.set_values)
        welds, blanks = np.bincount(settings), np.bincount(settings, self.blank)
        return ((blanks == welds) | ((2 * blanks >= welds) & (blanks > 1)))[settings]

    @cached_property
    def typical(self) -> Array:
        """(factors,) the setting of the most central run."""
        x = self.x[self.welded]
        distances = np.zeros(len(x))
        for column, factor in zip(x.T, self.factors, strict=True):
            if isinstance(factor, CategoryFactor):
                gap = (column != np.bincount(column[~np.isnan(column)].astype(int)).argmax()).astype(float)
            else:
                gap = np.abs(column - np.nanmedian(column)) / factor.span
            distances += np.nan_to_num(gap, nan=0.5)
        return x[np.lexsort((*x.T, distances))[0]]

    def with_conditions(self, texts: Sequence[str]) -> Self:
        """With further conditions, each `name` or `name=value`."""
        return (
            self.replace(conditions=self.conditions | parse_conditions(self.factors, texts))
            if texts
            else self
        )

    def frame(self) -> pd.DataFrame:
        """The table as it was understood, indexed by row number."""
        columns = {**decode(self.factors, self.x), **dict(zip(self.responses, self.y.T, strict=True))}
        for response, codes in zip(self.classes, self.class_codes.T, strict=True):
            columns[response.header] = level_names(response.levels, codes)
        return pd.DataFrame(columns, index=pd.Index(self.rows, name="row"))

    def _samples(self, y: Array) -> Samples:
        levels = tuple(len(f.levels) if isinstance(f, CategoryFactor) else 0 for f in self.factors)
        return Samples(x=self.x, y=y, groups=self.groups, levels=levels)


def decode(factors: Sequence[Factor], x: Array) -> dict[str, Array]:
    """Rows of `x` as columns under the factors' headers, with categories by name."""
    return {
        factor.header: level_names(factor.levels, column) if isinstance(factor, CategoryFactor) else column
        for factor, column in zip(factors, x.T, strict=True)
    }


def group_count(labels: Array) -> int:
    """How many different labels there are, of whole numbers from 0. Far quicker than `np.unique`."""
    return int(np.count_nonzero(np.bincount(labels)))


def level_names(levels: Sequence[str], codes: Array) -> Array:
    return np.array([*levels, None], dtype=object)[np.nan_to_num(codes, nan=-1).astype(int)]


def spread_sample(x: Array, along: Array, count: int) -> Array:
    """`count` rows of `x`, at even quantiles of the columns marked in `along`, whatever the order of rows."""
    ranked = x[np.lexsort((*x.T[~along], *x.T[along]))]
    return ranked[((np.arange(count) + 0.5) * len(x) / count).astype(int)]
