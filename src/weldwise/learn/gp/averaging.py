"""Small tables: the average over every kernel that the runs leave plausible."""

import numpy as np

from weldwise.learn.frozen import Array
from weldwise.learn.gp.kernel import Kernel, add_noise, matern, terms
from weldwise.learn.gp.prior import Prior, evidence
from weldwise.learn.gp.process import Process
from weldwise.learn.gp.sampling import sample_posterior
from weldwise.learn.gp.sites import Sites

_SPARSITY = 1.5
# The sampler's steps by the number of sites. Few sites leave many kernels plausible, and make steps cheap.
_STEPS = (12, 16, 26), (66, 50, 22)


class _Covariances:
    """The sites' covariance under many kernels at once. Entries are those of the lower triangle."""

    def __init__(self, sites: Sites, prior: Prior) -> None:
        self.sites, self.prior = sites, prior
        rows, columns = np.tril_indices(len(sites))
        self.terms = terms(sites.x, prior.pairs, prior.centres)
        self.products = _summed(self.terms[rows] * self.terms[columns], prior.effects)
        self.distances = _summed((sites.x[rows] - sites.x[columns]) ** 2, prior.owners)
        self.same_group = np.flatnonzero(sites.groups[rows] == sites.groups[columns])
        self.places = np.zeros((len(sites) + 1, len(sites) + 1), dtype=np.intp)
        self.places[rows, columns] = self.places[columns, rows] = np.arange(len(rows))

    def flexible(self, values: Array) -> Array:
        """(kernels, entries) of the Matérn part."""
        _, rates, last = self.prior.split(values)
        entries = matern(np.sqrt(rates @ self.distances))
        entries *= last[:, :1]
        return entries

    def factorise(self, values: Array) -> tuple[Array, Array, Array, Array]:
        """Per kernel: the log evidence, the scale, the Cholesky factor L, and L⁻¹y."""
        variances, _, last = self.prior.split(values)
        group, noise = last[:, 1:2], last[:, 2:]
        entries = self.flexible(values)
        entries += variances @ self.products
        entries[:, self.same_group] += group
        # With y as a last row, one factorisation also solves for it.
        bordered = entries.take(self.places, axis=1)
        bordered[:, -1] = np.append(self.sites.y, 1e30)
        add_noise(bordered[:, :-1, :-1], noise / self.sites.counts)
        whole = np.linalg.cholesky(bordered)
        factor, whitened = whole[:, :-1, :-1], whole[:, -1, :-1]
        half_log_det = np.log(np.einsum("kii->ki", factor)).sum(axis=1)
        return *evidence(self.sites, (whitened**2).sum(axis=1), half_log_det, noise[:, 0]), factor, whitened

    def log_evidence(self, z: Array) -> Array:
        # Few kernels at a time, or fetching fresh memory would take longer than the arithmetic.
        batches = np.array_split(self.prior.values(z), 1 + len(z) * self.places.size // 2**15)
        return np.concatenate([self.factorise(values)[0] for values in batches])


def _summed(entries: Array, labels: Array) -> Array:
    """(entries, columns) to (labels, entries)."""
    return np.eye(labels.max() + 1)[:, labels] @ entries.T


def averaged_process(sites: Sites, owners: Array, rng: np.random.Generator) -> Process:
    """One process that stands for the whole posterior, so that predicting costs one kernel.

    Its quadratic is the average one, and its Matérn part passes through the average one at the sites.
    """
    prior = Prior.over(sites, owners, sparsity=_SPARSITY)
    covariances = _Covariances(sites, prior)
    steps = int(np.interp(len(sites), *_STEPS))
    values = prior.values(sample_posterior(covariances.log_evidence, len(prior.loadings), rng, steps=steps))
    _, scales, factor, whitened = covariances.factorise(values)
    inverse = np.linalg.inv(factor)
    duals = np.einsum("kij,ki->kj", inverse, whitened)
    # For the least relative error, a kernel counts for more where it expects to predict left-out runs closely.
    shares = (scales * (1 / (inverse**2).sum(axis=1)).mean(axis=1)) ** -2
    shares /= shares.sum()
    coefficients = shares @ (prior.split(values)[0][:, prior.effects] * (duals @ covariances.terms))
    flexible = covariances.flexible(values).take(covariances.places[:-1, :-1], axis=1)
    remainder = shares @ np.einsum("kij,kj->ki", flexible, duals)
    kernel = _typical(prior, values, scales)
    correlations = np.vstack([block for _, block in kernel.correlations(sites.x, sites.x)])
    return Process(
        kernel=kernel,
        sites=sites.x,
        counts=sites.counts,
        groups=sites.groups,
        coefficients=coefficients,
        weights=np.linalg.solve(add_noise(correlations, 0), remainder),
    )


def _typical(prior: Prior, values: Array, scales: Array) -> Kernel:
    """The mean noise, the mean of every other standard deviation, and the geometric mean of each rate."""
    variances, _, last = prior.split(np.sqrt(scales[:, None] * values).mean(axis=0) ** 2)
    last[-1] = np.mean(scales * values[:, -1])
    rates = prior.split(np.exp(np.log(values).mean(axis=0)))[1]
    return prior.kernel(np.r_[variances, rates, last], 1)
