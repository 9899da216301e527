import numpy as np
import pandas as pd
import pytest

import weldwise
from weldwise.api.spot.labelling import relabelled
from weldwise.api.study.profiler import Profiler
from weldwise.api.study.worksheet import Corrections, Worksheet, typed_number
from weldwise.errors import InputError
from weldwise.files.tables import read_table
from weldwise.jobs.spot.labels import Labels


@pytest.mark.parametrize(
    ("text", "value"), [("1,5", 1.5), (" 0,125", 0.125), ("−2.5", -2.5), ("1,2345", 1.2345)]
)
def test_typed_numbers(text, value):
    assert typed_number(text, "a cell") == value


@pytest.mark.parametrize("text", ["1,250", "1.250,5", "nan", "inf", "1e99", "=1+1", ""])
def test_a_doubtful_number_is_refused(text):
    with pytest.raises(InputError, match="in a cell is not a usable number"):
        typed_number(text, "a cell")


def test_an_empty_result_column_takes_classes_in_one_spelling():
    table = read_table(pd.DataFrame({"current (A)": [1, 2, 3], "result: crack": np.nan}))
    cells = {
        row: {"result: crack": text}
        for row, text in zip(table.frame.index, ["No", "no ", "yes"], strict=True)
    }
    assert Worksheet(table, Corrections(cells=cells)).table.frame["result: crack"].tolist() == [
        "No",
        "No",
        "yes",
    ]


def test_two_columns_cannot_get_one_name():
    table = read_table(pd.DataFrame({"a": [1, 2], "b": [3, 4]}))
    with pytest.raises(InputError, match="a name of its own"):
        Worksheet(table, Corrections(headers={"b": "a"})).roles()


def test_a_typed_label_keeps_the_rest_of_its_row():
    frame = pd.DataFrame({"weld": [7, 8, 9], "label": ["good", None, "cold"], "day": [1, 2, 3]})
    labels = relabelled(Labels.of(read_table(frame)), {"007": "cold", "8": "good", "9": "", "10": "good"})
    assert labels.table.frame.astype(object).fillna(0).values.tolist() == [
        ["7", "cold", 1],
        ["8", "good", 2],
        ["9", 0, 3],
        ["10", "good", 0],
    ]


@pytest.fixture(scope="module")
def study():
    """With a category, a condition that varies, gaps in a factor, and a categorical response."""
    rng = np.random.default_rng(0)
    trials = pd.DataFrame(
        {
            "current (kA)": rng.choice([6, 7, 8, 9], 80),
            "cap": rng.choice(["A", "B"], 80),
            "electrode wear": rng.choice([0, 1, 2], 80),
            "force (kN)": rng.choice([3, 4, 5, np.nan], 80),
        }
    )
    trials["nugget (mm)"] = trials["current (kA)"] - 0.5 * trials["electrode wear"] + rng.normal(0, 0.2, 80)
    trials["expulsion"] = np.where(trials["current (kA)"] + rng.normal(0, 0.4, 80) > 8, "yes", "no")
    return weldwise.fit(
        trials, ["nugget", "expulsion"], factors=list(trials)[:4], conditions="electrode wear"
    )


@pytest.mark.parametrize("setting", [{}, {"force (kN)": None}, {"electrode wear": 2, "current (kA)": 11}])
def test_each_point_of_each_curve_is_what_predict_gives(study, setting):
    profiler = Profiler(study)
    whole = profiler.completed(setting)
    for curve in profiler.profile(setting, range(4)).curves:
        header = study.trials.headers[curve.factor]
        values = np.array(["A", "B"]) if header == "cap" else curve.values
        rows = pd.DataFrame({h: np.nan if v is None else v for h, v in whole.items()} | {header: values})
        expected = weldwise.predict(study, rows)
        for part, name in (("mean", "predicted"), ("low", "low"), ("high", "high")):
            assert getattr(curve.heights, part)[:, 0] == pytest.approx(
                expected[f"nugget (mm) {name}"], rel=1e-4
            )
        assert curve.heights.mean[:, 1] == pytest.approx(expected["expulsion chance of yes"], abs=1e-6)
        assert curve.tested.tolist() == (~expected["caution"].str.contains("outside")).tolist()


def test_the_chance_at_the_optimum_is_the_one_that_optimize_reports(study):
    goals = ["nugget>=6.5", "expulsion=no"]
    best = weldwise.optimize(study, goals).iloc[0]
    profiler = Profiler(study, goals)
    chance = profiler.profile(profiler.setting_in(best)).here.chance[0]
    assert chance == pytest.approx(best["chance of meeting spec"], abs=0.02)


def test_a_condition_is_chosen_only_once_it_is_unlocked(study):
    profiler = Profiler(study, ["max nugget"])

    def best(locked):
        held, limits = profiler.holding({"cap": "B"}, locked)
        return profiler.setting_in(weldwise.optimize(held, profiler.goals, **limits).iloc[0])

    assert (best(["electrode wear", "cap"])["electrode wear"], best(["cap"])["cap"]) == (None, "B")
    assert best([])["electrode wear"] < 1


def test_corrections_mend_a_columns_type_and_end_its_note():
    throats = [4.1, 49, 4.3, 4.4, 3.9, 4.0, 4.6, 4.2, 4.5, 3.8]
    table = read_table(pd.DataFrame({"preheat (°C)": ["RT"] * 5 + ["100"] * 5, "throat (mm)": throats}))
    rows = table.frame.index.tolist()
    assert "(49)" in Worksheet(table, Corrections()).notes[0]
    cells = {row: {"preheat (°C)": "20"} for row in rows[:5]}
    cells[rows[1]]["throat (mm)"] = "4,9"
    mended = Worksheet(table, Corrections(cells=cells)).table
    assert mended.frame["preheat (°C)"].tolist() == [20.0] * 5 + [100.0] * 5
    assert mended.notes == ()
