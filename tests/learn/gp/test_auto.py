"""The default model on simulated tables."""

import subprocess
import sys
from itertools import product

import numpy as np
import pytest

from weldwise.errors import InputError
from weldwise.files.modelfile import read_model, write_model
from weldwise.learn.frozen import to_state
from weldwise.learn.gp import blending, solving
from weldwise.learn.gp.sites import Sites
from weldwise.learn.gp.stepped import Stepped
from weldwise.learn.groups import equal_rows, grouped_folds
from weldwise.learn.models.auto import Auto
from weldwise.learn.predictor import Predictor
from weldwise.learn.trees import Trees
from weldwise.learn.validation import held_out_forecast, r_squared

CUBE = np.array(list(product([-1.0, 0, 1], repeat=3)))


def bead(x):
    return 5 + 2 * x[:, 0] - x[:, 1] ** 2 + x[:, 0] * x[:, 2]


def stepped(x):
    return 3.0 * (x[:, 0] > 0.2) * (x[:, 1] > -0.3) + x[:, 2]


@pytest.fixture(scope="module")
def with_trees(samples):
    x = np.random.default_rng(1).uniform(-1, 1, (200, 3))
    return Auto().train(samples(x, stepped(x)))


@pytest.mark.parametrize("rows", [30, 120])
def test_noise_free_data_is_reproduced(samples, rng, rows):
    x, new = rng.uniform(-1, 1, (rows, 3)), rng.uniform(-1, 1, (100, 3))
    forecast = Auto().train(samples(x, bead(x))).forecast(new)
    np.testing.assert_allclose(forecast.mean[:, 0], bead(new), atol=0.02)
    assert 0 < forecast.noise[0] < 0.02


@pytest.mark.parametrize(("rows", "tables"), [(12, 25), (30, 15), (150, 3)])
def test_intervals_cover_new_welds_and_noise_is_found(samples, rng, rows, tables):
    inside, noises = [], []
    for _ in range(tables):
        x = rng.uniform(-1, 1, (rows + 300, 3))
        y = bead(x) + 0.3 * rng.normal(size=len(x))
        forecast = Auto().train(samples(x[:rows], y[:rows])).forecast(x[rows:]).response(0)
        low, high = forecast.interval(0.9)
        inside.append(np.mean((low < y[rows:]) & (y[rows:] < high)))
        noises.append(forecast.noise[0])
        assert (forecast.scale >= forecast.noise).all()
    assert 0.85 < np.mean(inside) < 0.95
    assert np.median(noises) == pytest.approx(0.3, rel=0.3)


@pytest.mark.parametrize(("settings", "tables"), [(15, 8), (90, 1)])
def test_replicated_pure_noise_has_no_skill(samples, rng, settings, tables):
    scores = []
    for _ in range(tables):
        x, y = rng.normal(size=(settings, 4)).repeat(3, axis=0), rng.normal(size=settings).repeat(3)
        table = samples(x, y + 0.05 * rng.normal(size=len(y)))
        forecast = held_out_forecast(Auto(), table, grouped_folds(table.groups, 5))
        scores.append(r_squared(y, forecast.mean[:, 0]))
    assert np.mean(scores) < 0.03


def test_no_inner_split_parts_a_group(samples, rng, monkeypatch):
    seen, held_out = [], blending._held_out

    def spy(kernel, training, held, seed):
        seen.append({*training.x[:, 0]} & {*held.x[:, 0]})
        return held_out(kernel, training, held, seed)

    monkeypatch.setattr(blending, "_held_out", spy)
    plates = np.arange(80) // 4
    Auto().train(samples(np.c_[plates, rng.normal(size=80)], plates + rng.normal(size=80), groups=plates))
    assert seen == [set()] * 5


@pytest.mark.parametrize("rows", [25, 100])
def test_order_and_units_change_nothing(samples, rng, rows):
    x = np.c_[rng.uniform(-1, 1, (rows, 2)), rng.lognormal(size=rows), rng.integers(3, size=rows)]
    y = stepped(x) + x[:, 3] + 0.2 * rng.normal(size=rows)
    first = Auto().train(samples(x, y, levels=(0, 0, 0, 3))).forecast(x)
    other = np.c_[2 - x[:, 3], 1000 * x[:, 2], 1.8 * x[:, 1] + 32, x[:, 0] / 25.4]
    order = rng.permutation(rows)
    second = Auto().train(samples(other[order], 145 * y[order] - 7, levels=(3, 0, 0, 0))).forecast(other)
    np.testing.assert_allclose((second.mean + 7) / 145, first.mean, atol=0.02)
    np.testing.assert_allclose(second.scale / 145, first.scale, rtol=0.05)


AWKWARD = {
    "six identical centre runs": lambda x, y: (np.r_[x, np.zeros((6, 3))], np.r_[y, np.full(6, 5.0)]),
    "every row twice": lambda x, y: (x.repeat(2, axis=0), y.repeat(2)),
    "constant and empty columns": lambda x, y: (np.c_[x, np.ones(len(x)), np.full(len(x), np.nan)], y),
    "a copied column": lambda x, y: (np.c_[x, x], y),
    "gaps": lambda x, y: (np.where(x > 0.8, np.nan, x), np.c_[y, np.where(y > 5, y, np.nan)]),
    "no column that varies": lambda x, y: (0 * x, y),
    "a constant response": lambda x, y: (x, np.c_[0 * y, 0 * y + 0.1]),
    "zeros and ones": lambda x, y: (x, y > 5),
    "four settings": lambda x, y: (x[:4], y[:4]),
    "one row": lambda x, y: (x[:1], y[:1]),
    "a mistyped input": lambda x, y: (np.r_[x, [[624, 0, 0]]], np.r_[y, 5]),
    "extreme sizes": lambda x, y: (x * [1e-12, 1, 1e12], y * 1e-15),
}


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("rows", [15, 70])
@pytest.mark.parametrize("case", AWKWARD)
def test_awkward_tables_fit(samples, rng, case, rows):
    x = rng.uniform(-1, 1, (rows, 3))
    table = samples(*AWKWARD[case](x, bead(x)))
    predictor = Auto().train(table)
    forecast = predictor.forecast(table.x)
    np.testing.assert_array_equal(forecast.mean, predictor.predict(table.x))
    assert np.isfinite([forecast.mean, forecast.scale]).all()
    assert (forecast.scale > 0).all()
    errors = np.sqrt(np.nanmean((forecast.mean - table.y) ** 2, axis=0))
    assert (errors <= 1.001 * np.nanstd(table.y, axis=0) + 1e-12).all()


def test_a_response_without_values_is_refused(samples):
    with pytest.raises(InputError, match="no measured value"):
        Auto().train(samples(CUBE, np.c_[bead(CUBE), np.full(27, np.nan)]))


def test_an_unseen_level_is_less_sure_than_a_known_one(samples, rng):
    x = np.c_[CUBE[:, 0], CUBE[:, 1] + 1]
    y = x[:, 0] + np.array([0, 4, 1])[x[:, 1].astype(int)] + 0.1 * rng.normal(size=27)
    forecast = Auto().train(samples(x, y, levels=(0, 4))).forecast(np.array([[0, 1], [0, np.nan], [0, 3]]))
    assert forecast.mean[0, 0] == pytest.approx(4, abs=0.2)
    assert ((forecast.mean[1:] > 0) & (forecast.mean[1:] < 4)).all()
    assert (forecast.scale[1:] > 5 * forecast.scale[0]).all()


def test_far_from_the_runs_the_mean_stays_near_them_and_the_interval_covers_the_trend(samples, rng):
    y = 10 * CUBE[:, 0] + 0.1 * rng.normal(size=27)
    forecast = Auto().train(samples(CUBE, y)).forecast(np.array([[1.5, 0, 0], [30, 0, 0]]))
    assert forecast.mean[:, 0] == pytest.approx([15, 20], abs=0.7)
    assert forecast.interval(0.9)[1][1, 0] > 300


@pytest.mark.parametrize("least", [0.0, 0.3])
def test_a_response_that_was_never_negative_is_not_predicted_so(samples, least):
    depth, beyond = least + 2 * (1 + CUBE[:, 0]), np.array([[-1.5, 0, 0]])
    forecast = Auto().train(samples(CUBE, np.c_[depth, depth - 1])).forecast(beyond)
    assert forecast.mean[0] == pytest.approx([0, least - 2], abs=0.02)
    assert forecast.interval(0.9)[0][0, 0] < least - 1


def test_the_stored_trees_are_the_checked_ones_and_follow_a_trend(rng):
    x = rng.uniform(-1, 1, (200, 3))
    companion = Stepped.fit(Sites.collapse(x, stepped(x), np.arange(200)), seed=0)
    stored = x @ companion.slopes + Trees.averaging(companion.trees).predict(x)[:, 0]
    np.testing.assert_allclose(stored, companion.predict(x), atol=1e-9)
    near, far = companion.predict(np.array([[0, 0, 1.0], [0, 0, 2]])) * stepped(x).std()
    assert far - near == pytest.approx(1, abs=0.3)


def test_between_two_levels_the_interval_allows_for_an_unseen_bend(samples, rng):
    corners, inside = np.array(list(product([-1.0, 1], repeat=3))).repeat(2, axis=0), []
    for _ in range(30):
        x = np.r_[corners[2:], rng.uniform(-1, 1, (50, 3))]
        y = x @ rng.normal(size=3) + x**2 @ rng.normal(0, 0.5, 3) + 0.1 * rng.normal(size=len(x))
        low, high = Auto().train(samples(x[:14], y[:14])).forecast(x[14:]).response(0).interval(0.9)
        inside.append(np.mean((low < y[14:]) & (y[14:] < high)))
    assert 0.8 < np.mean(inside) < 0.97


def test_two_unevenly_used_levels_do_not_invent_a_bend(samples, rng):
    x = np.c_[np.arange(20) < 3, rng.uniform(-1, 1, 20)]
    predictor = Auto().train(samples(x, 4 * x[:, 0] + x[:, 1] + 0.05 * rng.normal(size=20)))
    assert predictor.predict(np.array([[0.5, 0]]))[0, 0] == pytest.approx(2, abs=0.15)


def test_trees_join_in_only_where_they_help(samples, rng, with_trees):
    x = rng.uniform(-1, 1, (200, 3))
    assert with_trees.responses[0].blend.share > 0.4
    assert not Auto().train(samples(x, bead(x) + 0.05 * rng.normal(size=200))).responses[0].blend.trees


def test_more_sites_than_can_be_solved_exactly(samples, rng, monkeypatch):
    for module in (solving, blending):
        monkeypatch.setattr(module, "MOST_EXACT", 100)
    monkeypatch.setattr(solving, "_BASIS", 60)
    x = rng.uniform(-1, 1, (2400, 3))
    y = bead(x) + np.sin(3 * x[:, 1]) + 0.3 * rng.normal(size=len(x))
    forecast = Auto().train(samples(x[:400], y[:400])).forecast(x[400:]).response(0)
    low, high = forecast.interval(0.9)
    assert np.std(forecast.mean - y[400:]) < 0.34
    assert 0.85 < np.mean((low < y[400:]) & (y[400:] < high)) < 0.95


def test_a_stored_model_forecasts_the_same(with_trees, tmp_path):
    write_model(tmp_path / "model.weld", "test", to_state(with_trees))
    state = read_model(tmp_path / "model.weld")[1]
    loaded, original = Predictor.model_validate(state).forecast(CUBE), with_trees.forecast(CUBE)
    np.testing.assert_allclose([loaded.mean, loaded.scale], [original.mean, original.scale], rtol=1e-9)
    state["responses"][0]["process"]["weights"] = np.zeros(3)
    with pytest.raises(ValueError, match="differ in size"):
        Predictor.model_validate(state)


def test_any_number_of_rows_is_predicted(samples, rng):
    predictor, x = Auto().train(samples(CUBE, bead(CUBE))), rng.uniform(-1, 1, (9000, 3))
    np.testing.assert_allclose(predictor.predict(x)[-5:], predictor.predict(x[-5:]), atol=1e-8)
    assert predictor.forecast(x[:0]).mean.shape == (0, 1)


def test_a_small_fit_imports_nothing_heavy():
    script = """
import sys, numpy as np
from weldwise.learn.models.auto import Auto, Samples
x = np.random.default_rng(0).random((30, 3))
Auto().train(Samples(x=x, y=x[:, :1], groups=np.arange(30), levels=(0, 0, 0))).forecast(x).interval()
print([name for name in ("sklearn", "jax", "scipy.stats", "scipy.optimize", "treelite") if name in sys.modules])
"""
    assert subprocess.check_output([sys.executable, "-c", script], text=True).strip() == "[]"


def test_training_twice_gives_the_same_model(samples, rng):
    table = samples(CUBE, bead(CUBE) + rng.normal(size=27), groups=equal_rows(CUBE[:, :2]))
    np.testing.assert_array_equal(Auto().train(table).predict(CUBE), Auto().train(table).predict(CUBE))
