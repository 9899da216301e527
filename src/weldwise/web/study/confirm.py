"""New welds against what the model predicted for them."""

from collections.abc import Callable
from typing import Any

import pandas as pd
from nicegui import ui

from weldwise.api.study.confirmation import confirm
from weldwise.api.study.decisions import measured_welds
from weldwise.api.study.worksheet import typed_number, typed_text
from weldwise.errors import InputError
from weldwise.files.tables import Table, TableSource, read_table
from weldwise.web.blocks import table
from weldwise.web.study.session import Session
from weldwise.web.transfer import drop_zone, keep
from weldwise.web.widgets import aside, button, choice, field, line_up
from weldwise.web.work import Place


def confirm_tab(session: Session) -> None:
    trials, folder = session.study.trials, session.project.folder

    def check(read: Callable[[], TableSource]) -> None:
        def work() -> tuple[pd.DataFrame, list[dict[str, Any]]]:
            welds = read_table(read())
            measured = measured_welds(session.study, welds)
            specs = [
                text
                for header, goal in session.state.goals.items()
                if any(pd.notna(weld.get(header)) for weld in measured)
                for text in goal.model_copy(update={"aim": ""}).texts(header)
            ]
            return confirm(session.study, welds, goals=specs), measured

        place.start("Comparing", work, lambda found: _show(session, *found))

    def typed() -> Table:
        results: dict[str, object] = {header: box.value for header, box in classes.items() if box.value}
        results |= {h: typed_number(box.value, repr(h)) for h, box in numbers.items() if box.value.strip()}
        if not results:
            raise InputError("Type what you measured on the new weld.")
        frame = pd.DataFrame([{**session.setting, **results}], index=[1])
        blank = [header for header, value in session.setting.items() if value is None]
        return Table("the new weld", frame.astype(dict.fromkeys(blank, float)))

    setting = ", ".join(
        f"{h} = {typed_text(value)}" for h, value in session.setting.items() if value is not None
    )
    aside(f"Weld at the profiler's setting, and type what you measure: {setting}.")
    with line_up():
        numbers = {header: field(f"Measured {header}").classes("roomy") for header in trials.responses}
        classes = {each.header: choice(each.header, each.levels, None) for each in trials.classes}
        button("Compare with the prediction", lambda: check(typed), kind="main")
    drop_zone(
        "Or drop a table of new welds, such as a filled run sheet",
        lambda files: check(lambda: folder / keep(folder, files)),
    )
    place = Place()


def _show(session: Session, comparison: pd.DataFrame, welds: list[dict[str, Any]]) -> None:
    def add() -> None:
        session.add_welds(welds)
        session.go_to("profiler")

    table(comparison.replace("", None).dropna(axis=1, how="all"))
    with ui.element():
        button("Add to the data and refit", add, icon="playlist_add")
