"""Sequential Monte Carlo: a population of draws from the prior, moved as the likelihood is phased in."""

from collections.abc import Callable

import numpy as np

from weldwise.learn.frozen import Array

_PARTICLES = 128
_PHASING_SHARE = 0.68
_ACCEPTANCE = 0.35


def sample_posterior(
    log_likelihood: Callable[[Array], Array], size: int, rng: np.random.Generator, *, steps: int
) -> Array:
    """(particles, size) draws under a standard normal prior. The likelihood takes a row per particle."""
    z = rng.normal(size=(3 * _PARTICLES, size))
    fit, heat, stride = log_likelihood(z), 0.0, 0.6
    for step in range(steps):
        if heat < 1:
            rise = _next_rise(fit, 1 - heat, max(round(_PHASING_SHARE * steps) - step, 1))
            heat += rise
            total = np.cumsum(np.exp(rise * (fit - fit.max())))
            kept = np.searchsorted(total / total[-1], (np.arange(_PARTICLES) + 0.5) / _PARTICLES)
            z, fit = z[kept], fit[kept]
        # This step alone would keep a normal distribution like the population's; Metropolis corrects it.
        centre, spread = z.mean(axis=0), np.sqrt(0.9 * z.var(axis=0) + 0.1)
        here = (z - centre) / spread
        there = np.sqrt(1 - stride**2) * here + stride * rng.normal(size=z.shape)
        proposed = centre + spread * there
        proposed_fit = log_likelihood(proposed)
        odds = heat * (proposed_fit - fit) + 0.5 * (z**2 - proposed**2 + there**2 - here**2).sum(axis=1)
        moved = np.log(rng.random(_PARTICLES)) < odds
        z[moved], fit[moved] = proposed[moved], proposed_fit[moved]
        stride = min(0.98, stride * np.exp(1.5 * (moved.mean() - _ACCEPTANCE)))
    return z


def _next_rise(fit: Array, remaining: float, steps_left: int) -> float:
    """The largest rise that leaves over half of the particles effective, yet ends on time."""
    rises = remaining * 0.75 ** np.arange(20)
    weights = np.exp(np.outer(rises, fit - fit.max()))
    effective = weights.sum(axis=1) ** 2 / (weights**2).sum(axis=1)
    return max(rises[effective > 0.55 * _PARTICLES].max(initial=0), remaining / steps_left)
