from itertools import product

import numpy as np
import pandas as pd
import pytest
from scipy.stats import norm

import weldwise
from weldwise.errors import InputError
from weldwise.jobs.study.decisions import search

CHANCE, UTS = "chance of meeting spec", "UTS (MPa) predicted"


def study_of(truth, noise=0.02, **options):
    """A 5 by 5 grid of current and speed, each from 0 to 4."""
    frame = pd.DataFrame(product(range(5), range(5)), columns=["current", "speed"], dtype=float)
    frame["y"] = truth(frame["current"], frame["speed"]) + np.random.default_rng(0).normal(0, noise, 25)
    return weldwise.fit(frame, "y", **options)


@pytest.fixture(scope="module")
def hill():
    return study_of(lambda current, speed: 10 - (current - 2.6) ** 2 - (speed - 1.3) ** 2)


@pytest.fixture(scope="module")
def slope():
    return study_of(lambda current, speed: 2 * current - speed, noise=0.2)


def test_interior_and_corner_optima_are_found(hill, slope):
    assert weldwise.optimize(hill, "max y").iloc[0, :2].tolist() == pytest.approx([2.6, 1.3], abs=0.03)
    assert weldwise.optimize(slope, "max y").iloc[0, :2].tolist() == [4, 0]


def test_a_spec_is_met_in_its_middle_not_on_its_edge(slope):
    best = weldwise.optimize(slope, "y=2..5").iloc[0]
    assert best["y predicted"] == pytest.approx(3.5, abs=0.1)
    assert best[CHANCE] > 0.99


def test_the_fastest_speed_that_still_meets_the_spec(slope):
    best = weldwise.optimize(slope, ["max speed", "y>=5"]).iloc[0]
    assert 0.9 <= best[CHANCE] < 0.92
    assert best["speed"] == pytest.approx(2.7, abs=0.2)


@pytest.mark.parametrize("few_settings", [0, search._FEW_SETTINGS])
def test_a_stepped_space_equals_brute_force(stir, monkeypatch, few_settings):
    monkeypatch.setattr(search, "_FEW_SETTINGS", few_settings)
    levels = [
        np.arange(3, 5.1, 0.5),
        np.arange(1.5, 2.6, 0.25),
        range(900, 1101, 50),
        [0, 0.5, 1],
        ["SC", "SS", "TC"],
    ]
    everything = weldwise.predict(stir, pd.DataFrame(product(*levels), columns=stir.trials.headers))
    expected = everything[everything["caution"] == ""].sort_values(UTS).iloc[-1]
    best = weldwise.optimize(stir, "max UTS", steps=["force=0.5", "welding=0.25", "rot=50", "tilt=0.5"]).iloc[
        0
    ]
    assert best.iloc[:5].tolist() == expected.iloc[:5].tolist()


def test_the_printed_setting_is_the_one_that_was_predicted(stir):
    found = weldwise.optimize(stir, ["max UTS", "rev/mm<=7.5"], fix="pin=ss", ranges="force=3.2..4.0:0.1")
    assert set(found["pin"]) == {"SS"}
    assert set(found["axial force (kN)"]) <= {tenths / 10 for tenths in range(32, 41)}
    assert (found["rotational speed (rpm)"] / 60 / found["welding speed (mm/s)"] <= 7.5 + 1e-9).all()
    np.testing.assert_allclose(weldwise.predict(stir, found[stir.trials.headers])[UTS], found[UTS])
    assert not found.duplicated(stir.trials.headers).any()


def test_an_impossible_goal_is_named_with_the_nearest_setting(stir, notes):
    found = weldwise.optimize(stir, ["UTS>=400", "hardness>=40"])
    assert found[UTS].tolist() == pytest.approx([weldwise.optimize(stir, "max UTS")[UTS][0]], abs=0.2)
    assert found["caution"][0] == "misses UTS>=400"
    assert any("expected to meet 'UTS>=400'. The nearest" in text for text in notes)
    weldwise.optimize(stir, ["UTS>=235", "hardness<=42"])
    assert "together with the other goals" in notes[-1]


def test_a_fixed_value_outside_the_trials_needs_asking_for(hill):
    with pytest.raises(InputError, match="outside the tested range of speed"):
        weldwise.optimize(hill, "max y", fix="speed=9")
    assert "outside" in weldwise.optimize(hill, "max y", fix="speed=9", extrapolate=True)["caution"][0]


def test_a_condition_is_never_optimised(slope):
    varied = weldwise.optimize(slope, "max y", conditions="speed").iloc[0]
    assert np.isnan(varied["speed"])
    assert varied["y predicted"] == pytest.approx(2 * varied["current"] - 2, abs=0.25)
    assert varied["y high"] - varied["y low"] > 3.5
    assert set(weldwise.optimize(slope, "max y", conditions="speed=3")["speed"]) == {3}


def test_scatter_lowers_the_chance_as_the_normal_law_says(slope):
    held = {"fix": ["current=2", "speed=2"]}
    steady = weldwise.optimize(slope, "y>=1", **held).iloc[0]
    shaky = weldwise.optimize(slope, "y>=1", scatter="current=0.5", **held).iloc[0]
    assert steady[CHANCE] > 0.99
    assert shaky[CHANCE] == pytest.approx(norm.sf(1, steady["y predicted"], np.hypot(1.0, 0.2)), abs=0.02)


def test_settings_with_blank_results_are_avoided_until_explained(slope, notes):
    frame = slope.trials.frame()
    frame.loc[(frame["current"] == 4) & (frame["speed"] == 0), "y"] = np.nan
    study = weldwise.fit(frame, "y")
    careful = weldwise.optimize(study, "max y").iloc[0]
    assert careful["current"] <= 3.5 or careful["speed"] >= 0.5
    assert any("current = 4, speed = 0" in text for text in notes)
    assert weldwise.optimize(study, "max y", blanks="untested")["y predicted"][0] > careful["y predicted"]


def test_the_front_has_distinct_rows_and_none_is_dominated(stir, tmp_path):
    front = weldwise.optimize(stir, ["max UTS", "min hardness"], pareto=True, report=tmp_path / "front.html")
    by_strength = front.sort_values(UTS)
    assert len(front) > 10
    assert (np.diff(by_strength[UTS]) > 1e-6).all()
    assert (np.diff(by_strength["hardness (HV) predicted"]) > 0).all()
    assert "Pareto front" in (tmp_path / "front.html").read_text(encoding="utf-8")


def test_paper_001s_swarm_reaches_its_targets(stir, tmp_path):
    best = weldwise.optimize(
        stir, ["UTS=225", "hardness=55"], paper=True, report=tmp_path / "swarm.html"
    ).iloc[0]
    assert [best[UTS], best["hardness (HV) predicted"]] == pytest.approx([225, 55], abs=0.3)
    assert "Convergence" in (tmp_path / "swarm.html").read_text(encoding="utf-8")


def test_a_window_holds_in_the_model_and_in_truth(stir, stir_process, notes, tmp_path):
    specs = ["UTS>=210", "hardness=48..60"]
    window = weldwise.window(stir, specs, over=["rot", "welding"], report=tmp_path / "w.html").set_index(
        "factor"
    )
    ranges = window.drop("pin")
    assert (ranges["high"] > ranges["low"]).all()
    assert window["worst chance"].min() >= 0.9
    inside = np.random.default_rng(0).uniform(ranges["low"], ranges["high"], (2000, 4))
    welds = stir_process["weld"](
        pd.DataFrame(inside, columns=ranges.index).assign(pin=window["window"]["pin"])
    )
    assert ((welds["UTS (MPa)"] >= 210) & welds["hardness (HV)"].between(48, 60)).mean() >= 0.9
    assert any("not a qualification test" in text for text in notes)


def test_a_window_ends_where_the_chance_falls_to_its_limit(slope):
    window = weldwise.window(slope, "y>=3", fix="speed=1").set_index("factor")
    assert window["high"]["current"] == 4
    edge = weldwise.predict(slope, {"current": window["low"]["current"], "speed": 1}, level=0.8)
    assert 3 < edge["y low"][0] < 3.3
    assert window["worst chance"].min() == pytest.approx(0.91, abs=0.01)


@pytest.mark.parametrize(("goal", "message"), [("y>=50", "no 90% window"), ("max y", "specs only")])
def test_windows_that_cannot_be_drawn(slope, goal, message):
    with pytest.raises(InputError, match=message):
        weldwise.window(slope, goal)


def test_a_categorical_response_can_be_a_spec():
    rng = np.random.default_rng(0)
    frame = pd.DataFrame(list(product(range(6), range(4))) * 5, columns=["current", "speed"], dtype=float)
    frame["nugget"] = frame["current"] + rng.normal(0, 0.2, 120)
    frame["expulsion"] = np.where(frame["current"] + rng.logistic(0, 0.3, 120) > 3.5, "yes", "no")
    study = weldwise.fit(frame, ["nugget", "expulsion"])
    best = weldwise.optimize(study, ["max nugget", "expulsion=no"]).iloc[0]
    assert best["expulsion predicted"] == "no"
    assert best["expulsion chance of no"] >= 0.9
    assert 1.8 < best["current"] < 3.3
    assert (
        weldwise.explain(study).set_index("response")["factor"]["expulsion chance of yes"].iloc[0]
        == "current"
    )


def test_of_equally_desirable_settings_the_surest_comes_first(stir):
    found = weldwise.optimize(stir, ["UTS>=220", "max welding speed"])
    fastest = found[found["desirability"] == 1]
    assert len(fastest) > 1
    assert fastest["chance of meeting spec"].is_monotonic_decreasing


def test_a_setting_that_mostly_failed_stays_barred_when_a_condition_varies(notes):
    current, wear = (grid.ravel() for grid in np.meshgrid(np.arange(6.0, 12), [0, 100, 200, 300]))
    frame = pd.DataFrame({"current (kA)": current, "wear": wear, "nugget (mm)": current / 2 - wear / 1000})
    frame.loc[(current == 11) & (wear > 0), "nugget (mm)"] = np.nan
    found = weldwise.optimize(weldwise.fit(frame, "nugget"), "max nugget")
    assert found["current (kA)"].max() <= 10.5
    assert any("blank at 1 setting" in text for text in notes)


def test_a_mistyped_record_is_not_chased():
    rng = np.random.default_rng(0)
    frame = pd.DataFrame(rng.uniform(0, 4, (120, 2)), columns=["current", "speed"])
    frame["y"] = 10 * frame["current"] - 5 * frame["speed"] + rng.normal(0, 0.5, 120)
    best = frame["y"].idxmax()
    frame.loc[best, "y"] += 20
    study = weldwise.fit(frame, "y")
    assert weldwise.predict(study, frame)["caution"][best] == "nearest to a run that may be mistyped"
    found = weldwise.optimize(study, "max y").iloc[0]
    assert np.hypot(frame["current"] - found["current"], frame["speed"] - found["speed"]).idxmin() != best


def test_a_finer_step_replaces_the_stored_one_over_the_whole_range(examples):
    table = pd.read_csv(examples / "tig-distortion.csv")
    table["y"] = table["current (A)"] + np.random.default_rng(0).normal(size=len(table))
    study = weldwise.fit(table, "y", factors=["current", "voltage"], steps="current=15", model="linear")
    assert weldwise.optimize(study, "min y")["current (A)"].iloc[0] == 135
    assert weldwise.optimize(study, "min y", steps="current=4")["current (A)"].iloc[0] == 132
