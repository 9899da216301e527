import numpy as np
import pytest

from weldwise.learn.shapley import shapley_values


def process(x):
    return np.column_stack([x[:, 0] * x[:, 1] + np.sin(x[:, 2] * x[:, 0] * x[:, 1]), x[:, 1] ** 2 - x[:, 2]])


@pytest.mark.parametrize(("designed", "background"), [(True, 14), (False, 14), (False, 9)])
def test_exact_values_equal_shap(designed, background):
    import shap

    rng = np.random.default_rng(0)
    x = rng.integers(0, 3, (14, 4)).astype(float) if designed else rng.normal(size=(14, 4))
    ours = shapley_values(process, x, x[:background])
    theirs = shap.explainers.Exact(process, shap.maskers.Independent(x[:background]))(x, silent=True)
    assert ours.exact
    np.testing.assert_allclose(ours.values, theirs.values, atol=1e-10)
    np.testing.assert_allclose(ours.base, theirs.base_values[0])


@pytest.mark.parametrize("seed", range(3))
def test_sampled_values_add_up_and_approach_the_exact_ones(seed):
    x = np.random.default_rng(seed).normal(size=(12, 10))
    exact = shapley_values(process, x, x)
    sampled = shapley_values(process, x, x, budget=60_000, seed=seed)
    assert exact.exact
    assert not sampled.exact
    np.testing.assert_allclose(sampled.values.sum(axis=1) + sampled.base, process(x), atol=1e-10)
    np.testing.assert_allclose(sampled.values, exact.values, atol=0.05)
    assert not sampled.values[:, 3:].any()


def test_a_gap_is_a_value_like_any_other():
    x = np.array([[1.0, np.nan], [2.0, 1.0], [1.0, 1.0], [2.0, np.nan]])
    found = shapley_values(lambda rows: rows[:, :1] + np.isnan(rows[:, 1:]), x, x)
    np.testing.assert_allclose(found.values[0, :, 0], [-0.5, 0.5])
