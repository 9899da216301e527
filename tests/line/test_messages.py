import json
import struct

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from weldwise.errors import InputError
from weldwise.line.messages import Weld, decode, digest, encode

samples = st.lists(st.floats(-1e4, 1e4, width=32), min_size=1, max_size=50).map(np.array)


def packed(header, data=b""):
    text = json.dumps(header).encode()
    return b"WELD" + struct.pack("<I", len(text)) + text + data


def test_the_binary_form_is_as_documented():
    channels = [{"name": "i (kA)", "type": "int16", "scale": 0.5, "offset": 1}, {"name": "u (V)"}]
    body = packed({"weld": 7, "rate_hz": 2, "channels": channels}, struct.pack("<2h2f", 2, -4, 0.25, 1.5))
    message = decode(body, Weld)
    assert message.head.weld == "7"
    assert {name: list(values) for name, values in message.channels.items()} == {
        "i (kA)": [2, -1],
        "u (V)": [0.25, 1.5],
    }
    assert list(message.seconds()) == [0, 0.5]


@given(samples)
def test_both_forms_of_a_weld_have_one_digest(values):
    text = json.dumps(
        {"weld": "a", "rate_hz": 10, "channels": {"b": (-values).tolist(), "a": values.tolist()}}
    )
    forms = [text.encode(), encode({"a": values, "b": -values}, weld="a", rate_hz=10)]
    first, second = (digest(decode(form, Weld).channels, 10) for form in forms)
    assert first == second != digest({"a": values + 1, "b": -values}, 10)


@given(samples)
def test_int16_keeps_a_channel_to_a_step_of_its_range(values):
    back = decode(encode({"a": values}, dtype="int16", weld="a", rate_hz=1), Weld).channels["a"]
    assert np.abs(back - values).max() <= np.ptp(values) / 65534 + 1e-9


@given(st.integers(0, 150), st.binary(max_size=4))
def test_a_damaged_message_is_read_or_refused_in_words(place, junk):
    body = encode({"a": np.arange(9.0)}, weld="a", rate_hz=1)
    try:
        assert len(decode(body[:place] + junk, Weld)) <= 10
    except InputError as error:
        assert str(error).endswith(".")


GOOD = {"weld": "a", "rate_hz": 10, "channels": {"a": [1, None]}}


@pytest.mark.parametrize(
    ("body", "cause"),
    [
        (b"", "Invalid JSON"),
        (b"[" * 100_000, "Invalid JSON"),
        (GOOD | {"weld": " "}, "weld"),
        (GOOD | {"weld": "a\x00b"}, "weld: Leave out tabs"),
        (GOOD | {"gun": "g" * 201}, "gun"),
        (GOOD | {"rate_hz": 0}, "rate_hz"),
        (GOOD | {"rate_hz": float("nan")}, "rate_hz"),
        (GOOD | {"time": "01/02/2026"}, "time"),
        (GOOD | {"time": "0001-01-01T00:00"}, "year"),
        (GOOD | {"channels": {}}, "channels"),
        (GOOD | {"channels": ["a"]}, "channels"),
        (GOOD | {"channels": {"a": [[1], [2]]}}, r"channels\.a\.0"),
        (GOOD | {"channels": {"a": 1}}, r"channels\.a"),
        ([GOOD], "The message"),
        (GOOD | {"channels": {"a": [1, "1,5"]}}, r"channels\.a\.1"),
        (GOOD | {"channels": {"a": [1], "b": [1, 2]}}, "same number"),
        (b"WELD\xff\xff\xff\xff{}", "inside its header"),
        (packed(GOOD | {"channels": [{"name": "a"}]}, b"12345"), "evenly"),
        (packed(GOOD | {"channels": [{"name": "a", "dtype": "int16"}]}, b"1234"), "dtype"),
        (packed(GOOD | {"channels": [{"name": "a"}] * 2}, b"12345678"), "twice"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_bad_messages(body, cause):
    with pytest.raises(InputError, match=cause):
        decode(body if isinstance(body, bytes) else json.dumps(body).encode(), Weld)


def test_what_gateways_add_is_accepted():
    fields = {"gun": None, "part": 12, "time": "2026-03-02T07:00:00+01:00", "plant": "x"}
    head = decode(b"\xef\xbb\xbf" + json.dumps(GOOD | fields).encode(), Weld).head
    assert (head.gun, head.part, head.time.isoformat()) == ("", "12", "2026-03-02T06:00:00+00:00")


@given(st.lists(st.floats() | st.integers(-(2**70), 2**70) | st.none(), min_size=1), st.integers(0, 10**30))
def test_json_gives_the_numbers_and_the_id_that_were_written(values, weld):
    message = decode(json.dumps(GOOD | {"weld": weld, "channels": {" a ": values}}).encode(), Weld)
    assert message.head.weld == str(weld)
    np.testing.assert_array_equal(message.channels["a"], np.array(values, dtype=float))
