import numpy as np
import pytest
from scipy import stats
from scipy.optimize import approx_fprime
from sklearn.gaussian_process import GaussianProcessRegressor
from sklearn.gaussian_process.kernels import DotProduct, Matern

from weldwise.learn.gp import solving
from weldwise.learn.gp.averaging import _Covariances
from weldwise.learn.gp.kernel import Kernel
from weldwise.learn.gp.mode import evidence_and_gradient
from weldwise.learn.gp.prior import Prior
from weldwise.learn.gp.probit import propagated
from weldwise.learn.gp.sampling import sample_posterior
from weldwise.learn.gp.sites import Sites
from weldwise.learn.groups import equal_rows

RATES = np.array([0.5, 2.0, 0.1])
KERNEL = Kernel(
    pairs=np.empty((0, 2), int),
    centres=np.empty(0),
    variances=np.full(4, 0.7),
    rates=RATES,
    amplitude=1.3,
    group=0,
    noise=0.05,
)


def replicated(rng, count):
    x = np.repeat(rng.normal(size=(count, 3)), rng.integers(1, 4, count), axis=0)
    return x, np.sin(x[:, 0]) + x[:, 1] * x[:, 2] / 3 + 0.2 * rng.normal(size=len(x))


def test_collapsed_replicates_give_scikit_learns_posterior(rng):
    x, y = replicated(rng, 25)
    sites, new = Sites.collapse(x, y, equal_rows(x)), rng.normal(size=(700, 3))
    kernel = 0.7 * DotProduct(1) + 1.3 * Matern(np.sqrt(3 / RATES), nu=1.5)
    peer = GaussianProcessRegressor(kernel, alpha=0.05, optimizer=None)
    mean, deviation = peer.fit(x, (y - sites.centre) / sites.spread).predict(new, return_std=True)
    process = solving.conditioned(KERNEL, sites)
    np.testing.assert_allclose(process.mean(new), mean, atol=1e-5)
    np.testing.assert_allclose(process.variance(new), deviation**2, atol=1e-5)


def test_a_basis_of_sites_comes_close_to_the_exact_mean(rng, monkeypatch):
    x, y = replicated(rng, 600)
    sites, new = Sites.collapse(x, y, equal_rows(x)), rng.uniform(-1, 1, size=(200, 3))
    exact = solving.conditioned(KERNEL, sites).mean(new)
    monkeypatch.setattr(solving, "MOST_EXACT", 200)
    monkeypatch.setattr(solving, "_BASIS", 200)
    projected = solving.conditioned(KERNEL, sites)
    subset = solving.conditioned(KERNEL, sites.thinned(200))
    assert len(projected.sites) == 200
    assert np.std(projected.mean(new) - exact) < 0.6 * np.std(subset.mean(new) - exact)


@pytest.fixture
def grouped(rng):
    x, y = replicated(rng, 150)
    sites = Sites.collapse(x, y, equal_rows(x) // 3)
    prior = Prior.over(sites, np.array([0, 1, 1]), sparsity=1)
    return sites, prior, 0.5 * rng.normal(size=len(prior.loadings))


def test_the_gradient_matches_finite_differences(grouped):
    sites, prior, z = grouped
    numeric = approx_fprime(z, lambda at: evidence_and_gradient(sites, prior, prior.values(at))[0], 1e-6)
    analytic = prior.loadings @ evidence_and_gradient(sites, prior, prior.values(z))[1]
    np.testing.assert_allclose(analytic, numeric, atol=5e-3)


def test_batched_and_single_evidence_agree(grouped):
    sites, prior, z = grouped
    single = evidence_and_gradient(sites, prior, prior.values(z))[0]
    assert _Covariances(sites, prior).log_evidence(z[None]) == pytest.approx(single, abs=1e-5)


def test_the_sampler_finds_a_known_posterior(rng):
    draws = sample_posterior(lambda z: -2 * (z[:, 0] - 2) ** 2, 6, rng, steps=22)
    np.testing.assert_allclose(draws.mean(axis=0), [1.6, 0, 0, 0, 0, 0], atol=0.25)
    np.testing.assert_allclose(draws.std(axis=0), [0.2**0.5, 1, 1, 1, 1, 1], rtol=0.25)


@pytest.mark.parametrize(("yes", "welds"), [(1, 1), (3, 10), (0, 8), (40, 2000)])
def test_propagation_matches_quadrature_at_one_site(yes, welds):
    x = np.zeros((welds, 3))
    site = Sites.collapse(x, np.zeros(welds), np.zeros(welds, int))
    shares = Sites(**vars(site) | {"y": np.array([yes / welds]), "counts": np.array([welds])})
    kernel = KERNEL.replace(noise=1)
    normal, log_evidence = propagated(kernel, shares, -0.3)
    latent = np.linspace(-8, 8, 8001)
    chance = stats.norm.cdf(latent - 0.3)
    density = stats.norm.pdf(latent, scale=2**0.5) * chance**yes * (1 - chance) ** (welds - yes)
    assert log_evidence == pytest.approx(np.log(np.trapezoid(density, latent)), abs=0.1)
    mean = solving.conditioned(kernel, normal).mean(x[:1])
    assert mean == pytest.approx(np.average(latent, weights=density), abs=0.05)
