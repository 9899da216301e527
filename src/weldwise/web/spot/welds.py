"""Loading recordings, and looking through the welds to label them."""

from functools import partial
from pathlib import Path

import pandas as pd
from nicegui import ui

from weldwise.api.spot.labelling import find_welds
from weldwise.api.study.worksheet import typed_text
from weldwise.files.writing import write_table
from weldwise.jobs.spot.labels import Labels
from weldwise.jobs.spot.survey import Weld
from weldwise.report.spot.browsing import curve_figures
from weldwise.web.blocks import draw
from weldwise.web.forms import Form
from weldwise.web.grid import Browser
from weldwise.web.naming import naming
from weldwise.web.spot.state import CHANNELS, FIELDS, SpotProject, labels, signals
from weldwise.web.transfer import Downloads
from weldwise.web.widgets import aside, button, callout, card, field, folded, heading, line_up
from weldwise.web.work import Place
from weldwise.wording import counted

_OTHERS = 12


def welds_page(project: SpotProject) -> None:
    @naming(FIELDS)
    def work() -> tuple[list[Weld], Labels | None]:
        state = project.load()
        known = labels(project, state)
        return find_welds(signals(project, state), known, state.options), known

    def read() -> None:
        if project.load().text("signals"):
            place.start("Reading welds", work, lambda found: _Labelling(project, *found))
        else:
            place.reset()

    form = Form(project, read)
    with card(), folded("Recordings and labels", is_open=not project.load().text("signals")):
        with ui.element().classes("halves"):
            form.file(
                "signals", "Drop recordings: one file with many welds, or a file per weld", multiple=True
            )
            form.file("labels", "Drop a table of labels, if you have one: weld, label")
        aside("Only where the files do not say it themselves:")
        with ui.element().classes("fields"):
            for name, unit in CHANNELS.items():
                form.field(f"{name} channel", f"Channel of the {name}", "such as CH1")
                form.field(f"{name} factor", f"Its probe factor, to {unit}", "1")
            form.field("rate", "Samples per second")
            form.field("weld column", "Column of weld names", "weld")
            form.field("label column", "Column of labels", "label")
    place = Place()
    read()


class _Labelling:
    def __init__(self, project: SpotProject, welds: list[Weld], known: Labels | None) -> None:
        self._project, self._welds, self._known, self._position = project, welds, known, 0
        sound = [weld.curve for weld in welds if weld.curve and not weld.problem]
        self._others = sound[:: len(sound) // _OTHERS + 1]
        listed = pd.DataFrame(
            {
                "weld": [weld.name for weld in welds],
                "label": [self._label_of(weld) for weld in welds],
                "signal": [weld.problem or "sound" for weld in welds],
            }
        )
        with ui.element().classes("list-and-detail"):
            with card(counted(len(welds), "weld"), "Click a weld, or move with the arrow keys."):
                self._list = Browser(listed, self._show)
                Downloads().add("Download the labels", "labels.csv", self._write_labels)
            with card():
                self._title = heading("")
                self._labelling = line_up()
                self._mistake = Place()
                self._curves = ui.element().classes("stack")
        self._show_labels()

    def _label_of(self, weld: Weld) -> str:
        if self._known is None or (row := self._known.row_of(weld.name)) is None:
            return ""
        return typed_text(self._known.values[row])

    def _show(self, position: int) -> None:
        self._position, weld = position, self._welds[position]
        self._title.text = f"{weld.name}: {self._label_of(weld) or 'no label'}"
        with self._curves.clear():
            if weld.problem:
                callout(f"Left out of training as {weld.problem}: {weld.reason}.")
            if weld.curve:
                draw([curve_figures(weld.curve, self._others)])

    def _show_labels(self) -> None:
        known = self._known
        names = [] if known is None or known.is_numeric else known.values.value_counts().index.tolist()
        with self._labelling.clear():
            for name in sorted(names) or ["good"] * (not known or not known.is_numeric):
                button(name, partial(self._label, name))
            box = field("Other label")
            box.on("keydown.enter", lambda: self._label(box.value))
            button("No label", partial(self._label, ""), kind="quiet")

    def _label(self, text: str) -> None:
        """Then moves on to the next weld."""
        weld, before = self._welds[self._position], set(self._known.values.dropna()) if self._known else set()
        with self._mistake.attempt():
            with self._project.editing() as state:
                state.labels[weld.name] = text.strip()
                known = labels(self._project, state)
                now = set(known.values.dropna()) if known else set()
            self._known = known
            self._list.set(self._position, "label", self._label_of(weld))
            self._list.move_on()
            self._title.text = f"{weld.name}: {self._label_of(weld) or 'no label'}"
            if now != before:
                self._show_labels()

    def _write_labels(self, path: Path) -> None:
        names = [weld.name for weld in self._welds]
        write_table(pd.DataFrame({"weld": names, "label": map(self._label_of, self._welds)}), path)
