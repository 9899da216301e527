import numpy as np
import openpyxl
import pandas as pd
import pytest

from weldwise.errors import InputError
from weldwise.files.tables import read_table
from weldwise.files.writing import csv_text, write_batches, write_table

LABELS = ["=SUM(A1)", "+cmd", "-2+3", "@x", "'=quoted", "<b>", "+", "http://a.example"]
FRAME = pd.DataFrame({"=label": LABELS, "focus (µm)": np.arange(8) - 2.5})


def test_csv_has_no_formula_and_no_float_noise():
    frame = pd.DataFrame(
        {"a": ["=SUM(A1)", "+", None], "b": [0.1 + 0.2, -2.0, -0.0], "c": np.float32([3.7, 1, np.nan])}
    )
    assert csv_text(frame) == "a,b,c\n'=SUM(A1),0.3,3.7\n+,-2,1\n,0,\n"


def test_a_workbook_holds_text_as_text_and_numbers_as_numbers(tmp_path):
    write_table(FRAME, tmp_path / "a.xlsx")
    texts, numbers = openpyxl.load_workbook(tmp_path / "a.xlsx").active.columns
    assert [(cell.value, cell.data_type) for cell in texts] == [(text, "s") for text in ["=label", *LABELS]]
    assert numbers[1].value == -2.5


def test_formula_like_text_reads_back_the_same(tmp_path):
    write_table(FRAME, tmp_path / "a.csv")
    assert (tmp_path / "a.csv").read_bytes().startswith(b"\xef\xbb\xbf'=label")
    pd.testing.assert_frame_equal(read_table(tmp_path / "a.csv").frame.reset_index(drop=True), FRAME)


@pytest.mark.parametrize("write", [write_table, lambda frame, path: write_batches(iter([frame]), path)])
@pytest.mark.parametrize("name", ["a.csv", "a.xlsx", "a.parquet"])
def test_a_table_replaces_its_own_kind_only(tmp_path, name, write):
    path = tmp_path / name
    for frame in (FRAME[:0], FRAME, FRAME[:3]):
        write(frame, path)
    for other in (FRAME.assign(more=1), FRAME[["=label"]]):
        with pytest.raises(InputError, match="holds another table"):
            write(other, path)
    assert len(read_table(path).frame) == 3
    path.write_text("my notes")
    with pytest.raises(InputError, match="holds another table"):
        write(FRAME, path)


def test_a_workbook_that_has_gained_a_sheet_is_kept(tmp_path):
    with pd.ExcelWriter(tmp_path / "a.xlsx") as book:
        for sheet in ("results", "mine"):
            FRAME[["focus (µm)"]].to_excel(book, sheet_name=sheet, index=False)
    with pytest.raises(InputError, match="holds another table"):
        write_table(FRAME[["focus (µm)"]], tmp_path / "a.xlsx")


def test_an_unknown_suffix_writes_nothing(tmp_path):
    with pytest.raises(InputError, match=r"\.csv, \.xlsx or \.parquet"):
        write_table(FRAME, tmp_path / "a.doc")
    assert not list(tmp_path.iterdir())


@pytest.mark.parametrize("rows", [0, 3, 7])
def test_a_csv_file_written_in_slices_is_the_whole_text(tmp_path, monkeypatch, rows):
    monkeypatch.setattr("weldwise.files.writing._ROWS_AT_ONCE", 3)
    frame = pd.DataFrame({"T (°C)": range(rows), "note": ["a\nb"] * rows})
    write_table(frame, tmp_path / "t.csv")
    assert (tmp_path / "t.csv").read_bytes() == csv_text(frame).encode("utf-8-sig")
