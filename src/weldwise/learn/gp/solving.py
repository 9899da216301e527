"""The posterior under a given kernel: exact where affordable, else on a subset of the sites as a basis."""

import numpy as np
import scipy

from weldwise.learn.frozen import Array
from weldwise.learn.gp.kernel import Kernel, add_noise, blocks
from weldwise.learn.gp.process import Process
from weldwise.learn.gp.sites import Sites

MOST_EXACT = 2000
_BASIS = 1000


def conditioned(kernel: Kernel, sites: Sites) -> Process:
    if len(sites) <= MOST_EXACT:
        basis = sites
        weights = scipy.linalg.cho_solve(
            scipy.linalg.cho_factor(kernel.observed(sites.x, sites.counts, sites.groups)), sites.y
        )
    else:
        basis = sites.thinned(_BASIS)
        weights = _projected_weights(kernel, sites, basis.x)
    return Process(
        kernel=kernel,
        sites=basis.x,
        counts=basis.counts,
        groups=basis.groups,
        coefficients=kernel.variances * (weights @ kernel.terms(basis.x)),
        weights=kernel.amplitude * weights,
    )


def _projected_weights(kernel: Kernel, sites: Sites, basis: Array) -> Array:
    """Every site counts, in time linear in their number. What the basis cannot express is taken as noise."""
    factor = scipy.linalg.cholesky(add_noise(kernel(basis, basis), 0), lower=True)
    precision, evidence = np.eye(len(basis)), np.zeros(len(basis))
    for block in blocks(len(sites), 2048):
        x = sites.x[block]
        features = scipy.linalg.solve_triangular(factor, kernel(x, basis).T, lower=True, check_finite=False)
        missed = np.maximum(kernel.diagonal(x) - (features**2).sum(axis=0), 0)
        deviation = np.sqrt(missed + kernel.group + kernel.noise / sites.counts[block])
        features /= deviation
        precision += features @ features.T
        evidence += features @ (sites.y[block] / deviation)
    return scipy.linalg.solve_triangular(
        factor, scipy.linalg.cho_solve(scipy.linalg.cho_factor(precision), evidence), lower=True, trans="T"
    )
