import pytest

from weldwise.assignments import pairs
from weldwise.errors import InputError


def test_a_name_or_value_may_hold_an_equals_sign():
    given = ["HV (load=10) = 200", "G1=day=3/g1.weld", "odd (bracket=5"]
    assert pairs(given, "--at", "") == {"HV (load=10)": "200", "G1": "day=3/g1.weld", "odd (bracket": "5"}


@pytest.mark.parametrize("given", [["a"], ["=1"], ["a="], ["a=1", "a=2"]])
def test_halves_and_repeats_are_refused(given):
    with pytest.raises(InputError, match="--at"):
        pairs(given, "--at", "a=1")
