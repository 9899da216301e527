"""The response surfaces `linear` and `quadratic`."""

from itertools import combinations

import numpy as np
from pydantic import Field, NonNegativeInt

from weldwise.errors import InputError, LimitError
from weldwise.learn.estimates import Calibrated, SeparateTrainer, calibrate, held_out_errors, least_scale
from weldwise.learn.frozen import Array
from weldwise.learn.samples import Samples
from weldwise.learn.surfaces.coding import Coding, Term
from weldwise.learn.surfaces.fitting import fit_surface, reduce_terms
from weldwise.learn.surfaces.surface import Surface

_MAX_COLUMNS = 2000
# Held-out errors wander this far above the residual deviation even when the model is right.
_TOLERATED_EXCESS = 1.25


class Linear(SeparateTrainer):
    """`reduce` is the p-value that a term must reach to stay, or 0 to keep all.

    `blocks` are the places of the inputs that only shift the response.
    """

    interactions: bool = False
    squares: bool = False
    reduce: float = Field(0, ge=0, lt=1)
    blocks: tuple[NonNegativeInt, ...] = ()

    def train_one(self, samples: Samples, seed: int) -> Calibrated:
        """The textbook's interval, unless groups that are left out show it to be too narrow."""
        surface = self.surface(samples)
        residuals = samples.y - surface.predict(samples.x)
        dof = len(samples) - len(surface.coefficients)
        errors = _group_out_errors(surface, samples, residuals)
        if self.reduce or np.isnan(errors).all():
            errors = held_out_errors(self.surface, samples, seed)
        checked = calibrate(surface, errors, samples)
        if not dof:
            return checked
        deviation = np.maximum(np.linalg.norm(residuals) / np.sqrt(dof), least_scale(samples))
        if checked.scale > _TOLERATED_EXCESS * deviation:
            return checked.replace(dof=np.minimum(checked.dof, dof))
        return Calibrated(estimate=surface, scale=deviation, noise=deviation, dof=np.array([float(dof)]))

    def surface(self, samples: Samples) -> Surface:
        if any(block >= len(samples.levels) for block in self.blocks):
            raise InputError(f"blocks counts the factors from 0, and there are only {len(samples.levels)}.")
        coding, y = Coding.fit(samples.x, samples.levels, self.blocks), samples.y[:, 0]
        terms = self._terms(coding, samples)
        if (count := len(coding.columns(terms))) > _MAX_COLUMNS:
            raise LimitError(
                f"This surface would have {count:,} coefficients, and {_MAX_COLUMNS:,} is the limit. "
                "Use fewer factors, or leave out the interactions."
            )
        surface = fit_surface(coding, terms, samples.x, y)
        if self.reduce:
            surface = reduce_terms(surface, samples.x, y, self.reduce, [(block,) for block in self.blocks])
        return surface.replace(blocks=self.blocks)

    def _terms(self, coding: Coding, samples: Samples) -> list[Term]:
        """In order of precedence. Of two factors that are aliased, the one with more levels says more."""
        varied = [index for index in range(len(samples.levels)) if coding.pairs((index,))]
        free = [index for index in varied if index not in self.blocks]
        mains = sorted(varied, key=lambda index: (index in free, -len(coding.pairs((index,)))))
        curved = [
            index
            for index in free
            if self.squares and not samples.levels[index] and _distinct(samples.x[:, index]) > 2
        ]
        crossed = combinations(free, 2) if self.interactions else ()
        return [(), *((index,) for index in mains), *((index, index) for index in curved), *crossed]


class Quadratic(Linear):
    interactions: bool = True
    squares: bool = True


def _distinct(values: Array) -> int:
    return len(np.unique(values[~np.isnan(values)]))


def _group_out_errors(surface: Surface, samples: Samples, residuals: Array) -> Array:
    """As `held_out_errors`, one group at a time and without fitting again. NaN where a term rests on it."""
    orthogonal = surface.design(samples.x) @ surface.root
    errors = np.full(residuals.shape, np.nan)
    order = np.argsort(samples.groups, kind="stable")
    sizes = np.bincount(np.unique(samples.groups, return_inverse=True)[1])
    for size in np.unique(sizes):
        rows = order[np.repeat(sizes == size, sizes)].reshape(-1, size)  # all groups of one size at once
        directions, lengths, _ = np.linalg.svd(orthogonal[rows], full_matrices=False)
        free = lengths[:, 0] < 1 - 1e-8
        rows, directions, shares = rows[free], directions[free], lengths[free, None] ** 2
        growth = directions * (shares / (1 - shares))
        doubt = np.sqrt(1 + np.sum(growth * directions, axis=2, keepdims=True))
        errors[rows] = (residuals[rows] + growth @ (directions.swapaxes(1, 2) @ residuals[rows])) / doubt
    return errors
