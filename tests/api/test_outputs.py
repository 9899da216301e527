import pytest

from weldwise.api.outputs import check_outputs
from weldwise.errors import InputError


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "signals").mkdir()
    for name in ("trials.csv", "other.csv", "signals/weld.csv"):
        (tmp_path / name).write_text("a,b\n1,2\n")


@pytest.mark.parametrize(
    ("outputs", "message"),
    [
        ({"table": "./trials.csv"}, "is an input"),
        ({"table": "signals/weld.csv"}, "is an input"),
        ({"model": "same", "report": "./same"}, "two outputs"),
        ({"model": "other.csv"}, "not a .weld file"),
        ({"report": "other.csv"}, "not a .html file"),
        ({"table": "new.txt"}, "End its name in"),
    ],
)
def test_harmful_outputs_are_refused(outputs, message):
    with pytest.raises(InputError, match=message):
        check_outputs("trials.csv", "signals", None, **outputs)
