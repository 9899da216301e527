"""How the table was read, with everything that its user may correct."""

from collections.abc import Callable
from contextlib import suppress
from dataclasses import replace
from functools import partial
from typing import Any

from nicegui import ui

from weldwise.api.study.worksheet import Column, Corrections, Use, Worksheet
from weldwise.errors import InputError
from weldwise.files.writing import write_table
from weldwise.jobs.study.intake.roles import plain_header
from weldwise.jobs.study.study import Study
from weldwise.jobs.study.trust.findings import suspect_runs
from weldwise.web.shell import address
from weldwise.web.study.rows import Rows
from weldwise.web.study.state import StudyProject, StudyState, saved_study, worksheet
from weldwise.web.transfer import Downloads
from weldwise.web.widgets import aside, button, callout, card, choice, field, folded, line_up, notes_list
from weldwise.web.work import Place
from weldwise.welding.units import split_header

_USES: dict[Use, str] = {
    "factor": "factor: I set it",
    "condition": "condition: nobody sets it",
    "response": "response: I measure it",
    "group": "group, such as the plate",
    "unused": "not used",
}
_MARKS = {"": "find out", ".": "point", ",": "comma"}


class DataPage:
    def __init__(self, project: StudyProject) -> None:
        self._project = project
        self._page = Place()
        self._reading_options()
        self._read()

    def _read(self) -> None:
        def work() -> tuple[Worksheet, Study | None]:
            state = self._project.load()
            sheet = worksheet(self._project, state)
            with suppress(InputError):
                return sheet, saved_study(self._project, sheet, state.model)
            return sheet, None

        self._page.start("Reading the table", work, lambda found: self._show(*found))

    def _show(self, sheet: Worksheet, study: Study | None) -> None:
        self._sheet = sheet
        with card():
            self._summary = ui.element().classes("stack")
            notes_list(sheet.notes)
        with card(
            "Rows", "Type in a cell to correct it, or paste cells from Excel. Your file is never changed."
        ):
            if study and (doubts := list(suspect_runs(study))):
                callout("\n".join(doubts))
            self._rows = Rows(sheet, sheet.doubtful_cells(study), self._correct)
            downloads = Downloads()
            with downloads.row:
                button("Type in a new weld", lambda: self._rows.go_to(), icon="add")
            downloads.add(
                "Download this table", "trials.xlsx", lambda path: write_table(self._sheet.table.frame, path)
            )
        with card("Columns", "A unit only names what the numbers are in. Changing it converts nothing."):
            self._mistake = Place()
            self._columns = ui.element().classes("columns")
        self._show_columns()
        self._show_summary()

    def _show_summary(self) -> None:
        with self._summary.clear():
            sheet, place = self._sheet, Place()
            with place.attempt(), place.result:
                roles = sheet.roles()
                with line_up():
                    target = address(self._project, "study", "profiler")
                    button("Open the profiler", lambda: ui.navigate.to(target), icon="tune", kind="main")
                    responses = ", ".join(map(plain_header, roles["responses"]))
                    ui.label(
                        f"{sheet.table.source}: {len(sheet.table.frame)} rows, {len(roles['factors'])} factors. "
                        f"Responses: {responses}."
                    )
            if unclear := [column.key for column in sheet.columns if column.use is None]:
                with line_up():
                    button("They are all factors", partial(self._use_all, unclear, "factor"))
                    button("Leave them out", partial(self._use_all, unclear, "unused"))
                    aside("Or choose for each under Columns, below.")

    def _show_columns(self) -> None:
        self._choices: dict[str, tuple[ui.select, ui.label]] = {}
        with self._columns:
            for column in self._sheet.columns:
                self._column(column)

    def _column(self, column: Column) -> None:
        bare, given = split_header(plain_header(column.header))

        def rename(_: str) -> None:
            named, in_unit = (name.value or "").strip(), (unit.value or "").strip()
            self._rename(column.key, f"{named} ({in_unit})" if named and in_unit else named)

        def choose(use: Use | None) -> None:
            if use and use != next(each.use for each in self._sheet.columns if each.key == column.key):
                self._use_all([column.key], use)

        with ui.element().classes("column-form").props("role=group") as group:
            group.props["aria-label"] = f"Column {column.key}"
            name, unit = field("Name", bare, rename), field("Unit", given or "", rename)
            self._choices[column.key] = choice("Role", _USES, column.use, choose), aside(_why(column))

    def _use_all(self, keys: list[str], use: Use) -> None:
        with self._mistake.attempt():
            self._correct(lambda corrections: corrections.uses.update(dict.fromkeys(keys, use)))
            self._rows.show_headers(self._sheet)

    def _rename(self, key: str, header: str) -> None:
        before = next(column for column in self._sheet.columns if column.key == key)

        def edit(corrections: Corrections) -> None:
            corrections.headers[key] = header
            if before.use:  # the new name must not change the guess
                corrections.uses[key] = before.use

        with self._mistake.attempt():
            self._correct(edit)
            self._rows.show_headers(self._sheet)
            with self._project.editing() as state:
                _follow_rename(state, plain_header(before.header), header)

    def _correct(self, edit: Callable[[Corrections], object]) -> Worksheet:
        """Saves nothing if the table would no longer make sense."""
        with self._project.editing() as state:
            edit(state.corrected)
            sheet = Worksheet(self._sheet.original, state.corrected)
            columns = sheet.columns
        self._sheet = sheet
        for column in columns:
            role, reason = self._choices[column.key]
            role.value, reason.text = column.use, _why(column)
        self._show_summary()
        return sheet

    def _reading_options(self) -> None:
        options = self._project.load().options

        def change(name: str, value: Any) -> None:
            with place.attempt():
                if name == "header_row" and value and not value.strip().isdecimal():
                    raise InputError(f"The header row is {value!r}. Give a row's number.")
                typed: Any = int(value) if value.strip().isdecimal() else value or None
                with self._project.editing() as state:
                    state.options = replace(state.options, **{name: typed})
                self._read()

        with folded("Was the file misread?"):
            with ui.element().classes("fields"):
                field("Sheet", str(options.sheet or ""), partial(change, "sheet"), hint="name or number")
                field(
                    "Header row",
                    str(options.header_row or ""),
                    partial(change, "header_row"),
                    hint="find out",
                )
                choice("Decimal mark", _MARKS, options.decimal or "", partial(change, "decimal"))
                field("Separator", options.separator or "", partial(change, "separator"), hint="find out")
                field("Encoding", options.encoding or "", partial(change, "encoding"), hint="find out")
            place = Place()


def _why(column: Column) -> str:
    return column.reason if column.use else f"? Unclear: {column.reason}"


def _follow_rename(state: StudyState, old: str, new: str) -> None:
    by_header: list[dict[str, Any]] = [state.goals, state.setting, state.locked]
    for values in (*by_header, *(kept.setting for kept in state.kept)):
        if old in values:
            values[new] = values.pop(old)
