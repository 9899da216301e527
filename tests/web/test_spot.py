import pandas as pd
import pytest
from playwright.sync_api import expect

from weldwise.api import spot
from weldwise.errors import InputError
from weldwise.web.naming import naming
from weldwise.web.spot.state import FIELDS


def test_the_example_is_trained_and_judges_new_welds(user):
    user.press("Spot welds (simulated)")
    user.sees_figure("Resistance")
    user.go("Verdicts")
    user.sees_error("There is no model yet")
    user.go("Model")
    user.press("Train")
    user.sees("The scores say nothing about a real line")
    model = user.download("Model")

    user.go("Verdicts")
    expected = spot.classify(model, user.project / "spot-simulated-new.parquet")
    user.cell(2, "c0").click()
    user.page.keyboard.press("ArrowDown")
    user.sees_figure(expected["weld"][3])
    user.sees(expected["reason"][3])
    user.sees("band of normal welds")
    user.cell(int((expected["verdict"] == "normal").idxmax()), "c0").click()
    expect(user.page.locator(".callout.good")).to_contain_text("normal")
    saved = pd.read_excel(user.download("Download the verdicts"), engine="calamine")
    assert saved["verdict"].tolist() == expected["verdict"].tolist()

    user.go("Welds")
    user.press("No label")
    expect(user.cell(0, "c1")).to_have_text("")
    user.go("Verdicts")
    user.sees("have changed since this model was trained")


def test_a_file_per_weld_is_loaded_and_labelled_one_by_one(user, tmp_path):
    signals = spot.simulate(count=4, rate=2000).signals
    for number, (_, weld) in enumerate(signals.groupby("weld"), start=1):
        weld.drop(columns="weld").to_csv(tmp_path / f"w{number}.csv", index=False)
    user.press("Judge spot welds")
    user.upload("Drop recordings", *sorted(tmp_path.glob("w*.csv")))
    user.sees("w1: no label")
    user.press("good")
    user.sees("w2: no label")
    user.page.get_by_label("Other label").fill("=cold")
    user.page.keyboard.press("Enter")
    user.sees("w3: no label")
    user.press("=cold")
    user.sees("w4: no label")
    labels = pd.read_csv(user.download("Download the labels"), keep_default_na=False)
    assert labels["label"].tolist() == ["good", "'=cold", "'=cold", ""]


def test_an_error_names_the_field_and_not_the_option():
    with pytest.raises(InputError, match="with “Column of labels”"), naming(FIELDS):
        spot.train([], pd.DataFrame({"weld": [1], "a": [1], "b": [1]}))
    error = InputError("Give the factor with --probe 'CH1=FACTOR', or leave out --other.")
    with pytest.raises(InputError, match="with “Its probe factor”, or leave out --other"), naming(FIELDS):
        raise error
