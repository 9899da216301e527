"""What to expect of one new weld at each setting, given what will vary around it."""

from dataclasses import dataclass
from functools import cached_property
from typing import Self

import numpy as np
from scipy.special import ndtri, stdtr

from weldwise.jobs.study.goals.kinds import Aim, Spec
from weldwise.jobs.study.goals.quantities import Classes, Known, Response
from weldwise.jobs.study.study import Study
from weldwise.jobs.study.trials import Trials, spread_sample
from weldwise.learn.frozen import Array
from weldwise.learn.predictor import Forecast

_CONDITION_CASES = 24
_GUESSING = 1.5


@dataclass(frozen=True)
class Variation:
    """Equally likely cases, each (factors,): values for what a setting leaves blank, and scatter to add.

    A blank stands for "as it varied in the trials". Where the trials had gaps, the model reads the gap itself.
    With a `margin`, chances are those that remain if the model is off by that many of its standard errors.
    """

    fills: Array
    offsets: Array
    margin: float = 0.0

    @classmethod
    def of(
        cls, trials: Trials, scatter: Array | None = None, *, cases: int = 64, margin: float = 0.0
    ) -> Self:
        """`scatter` is each factor's standard deviation in production, drawn in `cases` cases."""
        x = trials.x[trials.welded]
        is_condition = np.isin(trials.headers, list(trials.conditions))
        scattered = scatter is not None and scatter.any()
        count = cases if scattered else _CONDITION_CASES
        fills = spread_sample(x, is_condition, count)
        fills[:, np.isnan(x).any(axis=0) & ~is_condition] = np.nan
        offsets = np.zeros_like(fills)
        if scatter is not None and scattered:
            offsets[:, scatter > 0] = (
                _normal_cases(count, int(np.count_nonzero(scatter))) * scatter[scatter > 0]
            )
        return cls(fills, offsets, margin)

    def affects(self, x: Array) -> Array:
        """(rows,) whether the setting has more than one case."""
        return np.logical_or(self.filled(x).any(axis=1), self.offsets.any())

    def filled(self, x: Array) -> Array:
        """Like `x`: which of its blanks vary from case to case."""
        return np.isnan(x) & ~np.isnan(self.fills).all(axis=0)

    def cases(self, x: Array) -> Array:
        """(rows, cases, factors), with a single case where nothing varies."""
        if not self.affects(x).any():
            return x[:, None]
        return np.where(np.isnan(x)[:, None], self.fills, x[:, None]) + self.offsets


def _normal_cases(count: int, dimensions: int) -> Array:
    """Evenly spread standard normal draws, uncorrelated and with unit variance."""
    quantiles = ndtri((np.arange(count) + 0.5) / count)
    draws = np.random.default_rng(0).permuted(np.tile(quantiles, (dimensions, 1)), axis=1).T
    left, _, right = np.linalg.svd(draws, full_matrices=False)
    return left @ right * np.sqrt(count)


def _between(low: Array, high: Array, scale: Array, dof: Array) -> Array:
    return stdtr(dof, high / scale) - stdtr(dof, low / scale)


class Outlook:
    """Forecasts at settings `x` (rows, factors), mixed over the cases of a `Variation`."""

    def __init__(self, study: Study, x: Array, variation: Variation) -> None:
        self.study, self.x, self.cases = study, x, variation.cases(x)
        self._margin = variation.margin
        self._has_conditions = variation.filled(x).any()
        self._flat = self.cases.reshape(-1, x.shape[1])

    @cached_property
    def forecast(self) -> Forecast:
        """Arrays of (rows, cases, responses), but for `dof`: a quantile is costly, and all rows share it."""
        flat = self.study.forecast(self._flat)
        mean, scale, noise = map(self._by_case, np.broadcast_arrays(flat.mean, flat.scale, flat.noise))
        return Forecast(mean=mean, scale=scale, noise=noise, dof=flat.dof)

    @cached_property
    def means(self) -> Array:
        """(rows, cases, responses). Much cheaper than the forecast, so that is used only if already made."""
        return (
            self.forecast.mean if "forecast" in vars(self) else self._by_case(self.study.predict(self._flat))
        )

    @cached_property
    def probabilities(self) -> list[Array]:
        """Per categorical response, (rows, cases, levels)."""
        return [self._by_case(each) for each in self.study.probabilities(self._flat)]

    @property
    def outputs(self) -> Array:
        """(rows, outputs), as `Study.outputs` names them."""
        return self._by_case(self.study.predict_outputs(self._flat)).mean(axis=1)

    def interval(self, level: float = 0.9) -> tuple[Array, Array]:
        """Each (rows, responses)."""
        lows, highs = self.study.interval(self.forecast, level)
        return self._quantile(0.5 - level / 2, lows), self._quantile(0.5 + level / 2, highs)

    def limits(self, spec: Spec) -> tuple[Array, Array]:
        """Each (rows, cases). No weld falls below a floor, so `porosity=0..1` has only an upper limit."""
        low, high = spec.limits(self.cases)
        if isinstance(spec.quantity, Response):
            low[(low <= self.study.trials.floors[spec.quantity.index]) & (high < np.inf)] = -np.inf
        return low, high

    def values(self, goal: Spec | Aim) -> Array:
        """(rows, cases): the expected value of the goal's quantity, or the chance of its accepted classes."""
        match goal.quantity:
            case Response(index=index):
                return self.means[..., index]
            case Classes(index=index):
                return self.probabilities[index][..., goal.accepted].sum(axis=-1)
            case Known(compute=compute):
                return compute(self.cases)

    def chances(self, spec: Spec) -> Array:
        """(rows, cases). Where nothing was learned, it is the chance for a trial weld picked at random."""
        quantity, trials = spec.quantity, self.study.trials
        learned = self.study.grades.get(quantity.header) != "nothing"
        if isinstance(quantity, Classes):
            if learned:
                return self.values(spec)
            codes = trials.class_codes[:, quantity.index]
            return np.full(self.cases.shape[:2], np.isin(codes[~np.isnan(codes)], spec.accepted).mean())
        low, high = self.limits(spec)
        if isinstance(quantity, Known):
            values, slack = self.values(spec), 1e-12 * spec.spread
            return ((values >= low - slack) & (values <= high + slack)).astype(float)
        if learned:
            forecast = self.forecast
            mean, scale, dof = (
                part[..., quantity.index] for part in (forecast.mean, forecast.scale, forecast.dof)
            )
        else:
            measured = trials.y[~np.isnan(trials.y[:, quantity.index]), quantity.index]
            mean, scale, dof = measured.mean(), measured.std(ddof=1), np.asarray(len(measured) - 1)
        inside = _between(low - mean, high - mean, scale, dof)
        if learned and self._margin:
            noise = np.maximum(self.forecast.noise[..., quantity.index], 1e-6 * scale)
            # Between the runs a model can be surer than it has proved to be on unseen welds.
            total = np.maximum(scale, self.study.trust[quantity.index].scores.rmse)
            error = self._margin * np.sqrt(np.maximum(total**2 - noise**2, 0))
            for centre in (mean - error, mean + error):
                inside = np.minimum(inside, _between(low - centre, high - centre, noise, dof))
        return self.without_guesses(np.nan_to_num(np.maximum(inside, 0)), spec)

    def without_guesses(self, merits: Array, goal: Spec | Aim) -> Array:
        """`merits` (rows, cases), with no credit for conditions under which the setting was never tried.

        There the model is far less sure than elsewhere, and may promise anything. Such a case counts as the worst.
        """
        if not isinstance(goal.quantity, Response) or not self._has_conditions:
            return merits
        index = goal.quantity.index
        scale = self.forecast.scale[..., index]
        usual = np.minimum(scale.min(axis=1, keepdims=True), self.study.trust[index].scores.rmse)
        return np.where(scale > _GUESSING * usual, merits.min(axis=1, keepdims=True), merits)

    def chance_of_all(self, specs: tuple[Spec, ...]) -> Array:
        """(rows,) taking the responses' errors as independent within each case."""
        return np.prod([self.chances(spec) for spec in specs], axis=0).mean(axis=1)

    def miss(self, spec: Spec) -> Array:
        """(rows,) how far the expected value lies outside the spec, as a share of its spread."""
        values = self.values(spec).mean(axis=1)
        if isinstance(spec.quantity, Classes):
            return np.maximum(0.5 - values, 0)
        low, high = (limit.mean(axis=1) for limit in self.limits(spec))
        distance = np.nan_to_num(np.maximum(low - values, values - high) / spec.spread, nan=1e3)
        return np.where(distance > 1e-12, distance, 0.0)

    def _by_case(self, values: Array) -> Array:
        return values.reshape(*self.cases.shape[:2], values.shape[1])

    def _quantile(self, share: float, by_case: Array) -> Array:
        """The mixture's quantile lies between those of its cases."""
        low, high = by_case.min(axis=1), by_case.max(axis=1)
        for _ in range(24 if by_case.shape[1] > 1 else 0):
            middle = (low + high) / 2
            under = self.forecast.below(middle[:, None]).mean(axis=1) < share
            low, high = np.where(under, middle, low), np.where(under, high, middle)
        return low
