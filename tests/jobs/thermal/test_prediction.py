"""All seams here are simulated."""

import numpy as np
import pandas as pd
import pytest

from weldwise import load, thermal
from weldwise.errors import InputError, ModelFileError
from weldwise.files.modelfile import read_model, write_model
from weldwise.jobs.thermal.verdicts import zone

HARDNESS, POSITION = "hardness (HV)", "position (mm)"
SLICES = ["slice 1 (°C)", "slice 2 (°C)", "slice 3 (°C)"]


@pytest.fixture(scope="module")
def prediction(model, unseen):
    return thermal.predict(model, unseen.profiles)


def at_indents(table, hardness, part):
    curves = table.groupby("section", sort=False)
    indents = hardness.groupby("section", sort=False)[POSITION]
    pairs = zip(curves, indents, strict=True)
    return np.concatenate(
        [np.interp(x, rows[POSITION], rows[f"{HARDNESS} {part}"]) for (_, rows), (_, x) in pairs]
    )


def test_the_band_covers_unseen_welds(prediction, unseen):
    low, high = (at_indents(prediction.table, unseen.hardness, part) for part in ("low", "high"))
    assert 0.87 <= unseen.hardness[HARDNESS].between(low, high).mean() <= 0.94


def test_local_changes_that_show_in_the_temperature_are_found(prediction, unseen):
    change = unseen.truth["true"] - unseen.truth["undisturbed"]
    errors = at_indents(prediction.table, unseen.hardness, "predicted") - unseen.truth["true"]
    local = change.abs() > 15
    assert local.sum() > 20
    assert errors[local].abs().mean() < 0.5 * change[local].abs().mean()


def test_verdicts_are_seldom_wrong(prediction, unseen):
    hardest = unseen.hardness.groupby("section", sort=False)[HARDNESS].max().to_numpy()
    passed = prediction.summary["verdict"] == "pass"
    assert passed.sum() > 30
    assert (hardest > 440).sum() > 10
    assert (hardest[passed] > 440).mean() <= 0.05


@pytest.mark.parametrize(
    ("limits", "verdict"),
    [({"maximum": 380}, "fail"), ({"minimum": 220}, "fail"), ({"minimum": 120, "maximum": 520}, "pass")],
)
def test_clear_cases(model, trial, limits, verdict):
    assert set(thermal.predict(model, trial.profiles, **limits).summary["verdict"]) == {verdict}


def test_spikes_that_a_pointwise_band_ignores_prevent_a_pass(trial):
    hardness = trial.hardness.assign(
        **{HARDNESS: np.random.default_rng(0).normal(174, 4, len(trial.hardness))}
    )
    hardness.loc[hardness.groupby("section").nth(15).index[::9], HARDNESS] = 319
    model = thermal.train(trial.profiles, hardness, model="mean", maximum=250, origin="shared")
    prediction = thermal.predict(model, trial.profiles)
    assert prediction.table[f"{HARDNESS} high"].max() < 250
    assert "pass" not in set(prediction.summary["verdict"])
    assert model.scores["false passes"][0] == 0


def test_few_sections_never_pass(trial):
    hardness = trial.hardness[trial.hardness["section"].str.endswith("cut 1")]
    model = thermal.train(trial.profiles, hardness, model="mean", maximum=900)
    assert set(thermal.predict(model, trial.profiles).summary["verdict"]) == {"review"}


@pytest.mark.parametrize(
    ("change", "reason"),
    [
        (lambda t: t.assign(**{name: t[name] * 1.6 for name in SLICES}), "hotter or colder"),
        (lambda t: t.assign(**dict.fromkeys(SLICES, 25.0)), "no seam"),
        (lambda t: t.assign(**{SLICES[1]: t[SLICES[1]] + 300 * t[POSITION].between(7, 8)}), "shaped unlike"),
        (lambda t: t[t[POSITION].abs() < 6], "too short"),
        (lambda t: t[~t[POSITION].between(2, 5)], "long gap"),
    ],
)
def test_an_unfamiliar_profile_is_marked_and_never_passes(model, unseen, change, reason):
    section = unseen.profiles[unseen.profiles["section"] == "simulated-3 cut 5"]
    assert thermal.predict(model, section, maximum=2000).summary["verdict"].item() == "pass"
    summary = thermal.predict(model, change(section), maximum=2000).summary
    assert reason in summary["unfamiliar"].item()
    assert summary["verdict"].item() == "review"


def test_positions_ascend_and_stay_in_the_inputs_coordinates(model, unseen, prediction):
    moved = unseen.profiles.assign(**{POSITION: unseen.profiles[POSITION] + 25})
    shifted = thermal.predict(model, moved.sort_values(POSITION, ascending=False, kind="stable"))
    table = shifted.table.set_index("section").loc[prediction.table["section"].unique()]
    np.testing.assert_allclose(table[POSITION], prediction.table[POSITION] + 25)
    np.testing.assert_allclose(table[f"{HARDNESS} high"], prediction.table[f"{HARDNESS} high"], atol=0.02)


@pytest.mark.parametrize(("depth", "kind"), [(-60, "softened"), (150, "hardened")])
def test_the_zone_is_measured_at_half_its_depth(depth, kind):
    y = np.linspace(-10, 10, 129)
    found = zone(y, 200 + depth * np.exp(-0.5 * (y / 2) ** 2), np.full(129, 4.0))
    assert found == (kind, pytest.approx(4 * np.sqrt(2 * np.log(2)), abs=0.01))


def test_frames_give_what_their_extracted_table_gives(model, unseen, prediction):
    weld = unseen.welds[2]
    cuts = unseen.cuts[unseen.cuts["weld"] == weld.name]["along (mm)"].tolist()
    direct = thermal.predict(
        model, weld.recording(), thermal.Slicing(pixel=0.25), speed=weld.speed, cuts=cuts
    )
    expected = prediction.summary[prediction.summary["weld"] == weld.name]
    np.testing.assert_allclose(direct.summary["highest"], expected["highest"], atol=0.3)


def test_slices_keep_their_distances_with_another_camera(model, unseen):
    recording = unseen.welds[2].recording(pixel=0.125, shape=(336, 288))
    options = {"speed": unseen.welds[2].speed, "cuts": [50]}
    assert thermal.predict(model, recording, thermal.Slicing(pixel=0.125), **options).doubts == []
    with pytest.raises(InputError, match="Extract them as in training"):
        thermal.predict(model, recording, thermal.Slicing(pixel=0.125, offsets=[50]), **options)


def test_a_saved_model_predicts_the_same_and_an_altered_one_is_refused(model, unseen, prediction, tmp_path):
    model.save(path := tmp_path / "m.weld")
    pd.testing.assert_frame_equal(thermal.predict(load(path), unseen.profiles).table, prediction.table)
    kind, state = read_model(path)
    next(iter(state["sensors"].values()))["shift"] = np.zeros(2)
    write_model(path, kind, state)
    with pytest.raises(ModelFileError, match="damaged"):
        load(path)


def test_scores_refuse_sections_that_the_model_has_seen(model, trial, unseen, prediction):
    with pytest.raises(InputError, match="was trained on section"):
        thermal.score(model, trial.hardness, profiles=trial.profiles)
    scores = thermal.score([model, prediction.table], unseen.hardness, profiles=unseen.profiles).summary
    assert scores["model"].tolist() == ["auto", "predicted", "mean profile"]
    assert scores["dtw"][0] == pytest.approx(scores["dtw"][1], abs=0.1)
    assert scores["dtw"][0] < scores["dtw"][2] / 2


def test_a_table_of_predictions_is_scored_from_the_first_indent_too(unseen, prediction):
    shifted = unseen.hardness.assign(**{"position (mm)": unseen.hardness["position (mm)"] + 10})
    with pytest.raises(InputError, match="--origin zone"):
        thermal.score(prediction.table, shifted)
    found, expected = (
        thermal.score(prediction.table, shifted, origin="zone"),
        thermal.score(prediction.table, unseen.hardness),
    )
    assert found.summary["mean error"][0] == pytest.approx(expected.summary["mean error"][0], rel=0.15)


def test_a_wide_band_stops_at_zero(model, unseen):
    half = unseen.profiles[unseen.profiles[POSITION] > 0]
    found = thermal.predict(model, half)
    assert found.summary["lowest bound"].min() == 0
    assert found.table[f"{HARDNESS} low"].min() >= 0


def test_false_passes_are_not_counted_where_nothing_could_pass():
    few = thermal.simulate("steel", welds=3, sections=2)
    assert "false passes" not in thermal.train(few.profiles, few.hardness, model="mean", maximum=440).scores


def test_scores_refuse_other_cuts_of_a_weld_that_the_model_has_seen(trial):
    first = trial.hardness["section"].str.endswith("cut 1")
    model = thermal.train(trial.profiles, trial.hardness[~first], model="mean")
    with pytest.raises(InputError, match="other cuts of weld 'simulated-1'"):
        thermal.score(model, trial.hardness[first], profiles=trial.profiles)
