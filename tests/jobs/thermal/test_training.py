"""All seams here are simulated."""

import numpy as np
import pandas as pd
import pytest

from weldwise import load, thermal
from weldwise.errors import InputError

HARDNESS, POSITION = "hardness (HV)", "position (mm)"
QUICK = {"folds": 3, "members": 1, "steps": 15}
SMALL = {"folds": 3, "epochs": 40, "batch": 8}


def mean_model(profiles, hardness, **options):
    return thermal.train(profiles, hardness, model="mean", **options)


def test_the_default_beats_the_mean_profile_and_its_band_holds(model):
    own, mean = model.scores["rmse"]
    assert own < mean / 3
    assert 0.87 <= model.scores["band covers"][0] <= 0.94


def test_welds_that_the_temperatures_do_not_explain_score_no_better_than_the_mean(trial, caplog):
    levels = dict(zip(trial.cuts["weld"].unique(), np.random.default_rng(0).normal(250, 30, 9), strict=True))
    noise = np.random.default_rng(1).normal(0, 2, len(trial.hardness))
    hardness = trial.hardness.assign(**{HARDNESS: trial.hardness["weld"].map(levels) + noise})
    held = thermal.train(trial.profiles, hardness, settings=QUICK).validation
    assert np.mean((held.predicted - held.measured) ** 2) > held.measured.var()


@pytest.mark.parametrize(("name", "settings"), [("auto", QUICK), ("mean", {})])
def test_a_weld_has_no_say_in_its_own_prediction_band_or_bounds(trial, name, settings):
    first = (trial.hardness["weld"] == "simulated-1").to_numpy()
    changed = trial.hardness.assign(**{HARDNESS: trial.hardness[HARDNESS] * (1 + 0.3 * first)})
    before, after = (
        thermal.train(trial.profiles, table, model=name, settings=settings).validation
        for table in (trial.hardness, changed)
    )
    sections = np.array(before.welds) == "simulated-1"
    for part, own in (("predicted", first), ("margin", first), ("baseline", first), ("extremes", sections)):
        np.testing.assert_array_equal(getattr(before, part)[own], getattr(after, part)[own])
        assert not np.allclose(getattr(before, part)[~own], getattr(after, part)[~own])


def test_a_group_only_joins_welds(trial):
    plain = mean_model(trial.profiles, trial.hardness).scores
    pd.testing.assert_frame_equal(mean_model(trial.profiles, trial.hardness, group="section").scores, plain)
    assert mean_model(trial.profiles, trial.hardness, group="speed").scores["rmse"][0] > plain["rmse"][0]


def test_order_units_and_origin_of_the_tables_do_not_matter(trial):
    profiles = trial.profiles.sample(frac=1, random_state=0).iloc[:, ::-1]
    profiles["Slice 2 (K)"] = profiles.pop("slice 2 (°C)") + 273.15
    profiles[POSITION] += 40
    hardness = trial.hardness.sample(frac=1, random_state=1)
    hardness["Distance (µm)"] = (hardness.pop(POSITION) + 40) * 1000
    expected = mean_model(trial.profiles, trial.hardness).scores
    pd.testing.assert_frame_equal(mean_model(profiles, hardness).scores, expected)


def test_traverses_counted_from_their_first_indent_are_noticed_and_can_be_centred(trial):
    positions = trial.hardness[POSITION] - trial.hardness.groupby("section")[POSITION].transform("min")
    hardness = trial.hardness.assign(**{POSITION: positions})
    with pytest.raises(InputError, match="--origin zone"):
        mean_model(trial.profiles, hardness)
    centred, right = (
        mean_model(trial.profiles, hardness, origin="zone"),
        mean_model(trial.profiles, trial.hardness),
    )
    assert np.abs(centred.validation.positions - right.validation.positions).mean() < 0.15


def test_an_input_that_matters_is_used(trial):
    carbon = pd.Series(np.random.default_rng(0).uniform(0.1, 0.3, len(trial.cuts)), trial.cuts["section"])
    hardness = trial.hardness.assign(**{"carbon (%)": trial.hardness["section"].map(carbon)})
    hardness[HARDNESS] += 400 * hardness["carbon (%)"]
    model = thermal.train(trial.profiles, hardness, inputs="carbon", settings=QUICK)
    low, high = (thermal.predict(model, trial.profiles, inputs={"carbon": c}).summary for c in (0.15, 0.25))
    assert (high["highest"] - low["highest"]).mean() == pytest.approx(40, abs=8)
    assert thermal.predict(model, trial.profiles, inputs={"carbon": 0.9}).summary["unfamiliar"].all()
    assert not thermal.predict(model, trial.profiles, input_table=hardness).summary["unfamiliar"].any()
    with pytest.raises(InputError, match="needs the input 'carbon"):
        thermal.predict(model, trial.profiles)


def test_an_lstm_learns_and_is_saved(trial, tmp_path):
    settings = SMALL | {"units": 12, "rate": 0.02, "loss": "shape"}
    model = thermal.train(
        trial.profiles, trial.hardness, model="lstm", settings=settings, output=tmp_path / "m.weld"
    )
    assert model.scores["rmse"][0] < 0.7 * model.scores["rmse"][1]
    tables = [thermal.predict(source, trial.profiles).table for source in (model, load(tmp_path / "m.weld"))]
    pd.testing.assert_frame_equal(*tables)


def test_the_search_keeps_its_best_trial(trial):
    settings = SMALL | {"trials": 2, "max_depth": 1, "max_units": 1, "epochs": 3}
    model = thermal.train(trial.profiles, trial.hardness, model="lstm-search", settings=settings)
    errors = model.validation.errors
    assert len(errors) == 2
    assert list(model.sensors) == [min(errors, key=errors.get)]


@pytest.mark.parametrize(
    ("change", "options", "message"),
    [
        (
            lambda p, h: (p.drop(columns="weld"), h.drop(columns="weld")),
            {},
            "which weld each section is from",
        ),
        (lambda p, h: (p, h[h["speed (mm/s)"] == 3]), {}, "2 separate welds"),
        (lambda p, h: (p, h.assign(section="x" + h["section"])), {}, "No section is in both"),
        (lambda p, h: (p.assign(section=p["section"].str[-5:]), h), {}, "twice"),
        (lambda p, h: (p, h.assign(weld=np.arange(len(h)) % 3)), {}, "one value there"),
        (lambda p, h: (p.filter(regex="^[^s]|section"), h), {}, "0 columns of temperatures"),
        (lambda p, h: (p.assign(layout=p["layout"].where(p.index > 500, "behind 9")), h), {}, "mixes slices"),
        (lambda p, h: (p, h), {"inputs": "hardness"}, "cannot be an input"),
        (lambda p, h: (p, h), {"settings": {"loss": "shape"}}, "cannot take loss="),
        (lambda p, h: (p, h), {"model": "lstm", "settings": {"depth": "many"}}, "cannot take depth='many'"),
        (lambda p, h: (p, h), {"minimum": 300, "maximum": 200}, "must be below"),
    ],
)
def test_bad_training_data_is_refused(trial, change, options, message):
    with pytest.raises(InputError, match=message):
        thermal.train(*change(trial.profiles, trial.hardness), **options)
