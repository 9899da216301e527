"""Counts of yes and no as normal observations of a latent value, by expectation propagation."""

from dataclasses import replace

import numpy as np
import scipy
from scipy.special import log_ndtr

from weldwise.learn.frozen import Array
from weldwise.learn.gp.kernel import Kernel
from weldwise.learn.gp.sites import Sites

_SIGNS = np.array([[1.0], [-1.0]])
_MOST_SWEEPS = 40


def propagated(kernel: Kernel, shares: Sites, offset: float) -> tuple[Sites, float]:
    """The observations, whose `counts` are precisions, and the log evidence. `shares.y` is the share of yes.

    The chance of a yes is Φ(offset + latent). Welds with the same site and outcome share their factor.
    """
    covariance = kernel.observed(shares.x, np.full(len(shares), np.inf), shares.groups)
    welds = _outcomes(shares)
    factors = _matched(np.zeros(len(shares)), np.zeros(len(shares)), offset)[1]
    for _ in range(_MOST_SWEEPS):
        normal = _observations(shares, factors)
        mean, variance, half_log_det = _marginals(covariance, normal)
        precision, shift = np.array([1 / variance, mean / variance])[:, None] - factors * (welds > 0)
        log_chance, matched = _matched(shift / precision, 1 / precision, offset)
        change = 0.7 * (matched - factors)
        if (np.abs((welds * change).sum(axis=1)) * [variance, variance**0.5]).max() < 0.02:
            break
        factors += change
    by_weld = log_chance + 0.5 * (shift**2 / precision - mean**2 / variance - np.log(precision * variance))
    return normal, (welds * by_weld).sum() + 0.5 * (normal.counts * normal.y) @ mean - half_log_det


def observed_near(shares: Sites, mean: Array, variance: Array, offset: float) -> Sites:
    """One sweep's observations, for a latent value that is already known this well at each site."""
    return _observations(shares, _matched(mean, variance, offset)[1])


def _outcomes(shares: Sites) -> Array:
    """(2, sites) counts of yes and of no."""
    return shares.counts * np.array([shares.y, 1 - shares.y])


def _observations(shares: Sites, factors: Array) -> Sites:
    precision, shift = (_outcomes(shares) * factors).sum(axis=1)
    precision = np.maximum(precision, 1e-6)
    return replace(shares, y=shift / precision, counts=precision)


def _matched(mean: Array, variance: Array, offset: float) -> tuple[Array, Array]:
    """Per outcome and site: its log chance, and the (precision, shift) that moves a belief as it would."""
    spread = np.sqrt(1 + variance)
    z = _SIGNS * (offset + mean) / spread
    log_chance = log_ndtr(z)
    hazard = np.exp(-0.5 * z * z - log_chance) / np.sqrt(2 * np.pi)
    slope, curvature = _SIGNS * hazard / spread, hazard * (z + hazard) / spread**2
    return log_chance, np.array([curvature, slope + mean * curvature]) / (1 - variance * curvature)


def _marginals(covariance: Array, normal: Sites) -> tuple[Array, Array, float]:
    """The posterior mean and variance at each site, and half the log determinant of I + KT."""
    root = np.sqrt(normal.counts)
    factor = scipy.linalg.cholesky(
        np.eye(len(root)) + root[:, None] * covariance * root, lower=True, check_finite=False
    )
    explained = scipy.linalg.lapack.dtrtri(factor, lower=True)[0] @ (root[:, None] * covariance)
    variance = covariance.diagonal() - (explained**2).sum(axis=0)
    shift = normal.counts * normal.y
    return covariance @ shift - (explained @ shift) @ explained, variance, np.log(factor.diagonal()).sum()
