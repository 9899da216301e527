"""The main screen: move a slider, and see what every response does."""

from functools import partial

import pandas as pd
from nicegui import ui

from weldwise.api.study.decisions import best_settings
from weldwise.api.study.profiler import Profiler, Setting
from weldwise.api.study.worksheet import typed_text
from weldwise.jobs.study.decisions.optimum import Recommendation
from weldwise.jobs.study.intake.account import words_among_numbers
from weldwise.jobs.study.trust.findings import suspect_runs, verdicts
from weldwise.jobs.study.wording import chance_text
from weldwise.web.blocks import table
from weldwise.web.shell import address
from weldwise.web.study.goals import NO_GOALS, GoalsForm
from weldwise.web.study.matrix import Matrix, expected_texts
from weldwise.web.study.session import Session, with_session
from weldwise.web.study.state import Kept, StudyProject, StudyState
from weldwise.web.widgets import (
    Tone,
    aside,
    button,
    callout,
    card,
    choice,
    folded,
    icon_button,
    line_up,
    notes_list,
)
from weldwise.web.work import Place
from weldwise.wording import listed

_MOST_SHOWN = 6
_LEGEND = "Each curve changes one factor. The band holds 90% of welds. Hatched means untested."


def profiler_page(project: StudyProject) -> None:
    with_session(project, _ProfilerPage, _first_shown)


def _first_shown(session: Session) -> list[int]:
    count = len(session.study.trials.factors)
    return list(range(count)) if count <= _MOST_SHOWN + 2 else session.plain.ranking[:_MOST_SHOWN]


class _ProfilerPage:
    def __init__(self, session: Session) -> None:
        self._session, study = session, session.study
        for header, text in verdicts(study).items():
            if study.grades[header] == "nothing":
                callout(text, "bad")
        if notes := [*words_among_numbers(study.trials), *session.sheet.notes]:
            self._pointing_to_data(listed(notes, 3, separator="\n"), "plain")
        with card():
            self._toolbar()
            self._matrix = Matrix(
                session.plain,
                session.setting,
                shown=_first_shown(session),
                locked=session.locked,
                settled=self._settle,
                toggled=lambda header, on: session.change(lambda state: state.locked.update({header: on})),
            )
            self._matrix.on("show", lambda event: self._picker.set_value([*self._matrix.shown, event.args]))
            self._optimum = Place()
        with ui.element().classes("halves"):
            with card("Goals"):
                self._matrix.use(GoalsForm(session, self._use_goals).profiler)
            with card("Kept settings"):
                self._kept = Place()
        self._data_used()
        self._show_kept()

    def _toolbar(self) -> None:
        headers, shown = self._session.study.trials.headers, _first_shown(self._session)
        with line_up():
            button("Jump to the optimum", self._optimise, icon="my_location", kind="main")
            button("Keep this setting", self._keep, icon="push_pin")
            button("Back to the centre", lambda: self._load({}), kind="quiet")
            if len(shown) < len(headers):
                ranked = {index: headers[index] for index in self._session.plain.ranking}
                picker = choice(
                    "Factors shown, strongest first", ranked, shown, self._show_factors, multiple=True
                )
                picker.props["display-value"] = f"{len(shown)} of {len(headers)}"
                self._picker = picker.classes("roomy")
            aside(_LEGEND).classes("legend")

    def _data_used(self) -> None:
        trials, doubts = self._session.study.trials, list(suspect_runs(self._session.study))
        if doubts:
            self._pointing_to_data(doubts[0] + " Other rows are doubtful too." * (len(doubts) > 1), "caution")
        with folded(f"From {len(trials.welded)} welds in {trials.source}: how the table was used"):
            notes_list([*trials.notes, *verdicts(self._session.study).values()])

    def _pointing_to_data(self, text: str, tone: Tone) -> None:
        with callout(text, tone):
            ui.link("See the data", address(self._session.project, "study", "data"))

    def _show_factors(self, shown: list[int]) -> None:
        ranking = self._session.plain.ranking
        self._matrix.shown = [index for index in ranking if index in shown] or ranking[:1]
        self._picker.props["display-value"] = f"{len(self._matrix.shown)} of {len(ranking)}"
        self._matrix.redraw()

    def _use_goals(self, profiler: Profiler) -> None:
        self._optimum.reset()
        self._matrix.use(profiler)
        self._matrix.redraw()
        self._show_kept()

    def _settle(self, setting: Setting) -> None:
        self._optimum.reset()
        self._session.keep_setting(setting)

    def _load(self, setting: Setting) -> None:
        self._matrix.load(setting)
        self._settle(setting)

    def _optimise(self) -> None:
        session = self._session

        def show(best: Recommendation) -> None:
            session.keep_setting(session.plain.decode(best.x[0]))
            self._matrix.load(session.setting)
            for text in best.shortfalls:
                callout(text, "bad")
            if not best.shortfalls:
                callout(f"Moved to the best setting for {listed(session.goals, separator='; ')}.", "good")

        if self._matrix.profiler.goals:
            self._optimum.start(
                "Searching", partial(session.decide, best_settings, chance=session.state.chance), show
            )
        else:
            self._optimum.say(NO_GOALS)

    def _keep(self) -> None:
        with self._session.project.editing() as state:
            number = max((int(kept.name.removeprefix("#")) for kept in state.kept), default=0) + 1
            state.kept.append(Kept(name=f"#{number}", setting=dict(self._session.setting)))
        self._show_kept()

    def _forget(self, name: str) -> None:
        def edit(state: StudyState) -> None:
            state.kept = [kept for kept in state.kept if kept.name != name]

        self._session.change(edit)
        self._show_kept()

    def _show_kept(self) -> None:
        all_kept, profiler = self._session.project.load().kept, self._matrix.profiler

        def show(columns: dict[str, dict[str, str | None]]) -> None:
            if not columns:
                aside("Keep a few settings to compare them side by side.")
                return
            table(pd.DataFrame(columns).dropna(how="all").rename_axis("").reset_index())
            with line_up():
                for kept in all_kept:
                    with ui.element().classes("pair"):
                        button(f"Load {kept.name}", partial(self._load, kept.setting), kind="quiet")
                        icon_button("close", f"Forget {kept.name}", partial(self._forget, kept.name))

        self._kept.start(
            "Predicting", lambda: {k.name: _described(profiler, k.setting) for k in all_kept}, show
        )


def _described(profiler: Profiler, setting: Setting) -> dict[str, str | None]:
    profile = profiler.profile(setting)
    known = profiler.completed(setting)
    texts = {header: typed_text(value) or None for header, value in known.items()}
    for header, (value, interval) in zip(
        profiler.study.outputs, expected_texts(profiler, profile.here), strict=True
    ):
        texts[f"→ {header}"] = f"{value} ({interval})" if interval else value
    if profile.here.chance is not None:
        texts["→ chance of meeting the spec"] = chance_text(profile.here.chance[0])
    return texts | {"caution": profile.doubt or None}
