"""A fitted Gaussian process, in standard units."""

from functools import cached_property
from typing import Self

import numpy as np
import scipy
from pydantic import model_validator

from weldwise.learn.frozen import Array, Frozen
from weldwise.learn.gp.kernel import Kernel, blocks

# Up to here, inverting a triangle as a full matrix takes less time than importing scipy.linalg.
_FEW_SITES = 500


class Process(Frozen):
    """The mean at x is `terms(x) @ coefficients + correlations(x, sites) @ weights`, by its `kernel`.

    Its uncertainty is that of `kernel` given the means of `counts` welds at `sites` (sites, columns).
    """

    kernel: Kernel
    sites: Array
    counts: Array
    groups: Array
    coefficients: Array
    weights: Array

    @model_validator(mode="after")
    def _shapes_agree(self) -> Self:
        rows, columns = self.sites.shape
        terms = 1 + columns + len(self.kernel.pairs)
        by_site = {self.counts.shape, self.groups.shape, self.weights.shape}
        by_term = {self.coefficients.shape, self.kernel.variances.shape}
        if (by_site, by_term, self.kernel.rates.shape) != ({(rows,)}, {(terms,)}, (columns,)):
            raise ValueError("the arrays of a Gaussian process differ in size")
        return self

    def mean(self, x: Array) -> Array:
        """(rows,)."""
        constant, linear, quadratic = self._polynomial
        mean = constant + x @ linear + np.einsum("ij,ij->i", x @ quadratic, x)
        for block, correlation in self.kernel.correlations(x, self.sites):
            mean[block] += correlation @ self.weights
        return mean

    def variance(self, x: Array) -> Array:
        """(rows,) of the noise-free response."""
        variance = self.kernel.diagonal(x)
        for block in blocks(len(x), 512):
            variance[block] -= ((self.kernel(x[block], self.sites) @ self._whitener) ** 2).sum(axis=1)
        return np.maximum(variance, 0)

    @cached_property
    def _whitener(self) -> Array:
        """The transposed inverse of the sites' Cholesky factor."""
        factor = np.linalg.cholesky(self.kernel.observed(self.sites, self.counts, self.groups)).T
        return np.linalg.inv(factor) if len(factor) <= _FEW_SITES else scipy.linalg.lapack.dtrtri(factor)[0]

    @cached_property
    def _polynomial(self) -> tuple[Array, Array, Array]:
        columns = self.sites.shape[1]
        constant, linear, products = np.split(self.coefficients, [1, 1 + columns])
        quadratic = np.zeros((columns, columns))
        quadratic[*self.kernel.pairs.T] = products
        return constant - products @ self.kernel.centres, linear, quadratic
