"""The published methods against scikit-learn, SciPy and plain algebra."""

from concurrent.futures import ThreadPoolExecutor
from itertools import islice

import numpy as np
import pytest
from scipy.optimize import least_squares
from sklearn import ensemble, linear_model, svm
from sklearn.preprocessing import MinMaxScaler, StandardScaler

from weldwise.errors import InputError
from weldwise.learn.estimates import inner_folds, parts_of
from weldwise.learn.models import MODELS
from weldwise.learn.models.forest import Forest
from weldwise.learn.networks import marquardt
from weldwise.learn.networks.adam import Descent, _descend
from weldwise.learn.samples import Samples
from weldwise.learn.search import best_of

RANDOM = np.random.default_rng(0)
X, NEW = RANDOM.uniform(10, 20, (2, 40, 3))
Y = np.sin(X[:, 0] / 2) + X[:, 1] / 5 + 0.05 * RANDOM.normal(size=40)
SAMPLES = Samples(x=X, y=Y[:, None], groups=np.arange(40), levels=(0, 0, 0))
UNIT = MinMaxScaler().fit(X)


def predicted(name, **settings):
    return MODELS[name](**settings).train(SAMPLES).predict(NEW)[:, 0]


def history(name, **settings):
    return parts_of(MODELS[name](**settings).train(SAMPLES))[0].estimate.history


@pytest.mark.parametrize(
    ("name", "peer"),
    [("ridge", linear_model.Ridge(1.15)), ("forest", ensemble.RandomForestRegressor(random_state=42))],
)
def test_defaults_equal_scikit_learn_with_the_papers_settings(name, peer):
    np.testing.assert_allclose(predicted(name), peer.fit(UNIT.transform(X), Y).predict(UNIT.transform(NEW)))


def test_svr_equals_scikit_learn():
    peer = svm.SVR().fit(UNIT.transform(X), StandardScaler().fit_transform(Y[:, None])[:, 0])
    np.testing.assert_allclose(
        predicted("svr"), peer.predict(UNIT.transform(NEW)) * Y.std() + Y.mean(), atol=1e-3
    )


def test_boosting_equals_scikit_learn():
    # With one input no two splits tie, so rounding cannot choose between them.
    expected = ensemble.GradientBoostingRegressor(n_estimators=30).fit(X[:, :1], Y).predict(NEW[:, :1])
    ours = Forest(trees=30).grow_boosting(X[:, :1], Y, seed=0).predict(NEW[:, :1])
    np.testing.assert_allclose(ours[:, 0], expected)


def test_stacking_agrees_with_scikit_learn_on_the_same_folds():
    kinds = ensemble.RandomForestRegressor, ensemble.GradientBoostingRegressor
    learners = [(kind.__name__, kind(n_estimators=20, random_state=42)) for kind in kinds]
    peer = ensemble.StackingRegressor(learners, linear_model.LinearRegression(), cv=inner_folds(SAMPLES, 0))
    expected = peer.fit(UNIT.transform(X), Y).predict(UNIT.transform(NEW))
    # Scaling inside each fold rounds differently, which breaks ties between splits differently.
    assert np.abs(predicted("stacking", trees=20) - expected).mean() < 0.05 * Y.std()


def test_adam_equals_its_definition_and_ignores_gaps_and_filling():
    x, y = RANDOM.random((2, 6, 2))
    weights = np.array([[1.0, 2.0]] * 5 + [[1.0, 0.0]])
    descent = Descent(x, y, weights, hidden=[5], dropout=(), head="linear", rate=0.01, random=RANDOM)
    values = [np.float64(part) for layer in descent.layers() for part in (layer.weights, layer.bias)]
    batches = np.array([[0, 1, 2, 3], [4, 5, -1, -1]] * 10)
    first, second = [0] * 4, [0] * 4
    for step, rows in enumerate((batch[batch >= 0] for batch in batches), 1):
        hidden = np.maximum(x[rows] @ values[0] + values[1], 0)
        outer = 2 * weights[rows] * (hidden @ values[2] + values[3] - y[rows]) / len(rows)
        inner = outer @ values[2].T * (hidden > 0)
        for i, slope in enumerate([x[rows].T @ inner, inner.sum(0), hidden.T @ outer, outer.sum(0)]):
            first[i], second[i] = 0.9 * first[i] + 0.1 * slope, 0.999 * second[i] + 0.001 * slope**2
            values[i] -= 0.01 * first[i] / (1 - 0.9**step) / (np.sqrt(second[i] / (1 - 0.999**step)) + 1e-7)
    descent.learn(batches)
    np.testing.assert_allclose(descent.layers()[0].weights, values[0], atol=1e-4)
    np.testing.assert_allclose(descent.layers()[1].weights, values[2], atol=1e-4)


def test_one_compilation_serves_any_number_of_rows_and_both_of_paper_001s_networks():
    MODELS["mtnn-curriculum"](epochs=2).train(SAMPLES)
    compiled = _descend._cache_size()
    MODELS["ann"](epochs=3).train(SAMPLES.take(np.arange(23)))
    assert _descend._cache_size() == compiled


def test_the_curriculum_runs_from_high_to_low_by_the_weighted_responses():
    y = np.array([[0.1, 0.9], [0.6, 0.2], [0.5, 0.0], [1.0, 1.0], [0.0, 0.0]])
    weights = np.array([[3, 1], [3, 1], [3, 0], [3, 1], [3, 1]]) * [1, 1.1]
    batches = MODELS["mtnn-curriculum"](epochs=2)._batches(np.arange(5), y, weights, RANDOM)
    assert batches.tolist() == [[[3, 2, 1, 0], [4, -1, -1, -1]]] * 2


def test_a_sigmoid_head_stays_inside_the_training_range():
    far = MODELS["mtnn-curriculum"](epochs=20).train(SAMPLES).predict(NEW * 50)
    assert Y.min() - 1e-9 <= far.min() <= far.max() <= Y.max() + 1e-9


def test_mtnn_records_both_losses_and_counts_its_weights():
    curves = history("mtnn")
    assert len(curves["training"]) == len(curves["validation"]) == 50
    assert curves["validation"][-1] < curves["validation"][0] / 2
    with pytest.raises(InputError, match="loss_weights has 2"):
        predicted("mtnn", loss_weights=(1, 2))


def test_marquardt_reaches_scipys_minimum():
    x = RANDOM.uniform(-1, 1, (60, 2))
    true = marquardt.initial_weights(2, 2, RANDOM)
    y, start = marquardt.output(true, x) + 0.001 * RANDOM.normal(size=60), true + 0.05
    *_, last = islice(marquardt.descend(start, x, y, mu=0.001), 300)
    peer = least_squares(lambda weights: marquardt.output(weights, x) - y, start, method="lm")
    np.testing.assert_allclose(marquardt.output(last.weights, x), marquardt.output(peer.x, x), atol=1e-5)


@pytest.mark.parametrize("rows", [5, 40])
@pytest.mark.parametrize("penalty", [0, 0.3])
def test_a_step_solves_the_damped_normal_equations(rows, penalty):
    x, y = RANDOM.uniform(-1, 1, (rows, 2)), RANDOM.normal(size=rows)
    start = marquardt.initial_weights(2, 3, RANDOM)
    _, moved = islice(marquardt.descend(start, x, y, mu=0.001, penalty=penalty), 2)
    nudges = 1e-6 * np.eye(len(start))
    slopes = (
        np.array([marquardt.output(start + d, x) - marquardt.output(start - d, x) for d in nudges]).T / 2e-6
    )
    damped = slopes.T @ slopes + (10 * moved.mu + penalty) * np.eye(len(start))
    step = np.linalg.solve(damped, slopes.T @ (y - marquardt.output(start, x)) - penalty * start)
    np.testing.assert_allclose(moved.weights, start + step, atol=1e-5)


def test_lm_stops_after_six_checks_and_mu_moves_by_tens():
    curves = history("lm", gradient_floor=0)
    assert curves["validation checks"][-1] == 6
    assert curves["validation"].argmin() == len(curves["mu"]) - 7
    assert curves["mu"][0] == 0.001
    np.testing.assert_allclose(np.log10(curves["mu"]), np.log10(curves["mu"]).round())


def test_lm_splits_70_15_15_by_group():
    groups = np.repeat(range(40), 2)
    parts = MODELS["lm"]()._split(groups, 0)
    assert {name: len(set(groups[rows])) for name, rows in parts.items()} == {
        "training": 28,
        "validation": 6,
        "test": 6,
    }


def test_bayesian_intervals_widen_away_from_the_runs():
    predictor = MODELS["bayesian-ann"]().train(SAMPLES)
    near, far = predictor.forecast(np.array([[15.0, 15, 15], [30, 2, 30]])).scale[:, 0]
    assert far > 2 * near


def test_the_search_finds_a_size_that_can_follow_the_curve():
    x = np.linspace(0, 12, 60)[:, None]
    wavy = Samples(x=x, y=np.sin(x), groups=np.arange(60), levels=(0,))
    searched = MODELS["lm"](hidden=1, search=True, epochs=20).train(wavy)
    assert np.abs(searched.predict(x) - wavy.y).mean() < 0.05
    fits = [MODELS[name]().surface for name in ("linear", "quadratic")]
    with ThreadPoolExecutor(2) as executor:
        assert (
            best_of(fits, Samples(x=x, y=x**2, groups=wavy.groups, levels=(0,)), executor=executor) is fits[1]
        )
