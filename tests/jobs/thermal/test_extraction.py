import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

from weldwise import thermal
from weldwise.api.thermal import Camera, Slicing
from weldwise.errors import InputError
from weldwise.jobs.thermal.sections import seam_centre, undisturbed_centre

ROWS, COLUMNS = np.mgrid[:140, :90]
TAIL = np.where(ROWS < 15, np.exp((ROWS - 15) / 3), np.exp((15 - ROWS) / 80))
# The torch is at row 15 and travels up. Each frame is 1% hotter, and the right side is warmer.
FRAMES = np.array(
    [20 + (1000 + 10 * i) * TAIL * np.exp(-(((COLUMNS - 40.5) / 12) ** 2)) + COLUMNS / 50 for i in range(21)]
)
SLICES = ["slice 1 (°C)", "slice 2 (°C)", "slice 3 (°C)"]


def extract(frames=FRAMES, cuts=(4,), rate=10, start=0.0, **slicing):
    return thermal.extract(
        frames, Slicing(pixel=0.25, **slicing), speed=5, cuts=cuts, start=start, camera=Camera(rate=rate)
    )


def test_each_cut_comes_from_the_frame_in_which_it_passes():
    table = extract(cuts=[4, 1], start=0.5, line=30).table
    centres = table[table["position (mm)"] == 0]
    np.testing.assert_allclose(centres[SLICES], FRAMES[[13, 7]][:, [30, 80, 130], 40], atol=0.2)
    assert centres["along (mm)"].tolist() == [4, 1]


def test_a_step_along_the_seam_is_not_named_like_a_cut():
    assert extract(cuts=[4, 1]).table["section"].unique().tolist() == ["frames cut 1", "frames cut 2"]
    assert extract(cuts=()).table["section"].unique()[:2].tolist() == ["frames at 0 mm", "frames at 0.5 mm"]


def test_the_number_and_offsets_of_slices_are_settable():
    assert extract(line=20, offsets=[10, 30, 5]).seams[0].layout.lines.tolist() == [20, 30, 60, 65]
    assert extract(line=20, slices=2, offsets=[25]).seams[0].layout.lines.tolist() == [20, 45]


@pytest.mark.parametrize(("turns", "travel"), [(1, "left"), (2, "down"), (3, "right")])
def test_a_turned_camera_gives_the_same_profiles(turns, travel):
    turned = extract(np.rot90(FRAMES, turns, axes=(1, 2)))
    assert turned.seams[0].layout.travel == travel
    pd.testing.assert_frame_equal(turned.table, extract().table)


def test_saturation_sparks_and_gaps_leave_the_centre_in_place(caplog):
    frames = np.minimum(FRAMES, 600)
    frames[:, 30, 12], frames[:, 30, 50] = 600, np.nan
    seam = extract(frames, line=30).seams[0]
    assert seam.centres[0] == pytest.approx(40.5, abs=0.1)
    assert seam.profiles[0].temperatures[:20, 0].max() < 200
    assert seam.saturated[0] > 10
    assert "saturated" in caplog.text


@given(st.floats(-4, 4), st.floats(1, 3), st.floats(0.4, 1), st.floats(0, 0.5))
def test_the_centre_is_found_from_the_flanks(centre, width, ceiling, dip):
    y = np.linspace(-15, 15, 151)
    bell = np.exp(-0.5 * ((y - centre) / width) ** 2)
    shiny = 1 - dip * (np.abs(y - centre - 0.1) < 0.3 * width)
    assert seam_centre(y, 20 + 1000 * (np.minimum(bell, ceiling) * shiny)[:, None])[0] == pytest.approx(
        centre, abs=0.03
    )


def test_a_table_of_cuts_gives_names_and_speed_in_any_unit():
    cuts = pd.DataFrame(
        {"Weld": ["frames", "other"], "section": ["A", "B"], "along (cm)": 0.4, "speed (cm/min)": 30}
    )
    table = thermal.extract(FRAMES, Slicing(pixel=0.25), cuts=cuts, camera=Camera(rate=10)).table
    assert set(table["section"]) == {"A"}
    pd.testing.assert_frame_equal(table[SLICES], extract().table[SLICES])


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"rate": None}, "--rate"),
        ({"cuts": [40]}, "covers 0 to 10 mm"),
        ({"offsets": [70]}, "smaller --offset"),
        ({"offsets": [5, 5], "slices": 5}, "need one offset or 4"),
        ({"line": 3, "behind": 2}, "not both"),
        ({"frames": FRAMES * 20}, "raw counts"),
        ({"frames": FRAMES / 100}, "shows no seam"),
        ({"frames": FRAMES * (np.arange(21) != 8)[:, None, None]}, "no seam shows at the cut at 4 mm"),
        (
            {"frames": np.array([np.roll(FRAMES[0], 100 - 5 * i, axis=0) for i in range(21)])},
            "fixed to the torch",
        ),
    ],
)
def test_a_doubtful_setup_is_refused(options, message):
    with pytest.raises(InputError, match=message):
        extract(**options)


@pytest.mark.parametrize("side", [-4.5, 3, 6])
@pytest.mark.parametrize("strength", [-0.25, 0.25])
def test_a_patch_on_one_flank_does_not_move_the_centre(side, strength):
    y = np.arange(-15, 15, 0.25)
    heat = 1200 * np.exp(-0.5 * ((y - 0.4) / 4.5) ** 2) * (1 + strength * np.exp(-0.5 * (y - side) ** 2))
    assert undisturbed_centre(y, 20 + heat[:, None]) == (pytest.approx(0.4, abs=0.04), True)
