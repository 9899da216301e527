"""The form in which goals are set, on the profiler and where decisions are made."""

from collections.abc import Callable
from functools import partial
from typing import Any

from nicegui import ui

from weldwise.api.study.profiler import Profiler
from weldwise.jobs.study.trust.support import blank_warning
from weldwise.web.study.session import Session
from weldwise.web.study.state import Goal, StudyState
from weldwise.web.widgets import callout, choice, field, folded, lines
from weldwise.web.work import Place

NO_GOALS = "Set an aim or a spec under Goals first."
_AIMS = {"": "no aim", "max": "maximise", "min": "minimise", "target": "hit a target"}
_CHANCES = {chance: f"{chance:.0%}" for chance in (0.5, 0.7, 0.8, 0.9, 0.95, 0.99)}
_BLANKS = {"failed": "the welds failed", "untested": "not welded or measured yet"}
_WRITTEN = {
    "goals": ("Further goals", "max welding speed\nheat input<=1.2"),
    "ranges": ("Narrower ranges", "current=140..160"),
    "steps": ("Machine steps", "current=5"),
    "scatter": ("Scatter in production", "current=2"),
    "given": ("Given, for derived goals", "process=TIG"),
}


class GoalsForm:
    """`changed` gets a profiler with the new goals, or with none while they hold a mistake."""

    def __init__(self, session: Session, changed: Callable[[Profiler], object]) -> None:
        self._session, self._changed = session, changed
        state, trials = session.state, session.study.trials
        with ui.element().classes("goals"):
            for header in trials.responses:
                self._number_line(header, state.goals.get(header, Goal()))
            for response in trials.classes:
                accepted = state.goals.get(response.header, Goal()).accepted
                with _line(response.header):
                    edit = partial(self._edit_goal, response.header, "accepted")
                    known = [level for level in accepted if level in response.levels]
                    choice("Acceptable", response.levels, known, edit, multiple=True).classes("whole")
        self._place = Place()
        for warning in blank_warning(trials):
            shown = callout(warning.partition(" Confirm that")[0])
            why = choice("Why are some results blank?", _BLANKS, state.blanks, partial(self._edit, "blanks"))
            shown.bind_visibility_from(why, "value", lambda answer: answer != "untested")
        with (
            folded("More goals and limits", is_open=any(state.written.values())),
            ui.element().classes("fields"),
        ):
            for name, (label, hint) in _WRITTEN.items():
                box = lines(label, state.written.get(name, ""), hint=hint)
                box.on("change", lambda event, name=name: self._edit_written(name, event.args))
            choice("How sure of the spec", _CHANCES, state.chance, partial(self._edit, "chance"))
        self.profiler = self._checked()

    def _number_line(self, header: str, goal: Goal) -> None:
        edit = partial(self._edit_goal, header)
        with _line(header):
            with ui.element().classes("aim"):
                aim = choice("Aim", _AIMS, goal.aim, partial(edit, "aim"))
                field("Target", goal.target, partial(edit, "target")).bind_visibility_from(
                    aim, "value", value="target"
                )
            field("Spec: at least", goal.low, partial(edit, "low"))
            field("Spec: at most", goal.high, partial(edit, "high"))

    def _edit_goal(self, header: str, part: str, value: Any) -> None:
        self._apply(lambda state: setattr(state.goals.setdefault(header, Goal()), part, value))

    def _edit_written(self, name: str, text: str) -> None:
        self._apply(lambda state: state.written.update({name: text}))

    def _edit(self, name: str, value: Any) -> None:
        self._apply(lambda state: setattr(state, name, value))

    def _apply(self, edit: Callable[[StudyState], object]) -> None:
        self._session.change(edit)
        self.profiler = self._checked()
        self._changed(self.profiler)

    def _checked(self) -> Profiler:
        with self._place.attempt():
            return self._session.profiler()
        return self._session.plain


def _line(header: str) -> ui.element:
    with ui.element().classes("goal").props("role=group") as element:
        element.props["aria-label"] = f"Goal for {header}"
        ui.label(header).classes("name")
    return element
