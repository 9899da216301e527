"""Planning a new experiment."""

from functools import partial
from typing import Any, Literal

import pandas as pd
from nicegui import ui
from pydantic import BaseModel

from weldwise.api.study.planning import design
from weldwise.api.study.worksheet import typed_number, typed_text
from weldwise.errors import InputError
from weldwise.files.writing import write_table
from weldwise.jobs.study.designs.choice import KINDS
from weldwise.web.blocks import table
from weldwise.web.shell import address, frame
from weldwise.web.study.state import StudyState
from weldwise.web.transfer import Downloads
from weldwise.web.widgets import button, card, choice, field, filled_lines, icon_button, line_up, lines
from weldwise.web.work import Place
from weldwise.web.workspace import State, Workspace

_SHEET = "run sheet.xlsx"
_PARTS = {
    "name": ("Factor and unit", "current (A)"),
    "low": ("From", ""),
    "high": ("To", ""),
    "step": ("Machine step", "any"),
    "levels": ("Or categories", "SC, SS, TC"),
}


class _Factor(BaseModel):
    name: str = ""
    low: str = ""
    high: str = ""
    step: str = ""
    levels: str = ""

    @property
    def text(self) -> str:
        """As `design` takes it."""
        is_range = bool(self.low or self.high or self.step)
        if is_range == bool(self.levels) or (is_range and not (self.low and self.high)):
            raise InputError(f"Give {self.name!r} either both ends of its range, or its categories.")
        numbers = [
            typed_text(typed_number(text, repr(self.name)))
            for text in (self.low, self.high, self.step)
            if text
        ]
        return f"{self.name}={self.levels or ':'.join(['..'.join(numbers[:2]), *numbers[2:]])}"

    @property
    def step_text(self) -> str:
        """As `optimize` takes it, which counts steps from 0. Empty where this factor's do not."""
        if not self.step:
            return ""
        low, step = (typed_number(text, repr(self.name)) for text in (self.low, self.step))
        return f"{self.name}={typed_text(step)}" if round(low / step, 9).is_integer() else ""


class _Plan(State):
    job: Literal["plan"] = "plan"
    factors: list[_Factor] = [_Factor(), _Factor(), _Factor()]
    responses: str = ""
    constraints: str = ""
    kind: str = ""
    runs: str = ""
    replicates: int = 1


class PlanPage:
    def __init__(self, workspace: Workspace) -> None:
        self._workspace, self._form = workspace, workspace.form(_Plan(title="New experiment"))
        plan = self._plan = self._form.load()
        with frame("Plan an experiment", {"Start": "/"}):
            with card("What will you vary?"):
                self._factors = ui.element().classes("stack")
                with line_up():
                    button(
                        "Add a factor",
                        lambda: self._set_factors([*plan.factors, _Factor()]),
                        icon="add",
                        kind="quiet",
                    )
            with card("What will you measure, and how many welds can you make?"):
                with ui.element().classes("fields"):
                    box = lines("Results, one a line", plan.responses, hint="UTS (MPa)\nhardness (HV)")
                    box.on("change", lambda event: self._edit(plan, "responses", event.args))
                    field(
                        "Most welds", plan.runs, partial(self._edit, plan, "runs"), hint="as many as needed"
                    )
                    choice(
                        "Welds per setting",
                        [1, 2, 3, 4, 5],
                        plan.replicates,
                        partial(self._edit, plan, "replicates"),
                    )
                    kinds = {"": "choose for me"} | {kind: kind for kind in KINDS}
                    choice("Design", kinds, plan.kind, partial(self._edit, plan, "kind"))
                    rules = lines("Constraints, one a line", plan.constraints, hint="if gas=He: voltage>=20")
                    rules.on("change", lambda event: self._edit(plan, "constraints", event.args))
                    field("Name", plan.title, partial(self._edit, plan, "title"))
                with line_up():
                    button("Make the run sheet", self._make, kind="main")
                self._place = Place()
        self._set_factors(plan.factors)

    def _set_factors(self, factors: list[_Factor]) -> None:
        self._edit(self._plan, "factors", factors)
        with self._factors.clear():
            for number, factor in enumerate(factors, start=1):
                with ui.element().classes("factor-form").props(f'role=group aria-label="Factor {number}"'):
                    for part, (label, hint) in _PARTS.items():
                        field(label, getattr(factor, part), partial(self._edit, factor, part), hint=hint)
                    others = [other for other in factors if other is not factor]
                    icon_button("close", f"Remove factor {number}", partial(self._set_factors, others))

    def _edit(self, model: BaseModel, name: str, value: Any) -> None:
        setattr(model, name, value.strip() if isinstance(value, str) else value)
        self._form.save(self._plan)
        self._place.reset()

    def _make(self) -> None:
        plan = self._plan.model_copy(deep=True)

        def work() -> pd.DataFrame:
            if plan.runs and not plan.runs.isdecimal():
                raise InputError(f"The number of welds is {plan.runs!r}. Give a whole number, or nothing.")
            return design(
                plan.kind or None,
                factors=[factor.text for factor in plan.factors if factor != _Factor()],
                responses=filled_lines(plan.responses),
                constraints=filled_lines(plan.constraints),
                runs=int(plan.runs) if plan.runs else None,
                replicates=plan.replicates,
            )

        self._place.start("Planning", work, self._show)

    def _show(self, sheet: pd.DataFrame) -> None:
        def keep() -> None:
            steps = "\n".join(filter(None, (factor.step_text for factor in self._plan.factors)))
            state = StudyState(title=self._plan.title or "Experiment", file=_SHEET, written={"steps": steps})
            project = self._workspace.create(state)
            write_table(sheet, project.folder / _SHEET)
            ui.navigate.to(address(project, "study", "data"))

        with Downloads().add("Download the run sheet", _SHEET, partial(write_table, sheet)).row:
            button("Keep it as a project, and type the results in here", keep, icon="edit_note")
        table(sheet)
