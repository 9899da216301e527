"""A format takes one new module and one line in its `FORMATS`."""

import json
import sys

import numpy as np
import pytest

from weldwise.files.recordings import formats as recording_formats
from weldwise.files.tables import formats as table_formats
from weldwise.files.thermograms import formats as frame_formats

TABLE_READER = """
import json
from weldwise.files.tables.grid import Sheet, text_grid

def read(stream, source, options, most_columns):
    with stream:
        headers, *lines = json.load(stream)
    return Sheet(source, headers, iter([text_grid(range(2, len(lines) + 2), lines, len(headers))]))
"""
RECORDING_READER = """
import numpy as np
from weldwise.files.recordings.capture import Capture, Trace, evenly

def read(path, options):
    values = np.fromfile(path)
    yield Capture([Trace("current (kA)", values, evenly(len(values), 1e-3))])
"""
FRAME_READER = """
import numpy as np
from weldwise.files.thermograms.frames import array_frames

def read(path, camera, files):
    return array_frames(path.name, np.fromfile(path).reshape(-1, 4, 5), 0)
"""


@pytest.fixture
def add(tmp_path_factory, monkeypatch):
    added = []

    def run(package, code, entry):
        folder = tmp_path_factory.mktemp("formats")
        (folder / "novel.py").write_text(code, encoding="utf-8")
        monkeypatch.setattr(package, "__path__", [*package.__path__, str(folder)])
        monkeypatch.setitem(package.FORMATS, "novel", entry)
        added.append(f"{package.__name__}.novel")

    yield run
    for name in added:
        sys.modules.pop(name, None)


@pytest.mark.parametrize(("name", "starts"), [("a.json", ()), ("a.csv", (b'[["',))])
def test_a_table_format(add, cli, tmp_path, name, starts):
    add(table_formats, TABLE_READER, table_formats.Format((".json",), starts))
    (tmp_path / name).write_text(
        json.dumps([["current (A)"], ["0,15 kA"], ["n/a"], ["160"]]), encoding="utf-8"
    )
    found = cli("inspect", tmp_path / name).table
    assert found[["lowest", "highest", "gaps"]].to_numpy().tolist() == [[150, 160, 1]]


def test_a_table_format_serves_for_folders_of_signals_too(add, cli, tmp_path):
    add(table_formats, TABLE_READER, table_formats.Format((".json",)))
    rows = [["time (ms)", "current (kA)"], ["0", "7"], ["1", "8"], ["2", "9"]]
    (tmp_path / "a.json").write_text(json.dumps(rows), encoding="utf-8")
    assert cli("inspect", tmp_path).table["highest"].tolist() == [9]


def test_a_recording_format(add, cli, tmp_path):
    add(recording_formats, RECORDING_READER, (".raw",))
    np.arange(9.0).tofile(tmp_path / "a.raw")
    for source in (tmp_path / "a.raw", tmp_path):
        assert cli("inspect", source, "--channel", "current (A)=current").table["highest"].tolist() == [8000]


def test_an_infrared_format(add, cli, tmp_path):
    add(frame_formats, FRAME_READER, (".raw",))
    np.arange(40.0).tofile(tmp_path / "a.raw")
    assert cli("inspect", tmp_path / "a.raw").table["highest (°C)"].tolist() == [19, 39]
