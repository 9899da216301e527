import weldwise
from weldwise.report.study import sections

HISTOGRAM = """
from weldwise.report.figure import Figure
from weldwise.report.page import Section


def sections(analysis):
    trials = analysis.study.trials
    bars = {"type": "histogram", "x": trials.y[:, 0]}
    yield Section("Spread", [[Figure("All welds", [bars], trials.responses[0], "welds")]])
"""


def test_a_chart_takes_one_file_and_one_line(examples, tmp_path, monkeypatch):
    (tmp_path / "spread.py").write_text(HISTOGRAM)
    monkeypatch.setattr(sections, "__path__", [*sections.__path__, str(tmp_path)])
    monkeypatch.setitem(sections.SECTIONS.entries, "spread", "spread:sections")
    weldwise.analyze(examples / "tig-distortion.csv", "distortion", model="ridge", output=tmp_path)
    page = (tmp_path / "report.html").read_text(encoding="utf-8")
    _, _, section = page.partition("<h2>Spread</h2>")
    assert "<figcaption>All welds</figcaption>" in section
    assert '"type": "histogram"' in section
