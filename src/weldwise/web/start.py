"""The start page: new work, the examples, and the work that was saved."""

import time
from collections.abc import Callable
from contextlib import suppress
from functools import partial
from pathlib import Path

from nicegui import ui
from nicegui.elements.upload_files import FileUpload

from weldwise.errors import InputError
from weldwise.files.atomic import write_text
from weldwise.web.examples import EXAMPLES
from weldwise.web.opening import open_model
from weldwise.web.shell import PAGES, address, frame
from weldwise.web.spot.state import SpotState
from weldwise.web.study.state import StudyProject, StudyState, worksheet
from weldwise.web.thermal.state import ThermalState
from weldwise.web.transfer import drop_zone, is_model_file, keep
from weldwise.web.widgets import aside, button, card, field, icon_button, line_up
from weldwise.web.work import Place
from weldwise.web.workspace import Project, State, Workspace

_JOBS = {"study": "trial welds", "spot": "spot welds", "thermal": "infrared"}
_PASTED_FILE = "pasted cells.tsv"
_MOST_PASTED = 500_000  # a longer message would break the websocket
_PASTED = f"(e) => {{ e.preventDefault(); emit(e.clipboardData.getData('text').slice(0, {_MOST_PASTED})); }}"


def start_page(workspace: Workspace) -> None:
    with frame(""), ui.element().classes("start"):
        with ui.element().classes("stack"):
            _trial_welds(workspace)
            _other_jobs(workspace)
        with ui.element().classes("stack"):
            _examples(workspace)
            _Saved(workspace)


def _trial_welds(workspace: Workspace) -> None:
    def dropped(files: list[FileUpload]) -> str:
        if is_model_file(files[0].name):
            return open_model(workspace, files[0])
        project = workspace.create(StudyState(title=Path(files[0].name).stem, file=""))
        stored = keep(project.folder, files)
        with project.editing() as state:
            state.file = stored
        return _first_page(project)

    def pasted(text: str) -> str:
        if len(text) >= _MOST_PASTED or "\n" not in text.strip():
            raise InputError(
                "Copy the headers together with the rows. For a very large table, drop its file."
            )
        project = workspace.create(StudyState(title="Pasted cells", file=_PASTED_FILE))
        write_text(project.folder / _PASTED_FILE, "\n".join(text.splitlines()))
        return _first_page(project)

    def read(work: Callable[[], str]) -> None:
        place.start("Reading the file", work, ui.navigate.to, notes=False)

    with card(
        "Find settings from trial welds", "A row per weld, and a column for each setting and each result."
    ):
        drop_zone(
            "Drop an Excel or CSV file here, or a .weld model. Or click to choose one",
            lambda files: read(partial(dropped, files)),
        )
        with line_up():
            box = field("Or paste cells from Excel", hint="click here, then Ctrl+V").classes("grow")
            box.on("paste", lambda event: read(partial(pasted, event.args)), js_handler=_PASTED)
            button("No welds yet? Plan an experiment", lambda: ui.navigate.to("/plan"), icon="grid_on")
        place = Place()


def _first_page(project: StudyProject) -> str:
    """The profiler, unless the table cannot be read or a column's role is unclear."""
    with suppress(InputError):
        worksheet(project, project.load()).roles()
        return address(project, "study", "profiler")
    return address(project, "study", "data")


def _other_jobs(workspace: Workspace) -> None:
    def begin(state: State) -> None:
        with place.attempt():
            ui.navigate.to(address(workspace.create(state), state.job, next(iter(PAGES[state.job]))))

    with card("Other jobs"):
        spot, thermal = SpotState(title="Spot welds"), ThermalState(title="Infrared seams")
        _entry(
            "Judge spot welds", "A verdict for each weld from its current and voltage", partial(begin, spot)
        )
        _entry("Estimate hardness", "Across and along a seam, from infrared frames", partial(begin, thermal))
        _entry("Watch a line", "Live verdicts, drift and welds to review", lambda: ui.navigate.to("/line"))
        place = Place()


def _examples(workspace: Workspace) -> None:
    def open_example(make: Callable[[], str]) -> None:
        place.start("Preparing the example", make, ui.navigate.to, lasting=True, notes=False)

    with card("Examples"):
        for each in EXAMPLES:
            _entry(each.title, each.about, partial(open_example, partial(each.make, workspace, each.title)))
        place = Place()


def _entry(title: str, about: str, action: Callable[[], object]) -> None:
    with ui.element("button").classes("entry-button").on("click", action, []):
        ui.label(title)
        aside(about)


class _Saved:
    def __init__(self, workspace: Workspace) -> None:
        self._workspace = workspace
        with card("Your work"):
            self._listed = ui.element().classes("stack")
            field("Saved as you go, in the folder", str(workspace.folder), self._choose)
            self._place = Place()
        self._show()

    def _show(self) -> None:
        with self._listed.clear():
            for project in self._workspace.projects():
                with suppress(InputError):
                    self._line(project, project.load())

    def _line(self, project: Project[State], state: State) -> None:
        if state.job not in PAGES:
            return
        page = "profiler" if state.job == "study" else next(iter(PAGES[state.job]))
        when = time.strftime("%d %b %Y, %H:%M", time.localtime(project.saved_at))
        with ui.element().classes("saved"):
            _entry(
                state.title,
                f"{_JOBS[state.job]} · {when}",
                lambda: ui.navigate.to(address(project, state.job, page)),
            )
            icon_button(
                "archive", f"Move {state.title} to the subfolder 'removed'", partial(self._put_away, project)
            )

    def _put_away(self, project: Project[State]) -> None:
        with self._place.attempt():
            self._workspace.put_away(project)
        self._show()

    def _choose(self, text: str) -> None:
        with self._place.attempt():
            self._workspace.choose(text)
        self._show()
