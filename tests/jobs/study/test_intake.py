import numpy as np
import pandas as pd
import pytest
from scipy import stats

from weldwise.errors import InputError, LimitError, NothingLearnedError, UnclearRolesError
from weldwise.files.tables import read_table
from weldwise.jobs.study.intake.reading import read_trials


def sheet(**extra):
    rng = np.random.default_rng(0)
    current, speed = (grid.ravel() for grid in np.meshgrid([130, 150, 170], [6, 8, 10]))
    frame = pd.DataFrame({"current (A)": np.tile(current, 2), "speed (cm/min)": np.tile(speed, 2)})
    return frame.assign(**extra, **{"UTS (MPa)": 200 + rng.normal(0, 9, 18).round(1)})


def trials_of(frame, responses=("UTS",), **options):
    return read_trials(read_table(frame), responses=responses, **options)


MEASURED = np.random.default_rng(1).normal(50, 5, 18).round(2)


@pytest.mark.parametrize(
    ("header", "values"),
    [
        ("Run", np.arange(18) + 1),
        ("RunOrder", np.random.default_rng(0).permutation(18)),
        ("k", np.arange(18) + 101),
        ("Specimen", [f"A{i}" for i in range(18)]),
        ("Job", [f"J-{i // 3}" for i in range(18)]),
        ("notes", ["ok", "redo"] * 9),
        ("what happened", [f"text {i}" for i in range(18)]),
        ("hardness (HV)", MEASURED),
        ("Throat a (mm)", MEASURED),
        ("toe angle (deg)", MEASURED),
        ("peak temperature (°C)", MEASURED),
        ("cracking", ["yes", "no"] * 9),
        ("gas", ["Ar"] * 18),
    ],
)
def test_what_was_not_set_is_no_factor_and_is_named(header, values):
    trials = trials_of(sheet(**{header: values}))
    assert trials.headers == ["current (A)", "speed (cm/min)"]
    assert any(text.startswith("Not used") and header in text for text in trials.notes)


@pytest.mark.parametrize("header", ["S", "pin", "pulse width (ms)", "Sn (ppm)", "plunge depth (mm)"])
def test_what_was_set_is_a_factor(header):
    assert header in trials_of(sheet(**{header: [1, 3] * 9})).headers


def test_an_unclear_column_stops_the_work():
    with pytest.raises(UnclearRolesError, match="mystery") as stopped:
        trials_of(sheet(mystery=MEASURED))
    assert stopped.value.factors == ["current (A)", "speed (cm/min)"]
    assert trials_of(sheet(mystery=MEASURED), factors=["mystery", "cur"]).headers == [
        "mystery",
        "current (A)",
    ]


def test_a_setting_measured_after_welding_is_not_taken_silently():
    with pytest.raises(UnclearRolesError, match="gap"):
        trials_of(sheet().assign(**{"gap (µm)": MEASURED}))


def test_replicates_stay_together_whatever_the_group():
    frame = sheet(plate=[*"aabbccdde", *"fghijklmn"])
    plain, grouped = trials_of(frame), trials_of(frame, groups=["plate"])
    assert len(set(plain.groups)) == 9
    assert len(set(grouped.groups)) == 5
    assert (grouped.groups[:9] == grouped.groups[9:]).all()


@pytest.mark.parametrize("with_id", [True, False])
def test_the_time_samples_of_one_weld_stay_together(with_id):
    log = sheet().loc[np.repeat(np.arange(18), 4)].reset_index(drop=True)
    log["current (A)"] += np.random.default_rng(0).normal(0, 1, 72)
    if with_id:
        log.insert(0, "Sample ID", np.repeat(np.arange(18), 4))
    groups = trials_of(log).groups.reshape(18, 4)
    assert (groups == groups[:, :1]).all()
    assert len(set(groups[:, 0])) == 18


def test_gaps_and_rows_left_out_are_reported():
    frame = sheet(**{"hardness (HV)": MEASURED}).astype(float)
    frame.iloc[2, 2:] = frame.iloc[4, 2] = frame.iloc[5, 0] = frame.iloc[7, :2] = np.nan
    trials = trials_of(frame, ["UTS", "hardness"])
    rows = read_table(frame).frame.index
    text = "\n".join(trials.notes)
    assert len(trials.samples) == 16
    assert f"with no result: 1 (row {rows[2]})" in text
    assert f"with no settings: 1 (row {rows[7]})" in text
    assert "hardness (HV) in 1 row" in text
    assert "current (A) in 1 row" in text


def test_conditions_are_recognised_or_named():
    frame = sheet(
        **{"electrode wear": np.arange(18) * 7, "thickness (mm)": [1, 2, 2] * 6, "gap (mm)": [0, 2] * 9}
    )
    assert trials_of(frame).conditions == {"electrode wear": None, "thickness (mm)": 2.0}
    named = trials_of(frame, conditions=["gap", "thickness=1"]).conditions
    assert named == {"electrode wear": None, "thickness (mm)": 1.0, "gap (mm)": None}


@pytest.mark.parametrize(
    ("frame", "options", "message"),
    [
        (sheet(), {"responses": ["yield"]}, "no column 'yield'"),
        (sheet(), {"responses": []}, "with -r"),
        (sheet(), {"factors": ["UTS"]}, "both a response and a factor"),
        (sheet().head(7), {}, "too few rows"),
        (sheet().assign(**{"UTS (MPa)": 5.0}), {}, "in every row"),
        (sheet(), {"factors": ["current"]}, "only 3 different settings"),
        (sheet(day=[1, 2] * 9), {"groups": ["day"]}, "independent group"),
    ],
)
def test_bad_tables_get_one_message(frame, options, message):
    with pytest.raises(InputError, match=message):
        trials_of(frame, **options)


def test_too_many_categories_are_refused():
    frame = pd.DataFrame({"alloy": [f"a{i}" for i in range(300)], "UTS": np.arange(300.0)})
    with pytest.raises(LimitError, match="300 different values"):
        trials_of(frame, factors=["alloy"])


@pytest.mark.parametrize(
    ("header", "values"),
    [
        ("Pass/Fail", ["Pass", "Fail"] * 9),
        ("OK?", ["Y", "N"] * 9),
        ("Sichtprüfung", ["i.O.", "n.i.O."] * 9),
        ("Splash", ["yes", "no"] * 9),
        ("look", ["good", "poor"] * 9),
        ("A", [1, 2, 3] * 6),
        ("x1", [-1, 0, 1] * 6),
        ("Heat input (kJ/mm)", (0.1 * sheet()["current (A)"] / sheet()["speed (cm/min)"]).round(2)),
    ],
)
def test_verdicts_and_restated_settings_are_no_factors(header, values):
    assert trials_of(sheet(**{header: values})).headers == ["current (A)", "speed (cm/min)"]


@pytest.mark.parametrize(("header", "values"), [("heat input (kJ/mm)", [0.5, 0.9] * 9), ("A", [1, 2] * 9)])
def test_a_column_that_restates_nothing_stays_a_factor(header, values):
    assert header in trials_of(sheet(**{header: values})).headers


@pytest.mark.parametrize(
    "header",
    [
        "Blechdicke [mm]",
        "t (mm)",
        "Gauge (mm)",
        "material strength (mm)",
        "Welds since dressing",
        "Schweißer",
    ],
)
def test_what_nobody_sets_is_a_condition(header):
    assert list(trials_of(sheet(**{header: [2, 3] * 9})).conditions) == [header]


def test_counts_and_stock_sizes_have_steps():
    frame = sheet(**{"Passes": [1, 3] * 9, "wire diameter (mm)": [0.8] * 9 + [1.2] * 9, "t (s)": [2, 5] * 9})
    trials = trials_of(frame)
    assert trials.steps == {"Passes": 1, "wire diameter (mm)": 0.4}
    assert not trials.conditions
    assert trials_of(sheet(**{"wire (mm)": [0.8, 1.0] * 9})).steps == {"wire (mm)": 0.2}


@pytest.mark.parametrize("cracking", [np.nan, "no"])
def test_a_result_that_cannot_be_learned_does_not_hold_up_a_run_sheet(cracking):
    frame = (
        sheet().rename(columns={"UTS (MPa)": "result: UTS (MPa)"}).assign(**{"result: cracking": cracking})
    )
    trials = trials_of(frame, responses=())
    assert (trials.responses, trials.classes) == (("UTS (MPa)",), ())
    assert any(text.startswith("Not used") and "cracking" in text for text in trials.notes)


@pytest.mark.parametrize(
    ("header", "values", "levels"),
    [
        ("Alloy", [6061, 7075], ("6061", "7075")),
        ("Wire", [4043, 5356], ("4043", "5356")),
        ("pin shape", [1, 3], ("1", "3")),
        ("Wire", [350, 400], None),
        ("alloy (%)", [2, 4], None),
    ],
)
def test_designations_are_categories(header, values, levels):
    assert getattr(trials_of(sheet(**{header: values * 9})).factors[2], "levels", None) == levels


@pytest.mark.parametrize("form", ["{0} (BM)", "{0}/{0}/{0}"])
def test_numbers_with_remarks_never_become_classes(form):
    frame = sheet()[:9].assign(hardness=[form.format(400 + 7 * i) for i in range(9)])
    with pytest.raises(InputError, match=r"row 2.*not one number"):
        trials_of(frame, ["hardness"])


def test_a_column_with_a_unit_is_no_running_number():
    with pytest.raises(UnclearRolesError, match="time"):
        trials_of(sheet(**{"time (cycles)": np.arange(18) + 4}))


def test_blank_findings_are_pointed_out():
    trials = trials_of(sheet(defect=["crack", "pores", None] * 6), ["defect"])
    assert any("defect is blank in 6" in text for text in trials.notes)


def test_one_category_alone_is_compared_and_not_modelled():
    strengths = {"Ar": [200, 204, 208], "He": [231, 229, 236], "Mix": [215, 211, 219]}
    frame = pd.DataFrame(
        [(gas, uts) for gas, own in strengths.items() for uts in own], columns=["gas", "UTS"]
    )
    with pytest.raises(NothingLearnedError, match="the only factor, 'gas', is a category") as refusal:
        trials_of(frame.assign(cracks=["no"] * 7 + ["yes"] * 2), ["UTS", "cracks"])
    low, high = stats.ttest_1samp(strengths["He"], 0).confidence_interval(0.9)
    lines = str(refusal.value).splitlines()
    assert lines[2] == f"  He: 232 ({low:.4g} to {high:.4g}), from 3 rows"
    assert (
        f"more than scatter explains (ANOVA, p = {stats.f_oneway(*strengths.values()).pvalue:.1g})"
        in lines[5]
    )
    assert lines[-1] == "  Mix: 1 × no, 2 × yes"


def test_one_weld_a_category_is_not_ranked():
    frame = pd.DataFrame({"filler": list("ABCDEFGH"), "UTS": np.arange(8.0) ** 2})
    with pytest.raises(NothingLearnedError, match="cannot be ranked"):
        trials_of(frame, factors=["filler"])


def test_a_coded_column_is_a_factor_whatever_its_name():
    assert "cooling rate" in trials_of(sheet(**{"cooling rate": [-1, 1] * 9})).headers


def test_a_meters_reading_is_a_condition_unless_it_is_named():
    frame = sheet(**{"mean voltage (V)": MEASURED})
    assert trials_of(frame).conditions == {"mean voltage (V)": None}
    assert not trials_of(frame, factors=["current", "speed", "voltage"]).conditions


def test_a_reading_of_a_setting_does_not_take_its_effect():
    trials = trials_of(sheet(**{"Amps (meas.)": sheet()["current (A)"] + MEASURED - 50}))
    assert trials.headers == ["current (A)", "speed (cm/min)"]
    assert any("follows the settings): Amps (meas.)" in text for text in trials.notes)


def test_readings_stand_in_where_no_setting_was_logged():
    trials = trials_of(sheet(**{"avg current (A)": MEASURED, "thickness (mm)": [2, 3] * 9}).iloc[:, 2:])
    assert list(trials.conditions) == ["thickness (mm)"]


@pytest.mark.parametrize(
    ("header", "lowest", "floor"),
    [
        ("weld depth (µm)", 1, 0),
        ("weld depth (µm)", -1, -np.inf),
        ("distortion (mm)", 1, -np.inf),
        ("ln shear strength", 1, -np.inf),
        ("width change (mm)", 1, -np.inf),
        ("Charpy transition (°C)", 1, -np.inf),
        ("blowholes", 0, 0),
    ],
)
def test_only_a_result_that_cannot_be_negative_has_a_floor(header, lowest, floor):
    frame = sheet(**{header: [lowest, lowest, *MEASURED[2:]]})
    assert trials_of(frame, responses=[header]).floors == [floor]


def test_a_word_among_a_factors_numbers_is_pointed_out():
    trials = trials_of(sheet(**{"preheat (°C)": ["RT", "100", "150"] * 6}))
    assert any("preheat (°C) holds 'RT' among its numbers" in text for text in trials.notes)
