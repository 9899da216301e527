"""Model files that were made elsewhere, opened in the app."""

from pathlib import Path

import pandas as pd
import pytest
from playwright.sync_api import expect

import weldwise

FIXTURES = Path(__file__).parents[1] / "fixtures" / "format-1"


def test_a_study_opens_as_it_is_and_keeps_its_steps_and_groups(user, examples, tmp_path):
    table = pd.read_csv(examples / "tig-distortion.csv")
    table["plate"] = table.groupby(list(table.columns[-5:-1])).ngroup() // 2
    path = tmp_path / "tig.weld"
    study = weldwise.fit(table, "distortion", group="plate", steps="current=15", model="ridge", output=path)
    user.upload("Drop an Excel", path)
    user.at_profiler()
    assert (user.project / "model.weld").read_bytes() == path.read_bytes()

    slider, current = user.page.get_by_role("slider", name="current"), study.trials.factors[0]
    slider.press("End")
    expect(user.value("current")).to_have_value(f"{current.high // 15 * 15:g}")
    user.type("Machine steps", "current=4")
    expect(slider).to_have_attribute("max", "10")
    slider.press("Home")
    expect(user.value("current")).to_have_value(f"{-(-current.low // 4) * 4:g}")

    user.go("Data")
    user.type("Name", "shrinkage", group="Column transverse distortion")
    user.sees("Responses: shrinkage")
    user.go("Profiler")
    user.at_profiler()
    refitted = weldwise.load(user.project / "model.weld")
    assert (refitted.model, refitted.trials.responses) == ("ridge", ("shrinkage (mm)",))
    assert refitted.scores["rmse"][0] == pytest.approx(study.scores["rmse"][0])


@pytest.mark.parametrize(
    ("job", "zone", "shown"),
    [
        ("spot", "Drop recordings of new welds", "Download the verdicts"),
        ("thermal", "Drop a table", "Sections"),
    ],
)
def test_a_spot_or_thermal_model_is_ready_to_use(user, job, zone, shown):
    user.upload("Drop an Excel", FIXTURES / f"{job}-auto.weld")
    user.upload(zone, FIXTURES / f"simulated-{job}-inputs.csv")
    expect(user.page.get_by_role("button", name=shown, exact=True)).to_be_visible()


def test_a_damaged_model_leaves_no_project(user, tmp_path):
    (tmp_path / "halved.weld").write_bytes((FIXTURES / "study-auto.weld").read_bytes()[:500])
    user.upload("Drop an Excel", tmp_path / "halved.weld")
    user.sees_error("halved.weld is damaged")
    assert not list(user.app.folder.glob("halved*"))
