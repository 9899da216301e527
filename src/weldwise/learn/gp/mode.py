"""Larger tables: the single likeliest kernel, by gradient descent."""

import numpy as np
import scipy

from weldwise.learn.frozen import Array
from weldwise.learn.gp.kernel import Kernel
from weldwise.learn.gp.prior import BOUND, Prior, evidence
from weldwise.learn.gp.sites import Sites

_MOST_SITES = 800
_MOST_STEPS = 30
# Lower than when averaging: a single kernel overfits more easily.
_SPARSITY = 1.1


def likeliest_kernel(sites: Sites, owners: Array) -> Kernel:
    from scipy.optimize import minimize

    sites = sites.thinned(_MOST_SITES)
    prior = Prior.over(sites, owners, sparsity=_SPARSITY)

    def loss(z: Array) -> tuple[float, Array]:
        fit, gradient, _ = evidence_and_gradient(sites, prior, prior.values(z))
        return 0.5 * z @ z - fit, z - prior.loadings @ gradient

    start = np.zeros(len(prior.loadings))
    bounds, options = [(-BOUND, BOUND)] * len(start), {"maxfun": _MOST_STEPS, "ftol": 1e-4}
    values = prior.values(
        minimize(loss, start, jac=True, method="L-BFGS-B", bounds=bounds, options=options).x
    )
    return prior.kernel(values, evidence_and_gradient(sites, prior, values)[2])


def evidence_and_gradient(sites: Sites, prior: Prior, values: Array) -> tuple[float, Array, float]:
    """The log evidence, its gradient by the logarithms of the hyperparameters, and the scale."""
    kernel, x = prior.kernel(values, 1), sites.x
    covariance = kernel.observed(x, sites.counts, sites.groups)
    factor = scipy.linalg.cholesky(covariance.T, lower=True, overwrite_a=True, check_finite=False)
    half_log_det = np.log(factor.diagonal()).sum()
    triangle = scipy.linalg.lapack.dpotri(factor, lower=True, overwrite_c=True)[0].T
    triangle[np.diag_indices(len(x))] /= 2  # so that the inverse is this plus its transpose
    dual = triangle @ sites.y + sites.y @ triangle
    fit, scale = evidence(sites, sites.y @ dual, half_log_det, np.array(kernel.noise))

    # `slope` is the evidence's by each covariance, with each pair's two entries summed in either place.
    # It is made block by block, since allocating whole matrices takes longer than filling them.
    design = kernel.terms(x)
    by_term, by_rate, by_amplitude, by_group = np.zeros(design.shape[1]), np.zeros(x.shape[1]), 0.0, 0.0
    for rows, distance in kernel.distances(x, x):
        slope = np.outer(dual[rows], dual / (2 * scale)) - triangle[rows]
        pull = slope * np.exp(-distance)
        by_term += (design[rows] * (slope @ design)).sum(axis=0)
        by_rate += (x[rows] * (pull @ x)).sum(axis=0) - 0.5 * pull.sum(axis=1) @ x[rows] ** 2
        by_rate -= 0.5 * pull.sum(axis=0) @ x**2
        by_amplitude += pull.sum() + np.vdot(pull, distance)
        by_group += slope[sites.groups[rows, None] == sites.groups].sum()
    by_noise = ((dual**2 / (2 * scale) - triangle.diagonal()) / sites.counts).sum()
    from_repeats = 0.5 * sites.repeats * (sites.scatter / (kernel.noise * scale) - 1)
    gradient = np.r_[
        np.bincount(prior.effects, kernel.variances * by_term),
        np.bincount(prior.owners, kernel.amplitude * kernel.rates * by_rate),
        kernel.amplitude * by_amplitude,
        kernel.group * by_group,
        kernel.noise * by_noise + from_repeats,
    ]
    return float(fit), gradient, float(scale)
