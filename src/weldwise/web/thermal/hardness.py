"""The predicted hardness along a seam, and across any of its sections."""

from functools import partial

from nicegui import ui

from weldwise.api import thermal
from weldwise.errors import InputError
from weldwise.files.writing import write_table
from weldwise.jobs.thermal.model import ThermalModel
from weldwise.jobs.thermal.prediction import Prediction
from weldwise.report.page import Report
from weldwise.report.thermal.figures import predicted_figure, slices_figure
from weldwise.web.blocks import draw
from weldwise.web.forms import Form, file_picker, trained_model, warn_if_stale
from weldwise.web.grid import Browser
from weldwise.web.naming import naming
from weldwise.web.thermal.state import FIELDS, ThermalProject, extract
from weldwise.web.transfer import Downloads
from weldwise.web.widgets import card, choice, folded, line_up
from weldwise.web.work import Place


def hardness_page(project: ThermalProject) -> None:
    warn_if_stale(project)
    Place().start(
        "Opening the model", partial(trained_model, project, ThermalModel), partial(_choose_seam, project)
    )


def _choose_seam(project: ThermalProject, model: ThermalModel) -> None:
    @naming(FIELDS)
    def work(source: str) -> tuple[Prediction, Report]:
        state = project.load()
        typed = {name: state.number(f"new {name}") for name in model.inputs}
        inputs = {name: value for name, value in typed.items() if value is not None}
        if source in state.recordings:
            if missing := [name for name in model.inputs if name not in inputs]:
                raise InputError(f"The model needs “{missing[0]}”. Give it above.")
            seam = extract(project, state, source, placement=model.placement)
            found = thermal.predict(model, seam, inputs=inputs)
        else:
            found = thermal.predict(model, project.folder / source, inputs=inputs)
        return found, thermal.report(found)

    def start(_: object = None) -> None:
        if picker.value:
            place.start("Predicting", partial(work, picker.value), lambda found: _show(*found))

    def take_profiles(stored: str) -> None:
        with project.editing() as state:
            state.form["new profiles"] = stored
        picker.set_options(sources | {stored: state.weld_of(stored)}, value=stored)

    state, form = project.load(), Form(project, start)
    sources = {
        each: state.weld_of(each) for each in filter(None, [*state.recordings, state.text("new profiles")])
    }
    with card():
        with line_up():
            picker = choice("Seam", sources, next(reversed(sources), None), start).classes("roomy")
            for name in model.inputs:
                form.field(f"new {name}", name)
        with folded("Or a table of profiles", is_open=not sources):
            file_picker(project.folder, "Drop a table of profiles", take_profiles, multiple=False)
    place = Place()
    start()


def _show(prediction: Prediction, report: Report) -> None:
    def show(section: int) -> None:
        with detail.clear():
            draw([[predicted_figure(prediction, section), slices_figure(prediction.profiles[section])]])

    summary = prediction.summary
    with card():
        draw(report.sections[0].blocks)
    with ui.element().classes("list-and-detail"):
        with card(f"{len(summary)} sections", "Click a section, or move with the arrow keys."):
            Browser(summary[[name for name in ("section", "along (mm)", "verdict") if name in summary]], show)
        with card():
            detail = ui.element().classes("stack")
            downloads = Downloads().add("Report", "hardness.html", report.save)
            downloads.add("Sections", "sections.xlsx", partial(write_table, summary))
            downloads.add("Profiles", "hardness.csv", partial(write_table, prediction.table))
