"""Projects that are a form and a model trained from it: those of spot welds and of infrared recordings."""

import hashlib
from collections.abc import Callable, Mapping, Sequence
from functools import partial
from pathlib import Path
from typing import Any, Generic, TypeVar

from nicegui import ui

from weldwise.api.loading import load_as
from weldwise.api.study.analysis import MODEL_FILE
from weldwise.api.study.worksheet import typed_number
from weldwise.errors import InputError
from weldwise.feedback import track
from weldwise.jobs.model import JobModel
from weldwise.report.page import Report
from weldwise.web.blocks import draw
from weldwise.web.transfer import Downloads, drop_zone, keep
from weldwise.web.widgets import callout, choice, field, folded, icon_button, tabs
from weldwise.web.work import Place
from weldwise.web.workspace import Project, State, typed_path
from weldwise.wording import counted

Model = TypeVar("Model", bound=JobModel)

# In place of a fingerprint, for a model that was trained elsewhere.
OPENED = "opened"


class FormState(State):
    """`form` holds each field as typed. `trained` is the fingerprint of what the saved model came from."""

    form: dict[str, str] = {}
    trained: str = ""

    def text(self, name: str) -> str | None:
        return self.form.get(name, "").strip() or None

    def number(self, name: str) -> float | None:
        text = self.text(name)
        return None if text is None else typed_number(text, f"the {name}")

    def training_inputs(self) -> object:
        """Whatever the model depends on."""
        raise NotImplementedError

    @property
    def fingerprint(self) -> str:
        return hashlib.sha256(repr(self.training_inputs()).encode()).hexdigest()


Stored = TypeVar("Stored", bound=FormState)


class Form(Generic[Stored]):
    """Controls that save themselves, and then call `changed`."""

    def __init__(self, project: Project[Stored], changed: Callable[[], object] = lambda: None) -> None:
        self.project, self._changed, self._opened = project, changed, project.load()

    def set(self, name: str, value: str | None) -> None:
        with self.project.editing() as state:
            state.form[name] = value or ""
        self._changed()

    def field(self, name: str, label: str, hint: str = "") -> ui.input:
        return field(label, self._opened.form.get(name, ""), partial(self.set, name), hint=hint)

    def choice(
        self, name: str, label: str, options: Sequence[str] | Mapping[str, str], usual: str = ""
    ) -> ui.select:
        saved = self._opened.form.get(name)
        return choice(label, options, saved if saved and saved in options else usual, partial(self.set, name))

    def file(self, name: str, text: str, *, multiple: bool = False) -> None:
        def take(stored: str) -> None:
            name_label.text, current.visible = self._shown(stored), bool(stored)
            self.set(name, stored)

        with ui.element().classes("stack tight"):
            with ui.element().classes("pair") as current:
                name_label = ui.label(self._shown(self._opened.form.get(name, ""))).classes("file-name")
                icon_button("close", f"Do without the {name}", lambda: take(""))
            current.visible = bool(name_label.text)
            file_picker(self.project.folder, text, take, multiple=multiple)

    def _shown(self, stored: str) -> str:
        path = self.project.folder / stored
        if stored and path.is_dir():
            return f"{path.name} ({counted(len(list(path.glob('*'))), 'file')})"
        return Path(stored).name


def file_picker(project: Path, text: str, take: Callable[[str], object], *, multiple: bool) -> None:
    """`take` gets the place of what was chosen, relative to `project` unless it was left where it is."""

    def point_to(typed: str) -> None:
        with place.attempt():
            if typed.strip():
                if not (path := typed_path(typed)).exists():
                    raise InputError(f"There is no file or folder {path}. Check its spelling.")
                take(str(path))

    drop_zone(
        text, lambda files: place.start("Copying", partial(keep, project, files), take), multiple=multiple
    )
    if multiple:
        with folded("Too large to copy?"):
            field("File or folder on this computer", done=point_to)
    place = Place()


def needed(project: Project[Any], state: FormState, name: str, remedy: str) -> Path:
    """The file that was given for `name`."""
    if (stored := state.text(name)) is None:
        raise InputError(remedy)
    return project.folder / stored


def trained_model(project: Project[Any], model_type: type[Model]) -> Model:
    if not project.load().trained:
        raise InputError("There is no model yet. Train one on the Model page.")
    return load_as(model_type, project.folder / MODEL_FILE)


def warn_if_stale(project: Project[Any]) -> None:
    state = project.load()
    if state.trained not in ("", OPENED, state.fingerprint):
        callout("The data or settings have changed since this model was trained. Train it again to use them.")


class Training(Generic[Stored, Model]):
    """The place where a project's model is trained, and where its report stands."""

    def __init__(
        self,
        project: Project[Stored],
        model_type: type[Model],
        train: Callable[[Stored], Model],
        report: Callable[[Model], Report],
    ) -> None:
        self._project, self._train, self._report = project, train, report
        self._warning, self._place = ui.element().classes("stack"), Place()
        self.check()
        if project.load().trained:
            self._run("Opening the model", lambda: trained_model(project, model_type))

    def check(self) -> None:
        with self._warning.clear():
            warn_if_stale(self._project)

    def start(self) -> None:
        state = self._project.load()

        def train() -> Model:
            for model in track([self._train(state)], "Saving"):
                model.save(self._project.folder / MODEL_FILE)
                with self._project.editing() as saved:
                    saved.trained = state.fingerprint
            return model

        self._warning.clear()
        self._run("Training", train)

    def _run(self, title: str, get: Callable[[], Model]) -> None:
        def work() -> tuple[Model, Report]:
            model = get()
            return model, self._report(model)

        self._place.start(title, work, lambda found: self._show(*found), lasting=True)

    def _show(self, model: Model, report: Report) -> None:
        title = self._project.load().title
        self.check()
        with ui.element("section").classes("panel stack"):
            tabs({section.title: partial(draw, section.blocks) for section in report.sections})
            Downloads().add("Report", f"{title}.html", report.save).add("Model", f"{title}.weld", model.save)
