"""Tables as a hardness lab and a workshop head them. All seams here are simulated."""

import pandas as pd
import pytest

from weldwise import thermal
from weldwise.errors import InputError

SLICING = thermal.Slicing(pixel=0.25)


def scores(trial, hardness):
    return thermal.train(trial.profiles, hardness, model="mean").scores


def test_a_labs_headers_and_a_column_per_traverse_give_the_same_model(trial):
    names = {"weld": "Weld No.", "section": "Specimen ID", "position (mm)": "Distance to weld centre [mm]"}
    expected = scores(trial, trial.hardness)
    pd.testing.assert_frame_equal(scores(trial, trial.hardness.rename(columns=names)), expected)
    wide = trial.hardness.pivot(index="position (mm)", columns="section", values="hardness (HV)")
    pd.testing.assert_frame_equal(scores(trial, wide.reset_index()), expected)


def test_one_specimens_sheet_is_not_taken_for_a_column_per_traverse(trial):
    sheet = pd.DataFrame({"Indent No.": [1, 2, 3], "Distance [mm]": [0, 1, 2], "HV0.5": [200, 300, 200]})
    with pytest.raises(InputError, match="all sections in one table"):
        scores(trial, sheet)


def test_cuts_keep_their_weld_and_speed_under_a_workshops_headers(trial, caplog):
    names = ["Weld No.", "Specimen", "Distance from start [mm]", "Travel speed [mm/min]"]
    cuts = trial.cuts.assign(**{"speed (mm/s)": 60 * trial.cuts["speed (mm/s)"]}).set_axis(names, axis=1)
    table = thermal.extract([weld.recording() for weld in trial.welds[:2]], SLICING, cuts=cuts, speed=9).table
    pd.testing.assert_frame_equal(table, trial.profiles.head(len(table)))
    assert caplog.text.count("converted to mm/s") == 1


def test_a_speed_in_mm_a_minute_does_not_give_every_cut_the_same_frame(trial, caplog):
    with pytest.raises(InputError, match="nearest frame lies 8 mm from the cut at 10 mm"):
        thermal.extract(trial.welds[0].recording(), SLICING, cuts=[10, 20], speed=180)
    assert "If that was mm/min, give 3." in caplog.text


def test_no_false_passes_is_no_comfort_without_a_bad_section(trial, caplog):
    thermal.train(trial.profiles, trial.hardness, model="mean", maximum=430)
    assert "never been tried" not in caplog.text
    thermal.train(trial.profiles, trial.hardness, model="mean", maximum=900)
    assert "never been tried" in caplog.text


def test_three_welds_of_one_section_still_train():
    few = thermal.simulate("steel", welds=3, sections=1)
    model = thermal.train(few.profiles, few.hardness, settings={"steps": 6})
    assert thermal.predict(model, few.profiles).table.notna().all(axis=None)
