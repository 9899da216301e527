import re

import pandas as pd
from playwright.sync_api import expect

import weldwise


def retype(user, row, column, text):
    user.cell(row, column).dblclick()
    user.cell(row, column).locator("input").fill(text)
    user.page.keyboard.press("Enter")


def test_corrections_reach_the_model_and_leave_the_file_alone(user, examples, tmp_path):
    trials = pd.read_csv(examples / "fsw-simulated.csv")[:40]
    trials.loc[2, "UTS (MPa)"] = 1898
    trials.to_excel(tmp_path / "trials.xlsx", index=False)
    user.upload("Drop an Excel", tmp_path / "trials.xlsx")
    user.at_profiler()
    user.go("Data")
    expect(user.cell(4, "c6")).to_have_class(re.compile("doubtful"))

    retype(user, 4, "c6", "high")
    user.sees_error("'high' in row 4, column 'UTS (MPa)', is not a usable number")
    expect(user.cell(4, "c6")).to_have_text("1898")
    retype(user, 4, "c6", "189,8")
    expect(user.cell(4, "c6")).to_have_text("189.8")
    user.cell(3, "use").locator("input").click()
    user.sees("39 rows")
    user.press("Type in a new weld")
    expect(user.cell(42, "c0")).to_be_focused()
    user.paste("41\t4\t2\t1000\t0.5\tss\t230\t55\r\n42\t4\t2\t1000\t0.5\tTC\t233\t54\r\n")
    user.sees("41 rows")
    user.type("Unit", "N/mm²", "Column UTS")
    user.choose("Role", "not used", "Column hardness")
    user.sees("Responses: UTS (N/mm²).")

    user.press("Open the profiler")
    user.at_profiler()
    fitted = weldwise.load(user.project / "model.weld").trials.frame()
    assert list(fitted.index) == [2, *range(4, 44)]
    assert fitted["UTS (N/mm²)"][[4, 42, 43]].tolist() == [189.8, 230, 233]
    assert set(fitted["pin"]) == {"SC", "SS", "TC"} and "hardness (HV)" not in fitted
    assert (
        next(user.project.glob("inputs/*/trials.xlsx")).read_bytes()
        == (tmp_path / "trials.xlsx").read_bytes()
    )


def test_pasted_cells_with_an_unclear_column_wait_for_its_role(user, examples):
    trials = pd.read_csv(examples / "tig-distortion.csv")
    trials.insert(2, "zeta", [number**1.5 for number in range(len(trials))])
    user.page.get_by_label("paste cells").click()
    user.paste(trials.to_csv(sep="\t", index=False, decimal=",", lineterminator="\r\n"))
    user.sees_error("set or measured: zeta")
    user.press("Leave them out")
    user.press("Open the profiler")
    user.at_profiler()
    expect(user.page.get_by_role("slider")).to_have_count(4)
    assert weldwise.load(user.project / "model.weld").trials.y[0, 0] == 0.3619


def test_a_file_that_cannot_be_read_says_so_in_the_command_lines_words(user, cli, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "cut short.xlsx").write_bytes(b"PK\x03\x04 and no more")
    user.upload("Drop an Excel", tmp_path / "cut short.xlsx")
    message = (
        cli("fit", "cut short.xlsx", "-r", "UTS", "-o", "model.weld").err.removeprefix("Error: ").strip()
    )
    expect(user.page.get_by_role("alert").locator("div")).to_have_text(message)


def test_another_sheet_can_be_chosen(user, examples, tmp_path):
    with pd.ExcelWriter(tmp_path / "book.xlsx") as book:
        for name in ("tig-distortion", "fsw-simulated"):
            pd.read_csv(examples / f"{name}.csv")[:30].to_excel(book, sheet_name=name, index=False)
    with user.page.expect_file_chooser() as asked:
        user.page.get_by_role("button", name="Drop an Excel").press("Enter")
    asked.value.set_files(tmp_path / "book.xlsx")
    user.go("Data")
    user.page.get_by_text("Was the file misread?").click()
    user.type("Sheet", "fsw-simulated")
    user.sees("Responses: UTS (MPa), hardness (HV).")


def test_a_planned_experiment_is_downloaded_and_filled_in(user):
    user.press("Plan an experiment")
    for label, text in {"Factor and unit": "current (A)", "From": "130", "To": "170", "step": "5"}.items():
        user.type(re.compile(label), text, "Factor 1")
    user.type("Factor and unit", "gas", "Factor 2")
    user.press("Make the run sheet")
    user.sees_error("Give 'gas' either both ends of its range, or its categories")
    user.type("categories", "Ar, He", "Factor 2")
    user.type("Results", "UTS (MPa)")
    user.type("Most welds", "12")
    user.press("Make the run sheet")
    sheet = pd.read_excel(user.download("Download the run sheet"), engine="calamine")
    planned = weldwise.design(factors=["current (A)=130..170:5", "gas=Ar,He"], responses="UTS (MPa)", runs=12)
    assert sheet[["current (A)", "gas"]].values.tolist() == planned[["current (A)", "gas"]].values.tolist()

    user.press("Keep it as a project")
    user.cell(2, f"c{sheet.columns.get_loc('result: UTS (MPa)')}").click()
    results = sheet["current (A)"] + 30 * (sheet["gas"] == "He") + sheet.index % 3
    user.paste("\n".join(map(str, results)))
    expect(user.page.locator(".ag-cell.typed")).to_have_count(len(sheet))
    user.press("Open the profiler")
    user.at_profiler()
    assert weldwise.load(user.project / "model.weld").trials.y[:, 0].tolist() == results.tolist()
    user.page.get_by_role("slider", name="current").press("Home")
    user.page.get_by_role("slider", name="current").press("ArrowRight")
    expect(user.value("current")).to_have_value("135")
