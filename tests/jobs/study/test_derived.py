import numpy as np
import pytest

from weldwise.errors import InputError
from weldwise.jobs.study.goals.derived import find_derived

ARC = {"current (A)": 200, "voltage (V)": 25, "wire feed speed (m/min)": 8, "welding speed (cm/min)": 30}
STEEL = {"C": "0.17", "Mn": "1.5"}
PLATE = {"process": "SAW", "thickness (mm)": "10"}


def derive(name, settings, given=None):
    derived = find_derived(name, list(settings), given or {})
    return derived.header, derived.compute({header: np.full(2, value) for header, value in settings.items()})


@pytest.mark.parametrize(
    ("name", "settings", "given", "header", "value"),
    [
        ("Arc Energy", ARC, {}, "arc energy (kJ/mm)", 1),
        ("heat input (J/mm)", ARC, {"process": "TIG"}, "heat input (J/mm)", 600),
        (
            "arc energy (kJ/in)",
            {"I (kA)": 0.2, "travel (ipm)": 12},
            {"voltage": "25 V"},
            "arc energy (kJ/in)",
            25,
        ),
        ("arc energy", {"I (A)": 200, "U (V)": 25, "v": 5}, {"speed (mm/s)": "v"}, "arc energy (kJ/mm)", 1),
        ("t8/5", ARC, PLATE, "t8/5 (s)", 11.364),
        ("t85 (s)", ARC | {"preheat (°F)": 68, "thickness (in)": 4}, {"process": "SAW"}, "t8/5 (s)", 5.288),
        ("t8/5", ARC, PLATE | {"F2": "0.5"}, "t8/5 (s)", 5.682),
        ("t8/5", {"Q (J/mm)": 1000}, PLATE | {"heat input": "Q"}, "t8/5 (s)", 11.364),
        (
            "rev/mm",
            {"rotational speed (rpm)": 1200, "traverse speed (mm/min)": 60},
            {},
            "revolutions per mm (rev/mm)",
            20,
        ),
        ("CE", ARC, STEEL, "CE (wt%)", 0.42),
        ("CET (%)", {"carbon (%)": 0.17}, {"manganese": "1.5"}, "CET (%)", 0.32),
        ("pcm", {"C (wt%)": 0.1, "Mn (wt%)": 1, "B (ppm)": 20, "V (V)": 25}, {}, "Pcm (wt%)", 0.16),
        ("HAZ hardness", ARC, PLATE | STEEL, "estimated HAZ hardness (HV)", 285.925),
        ("4*sqrt(t)", {"thickness A (mm)": 4, "thickness B (mm)": 2.25}, {}, "4√t (mm)", 6),
        ("3.5√t", ARC, {"thickness (µm)": "1000"}, "3.5√t (mm)", 3.5),
    ],
)
def test_inputs_are_found_and_converted(name, settings, given, header, value):
    found_header, values = derive(name, settings, given)
    assert found_header == header
    assert values == pytest.approx([value, value], abs=2e-3)


@pytest.mark.parametrize("name", ["UTS", "hardness", "heat", "4", "force (kN)", ""])
def test_other_names_are_not_derived(name):
    assert find_derived(name, list(ARC), {}) is None


@pytest.mark.parametrize(
    ("name", "settings", "given", "message"),
    [
        ("heat input", ARC, {}, "--given process=TIG"),
        ("arc energy", {"current (A)": 1, "voltage (V)": 1, "wire speed (m/min)": 1}, {}, "needs the speed"),
        ("arc energy", {"peak current (A)": 1, "voltage (V)": 1}, {}, "needs the current"),
        ("arc energy", ARC | {"mean current (A)": 1}, {}, "could be 'current (A)' or 'mean current (A)'"),
        ("arc energy", ARC, {"speed": "voltage"}, "Cannot convert V to mm/s"),
        ("arc energy (kN)", ARC, {}, "cannot be shown in kN"),
        ("t8/5", ARC, {"process": "SAW", "thickness": "10"}, "needs its unit"),
        ("t8/5", ARC | {"preheat": 150}, PLATE, "unit of 'preheat'"),
        ("CE", ARC, {"C": "0,17", "Mn": "1"}, "not a usable number"),
        ("CE", ARC, STEEL | {"Mb": "0.5"}, "'Mb'"),
        ("CE", ARC | {"Cr": 1}, STEEL, "unit of 'Cr'"),
        ("CE", ARC, {"C": "0.17"}, "needs the Mn"),
        ("HAZ hardness", ARC, PLATE | STEEL | {"Cr": "18"}, "Cr from 0 to 1.5%, and this steel has 18%"),
    ],
)
def test_what_is_missing_or_doubtful_is_named(name, settings, given, message):
    with pytest.raises(InputError) as raised:
        derive(name, settings, given)
    assert message in str(raised.value)


def test_rows_outside_the_range_are_gaps():
    derived = find_derived("CET", ["C (wt%)"], {"Mn": "1"})
    assert derived.compute({"C (wt%)": np.array([0.2, 0.6])}) == pytest.approx([0.3, np.nan], nan_ok=True)
