"""Whether the model can be trusted, what drives each response, and how other methods compare."""

from functools import partial
from typing import Any

from nicegui import ui

from weldwise.api.study.analysis import analyze_study
from weldwise.api.study.comparison import compare_trials
from weldwise.jobs.study.factors import CategoryFactor
from weldwise.learn.models import MODELS
from weldwise.report.figure import Figure
from weldwise.report.page import Report
from weldwise.report.study.effects import Slices
from weldwise.report.study.validation import verdict_callouts
from weldwise.web.blocks import draw, draw_report
from weldwise.web.study.session import Session, with_session
from weldwise.web.study.state import StudyProject
from weldwise.web.transfer import Downloads
from weldwise.web.widgets import aside, button, card, choice, line_up, tabs
from weldwise.web.work import Place

_QUICK_METHODS = ["auto", "linear", "quadratic", "forest", "svr"]


def understand_page(project: StudyProject) -> None:
    with_session(project, _show)


def _show(session: Session) -> None:
    study = session.study
    draw(verdict_callouts(study))

    def show(report: Report) -> None:
        pages: dict[str, Any] = {
            section.title: partial(draw, section.blocks) for section in report.sections[1:]
        }
        if len(study.trials.factors) > 1:
            pages["Contours"] = partial(_contours, session)
        with card():
            tabs(pages | {"Compare methods": partial(_comparison, session)})

    Place().start("Explaining the model", lambda: analyze_study(study).report(), show)


def _contours(session: Session) -> None:
    study = session.study
    headers = dict(enumerate(study.trials.headers))
    ranked = sorted(session.plain.ranking, key=lambda i: isinstance(study.trials.factors[i], CategoryFactor))

    def redraw(_: object = None) -> None:
        def work() -> list[Figure]:
            slices = Slices(study, session.plain.encode(session.setting))
            return [slices.contour(output, across.value, up.value) for output in range(len(study.outputs))]

        if across.value == up.value:
            place.say("Choose two different factors.")
        else:
            place.start("Drawing", work, lambda figures: draw([figures]))

    with line_up():
        across = choice("Across", headers, ranked[0], redraw).classes("roomy")
        up = choice("Up", headers, ranked[1], redraw).classes("roomy")
    aside(
        "The other factors are as in the profiler (the star). Circles are trial welds, whatever their other "
        "settings. Pale areas are outside the tested region."
    )
    place = Place()
    redraw()


def _comparison(session: Session) -> None:
    def compare() -> None:
        names = list(methods.value)
        place.start(
            "Comparing",
            lambda: compare_trials(session.study.trials, models=names).report(),
            show,
            notes=False,
        )

    def show(report: Report) -> None:
        Downloads().add("Download the comparison", "comparison.html", report.save)
        draw_report(report)

    def use(name: str) -> None:
        session.change(lambda state: setattr(state, "model", name))
        session.go_to("profiler")

    aside(
        "Each method is scored on the same welds, which it did not see. The default, auto, is usually the best."
    )
    with line_up():
        methods = choice("Methods", list(MODELS), _QUICK_METHODS, multiple=True).classes("roomy")
        button("Compare", compare, kind="main")
        ui.space()
        choice("Method of this project", list(MODELS), session.state.model, use).classes("roomy")
    place = Place()
