import pandas as pd
import pytest
from playwright.sync_api import expect

from weldwise.api import thermal
from weldwise.jobs.thermal.simulator import PIXEL, RATE
from weldwise.web.thermal.state import ThermalState, speed_field
from weldwise.web.workspace import Workspace


def test_the_example_goes_from_slices_to_the_hardness_map(user):
    user.press("Infrared seams (simulated)")
    user.sees_figure("the slices at")
    user.go("Model")
    user.press("Train")
    user.sees("On held-out welds")
    user.go("Hardness")
    user.sees_figure("Hardness along simulated-new")
    user.sees("trained on simulated seams")
    user.cell(5, "c0").click()
    user.sees_figure("simulated-new at 2.")
    assert pd.read_csv(user.download("Profiles"))["along (mm)"].nunique() > 100
    sections = pd.read_excel(user.download("Sections"), engine="calamine")
    assert len(sections) > 100 and set(sections["verdict"]) <= {"pass", "review", "fail"}


def test_a_click_on_the_frame_moves_the_first_slice(user, tmp_path):
    (weld,) = thermal.simulate(welds=1, sections=1, output=tmp_path).welds
    user.press("Estimate hardness")
    user.page.get_by_text("Too large to copy?").click()
    user.type("File or folder", str(tmp_path / f"{weld.name}.tif"))
    user.type("Speed", f"{weld.speed:g}")
    user.type("Size of a pixel", f"{PIXEL:g}")
    user.sees_error("Give “Frames per second”")
    user.type("Frames per second", f"{RATE:g}")
    user.sees_figure("the slices at")

    picture = user.page.locator(".clickable .nsewdrag")
    box = picture.bounding_box()
    place = {"x": 0.05 * box["width"], "y": 0.36 * box["height"]}
    picture.hover(position=place)
    expect(user.page.locator(".hovertext")).to_be_visible()
    picture.click(position=place)
    behind = user.page.get_by_label("Behind the torch")
    expect(behind).not_to_have_value("")
    slicing = thermal.Slicing(pixel=PIXEL, behind=float(behind.input_value()))
    (seam,) = thermal.extract(weld.recording(), slicing, speed=weld.speed, cuts=[50]).seams
    assert seam.layout.lines[0] == pytest.approx(0.36 * len(seam.frame), abs=2)
    user.sees(f"The slices lie at {seam.layout.lines[0]},")

    user.type("Name of this weld", "Seam 1.5")
    user.sees_figure("Seam 1.5: the slices at")


def test_a_model_is_trained_from_the_recordings_that_were_cut(visit, app, tmp_path):
    trial = thermal.simulate(welds=4, sections=4, recordings=4, output=tmp_path)
    cuts = trial.cuts[trial.cuts["weld"] != trial.welds[-1].name]
    cuts.to_csv(tmp_path / "cuts.csv", index=False)
    trial.hardness[trial.hardness["section"].isin(cuts["section"])].to_csv(
        tmp_path / "hardness.csv", index=False
    )
    recordings = [str(tmp_path / f"{weld.name}.tif") for weld in trial.welds]
    form = {
        "pixel size": str(PIXEL),
        "rate": str(RATE),
        speed_field(recordings[-1]): str(trial.welds[-1].speed),
    }
    project = Workspace(app.folder).create(ThermalState(title="Seams", recordings=recordings, form=form))

    user = visit(app, f"/thermal/{project.folder.name}/model")
    user.press("Train")
    user.sees_error("There is no measured hardness yet")
    for name in ("hardness", "cuts"):
        user.upload(f"Drop the {name}", tmp_path / f"{name}.csv")
        user.sees(f"{name}.csv")
    user.type("Further inputs", "current")
    user.press("Train")
    user.sees("12 sections of 3 welds")
    user.go("Hardness")
    user.sees_error("current")
    user.type("current (A)", f"{trial.welds[-1].current:g}")
    user.sees_figure(f"Hardness along {trial.welds[-1].name}")
