import zipfile
from pathlib import Path

import pytest
import xlsxwriter

from weldwise.errors import InputError, LimitError
from weldwise.files.tables import TableOptions, read_table

TRIALS = [["current", "UTS"], *([130 + run, 230.5 + run] for run in range(8))]


@pytest.fixture
def workbook(tmp_path):
    def write(sheets, merges=(), name="trials.xlsx"):
        with xlsxwriter.Workbook(tmp_path / name) as book:
            for title, rows in sheets.items():
                sheet = book.add_worksheet(title)
                for block in merges:
                    sheet.merge_range(block, "")
                for number, row in enumerate(rows):
                    sheet.write_row(number, 0, row)
        return tmp_path / name

    return write


def test_the_first_sheet_with_a_table_is_read_and_named(workbook):
    table = read_table(workbook({"Cover": [["Trials"], ["May"]], "Empty": [], "Runs": TRIALS}))
    assert len(table.frame) == 8
    assert table.notes == ("Sheet 'Runs' was read; --sheet chooses another: 'Cover'.",)


@pytest.mark.parametrize("sheet", ["june", 2, "2"])
def test_a_sheet_is_chosen_by_name_or_number(workbook, sheet):
    assert (
        len(read_table(workbook({"May": TRIALS, "June": TRIALS[:4]}), TableOptions(sheet=sheet)).frame) == 3
    )


def test_an_unknown_sheet_lists_the_others(workbook):
    with pytest.raises(InputError, match=r"no sheet 'July'. Its sheets are 'May'"):
        read_table(workbook({"May": TRIALS}), TableOptions(sheet="July"))


def test_merged_cells_fill_their_block(workbook):
    rows = [
        ["Trials"],
        ["pin", "Bead (mm)"],
        [None, "width", "height"],
        ["SC", 5, 1],
        [None, 6, 2],
        ["SS", 7, 3],
    ]
    frame = read_table(workbook({"Runs": rows}, ["A1:C1", "A2:A3", "B2:C2", "A4:A5"])).frame
    assert frame.to_dict("list") == {
        "pin": ["SC", "SC", "SS"],
        "width (mm)": [5, 6, 7],
        "height (mm)": [1, 2, 3],
    }


def test_a_result_merged_across_columns_is_not_copied_into_each(workbook):
    rows = [["run", "width", "height"], [1, 5, 1], [2, 6], [3, 7, 3]]
    assert read_table(workbook({"Runs": rows}, ["B3:C3"])).frame["height"].isna().sum() == 1


def test_stored_numbers_keep_their_value_beside_typed_decimal_commas(workbook):
    frame = read_table(workbook({"Runs": [["run", "gap"], [1, 1.234], [2, "1,5"], [3, "2,345"]]})).frame
    assert list(frame["gap"]) == [1.234, 1.5, 2.345]


def test_a_formula_result_equals_the_typed_number(workbook):
    rows = [["gap", "UTS"], [0.1 + 0.7, 230], [0.8, None], [1, 240]]
    frame = read_table(workbook({"Runs": rows})).frame
    assert frame.fillna(0).to_dict("list") == {"gap": [0.8, 0.8, 1], "UTS": [230, 0, 240]}


def test_excel_97_with_a_title_units_and_merged_cells():
    """The file's rows are made up, and were saved by LibreOffice."""
    frame = read_table(Path(__file__).with_name("excel-97.xls")).frame
    assert frame.to_dict("list") == {
        "pin": ["SC", "SC", "SS"],
        "Härte (HV)": [200, 210.5, 220],
        "gap (mm)": [1.234, 1.5, 2],
    }


def test_the_format_is_told_by_content_not_by_name(workbook, tmp_path):
    assert len(read_table(workbook({"Runs": TRIALS}, name="trials.csv")).frame) == 8
    (tmp_path / "export.xls").write_text("a\tb\n1\t2\n")
    assert len(read_table(tmp_path / "export.xls").frame) == 1


def test_a_stray_cell_far_away_is_refused_before_it_takes_the_memory(tmp_path):
    with xlsxwriter.Workbook(tmp_path / "far.xlsx") as book:
        sheet = book.add_worksheet()
        sheet.write("A1", "current")
        sheet.write("CA1000000", 1)
    with pytest.raises(LimitError, match="stray cells"):
        read_table(tmp_path / "far.xlsx")


def _ods(path, rows):
    spaces = " ".join(
        f'xmlns:{n}="urn:oasis:names:tc:opendocument:xmlns:{n}:1.0"' for n in ("office", "table", "text")
    )
    with zipfile.ZipFile(path, "w") as archive:
        archive.writestr("mimetype", "application/vnd.oasis.opendocument.spreadsheet")
        archive.writestr("META-INF/manifest.xml", "<manifest:manifest/>")
        archive.writestr(
            "content.xml",
            f'<office:document-content {spaces}><office:body><office:spreadsheet><table:table table:name="Runs">'
            f"{rows}</table:table></office:spreadsheet></office:body></office:document-content>",
        )
    return path


def _ods_row(cells, repeat=""):
    return f"<table:table-row {repeat}>{cells}</table:table-row>"


def _ods_text(text, more=""):
    return f'<table:table-cell office:value-type="string" {more}><text:p>{text}</text:p></table:table-cell>'


def _ods_number(value, more=""):
    return f'<table:table-cell office:value-type="float" office:value="{value}" {more}/>'


def test_opendocument_with_merged_cells(tmp_path):
    rows = [
        _ods_text("pin") + _ods_text("UTS"),
        _ods_text("SC", 'table:number-rows-spanned="2"') + _ods_number(230.5),
        "<table:covered-table-cell/>" + _ods_number(231),
        _ods_text("SS") + _ods_number(240),
    ]
    padding = _ods_row(
        '<table:table-cell table:number-columns-repeated="1024"/>', 'table:number-rows-repeated="1048000"'
    )
    frame = read_table(_ods(tmp_path / "trials.ods", "".join(map(_ods_row, rows)) + padding)).frame
    assert frame.to_dict("list") == {"pin": ["SC", "SC", "SS"], "UTS": [230.5, 231, 240]}


def test_repeated_opendocument_cells_count_towards_the_limit(tmp_path):
    row = _ods_row(
        _ods_number(1, 'table:number-columns-repeated="90"'), 'table:number-rows-repeated="1000000"'
    )
    with pytest.raises(LimitError, match="cells"):
        read_table(_ods(tmp_path / "huge.ods", row))
