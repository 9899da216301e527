"""One tab's view of a study. It saves each change singly, so that two tabs keep each other's."""

from collections.abc import Callable, Iterable, Mapping
from typing import Any, TypeVar, cast

from nicegui import ui

from weldwise.api.study.profiler import Profiler, Setting
from weldwise.jobs.study.decisions.problem import Limits
from weldwise.web.shell import address
from weldwise.web.study.state import StudyProject, StudyState, current_study, worksheet
from weldwise.web.widgets import filled_lines
from weldwise.web.work import Place

Found = TypeVar("Found")


class Session:
    """Reads the table and fits it if need be, so build it in the background."""

    def __init__(self, project: StudyProject) -> None:
        self.project, self.state = project, project.load()
        self.sheet = worksheet(project, self.state)
        self.study = current_study(project, self.sheet, self.state.model)
        self.plain = Profiler(self.study)
        self.setting = self.plain.completed(self.state.setting)

    def change(self, edit: Callable[[StudyState], object]) -> None:
        edit(self.state)
        with self.project.editing() as saved:
            edit(saved)

    def keep_setting(self, setting: Setting) -> None:
        self.setting = self.plain.completed(setting)
        self.change(lambda state: setattr(state, "setting", dict(self.setting)))

    def add_welds(self, records: Iterable[Mapping[str, Any]]) -> None:
        with self.project.editing() as saved:
            saved.corrected.cells |= worksheet(self.project, saved).as_new_rows(records)

    def go_to(self, page: str) -> None:
        ui.navigate.to(address(self.project, "study", page))

    def show_in_profiler(self, setting: Setting) -> None:
        self.keep_setting(setting)
        self.go_to("profiler")

    @property
    def locked(self) -> list[str]:
        trials = self.study.trials
        return [
            header for header in trials.headers if self.state.locked.get(header, header in trials.conditions)
        ]

    @property
    def goals(self) -> list[str]:
        forms = [(header, goal) for header, goal in self.state.goals.items() if header in self.study.grades]
        return [text for header, goal in forms for text in goal.texts(header)] + self._written("goals")

    def profiler(self) -> Profiler:
        limits = {name: self._written(name) for name in ("ranges", "steps", "scatter", "given")}
        return Profiler(self.study, self.goals, **cast(Limits, limits | {"blanks": self.state.blanks}))

    def decide(self, search: Callable[..., Found], **options: Any) -> Found:
        """Call a function like `optimize` with this tab's goals, limits and locked factors."""
        study, limits = self.profiler().holding(self.setting, self.locked)
        return search(study, self.goals, **options, **limits)

    def _written(self, name: str) -> list[str]:
        return filled_lines(self.state.written.get(name, ""))


def with_session(
    project: StudyProject, show: Callable[[Session], object], prepare: Callable[[Session], object] = id
) -> None:
    """Show the page once its model is ready. `prepare` runs in the background too."""

    def work() -> Session:
        session = Session(project)
        prepare(session)
        return session

    Place().start("Opening the model", work, show, lasting=True, notes=False)
    with ui.element().classes("after-error"):
        ui.link("Check or complete the data", address(project, "study", "data"))
