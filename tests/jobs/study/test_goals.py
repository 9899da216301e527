import contextlib

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from weldwise.errors import InputError
from weldwise.files.tables import read_table
from weldwise.jobs.study.factors import NumericFactor, parse_factor
from weldwise.jobs.study.goals.parsing import parse_goals
from weldwise.jobs.study.intake.reading import read_trials

ANY_SETTING = np.zeros((1, 5))


@pytest.fixture(scope="module")
def trials(examples):
    frame = read_table(examples / "fsw-simulated.csv").frame
    frame["crack (1=yes)"] = np.where(frame["UTS (MPa)"] < 190, "yes", "no")
    return read_trials(read_table(frame), responses=["UTS", "hardness", "crack"])


@pytest.mark.parametrize(
    ("text", "values", "desirability"),
    [
        ("max UTS 200..240", [190, 210, 250], [0, 0.25, 1]),
        ("MINIMISE uts 200 .. 240", [190, 210, 250], [1, 0.75, 0]),
        ("max UTS 0.2..0.24 GPa weight=2", [220], [0.25]),
        ("hardness=47..55..58", [46, 51, 55, 57, 59], [0, 0.5, 1, 1 / 3, 0]),
        ("hardness = 55", [55], [1]),
    ],
)
def test_aims(trials, text, values, desirability):
    goals = parse_goals(trials, [text])
    progress = goals.aims[0].progress(np.array(values, dtype=float))
    np.testing.assert_allclose(goals.desirability(progress[:, None]), desirability)


def test_importance_weights_the_geometric_mean(trials):
    goals = parse_goals(trials, ["max UTS importance=3", "max hardness"])
    assert goals.desirability(np.array([[0.5, 0.9]])) == pytest.approx((0.5**3 * 0.9) ** 0.25)


@pytest.mark.parametrize(
    ("texts", "limits"),
    [
        (["UTS>=220"], (220, np.inf)),
        (["UTS (MPa) ≥ 220 MPa"], (220, np.inf)),
        (["hardness<380"], (-np.inf, 380)),
        (["hardness=47..58"], (47, 58)),
        (["hardness>=47", "hardness<=58", "hardness<=60"], (47, 58)),
        (["welding speed (mm/min)>=120"], (2, np.inf)),
    ],
)
def test_specs(trials, texts, limits):
    (spec,) = parse_goals(trials, texts).specs
    assert np.ravel(spec.limits(ANY_SETTING)) == pytest.approx(limits)


@pytest.mark.parametrize("text", ["crack=No", "crack (1=yes)!=yes", "min crack"])
def test_goals_on_classes(trials, text):
    (goal,) = parse_goals(trials, [text]).all
    assert [goal.quantity.levels[code] for code in goal.accepted] == ["no"]


@pytest.mark.parametrize(
    ("texts", "message"),
    [
        ([], "at least one"),
        (["UTS"], "write it like"),
        (["max toughness"], "no column 'toughness'"),
        (["max UTS 240..200"], "must rise"),
        (["UTS>=220,5"], "points for decimals"),
        (["UTS>=220 mm"], "mm"),
        (["UTS>=1e999"], "not a usable number"),
        (["UTS>=240", "UTS<=200"], "No weld can meet both"),
        (["max UTS", "min UTS"], "Keep one"),
        (["max pin"], "is a category"),
        (["crack=maybe"], "no, yes"),
        (["max UTS weight=0"], "between 0.1 and 10"),
    ],
)
def test_bad_goals(trials, texts, message):
    with pytest.raises(InputError, match=message):
        parse_goals(trials, texts)


PIECES = [
    "max ",
    "min ",
    "UTS",
    "crack",
    "pin",
    "rev/mm",
    "=",
    ">=",
    "!=",
    "..",
    ":",
    "(",
    ")",
    " ",
    ",",
    "no",
]
PIECES += ["1", "-2.5", "0", "e9", "1e-320", " weight=", "4*sqrt(t)", " MPa", "%", "٣"]


@settings(max_examples=400)
@given(st.lists(st.sampled_from(PIECES) | st.text(max_size=2), max_size=8).map("".join))
def test_any_text_gives_a_goal_or_our_own_error(trials, text):
    with contextlib.suppress(InputError):
        assert len(parse_goals(trials, [text]).all) == 1
    with contextlib.suppress(InputError):
        assert parse_factor(text).header


def test_steps_are_not_compared_as_floats():
    factor = parse_factor("time (s)=6.0..9.0:0.1")
    snapped = factor.snap(np.linspace(5, 10, 500))
    assert sorted(set(map(str, snapped))) == [f"{tenths / 10}" for tenths in range(60, 91)]


@given(st.floats(-1e4, 1e4), st.floats(0.01, 1e3), st.floats(-2e4, 2e4), st.sampled_from([None, 0.005, 0.01]))
def test_a_snapped_value_is_in_range_and_stays_put(low, span, value, step):
    factor = NumericFactor(header="x", low=round(low, 2), high=round(round(low, 2) + span, 2), step=step)
    snapped = factor.snap(np.array([value]))
    assert factor.low <= snapped[0] <= factor.high
    assert factor.snap(snapped) == snapped


@pytest.mark.parametrize(
    ("text", "limits"),
    [
        ("47 ≤ hardness ≤ 58", ((47,), (58,))),
        ("220<=UTS", ((220,), ())),
        ("UTS=>220", ((220,), ())),
        ("hardness=55±3", ((52,), (58,))),
        ("UTS = 0.22 +/- 0.01 GPa", ((210,), (230,))),
    ],
)
def test_specs_as_drawings_write_them(trials, text, limits):
    (spec,) = parse_goals(trials, [text]).specs
    assert (spec.lows, spec.highs) == limits


def test_a_range_with_a_dash_is_not_taken_for_a_category():
    with pytest.raises(InputError, match=r"130\.\.170"):
        parse_factor("current (A)=130-170")
    assert parse_factor("gas=75-25").levels == ("75-25",)


@pytest.mark.parametrize("name", ["rev/mm", "rev per mm", "revolutions per mm"])
def test_a_derived_name_may_end_like_a_unit(trials, name):
    assert parse_goals(trials, [f"{name}<=8"]).specs[0].highs == (8,)
