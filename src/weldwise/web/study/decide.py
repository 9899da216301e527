"""From goals to a setting, a window, the next welds and their confirmation."""

from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import Any, TypeVar

import pandas as pd
from nicegui import ui

from weldwise.api.study.analysis import analyze_study
from weldwise.api.study.decisions import best_settings, spec_window, trade_offs
from weldwise.api.study.exporting import export
from weldwise.api.study.optimization import optimize
from weldwise.api.study.suggestion import suggest
from weldwise.jobs.study.decisions.optimum import Recommendation
from weldwise.jobs.study.study import Study
from weldwise.jobs.study.wording import chance_text
from weldwise.report.page import Report
from weldwise.report.study.choices import answer_blocks, pareto_figures, window_report
from weldwise.web.blocks import draw, draw_report, figure, table
from weldwise.web.study.confirm import confirm_tab
from weldwise.web.study.goals import NO_GOALS, GoalsForm
from weldwise.web.study.session import Session, with_session
from weldwise.web.study.state import StudyProject
from weldwise.web.transfer import Downloads
from weldwise.web.widgets import aside, button, callout, card, choice, line_up, tabs
from weldwise.web.work import Place

Found = TypeVar("Found")


def decide_page(project: StudyProject) -> None:
    with_session(project, _DecidePage)


class _DecidePage:
    def __init__(self, session: Session) -> None:
        self._session = session
        # What each tab that was opened does when the goals change.
        self._refreshes: list[Callable[[], None]] = []
        with card("Goals"):
            self._form = GoalsForm(session, lambda _: [refresh() for refresh in self._refreshes])
            if session.locked:
                aside(f"Locked in the profiler: {', '.join(session.locked)}.")
        with card():
            tabs(
                {
                    "Best setting": partial(self._search, "Searching", best_settings, self._show_best),
                    "Process window": partial(self._search, "Finding the window", _window, self._show_window),
                    "Trade-offs": partial(self._search, "Finding the front", trade_offs, self._show_front),
                    "Next welds": self._next_welds,
                    "Confirm": partial(confirm_tab, session),
                    "Download": self._downloads,
                }
            )

    def _search(self, title: str, search: Callable[..., Found], show: Callable[[Found], object]) -> None:
        session, place = self._session, Place()

        def refresh() -> None:
            if self._form.profiler.goals:
                place.start(title, partial(session.decide, search, chance=session.state.chance), show)
            else:
                place.say(NO_GOALS)

        self._refreshes.append(refresh)
        refresh()

    def _load(self, found: Recommendation, row: int) -> None:
        self._session.show_in_profiler(self._session.plain.decode(found.x[row]))

    def _show_best(self, best: Recommendation) -> None:
        again = partial(self._session.decide, optimize, chance=self._session.state.chance)
        draw(answer_blocks(best))
        with line_up():
            button("Open it in the profiler", partial(self._load, best, 0), icon="tune", kind="main")
            for row in range(1, len(best.x)):
                button(f"Open alternative {row}", partial(self._load, best, row))
        Downloads().add("Run sheet to confirm it", "confirmation.xlsx", lambda path: again(output=path))

    def _show_window(self, report: Report) -> None:
        draw_report(report)
        Downloads().add("Download the window", "window.html", report.save)

    def _show_front(self, front: Recommendation) -> None:
        for text in front.shortfalls:
            callout(text, "bad")
        aside(
            "At each point, one goal can only improve at the cost of another. Click a point to open its setting."
        )
        with ui.element().classes("figures"):
            for each in pareto_figures(front):
                figure(each, lambda point: self._load(front, point["index"]))
        table(_readable(front.table), ("Open", partial(self._load, front)))

    def _next_welds(self) -> None:
        session = self._session

        def show(welds: pd.DataFrame) -> None:
            def add() -> None:
                session.add_welds(map(session.plain.setting_in, welds.to_dict("records")))
                session.go_to("data")

            table(_readable(welds))
            again = partial(session.decide, suggest, count=len(welds))
            with (
                Downloads()
                .add("Download the run sheet", "next welds.xlsx", lambda path: again(output=path))
                .row
            ):
                button("Add them to the data", add, icon="playlist_add")

        def start() -> None:
            place.start(
                "Choosing welds", partial(session.decide, suggest, count=count.value), show, notes=False
            )

        aside(
            "The welds that are most likely to improve on your best so far, or to teach the model what it lacks. "
            "They are trials to learn from, and some may fail."
        )
        with line_up():
            count = choice("Welds", [1, 2, 3, 4, 5, 6, 8, 10, 12, 16], 4)
            button("Suggest", start, kind="main")
        place = Place()
        self._refreshes.append(place.reset)

    def _downloads(self) -> None:
        session, title = self._session, self._session.state.title

        def report(path: Path) -> None:
            session.decide(analyze_study, chance=session.state.chance).report().save(path)

        offers: list[tuple[str, str, Callable[[Path], object], str]] = [
            ("Report", ".html", report, "One file that opens in any browser, with the answer first."),
            ("Model", ".weld", session.study.save, "For the command line, Python and the line service."),
            (
                "Workbook",
                ".xlsx",
                partial(export, session.study),
                "Live formulas, for surfaces and small networks.",
            ),
        ]
        for label, suffix, write, about in offers:
            with Downloads().add(label, title + suffix, write).row:
                aside(about)


def _readable(table: pd.DataFrame) -> pd.DataFrame:
    shown = table.replace("", None).dropna(axis=1, how="all")
    return shown.assign(
        **{header: shown[header].map(chance_text) for header in shown if "chance of" in header}
    )


def _window(study: Study, goals: list[str], **options: Any) -> Report:
    return window_report(spec_window(study, goals, **options))
