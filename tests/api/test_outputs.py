import pandas as pd
import pytest

import weldwise
from weldwise.api.outputs import check_outputs
from weldwise.errors import InputError
from weldwise.files.tables import read_table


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


@pytest.mark.parametrize("name", ["runs.csv", "runs.xlsx"])
def test_a_blank_run_sheet_may_be_planned_again_with_other_columns(name, tig, tmp_path):
    path, factors = tmp_path / name, ["current=130..170", "speed=6..10"]
    weldwise.design(factors=factors, responses="UTS", output=path)
    weldwise.design(factors=[*factors, "gas=Ar,He"], responses="depth", output=path)
    weldwise.suggest(tig, "min distortion", count=1, output=path)
    assert list(read_table(path).frame)[-1] == "result: transverse distortion (mm)"
    weldwise.design(factors=factors, output=path).assign(**{"result: response": 1}).to_csv("runs.csv")
    with pytest.raises(InputError, match="may hold results"):
        weldwise.design(factors=factors, output="runs.csv")


@pytest.mark.parametrize("added", ["sheet", "title"])
def test_a_run_sheet_with_anything_added_is_kept(added):
    plan = {"factors": ["current=130..170", "speed=6..10"], "output": "runs.xlsx"}
    sheet = weldwise.design(**plan)
    with pd.ExcelWriter("runs.xlsx", engine="xlsxwriter") as book:
        sheet.to_excel(book, sheet_name="runs", index=False, startrow=int(added == "title"))
        target = book.sheets["runs"] if added == "title" else book.book.add_worksheet("lab")
        target.write("A1", "Plate batch 7781")
    with pytest.raises(InputError, match="may hold results"):
        weldwise.design(**plan)
