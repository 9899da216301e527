"""The table's rows, in a grid that is edited like a spreadsheet."""

from collections.abc import Callable, Iterable
from functools import partial
from typing import Any

from nicegui import ui

from weldwise.api.study.worksheet import Column, Corrections, Worksheet, typed_text
from weldwise.errors import InputError
from weldwise.jobs.study.intake.roles import plain_header
from weldwise.web.grid import grid, text_column
from weldwise.web.widgets import aside, button, line_up
from weldwise.web.work import Place

_MOST_ROWS, _MOST_JUMPS = 5000, 10
_PASTED = """(event) => {
    const cell = document.activeElement.closest('.ag-cell');
    if (!cell || event.target.tagName === 'INPUT') return;
    const row = cell.closest('.ag-row');
    emit(row.getAttribute('row-id'), cell.getAttribute('col-id'), event.clipboardData.getData('text'));
}"""


class Rows:
    """The last row is always empty, for a new weld. `correct` saves an edit, and returns the table with it."""

    def __init__(
        self,
        sheet: Worksheet,
        doubtful: set[tuple[int, str]],
        correct: Callable[[Callable[[Corrections], object]], Worksheet],
    ) -> None:
        self._sheet, self._doubtful, self._correct = sheet, doubtful, correct
        self._keys = list(sheet.frame)
        marked = {row for row, _ in doubtful} | sheet.corrections.excluded | sheet.corrections.cells.keys()
        self._shown = sorted({*sheet.frame.index[:_MOST_ROWS].tolist(), *marked, self._new_row})
        with line_up():
            for row, key in list(dict(sorted(doubtful)).items())[:_MOST_JUMPS]:
                button(f"Go to row {row}", partial(self.go_to, row, key), kind="quiet")
        self._place = Place()
        with ui.element().on("paste", lambda event: self._paste(*event.args), js_handler=_PASTED):
            self._grid = grid(
                self._definitions(),
                self._records(self._shown),
                readOnlyEdit=True,
                headerHeight=60,
                stopEditingWhenCellsLoseFocus=True,
                enterNavigatesVerticallyAfterEdit=True,
                rowClassRules={"excluded": "data.use === false"},
                defaultColDef={"sortable": False, "suppressMovable": True},
            )
        self._grid.on(
            "cellEditRequest", lambda event: self._edit(**event.args), ["rowId", "colId", "newValue"]
        )
        cut = len(self._shown) <= len(sheet.frame)
        aside(
            "Untick a row to exclude it. The last row takes a new weld. ✎ marks a corrected cell, and ? a doubtful one."
            + f" Of the rows after the first {_MOST_ROWS:,}, only marked ones are shown." * cut
        )

    def show_headers(self, sheet: Worksheet) -> None:
        self._sheet = sheet
        self._grid.run_grid_method("setGridOption", "columnDefs", self._definitions())

    def go_to(self, row: int | None = None, key: str | None = None) -> None:
        """Without a `row`, to the empty one at the end."""
        position, column = (
            self._shown.index(row or self._shown[-1]),
            f"c{self._keys.index(key) if key else 0}",
        )
        self._grid.run_grid_method("ensureIndexVisible", position, "middle")
        self._grid.run_grid_method("ensureColumnVisible", column)
        self._grid.run_grid_method("setFocusedCell", position, column)

    @property
    def _new_row(self) -> int:
        return int(self._sheet.frame.index.max()) + 1

    def _definitions(self) -> list[dict[str, Any]]:
        fixed = {"pinned": "left", "width": 64, "resizable": False}
        return [
            {"field": "use", "headerName": "use", "editable": True, "cellDataType": "boolean", **fixed},
            {"field": "id", "headerName": "row", "cellClass": "row-number", **fixed},
            *(self._definition(i, column) for i, column in enumerate(self._sheet.columns)),
        ]

    def _definition(self, i: int, column: Column) -> dict[str, Any]:
        is_number = self._sheet.frame[column.key].dtype.kind == "f"
        definition = text_column(f"c{i}", plain_header(column.header), is_number)
        definition["headerClass"] += f" role-{column.use or 'unclear'}"
        marks = {mark: f"data.{mark}.includes({i})" for mark in ("typed", "doubtful")}
        return definition | {"editable": True, "cellClassRules": marks}

    def _records(self, rows: list[int]) -> list[dict[str, Any]]:
        corrections, unread, records = self._sheet.corrections, self._sheet.unread, []
        for row, *values in self._sheet.frame.reindex(rows).itertuples():
            typed = corrections.cells.get(row, {})
            record: dict[str, Any] = {
                "id": str(row),
                "use": row not in corrections.excluded,
                "typed": [],
                "doubtful": [],
            }
            for i, (key, value) in enumerate(zip(self._keys, values, strict=True)):
                record[f"c{i}"] = typed_text(unread[key].get(row, value) if key in unread else value)
                if key in typed or (row, key) in self._doubtful:
                    record["typed" if key in typed else "doubtful"] += [i]
            records.append(record)
        return records

    def _edit(self, rowId: str, colId: str, newValue: Any = None) -> None:
        row = int(rowId)
        with self._place.attempt():
            if colId == "use":
                self._save(
                    [row], lambda made: (made.excluded.discard if newValue else made.excluded.add)(row)
                )
            else:
                self._type({row: {self._keys[int(colId[1:])]: newValue or ""}})

    def _paste(self, row_id: str, column_id: str, text: str) -> None:
        lines = [line.split("\t") for line in text.rstrip("\r\n").splitlines()]
        with self._place.attempt():
            keys = self._keys[int(column_id[1:]) :] if column_id[1:].isdecimal() else []
            if not lines or max(map(len, lines)) > len(keys):
                raise InputError(
                    "The pasted cells do not fit here. Click the cell where the first one belongs."
                )
            below = [row for row in self._shown if row >= int(row_id)]
            below += range(below[-1] + 1, below[-1] + len(lines))
            self._type(
                {row: dict(zip(keys, line, strict=False)) for row, line in zip(below, lines, strict=False)}
            )

    def _type(self, typed: dict[int, dict[str, str]]) -> None:
        fresh = [row for row in typed if row >= self._new_row]

        def edit(made: Corrections) -> None:
            if any(row in made.cells for row in fresh):
                raise InputError("Another tab has added rows to this table. Reload the page to see them.")
            for row, cells in typed.items():
                made.cells.setdefault(row, {}).update(cells)

        self._save(typed, edit)

    def _save(self, rows: Iterable[int], edit: Callable[[Corrections], object]) -> None:
        self._sheet = self._correct(edit)
        added = list(range(self._shown[-1] + 1, self._new_row + 1))
        changed = sorted({*rows, self._shown[-1]}.intersection(self._shown))
        self._shown += added
        self._grid.run_grid_method(
            "applyTransaction", {"update": self._records(changed), "add": self._records(added)}
        )
