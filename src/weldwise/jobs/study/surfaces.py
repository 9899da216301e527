"""A study's response surfaces, in the user's own names and units."""

from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass
from functools import cached_property
from itertools import islice, product
from typing import Any, Self

import numpy as np
import pandas as pd
from scipy.special import stdtr, stdtrit

from weldwise.feedback import note
from weldwise.jobs.study.factors import CategoryFactor
from weldwise.jobs.study.settings import find_factor
from weldwise.jobs.study.study import Study
from weldwise.jobs.study.trials import Trials, decode
from weldwise.jobs.study.vocabulary import is_block
from weldwise.learn.estimates import only, parts_of
from weldwise.learn.frozen import Array
from weldwise.learn.models import MODELS
from weldwise.learn.samples import Samples
from weldwise.learn.surfaces.analysis import Anova, analyse, inflation, shop_coefficients, stationary_point
from weldwise.learn.surfaces.coding import Term
from weldwise.learn.surfaces.surface import Surface
from weldwise.welding.units import split_header
from weldwise.wording import listed

_MOST_STATIONARY_POINTS = 24


def with_blocks(trials: Trials, model: str, settings: Mapping[str, Any] | None) -> dict[str, Any]:
    """`settings` with the names in `blocks` turned into places. Unless given, a factor called block is one."""
    settings = dict(settings or {})
    if "blocks" in MODELS[model].model_fields:
        names = settings.get("blocks", list(filter(is_block, trials.headers)))
        names = filter(None, names.split(",")) if isinstance(names, str) else names
        settings["blocks"] = [
            find_factor(trials.factors, n.strip()) if isinstance(n, str) else n for n in names
        ]
    return settings


def surfaces_of(study: Study) -> list["ResponseSurface"]:
    """One per numeric response if the model is `linear` or `quadratic`; otherwise none."""
    estimates = [part.estimate for part in parts_of(study.predictor)]
    return [
        ResponseSurface(study, i, found) for i, found in enumerate(estimates) if isinstance(found, Surface)
    ]


def note_surfaces(study: Study) -> None:
    for surface in surfaces_of(study):
        for caution in surface.cautions():
            note(f"{surface.response}: {caution}")


@dataclass(frozen=True)
class SurfaceTables:
    """Each table has all the responses. The equations are in shop units."""

    study: Study
    equations: list[str]
    summary: pd.DataFrame
    anova: pd.DataFrame
    coefficients: pd.DataFrame
    coding: pd.DataFrame
    stationary: pd.DataFrame

    @classmethod
    def of(cls, study: Study) -> Self:
        surfaces = surfaces_of(study)

        def stacked(table: Callable[[ResponseSurface], pd.DataFrame]) -> pd.DataFrame:
            parts = list(map(table, surfaces))
            frame = pd.concat(parts, ignore_index=True)
            owners = np.repeat([surface.response for surface in surfaces], list(map(len, parts)))
            frame.insert(0, "response", pd.array(owners, dtype="str"), allow_duplicates=True)
            return frame

        names = "summary", "anova", "coefficients", "coding", "stationary"
        tables = {name: stacked(getattr(ResponseSurface, name)) for name in names}
        return cls(study, [surface.equation() for surface in surfaces], **tables)


@dataclass(frozen=True)
class ResponseSurface:
    study: Study
    index: int
    fitted: Surface

    @property
    def response(self) -> str:
        return self.study.trials.responses[self.index]

    def summary(self) -> pd.DataFrame:
        """`predicted r2` leaves out one row at a time, as other packages do; `validated r2`, whole groups."""
        row = {
            "rows": len(self._samples),
            "coefficients": len(self.fitted.coefficients),
            "residual sd": self._anova.deviation,
            "r2": self._anova.r2,
            "adjusted r2": self._anova.adjusted_r2,
            "predicted r2": self._anova.predicted_r2,
            "validated r2": self.study.trust[self.index].scores.r2,
        }
        return pd.DataFrame([row])

    def anova(self) -> pd.DataFrame:
        rows = [
            (self.term_name(s.name) if isinstance(s.name, tuple) else s.name, s.dof, s.squares,
             s.squares / s.dof if s.dof and s.name != "Total" else np.nan, s.f, s.p)
            for s in self._anova.sources
        ]  # fmt: skip
        return pd.DataFrame(rows, columns=["source", "df", "sum of squares", "mean square", "F", "p"])

    def coefficients(self) -> pd.DataFrame:
        """All but `shop units` are for coded factors."""
        coded, dof = self.fitted.coefficients, self._anova.dof
        error = (self._anova.deviation or np.nan) * np.linalg.norm(self.fitted.root, axis=1)
        half = stdtrit(dof, 0.975) * error
        return pd.DataFrame(
            {
                "term": self._column_names,
                "coded": coded,
                "standard error": error,
                "t": coded / error,
                "p": 2 * stdtr(dof, -np.abs(coded / error)),
                "95% low": coded - half,
                "95% high": coded + half,
                "VIF": inflation(self.fitted, self._samples),
                "shop units": shop_coefficients(self.fitted, self._samples),
            }
        )

    def coding(self) -> pd.DataFrame:
        """The values that stand for -1 and +1."""
        encoding, trials = self.fitted.coding.encoding, self.study.trials
        rows = [
            (trials.headers[index], centre - 1 / gain, centre + 1 / gain)
            for index, centre, gain in zip(encoding.sources, encoding.shift, encoding.gain, strict=True)
            if not encoding.levels[index] and (index,) in self.fitted.terms
        ]
        return pd.DataFrame(rows, columns=["factor", "-1", "+1"])

    def equation(self, *, coded: bool = False) -> str:
        """With enough digits to give the model's predictions. In shop units, `[pin=SS]` is 1 or 0."""
        values = self.fitted.coefficients if coded else shop_coefficients(self.fitted, self._samples)
        digits = 5 if coded else 10
        terms = zip(values[1:], self._column_names[1:], strict=True)
        rest = "".join(
            f" {'-' if value < 0 else '+'} {abs(value):.{digits}g} × {name}" for value, name in terms
        )
        return f"{self.response} = {values[0]:.{digits}g}{rest}"

    def stationary(self) -> pd.DataFrame:
        """A row per combination of categories. Factors without curvature stay as in the most central run."""
        trials = self.study.trials
        unknown_curvature = any(len(set(alias.term)) < len(alias.term) for alias in self.fitted.aliases)
        found = [point for start in self._starts() if (point := stationary_point(self.fitted, start))]
        if unknown_curvature or not found:
            return pd.DataFrame()
        x = np.array([setting for setting, _ in found])
        forecast = self.study.forecast(x).response(self.index)
        low, high = forecast.interval(0.9)
        kinds = ["maximum" if (e < 0).all() else "minimum" if (e > 0).all() else "saddle" for _, e in found]
        marks = self.study.support(np.ones(len(trials.factors), bool)).marks(x)
        return pd.DataFrame(
            {"kind": kinds, **decode(trials.factors, x)}
            | {"predicted": forecast.mean, "low": low, "high": high, "caution": marks}
        )

    def cautions(self) -> Iterator[str]:
        if aliases := self.fitted.aliases:
            names = (
                f"{self.term_name(alias.term)} (with {listed(map(self.term_name, alias.partners), 3) or 'nothing'})"
                for alias in aliases
            )
            yield (
                f"These runs cannot separate all terms. Aliased, and left out: {listed(names, 8, '; ')}. "
                "The terms in brackets now carry their effects as well. More runs, or fewer terms, would part them."
            )
        if not self._anova.dof:
            yield "There are as many coefficients as runs, so no term can be tested. Add runs, or reduce the terms."
        for source in self._anova.sources:
            if source.name == "Lack of fit" and source.p < 0.05:
                yield f"The surface misses the runs by more than replicates differ (lack of fit, p = {source.p:.2g})."

    def term_name(self, term: Term) -> str:
        return _product([self._names[index] for index in term])

    @cached_property
    def _samples(self) -> Samples:
        return only(self.study.trials.samples, self.index)

    @cached_property
    def _anova(self) -> Anova:
        return analyse(self.fitted, self._samples)

    @cached_property
    def _names(self) -> list[str]:
        """Without units, unless two factors differ only in those."""
        headers = self.study.trials.headers
        bare = [split_header(header)[0] for header in headers]
        return bare if len(set(bare)) == len(bare) else headers

    @cached_property
    def _column_names(self) -> list[str]:
        coding, factors = self.fitted.coding, self.study.trials.factors
        names = [
            f"[{self._names[owner]}={factor.levels[label]}]"
            if isinstance(factor := factors[owner], CategoryFactor)
            else self._names[owner]
            for owner, label in zip(coding.owners, coding.labels, strict=True)
        ]
        return [_product([names[column] for column in pair if column]) for pair in self.fitted.pairs]

    def _starts(self) -> Iterator[Array]:
        x, levels = self._samples.x, self._samples.levels
        varied = [term[0] for term in self.fitted.terms if len(term) == 1 and levels[term[0]]]
        varied = [index for index in varied if index not in self.fitted.blocks]
        seen = (np.unique(x[~np.isnan(x[:, index]), index]) for index in varied)
        for combination in islice(product(*seen), _MOST_STATIONARY_POINTS):
            start = self.study.trials.typical.copy()
            start[varied] = combination
            yield start


def _product(names: list[str]) -> str:
    if len(names) == 2 and names[0] == names[1]:
        return f"{names[0]}²"
    return " × ".join(names) or "Intercept"
