"""Each weld's verdict, with its reason and its curve against the good band."""

from collections import Counter
from dataclasses import replace
from functools import partial

import pandas as pd
from nicegui import ui

from weldwise.api.spot import SpotModel, Verdict, judging
from weldwise.files.writing import write_table
from weldwise.jobs.spot.judges.labels import LabelJudge
from weldwise.jobs.spot.judges.numbers import NumberJudge
from weldwise.jobs.spot.verdict import NO_WELD, REVIEW, SENSOR_FAULT
from weldwise.jobs.study.wording import chance_text
from weldwise.report.spot import verdict_figure
from weldwise.web.blocks import figure
from weldwise.web.forms import Form, trained_model, warn_if_stale
from weldwise.web.grid import Browser
from weldwise.web.naming import naming
from weldwise.web.spot.state import FIELDS, SpotProject
from weldwise.web.transfer import Downloads
from weldwise.web.widgets import Tone, callout, card, folded
from weldwise.web.work import Place
from weldwise.wording import counted


def verdicts_page(project: SpotProject) -> None:
    @naming(FIELDS)
    def work() -> tuple[SpotModel, list[Verdict]]:
        state, model = project.load(), trained_model(project, SpotModel)
        return model, list(judging.verdicts(model, project.folder / state.form["new signals"], state.options))

    def judge() -> None:
        if project.load().text("new signals"):
            place.start("Judging welds", work, lambda found: _show(*found))
        else:
            place.reset()

    warn_if_stale(project)
    with card(), folded("Welds to judge", is_open=not project.load().text("new signals")):
        Form(project, judge).file("new signals", "Drop recordings of new welds", multiple=True)
    place = Place()
    judge()


def _tone(model: SpotModel, verdict: Verdict) -> Tone:
    if verdict.verdict in (REVIEW, SENSOR_FAULT, NO_WELD):
        return "caution"
    passing = model.decider.passing
    return "plain" if passing is None else "good" if verdict.verdict == passing else "bad"


def _headline(model: SpotModel, verdict: Verdict) -> str:
    """A band's confidence, and a bare number's, are not the chance that the verdict is right."""
    judge = model.decider
    is_chance = isinstance(judge, LabelJudge) or (isinstance(judge, NumberJudge) and judge.passing)
    if verdict.confidence is None or not is_chance:
        return verdict.verdict
    name = "" if verdict.likeliest == verdict.verdict else f"{verdict.likeliest}: "
    return f"{verdict.verdict} ({name}{chance_text(verdict.confidence)} likely)"


def _show(model: SpotModel, verdicts: list[Verdict]) -> None:
    def show(position: int) -> None:
        verdict = verdicts[position]
        with detail.clear():
            callout(f"{_headline(model, verdict)}\n{verdict.reason}", _tone(model, verdict))
            figure(replace(verdict_figure(model, verdict), title=verdict.weld, caption="", height=380))

    if model.simulated:
        callout("This model was trained on simulated welds. Do not judge real parts with it.")
    rows = pd.DataFrame([verdict.fields() for verdict in verdicts]).astype({"confidence": float})
    tally = ", ".join(f"{count} {name}" for name, count in Counter(rows["verdict"]).most_common())
    with ui.element().classes("list-and-detail"):
        with card(counted(len(verdicts), "weld"), tally):
            Browser(rows[["weld", "verdict", "confidence"]], show)
            Downloads().add("Download the verdicts", "verdicts.xlsx", partial(write_table, rows))
        with card():
            detail = ui.element().classes("stack")
