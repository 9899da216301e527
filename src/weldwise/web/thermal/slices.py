"""Loading infrared recordings, and placing the slices on a frame."""

from dataclasses import replace
from functools import partial
from typing import Any

import numpy as np
from nicegui import ui

from weldwise.errors import InputError
from weldwise.jobs.thermal.cuts import Extraction
from weldwise.jobs.thermal.slicing import DEFAULT_BEHIND_MM
from weldwise.report.thermal.figures import slices_figure
from weldwise.report.thermal.pictures import frame_figure
from weldwise.web.blocks import figure
from weldwise.web.forms import Form, file_picker
from weldwise.web.thermal.state import ThermalProject, extract
from weldwise.web.widgets import aside, button, card, field, folded, icon_button
from weldwise.web.work import Place

_PREVIEW_STEP_MM = 10.0
_TRAVELS = {"": "find out", "up": "up", "down": "down", "left": "left", "right": "right"}
_UNITS = {"": "as the file says", "C": "°C", "K": "K", "F": "°F"}


class SlicesPage:
    def __init__(self, project: ThermalProject) -> None:
        self._project, self._chosen = project, ""
        form = self._form = Form(project, self._preview)
        with ui.element().classes("list-and-detail"):
            with ui.element().classes("stack"):
                with card("Recordings"):
                    self._listed = ui.element().classes("stack tight")
                    file_picker(
                        project.folder,
                        "Drop a recording, or all its frames at once",
                        self._add,
                        multiple=True,
                    )
                with card("Camera and slices"):
                    with ui.element().classes("fields"):
                        form.field("pixel size", "Size of a pixel (mm)")
                        form.field("rate", "Frames per second", "as the file says")
                        self._behind = form.field(
                            "distance behind", "Behind the torch (mm)", f"{DEFAULT_BEHIND_MM:g}"
                        )
                        form.field("offset", "Between slices (pixels)", "50")
                    with folded("More"), ui.element().classes("fields"):
                        form.field("number of slices", "Slices", "3")
                        form.field("width", "Width of a slice (mm)", "30")
                        form.choice("travel", "The torch travels", _TRAVELS)
                        form.field("emissivity", "Emissivity", "as the file says")
                        form.field("scale", "Degrees per count")
                        form.choice("unit", "Unit of the file", _UNITS)
                        form.field("dataset", "Array in the file", "its only one")
                        form.field("saturation", "Camera's limit (°C)")
            with card():
                self._place = Place()
        self._choose(next(iter(project.load().recordings), ""))

    def _add(self, recording: str) -> None:
        with self._project.editing() as state:
            state.recordings = [
                *(old for old in state.recordings if state.weld_of(old) != state.weld_of(recording)),
                recording,
            ]
        self._choose(recording)

    def _remove(self, recording: str) -> None:
        with self._project.editing() as state:
            state.recordings = [other for other in state.recordings if other != recording]
        self._choose(next(iter(state.recordings), ""))

    def _rename(self, recording: str, name: str) -> None:
        with self._place.attempt():
            with self._project.editing() as state:
                if any(
                    state.weld_of(other) == name.strip() for other in state.recordings if other != recording
                ):
                    raise InputError(
                        f"Another recording is named {name!r}. Give each weld a name of its own."
                    )
                speed = state.form.pop(state.speed_name(recording), "")
                state.welds[recording] = name.strip()
                state.form[state.speed_name(recording)] = speed
            self._choose(recording)

    def _choose(self, chosen: str) -> None:
        self._chosen, form, state = chosen, Form(self._project, self._preview), self._project.load()
        with self._listed.clear():
            for recording in state.recordings:
                name = state.weld_of(recording)
                with ui.element().classes("recording"):
                    sign = "radio_button_checked" if recording == chosen else "radio_button_unchecked"
                    button(name, partial(self._choose, recording), icon=sign, kind="quiet")
                    form.field(state.speed_name(recording), "Speed (mm/s)")
                    icon_button("close", f"Remove {name}", partial(self._remove, recording))
            if chosen:
                field(
                    "Name of this weld in your tables", state.weld_of(chosen), partial(self._rename, chosen)
                )
        self._preview()

    def _preview(self) -> None:
        state = self._project.load()
        if self._chosen and state.text("pixel size") and state.text(state.speed_name(self._chosen)):
            work = partial(extract, self._project, state, self._chosen, step=_PREVIEW_STEP_MM)
            self._place.start("Reading frames", work, self._show)
        else:
            self._place.say(
                "Add a recording, and give its speed and the size of a pixel, to see its frame here."
            )

    def _show(self, extraction: Extraction) -> None:
        seam = extraction.seams[0]

        def move(point: dict[str, Any]) -> None:
            # As a distance from the torch, which holds for every recording, unlike a pixel row.
            layout = replace(seam.layout, lines=np.array([point["x" if seam.layout.sideways else "y"]]))
            self._behind.value = f"{layout.behind[0]:.1f}"
            self._form.set("distance behind", self._behind.value)

        aside(
            "Click the picture to move the first slice. Keep all slices clear of the torch, clamps and reflections."
        )
        with ui.element().classes("figures"):
            figure(frame_figure(seam), move)
            figure(slices_figure(seam.profiles[seam.shown], 420))
