"""What is believed of the kernel before any response is seen."""

from dataclasses import dataclass
from itertools import combinations, product
from typing import Self

import numpy as np
import scipy  # loads scipy.linalg at first use, so that predicting need not wait for it

from weldwise.learn.frozen import Array
from weldwise.learn.gp.kernel import Kernel
from weldwise.learn.gp.sites import Sites

# The mean and deviation of each logarithm, with variances as shares of the response's own.
_LINEAR, _SQUARES, _PRODUCTS = (-0.4, 1.2), (-2.4, 1.5), (-2.6, 1.5)
_RATE = (-0.3, 1.4)
_AMPLITUDE, _GROUP, _NOISE = (-2.0, 2.0), (-3.5, 2.0), (-3.6, 3.0)
# An input's relevance carries over to its squares and products, and to its rate, by these powers.
_HEREDITY, _RATE_HEREDITY = 0.8, 0.9
# Apart from what it inherits, each square and product varies by this much, so that a few can dominate.
_OWN_DEVIATION = 1.4
_SCALE_DOF = 0.3
_MOST_PRODUCTS = 45
_MOST_PAIRED = 16
BOUND = 5.0


@dataclass(frozen=True, kw_only=True)
class Prior:
    """Hyperparameters are `exp(means + z @ loadings)` for standard normal `z`.

    They are, in order: a variance per effect, a rate per owner, and the amplitude, group and noise. An effect
    is the constant, or the terms of one owner or one pair of owners; `effects` (terms,) labels them.
    """

    owners: Array
    pairs: Array
    centres: Array
    effects: Array
    means: Array
    loadings: Array

    @classmethod
    def over(cls, sites: Sites, owners: Array, *, sparsity: float) -> Self:
        """`sparsity` is the deviation of the logarithm of an owner's relevance."""
        count, pairs = owners[-1] + 1, _second_order(sites.x, owners)
        parents, second = np.unique(owners[pairs], axis=0, return_inverse=True)
        kinds = np.r_[np.zeros(count, int), np.where(parents[:, 0] == parents[:, 1], 1, 2), np.full(count, 3)]
        means, deviations = np.array([_LINEAR, _SQUARES, _PRODUCTS, _RATE]).T
        means -= np.log([count, count, count**2 / 2, count])
        own = np.eye(count)
        by_kind = np.diag(deviations)[kinds]
        by_owner = sparsity * np.r_[own, _HEREDITY * own[parents].max(axis=1), _RATE_HEREDITY * own]
        by_effect = _OWN_DEVIATION * np.eye(len(kinds), len(parents), -count)
        group = _GROUP if sites.grouped else (-40, 0)
        last_means, last_deviations = np.array([_AMPLITUDE, group, _NOISE]).T
        return cls(
            owners=owners,
            pairs=pairs,
            centres=(sites.x[:, pairs[:, 0]] * sites.x[:, pairs[:, 1]]).mean(axis=0),
            effects=np.r_[0, 1 + owners, 1 + count + second],
            means=np.r_[0, means[kinds], last_means],
            loadings=scipy.linalg.block_diag(
                0, np.c_[by_kind, by_owner, by_effect], np.diag(last_deviations)
            ).T[1:],
        )

    def values(self, z: Array) -> Array:
        """(..., latent) to (..., hyperparameters)."""
        return np.exp(self.means + np.clip(z, -BOUND, BOUND) @ self.loadings)

    def split(self, values: Array) -> tuple[Array, Array, Array]:
        """The effects' variances, the owners' rates and the last three, along the last axis."""
        rates = -4 - self.owners[-1]
        return values[..., :rates], values[..., rates:-3], values[..., -3:]

    def kernel(self, values: Array, scale: float) -> Kernel:
        """The kernel of these hyperparameters, with every variance multiplied by `scale`."""
        variances, rates, (amplitude, group, noise) = self.split(values)
        return Kernel(
            pairs=self.pairs,
            centres=self.centres,
            variances=scale * variances[self.effects],
            rates=rates[self.owners],
            amplitude=scale * amplitude,
            group=scale * group,
            noise=scale * noise,
        )


def _second_order(x: Array, owners: Array) -> Array:
    """(pairs, 2) columns to multiply: every square, and products among the first owners."""
    members = [np.flatnonzero(owners == owner) for owner in range(owners[-1] + 1)]
    products: list[tuple[int, int]] = []
    for first, second in sorted(combinations(range(min(len(members), _MOST_PAIRED)), 2), key=max):
        if len(products) + len(members[first]) * len(members[second]) <= _MOST_PRODUCTS:
            products += product(members[first], members[second])
    # Two levels cannot show a bend, so its whole prior variance stays in the intervals between them.
    squares = [(j, j) for j, *others in members if not others and np.ptp(x[:, j])]
    return np.array(squares + products, dtype=int).reshape(-1, 2)


def evidence(sites: Sites, misfit: Array, half_log_det: Array, noise: Array) -> tuple[Array, Array]:
    """The log likelihood with the overall scale integrated out, and that scale's likeliest value.

    `misfit` is y'K⁻¹y. The scale's prior is inverse gamma around 1.
    """
    dof = len(sites) + sites.repeats + _SCALE_DOF
    squares = _SCALE_DOF + misfit + sites.repeats * sites.scatter / noise
    return -half_log_det - 0.5 * (sites.repeats * np.log(noise) + dof * np.log(squares)), squares / dof
