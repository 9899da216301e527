"""One table, saved in many ways."""

import io
import sys

import pandas as pd
import pytest

from weldwise.errors import InputError
from weldwise.files.tables import read_table
from weldwise.files.tables.formats import delimited

HEADER = "current (A),speed (mm/s),pin,UTS (MPa)\n"
BODY = "130,1.5,SC,231\n170,2.5,SS,240.5\n150,2,SC,236\n1200,3,TC,-4\n"
CLEAN = HEADER + BODY
EXPECTED = pd.read_csv(io.StringIO(CLEAN)).astype({"current (A)": float})
GERMAN = CLEAN.replace(",", ";").replace(".", ",")

SAME = {
    "windows line ends": CLEAN.replace("\n", "\r\n"),
    "mac line ends": CLEAN.replace("\n", "\r"),
    "tabs": CLEAN.replace(",", "\t"),
    "german": GERMAN,
    "german thousands": GERMAN.replace("1200", "1.200"),
    "thousands commas": CLEAN.replace("1200", '"1,200"'),
    "thousands spaces": GERMAN.replace("1200", "1\u00a0200"),
    "sep line": "sep=;\n" + GERMAN,
    "space after separator": CLEAN.replace(",", ", "),
    "trailing separator": CLEAN.replace("\n", ",\n"),
    "empty first column": "".join(f",{line}\n" for line in CLEAN.splitlines()),
    "pasted from a paper": "Table 2. Results of 4 runs\n" + CLEAN.replace(",", " ").replace("-", "−"),
    "aligned by eye": CLEAN.replace(",", "    "),
    "markdown": "```\n|"
    + (HEADER + "---,---,:---,---\n" + BODY).replace(",", " | ").replace("\n", "|\n|")[:-1]
    + "```",
    "title": "Trials of 3 May, line 2\n\n" + CLEAN,
    "title without a gap": "Trials,,,\n" + CLEAN,
    "export details": "Operator:,JS\nPlate (mm):,6\nDate:,2026-05-03\n" + CLEAN,
    "comment lines": "# made by logger, v2, beta\n" + CLEAN,
    "remark below": CLEAN + "\nNote: run 2 was rewelded, then ground, tested, cut, and etched\n",
    "detail below": CLEAN + "\nPlate (mm):,6\n",
    "remark between": CLEAN.replace("150,", "second day,,,\n150,"),
    "totals": CLEAN + "Total,9,,703.5\nMean,2.25,,175.9\n",
    "key below": CLEAN + "\npin,shape,d (mm),l (mm)\nSC,cylinder,5,4\n",
    "empty rows": CLEAN.replace("150,", "\n,,,\n  \n150,") + ",,,\n\n",
    "repeated header": CLEAN.replace("150,", HEADER + "150,"),
    "units row": "current,speed,pin,UTS\nA,mm/s,-,MPa\n" + BODY,
    "bracketed units row": "current,speed,pin,UTS\n[A],(mm/s),,[MPa]\n" + BODY,
    "units row of dashes": HEADER + "-,-,,-\n" + BODY,
    "group names": "Settings,,,Results\n" + CLEAN,
    "group names and units": "Settings,,,Results\ncurrent,speed,pin,UTS\nA,mm/s,,MPa\n" + BODY,
    "header over two lines": CLEAN.replace("speed (mm/s)", '"speed\n(mm/s)"'),
    "units in the cells": "current,speed (mm/s),pin,UTS (MPa)\n130 A,1.5,SC,231 MPa\n170A,15 cm/min,SS,240.5\n"
    "150 A,2,SC,236\n1.2 kA,3,TC,-4\n",
    "spreads": CLEAN.replace("231", "231 ± 4").replace("236", "236+/-2.5"),
    "category spellings": CLEAN.replace("2,SC", "2,s c "),
    "copied column": "".join(f"{line},{line.split(',')[0]}\n" for line in CLEAN.splitlines()),
}


@pytest.mark.parametrize("form", SAME)
def test_each_form_reads_as_the_clean_file(read, form):
    pd.testing.assert_frame_equal(read(SAME[form]).frame.reset_index(drop=True), EXPECTED)


@pytest.mark.parametrize(
    "form", ["german thousands", "empty rows", "repeated header", "space after separator"]
)
def test_rows_far_below_the_header_are_read_like_the_first(read, form):
    header, _, body = SAME[form].partition("\n")
    frame = read(f"{header}\n{body * 200}").frame
    pd.testing.assert_frame_equal(
        frame.reset_index(drop=True), pd.concat([EXPECTED] * 200, ignore_index=True)
    )


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "cp1252"])
def test_usual_encodings(read, encoding):
    table = read("Härte (HV),T (°C),Ra (µm)\n200,20,6\n210,25,7\n".encode(encoding))
    assert list(table.frame) == ["Härte (HV)", "T (°C)", "Ra (µm)"]


@pytest.mark.parametrize("gap", ["n/a", "-"])
@pytest.mark.parametrize("place", [0, 1])
@pytest.mark.parametrize("names", ["abcd", "1234"])
def test_a_weld_without_any_value_is_no_row_of_units(read, names, place, gap):
    cells = ["1,2", "3,4", "5,6"]
    cells.insert(place, f"{gap},{gap}")
    frame = read("\n".join(["weld,width,height", *map(",".join, zip(names, cells, strict=True))])).frame
    assert list(frame) == ["weld", "width", "height"]
    assert frame["width"].isna().tolist() == [row == place for row in range(4)]


@pytest.mark.parametrize("plain_rows", [0, 40_000])
def test_a_lone_sign_among_digits_is_utf8_wherever_it_stands(read, plain_rows):
    assert read("a,b\n" + "150,20\n" * plain_rows + "151,−3\n152,4\n").frame["b"].iloc[-2] == -3


@pytest.mark.parametrize("last", ["broke;SS", "1.200;SS", "2,5 mm;ss", "\nChecked by: JS"])
def test_an_odd_row_at_the_end_of_a_large_file_changes_nothing_before_it(read, monkeypatch, last):
    monkeypatch.setattr(delimited, "_BLOCK", 5_000)
    frame = read("gap (mm);pin\n" + "1,25;SC\n1,234;SS\n" * 2_000 + last).frame
    assert list(frame["gap (mm)"][:4_000]) == [1.25, 1.234] * 2_000
    assert set(frame["pin"]) == {"SC", "SS"}


def test_another_encoding_can_be_named(read):
    assert list(read("溶接電流,電圧\n1,2\n".encode("cp932"), encoding="cp932").frame) == ["溶接電流", "電圧"]


def test_rows_are_numbered_as_a_spreadsheet_shows_them(read):
    table = read('Title\n\na,b\n1,"two\nlines"\n\n3,x\n')
    assert (table.header_row, list(table.frame.index)) == (3, [4, 6])


def test_what_is_left_out_is_noted(read):
    assert "rows 6, 7 ('Total', 'Mean')" in read(SAME["totals"]).notes[0]
    assert "second table starts in row 7" in read(SAME["key below"]).notes[0]


def test_a_lone_column_keeps_its_decimal_commas(read):
    assert read("current (A)\n150,5\n160,5\n").frame.to_dict("list") == {"current (A)": [150.5, 160.5]}


@pytest.mark.parametrize(
    "text",
    [
        "fit,gap,UTS\ngood,1,200\npoor,2,180\naverage,3,190\ngood,2,205\naverage,1,195\n",
        "gap,UTS,width\n1,200,5\n2,broke,broke\n3,190,6\n4,195,7\n5,192,8\n",
        "run,UTS,width\n1,no fusion,no fusion\n2,200,5\n3,190,6\n4,195,7\n5,192,8\n",
        "weld,label\nw1,good\nw2,\nw3,bad\nw4,good\nw5,bad\n",
        "run,gap,UTS\n1,1,200\n2,2,201\n3,1,203\n\n4,,\n5,2,\n",
        "V,A,S,N\n1,1,1,1\n2,1,1,1\n3,1,1,1\n4,1,1,1\n5,1,1,1\n",
        "weld,UTS\na,broke\nb,200\nc,210\nd,220\ne,230\n",
        "pin,UTS\nSC,200\nSS,broke\nTC,210\nSC,220\nSS,230\n",
        "pin,gap,UTS\nSC,1,200\nSS,2,205\nTC,1,210\n\nSC,2,\nSS,1,230\n",
    ],
)
def test_real_rows_are_never_taken_for_remarks_or_headers(read, text):
    frame = read(text).frame
    assert (len(frame), list(frame)) == (5, text.partition("\n")[0].split(","))


@pytest.mark.parametrize(
    ("head", "headers"),
    [
        ("run,Ra (µm),Ra (µm)", ["run", "Ra 1 (µm)", "Ra 2 (µm)"]),
        ("run,Bead (mm),\n,width,height", ["run", "width (mm)", "height (mm)"]),
        ("run,Hardness (HV),\n,min,max", ["run", "Hardness min (HV)", "Hardness max (HV)"]),
        ("Test,Welding,Wire\nnumber,speed,speed", ["Test number", "Welding speed", "Wire speed"]),
        ("Results (MPa),,\nrun,gap,UTS", ["run", "gap", "UTS"]),
        ("run,Hardness (HV),\n,1,2", ["run", "Hardness 1 (HV)", "Hardness 2 (HV)"]),
        ("run,,UTS", ["run", "column B", "UTS"]),
        ("position (mm),1,2", ["position (mm)", "1", "2"]),
    ],
)
def test_headers(read, head, headers):
    assert list(read(f"{head}\n1,2,3\n2,4,5\n3,5,7\n").frame) == headers


def test_a_second_header_row_that_names_only_some_columns(read):
    frame = read("run,I,U,v,Bead (mm),\n,,,,width,height\n1,2,3,4,5,6\n2,3,4,5,6,7\n").frame
    assert list(frame) == ["run", "I", "U", "v", "Bead width (mm)", "Bead height (mm)"]


def test_headers_can_be_given_or_placed(read):
    assert list(read("1,2\n3,4\n", headers=["a", "b"]).frame["b"]) == [2, 4]
    assert list(read("x,y\n1,2\n", headers=["a", "b"]).frame["b"]) == [2]
    assert list(read("10,20\n1,2\n", header_row=1).frame) == ["10", "20"]


def test_settings_written_once_per_block_fill_it(read):
    frame = read("I,U,UTS\n130,20,1\n,,2\n170,24,3\n,,4\n").frame
    assert list(frame["U"]) == [20, 20, 24, 24]


def test_ordinary_gaps_are_not_filled(read):
    assert read("Ni,Cr,UTS\n1,2,1\n,,2\n,,3\n3,4,4\n,,5\n").frame["Ni"].isna().sum() == 3


@pytest.mark.parametrize(
    ("content", "options", "message"),
    [
        ("", {}, "is empty"),
        (HEADER, {}, "no rows of values"),
        (BODY, {}, "no header: row 1"),
        (BODY, {"headers": ["a"]}, "4 columns, but --headers names 1"),
        (CLEAN, {"header_row": 9}, "no headers in row 9"),
        (CLEAN.replace("2.5", "2,5"), {}, "row 3 has 5 cells, but there are 4 headers"),
        (CLEAN.replace(",", " ").replace(" 2.5", ""), {}, "row 3 has 3 cells"),
        (CLEAN.replace("SS", '"SS'), {}, "row 3: the quote"),
        (CLEAN + "speed (mm/s),current (A),pin,UTS (MPa)\n1,150,SC,200\n", {}, "row 6 repeats the headers"),
        (CLEAN + HEADER.replace("(A)", "(kA)") + BODY, {}, "row 6 repeats the headers"),
        (CLEAN, {"encoding": "runes"}, "--encoding 'runes'"),
        (CLEAN, {"separator": "::"}, "--separator"),
        (b"\x89PNG\r\n\x1a\n\0\0\0\rIHDR\x81\x8d", {}, "not a table"),
        (b"PK\x03\x04 cut short", {}, "damaged"),
        (b"PAR1 cut short", {}, "damaged"),
    ],
)
def test_what_cannot_be_read_gets_one_message(read, content, options, message):
    with pytest.raises(InputError, match=message):
        read(content, **options)


def test_a_missing_file_and_a_folder(tmp_path):
    with pytest.raises(InputError, match="There is no file"):
        read_table(tmp_path / "absent.csv")
    with pytest.raises(InputError, match="is a folder"):
        read_table(tmp_path)


def test_standard_input(monkeypatch):
    monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO(GERMAN.encode("utf-16"))))
    pd.testing.assert_frame_equal(read_table("-").frame.reset_index(drop=True), EXPECTED)
