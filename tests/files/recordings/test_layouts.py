"""The same three welds, in each layout that a table of signals may have."""

import tracemalloc

import numpy as np
import pandas as pd
import pyarrow as pa
import pytest

from weldwise.errors import InputError
from weldwise.files.recordings import RecordingOptions, read_recordings, recording_files
from weldwise.files.recordings.layouts import long as long_layout
from weldwise.files.tables.formats import delimited
from weldwise.files.tables.numerals import parse_numeral

NAMES = ["007", "7", "12"]
MS = np.arange(12) * 0.5
CURRENT, VOLTAGE = np.round(np.random.default_rng(0).uniform(1, 9, (2, 3, 12)), 2)


def long(**more):
    columns = {"weld": np.repeat(NAMES, 12), "time (ms)": np.tile(MS, 3)}
    return pd.DataFrame(columns | {"current (kA)": CURRENT.ravel(), "voltage (V)": VOLTAGE.ravel()} | more)


def listed(text):
    curves = {
        "current (kA)": [text(row) for row in CURRENT.tolist()],
        "voltage (V)": [text(r) for r in VOLTAGE.tolist()],
    }
    return pd.DataFrame({"Weld No": NAMES, "rate (kHz)": 2} | curves)


def check(recordings, names=NAMES):
    recordings = list(recordings)
    assert [recording.name for recording in recordings] == names
    for recording, current, voltage in zip(recordings, CURRENT, VOLTAGE, strict=True):
        assert list(recording.channels) == ["current (kA)", "voltage (V)"]
        np.testing.assert_allclose(recording.time, MS / 1000, atol=1e-12)
        np.testing.assert_allclose(list(recording.channels.values()), [current, voltage])
    return recordings


LAYOUTS = {
    "long": long(),
    "long, sorted by time": long().sort_values("time (ms)", kind="stable"),
    "long, backwards in time": long().iloc[np.arange(36).reshape(3, 12)[:, ::-1].ravel()],
    "long, a sample logged twice": long().iloc[[0, *range(36)]],
    "long, named once": long(weld=np.where(np.arange(36) % 12, None, np.repeat(NAMES, 12))),
    "long, with a counter": long(sample=np.tile(range(12), 3)),
    "long, with a rate": long(**{"rate (Hz)": 2000}).drop(columns="time (ms)"),
    "long, with timestamps": long(
        **{"time (ms)": pd.Timestamp("2026-05-03 08:00") + pd.to_timedelta(np.tile(MS, 3), "ms")}
    ).rename(columns={"time (ms)": "timestamp"}),
    "lists in brackets": listed(str),
    "lists with semicolons": listed(lambda row: ";".join(map(str, row)).replace(".", ",")),
    "lists with spaces": listed(lambda row: " ".join(map(str, row))),
    "lists with bare commas": listed(lambda row: ",".join(map(str, row))),
    "real lists": listed(list),
    "a column per sample": pd.DataFrame(
        {"weld": NAMES, "dt (ms)": 0.5}
        | {f"current_{at} (kA)": CURRENT[:, at] for at in sorted(range(12), key=str)}
        | {f"voltage_{at} (V)": VOLTAGE[:, at] for at in range(12)}
    ),
    "a row per channel": pd.DataFrame(
        {"weld": np.repeat(NAMES, 2), "channel": ["current (kA)", "voltage (V)"] * 3}
        | {f"{ms} ms": np.c_[CURRENT[:, at], VOLTAGE[:, at]].ravel() for at, ms in enumerate(MS)}
    ),
    "a column per weld": pd.DataFrame(
        {"time (ms)": MS}
        | {f"{name} current (kA)": row for name, row in zip(NAMES, CURRENT, strict=True)}
        | {f"{name} voltage (V)": row for name, row in zip(NAMES, VOLTAGE, strict=True)}
    ),
}


# A workbook keeps whole milliseconds only, which is too coarse for these timestamps.
FORMS = [
    (layout, form)
    for layout in LAYOUTS
    for form in ["frame", "csv", "german", "parquet", "xlsx"]
    if not (form == "xlsx" and "timestamps" in layout)
]


@pytest.mark.parametrize(("layout", "form"), FORMS)
def test_each_layout_in_each_form(tmp_path, layout, form):
    frame, path = LAYOUTS[layout], tmp_path / f"welds.{form}"
    if form == "csv":
        frame.to_csv(path, index=False)
    elif form == "german":
        frame.to_csv(path, index=False, sep=";", decimal=",", encoding="utf-16")
    elif form == "parquet":
        frame.to_parquet(path, index=False)
    elif form == "xlsx":
        frame.to_excel(path, index=False)
    assert all(recording.single for recording in check(read_recordings(frame if form == "frame" else path)))


def test_what_is_constant_within_each_weld_is_a_detail():
    frame = long(gun=np.repeat([1, 2, 1], 12), program="P4", **{"sheet (mm)": 1.5, "set current (kA)": 8})
    details = check(read_recordings(frame))[1].details
    assert details == {"gun": "2", "program": "P4", "sheet (mm)": "1.5", "set current (kA)": "8"}


def test_ids_written_as_floats_match_those_of_the_labels(tmp_path):
    long(weld=np.repeat([1.0, 2.0, 10.0], 12)).to_csv(tmp_path / "long.csv", index=False)
    check(read_recordings(tmp_path / "long.csv"), ["1", "2", "10"])


def test_a_rate_stated_above_the_table(tmp_path):
    text = long().drop(columns="time (ms)").to_csv(index=False)
    (tmp_path / "long.csv").write_text("Logger,L2\nSample rate:,2 kHz\n\n" + text)
    check(read_recordings(tmp_path / "long.csv"))


def test_a_flat_voltage_is_still_a_channel():
    assert "voltage (V)" in next(read_recordings(long(**{"voltage (V)": 0.0}))).channels


def test_a_folder_with_a_file_per_weld(tmp_path):
    for name, (_, weld) in zip(["2", "10", "sub/11"], long().groupby("weld", sort=False), strict=True):
        (tmp_path / name).parent.mkdir(exist_ok=True)
        weld.drop(columns="weld").to_csv(tmp_path / f"{name}.CSV", index=False)
    for other in ("labels.csv", "README.txt", "~$2.xlsx", ".hidden.csv", "photo.png"):
        (tmp_path / other).write_text("no signals")
    assert len(recording_files(tmp_path)) == 3
    assert not check(read_recordings(tmp_path), ["2", "10", "11"])[0].single


def test_channels_are_mapped_converted_and_scaled():
    frame = pd.DataFrame({"id": long()["weld"], "clock": np.tile(MS, 3), "CH3": np.arange(36)})
    frame = frame.assign(**{"CH1 (V)": CURRENT.ravel() / 10, "CH2 (mV)": VOLTAGE.ravel() * 1000})
    channels = {"time (ms)": "clock", "current (kA)": "ch1", "voltage (V)": "CH2"}
    for name in ("CH1", "current"):
        check(read_recordings(frame, RecordingOptions(channels=channels, factors={name: 10})))
    with pytest.raises(InputError, match=r"'CH1' is in V, not kA.*--probe 'CH1=FACTOR'"):
        list(read_recordings(frame, RecordingOptions(channels=channels)))


@pytest.mark.parametrize(
    "frame",
    [
        long().drop(columns="time (ms)"),
        long().rename(columns={"time (ms)": "time"}),
        long().round({"time (ms)": 0}),
    ],
)
def test_times_that_are_absent_unitless_or_rounded_need_the_rate(frame):
    with pytest.raises(InputError, match="--rate"):
        list(read_recordings(frame))
    check(read_recordings(frame, RecordingOptions(rate_hz=2000)))


@pytest.mark.parametrize(
    ("frame", "options", "message"),
    [
        (long(), {"rate_hz": 2}, "not --rate 2"),
        (long(weld="1"), {}, "two welds share a name"),
        (long(weld=[None] + ["1"] * 35), {}, "row 2, column 'weld' is empty"),
        (long(), {"channels": {"force (kN)": "CH9"}}, "no column 'CH9'"),
        (long(), {"factors": {"CH9": 2}}, "no column 'CH9'"),
        (long().rename(columns={"time (ms)": "time (cycles)"}), {}, "mains frequency"),
        (long().head(0), {}, "no signals"),
        (pd.DataFrame({"weld": NAMES, "label": "good"}), {}, "no signals"),
        (listed(lambda row: str(row)[:-9]), {}, "row 2, column 'current \\(kA\\)': the list is cut short"),
        (listed(str).assign(**{"Weld No": "1"}), {}, "Name each weld once"),
    ],
)
def test_what_is_ambiguous_gets_one_message(frame, options, message):
    with pytest.raises(InputError, match=message):
        list(read_recordings(frame, RecordingOptions(**options)))


@pytest.fixture
def small_blocks(monkeypatch):
    monkeypatch.setattr(delimited, "_BLOCK", 20_000)
    monkeypatch.setattr(long_layout, "_ROWS_AHEAD", 2_000)


def _many(path, names, samples=500):
    values = np.arange(len(names) * samples) + 0.5
    times = np.tile(range(samples), len(names))
    pd.DataFrame({"weld": np.repeat(names, samples), "time (ms)": times, "current (A)": values}).to_csv(
        path, index=False
    )
    return path


def test_a_long_file_streams_without_being_held_in_memory(tmp_path, small_blocks):
    path, most, before = _many(tmp_path / "long.csv", range(40), 5000), 0, pa.total_allocated_bytes()
    next(read_recordings(path))  # so that imports are not counted
    tracemalloc.start()
    for number, recording in enumerate(read_recordings(path)):
        assert np.array_equal(recording.channels["current (A)"], np.arange(5000) + 5000 * number + 0.5)
        parse_numeral.cache_clear()  # bounded, but as large as this small file
        most = max(most, tracemalloc.get_traced_memory()[0] + pa.total_allocated_bytes() - before)
    tracemalloc.stop()
    assert number == 39 and most < path.stat().st_size / 4


def test_a_weld_that_returns_after_it_was_handed_on_is_refused(tmp_path, small_blocks):
    with pytest.raises(InputError, match="row 10002 returns to weld '0'"):
        list(read_recordings(_many(tmp_path / "long.csv", [*range(20), 0])))


def test_a_workbook_keeps_the_details_above_its_header(tmp_path):
    rows = [
        ["Program", 7],
        [None, None],
        ["time (ms)", "current (kA)"],
        *([ms, 8 + ms / 100] for ms in range(40)),
    ]
    pd.DataFrame(rows).to_excel(tmp_path / "w.xlsx", header=False, index=False)
    (recording,) = read_recordings(tmp_path / "w.xlsx")
    assert recording.details == {"Program": "7"}


@pytest.mark.parametrize("line", ["Program;7", "Program:;7;", "Program: 7", "# Program = 7;;"])
def test_a_line_above_the_header_is_a_detail_unless_a_column_says_otherwise(tmp_path, line):
    rows = "".join(f"{ms};{8 + ms / 100};B\n" for ms in range(40))
    text = f"Weld log\nGun;A\n{line}\n\ntime (ms);current (kA);gun\n{rows}"
    (tmp_path / "w.csv").write_text(text, encoding="utf-8")
    (recording,) = read_recordings(tmp_path / "w.csv")
    assert recording.details == {"gun": "B", "Program": "7"}
