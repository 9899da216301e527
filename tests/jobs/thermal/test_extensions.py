import numpy as np

from weldwise import load, thermal
from weldwise.jobs.thermal import models
from weldwise.report.thermal import sections

LINE = """
import numpy as np

from weldwise.jobs.thermal.sensor import Method, Sensor


class LineSensor(Sensor):
    form = "line"
    slope: float
    offset: float

    def predict(self, aligned):
        return self.offset + self.slope * aligned.temperatures[None, ..., 0]


def learn(examples):
    slope, offset = np.polyfit(examples.at_indents(examples.aligned.temperatures)[:, 0], examples.hardness, 1)
    return LineSensor(slope=slope, offset=offset)


class Line(Method):
    def candidates(self, examples, seed):
        return {"a line": learn}
"""
WIDTHS = """
from weldwise.report.figure import Figure
from weldwise.report.page import Section


def widths(prediction):
    bars = {"type": "histogram", "x": prediction.summary["zone width (mm)"].to_numpy()}
    yield Section("Widths", [[Figure("All sections", [bars])]])
"""


def add(package, registry, name, entry, source, folder, monkeypatch):
    (folder / f"{name}.py").write_text(source)
    monkeypatch.setattr(package, "__path__", [*package.__path__, str(folder)])
    monkeypatch.setitem(registry.entries, name, entry)


def test_a_model_takes_one_file_and_one_line(trial, unseen, tmp_path, monkeypatch):
    add(models, models.METHODS, "line", "line:Line", LINE, tmp_path, monkeypatch)
    thermal.train(trial.profiles, trial.hardness, model="line", output=tmp_path / "m.weld")
    table = thermal.predict(load(tmp_path / "m.weld"), unseen.profiles).table
    assert np.corrcoef(table["hardness (HV) predicted"], unseen.profiles["slice 1 (°C)"])[0, 1] > 0.95


def test_a_chart_takes_one_file_and_one_line(model, unseen, tmp_path, monkeypatch):
    add(sections, sections.OF_PREDICTION, "widths", "widths:widths", WIDTHS, tmp_path, monkeypatch)
    thermal.predict(model, unseen.profiles, report=tmp_path / "p.html")
    assert '"histogram"' in (tmp_path / "p.html").read_text(encoding="utf-8").partition("<h2>Widths</h2>")[2]
