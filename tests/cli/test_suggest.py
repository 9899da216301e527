import runpy
from itertools import product

import numpy as np
import pandas as pd
import pytest

import weldwise

GRID = pd.DataFrame(
    product([100, 110, 120, 130], [1, 2, 3], ["A", "B"]), columns=["current (A)", "gap", "gas"]
)
STEPS = "--step", "current=10", "--step", "gap=1"


def keys(frame):
    return set(frame[list(GRID)].itertuples(index=False))


@pytest.fixture(scope="module")
def made():
    runs = GRID.iloc[[0, 3, 4, 7, 8, 11, 13, 14, 17, 18, 21, 22]]
    return runs.assign(strength=runs["current (A)"] - 5 * runs["gap"] + 4 * (runs["gas"] == "B"))


@pytest.fixture(scope="module")
def model(made, tmp_path_factory):
    path = tmp_path_factory.mktemp("suggest") / "model.weld"
    weldwise.fit(made, "strength", factors=list(GRID), output=path)
    return path


def test_the_best_untried_setting_comes_first(cli, model):
    table = cli("suggest", model, "--goal", "max strength", "-n", 2, *STEPS).table
    assert list(table)[:6] == [*GRID, "strength predicted", "strength low", "strength high"]
    assert len(table) == 2
    assert table.iloc[0, :3].tolist() == [130, 1, "B"]


def test_batches_repeat_neither_each_other_nor_the_measured_runs(cli, model, made, tmp_path):
    command = "suggest", model, "--goal", "max strength", *STEPS
    first = cli(*command, "-n", 5, "-o", tmp_path / "first.xlsx").table
    second = cli(*command, "-n", 7, "--pending", tmp_path / "first.xlsx").table
    assert keys(made) | keys(first) | keys(second) == keys(GRID)
    exhausted = cli(*command, "-n", 8, "--pending", tmp_path / "first.xlsx")
    assert exhausted.code == 2
    assert "only 7 settings" in exhausted.err


def test_a_pending_run_is_recognised_in_another_unit(model):
    pending = pd.DataFrame({"gas": ["b"], "gap": [1], "current (kA)": [0.13]})
    runs = weldwise.suggest(model, "max strength", count=11, pending=pending, steps=["current=10", "gap=1"])
    assert (130, 1, "B") not in keys(runs)


def test_a_pending_run_with_a_blank_setting_is_refused(model):
    with pytest.raises(weldwise.WeldwiseError, match="no 'gap'"):
        weldwise.suggest(model, "max strength", pending=GRID[:2].assign(gap=[1, np.nan]))


def test_a_batch_moves_away_from_pending_runs(model):
    options = {"ranges": "current=100..160", "count": 1}
    first = weldwise.suggest(model, "strength=125", **options)
    second = weldwise.suggest(model, "strength=125", pending=first, **options)
    unit = [30, 2]
    assert (
        first["gas"][0] != second["gas"][0]
        or np.hypot(*(first.iloc[0, :2] - second.iloc[0, :2]) / unit) > 0.1
    )


def test_ranges_fixed_factors_and_limits_on_settings_hold(cli, model):
    options = "--range", "current=100..160:2", "--fix", "gas=A", "--goal", "current<=150"
    table = cli("suggest", model, "--goal", "max strength", "-n", 6, *options).table
    assert set(table["current (A)"]) <= set(range(100, 151, 2))
    assert table["current (A)"][0] == 150
    assert "outside" in table["caution"][0]
    assert set(table["gas"]) == {"A"}


def test_a_condition_is_never_chosen(cli, model):
    table = cli("suggest", model, "--goal", "max strength", "--condition", "gap").table
    assert table["gap"].isna().all()
    assert len(table.drop_duplicates(["current (A)", "gas"])) == 3


def test_runs_are_proposed_even_when_nothing_was_learned(made):
    noise = made.assign(strength=np.random.default_rng(1).normal(size=len(made)))
    study = weldwise.fit(noise, "strength", factors=list(GRID))
    runs = weldwise.suggest(study, "max strength", count=4)
    assert len(keys(runs) - keys(made)) == 4
    assert runs["caution"].str.contains("nothing was learned").all()


def test_a_study_of_another_model_gets_the_same_runs(made, model):
    ridge = weldwise.fit(made, "strength", factors=list(GRID), model="ridge")
    assert keys(weldwise.suggest(ridge, "max strength")) == keys(weldwise.suggest(model, "max strength"))


def test_a_class_can_be_a_spec():
    runs = pd.DataFrame({"current (A)": np.linspace(100, 200, 41), "gap": np.arange(41) % 3})
    runs["cracking"] = np.where(runs["current (A)"] > 150, "yes", "no")
    study = weldwise.fit(runs, "cracking", factors=["current", "gap"])
    assert weldwise.suggest(study, "cracking=no")["current (A)"].max() < 150


def test_nothing_is_proposed_beside_failed_welds(made):
    failed = pd.DataFrame(product([150], [1, 2, 3], ["A", "B"]), columns=list(GRID))
    study = weldwise.fit(pd.concat([made, failed], ignore_index=True), "strength", factors=list(GRID))
    options = {"ranges": "current=100..160"}
    assert weldwise.suggest(study, "max strength", **options)["current (A)"].max() < 146
    assert weldwise.suggest(study, "max strength", blanks="untested", **options)["current (A)"].max() > 150


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ([], "at least one --goal"),
        (["--goal", "max strength", "-n", 0], "1 to 100"),
        (["--goal", "max current"], "about the settings alone"),
        (["--goal", "max strength", "--goal", "current>=500"], "meets 'current>=500'"),
        (
            ["--goal", "max strength", "--fix", "current=100", "--fix", "gap=1", "--fix", "gas=A"],
            "Every factor",
        ),
    ],
)
def test_bad_requests_get_one_message(cli, model, options, message):
    outcome = cli("suggest", model, *options)
    assert (outcome.code, outcome.out) == (2, "")
    assert message in outcome.err


def test_a_few_batches_climb_a_simulated_process(examples):
    process = runpy.run_path(examples / "simulate_fsw.py")
    factors = process["FACTORS"]
    settings = weldwise.design("space-filling", factors=factors, runs=8).iloc[:, 1:-1]
    for _ in range(4):
        study = weldwise.fit(settings.join(process["weld"](settings)), "UTS", factors=list(settings))
        runs = weldwise.suggest(study, "max UTS", ranges=factors)[list(settings)]
        settings = pd.concat([settings, runs], ignore_index=True)
    # Fewer than one setting in ten is this strong, and the strongest has about 242 MPa.
    assert process["true_results"](settings)["UTS (MPa)"][8:].nlargest(2).min() > 227
