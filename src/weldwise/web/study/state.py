"""What a study's project stores, and its model, which is fitted again whenever the table has changed."""

import hashlib
import json
import threading
from collections import defaultdict
from contextlib import suppress
from dataclasses import replace
from pathlib import Path
from typing import Literal

import pandas as pd
from pydantic import BaseModel

from weldwise.api.loading import load_as
from weldwise.api.study.analysis import MODEL_FILE
from weldwise.api.study.fitting import fit
from weldwise.api.study.profiler import Profiler
from weldwise.api.study.worksheet import Corrections, Worksheet, stored_table, typed_number, typed_text
from weldwise.errors import ModelFileError
from weldwise.feedback import track
from weldwise.files.options import TableOptions
from weldwise.files.tables import read_table
from weldwise.jobs.study.study import Study
from weldwise.web.transfer import is_model_file
from weldwise.web.workspace import Project, State

_fitting: defaultdict[Path, threading.Lock] = defaultdict(threading.Lock)


class Goal(BaseModel):
    """One response's line of the goals form, as typed."""

    aim: Literal["", "max", "min", "target"] = ""
    target: str = ""
    low: str = ""
    high: str = ""
    accepted: list[str] = []

    def texts(self, header: str) -> list[str]:
        """As the command line would be given it."""
        low, high, target = (
            text.strip() and typed_text(typed_number(text, f"the goal for {header}"))
            for text in (self.low, self.high, self.target if self.aim == "target" else "")
        )
        spec = f"={low}..{high}" if low and high else f">={low}" if low else high and f"<={high}"
        wanted = (
            f"={target}" if target else "",
            spec,
            f"={','.join(self.accepted)}" if self.accepted else "",
        )
        aims = [f"{self.aim} {header}"] if self.aim in ("max", "min") else []
        return aims + [header + text for text in wanted if text]


class Kept(BaseModel):
    name: str
    setting: dict[str, float | str | None]


class StudyState(State):
    """`corrections` go by sheet. `fitted` is the fingerprint of what the saved model was fitted to.

    `written` holds goals and limits in the command line's form, a line each, under their options' names.
    """

    job: Literal["study"] = "study"
    file: str
    options: TableOptions = TableOptions()
    corrections: dict[str, Corrections] = {}
    model: str = "auto"
    fitted: str = ""
    goals: dict[str, Goal] = {}
    written: dict[str, str] = {}
    chance: float = 0.9
    blanks: Literal["failed", "untested"] | None = None
    setting: dict[str, float | str | None] = {}
    locked: dict[str, bool] = {}
    kept: list[Kept] = []

    @property
    def corrected(self) -> Corrections:
        return self.corrections.setdefault(str(self.options.sheet or ""), Corrections())


StudyProject = Project[StudyState]


def worksheet(project: StudyProject, state: StudyState) -> Worksheet:
    path = project.folder / state.file
    if is_model_file(path):
        return Worksheet(stored_table(load_as(Study, path).trials)[0], state.corrected)
    return Worksheet(replace(read_table(path, state.options), source=path.name), state.corrected)


def adopt(project: StudyProject, study: Study) -> None:
    """Make `study`, which is in the project's file, its model until the data is changed."""
    trials = study.trials
    steps = [f"{header}={typed_text(step)}" for header, step in trials.steps.items()]
    with project.editing() as state:
        state.corrected.uses = stored_table(trials)[1]
        state.model, state.written["steps"] = study.model, "\n".join(steps)
        state.locked = dict.fromkeys(trials.conditions, True)
        state.setting = dict(Profiler(study).completed({}))
        state.fitted = _fingerprint(worksheet(project, state), study.model)


def saved_study(project: StudyProject, sheet: Worksheet, model: str) -> Study | None:
    """The saved model, if it is still that of the table."""
    with suppress(ModelFileError):
        if project.load().fitted == _fingerprint(sheet, model):
            return load_as(Study, project.folder / MODEL_FILE)
    return None


def current_study(project: StudyProject, sheet: Worksheet, model: str) -> Study:
    """A second tab waits for the fit that the first has begun."""
    with _fitting[project.folder]:
        if study := saved_study(project, sheet, model):
            return study
        study = fit(sheet.table, **sheet.roles(), model=model)
        for _ in track([study], "Saving"):
            with project.editing() as state:
                state.fitted = ""
            study.save(project.folder / MODEL_FILE)
            with project.editing() as state:
                state.fitted = _fingerprint(sheet, model)
        return study


def _fingerprint(sheet: Worksheet, model: str) -> str:
    frame = sheet.table.frame
    choices = json.dumps([list(frame), sheet.roles(), model]).encode()
    return hashlib.sha256(choices + pd.util.hash_pandas_object(frame).to_numpy().tobytes()).hexdigest()
