"""Training a thermal model, and its report."""

from functools import partial

import pandas as pd
from nicegui import ui

from weldwise.api import thermal
from weldwise.errors import InputError
from weldwise.files.columns import label_key, labels
from weldwise.files.tables import TableSource, read_table
from weldwise.jobs.thermal.model import ThermalModel
from weldwise.jobs.thermal.tables import WELD, role_header
from weldwise.web.forms import Form, Training, needed
from weldwise.web.naming import naming
from weldwise.web.thermal.state import FIELDS, ThermalProject, ThermalState, extract
from weldwise.web.widgets import button, card, line_up

_ORIGINS = {
    "": "the seam's centre",
    "zone": "zone: elsewhere, so centre each on its zone",
    "shared": "shared: as the profiles do, unchecked",
}


def model_page(project: ThermalProject) -> None:
    form = Form(project, lambda: training.check())
    about = (
        "Give the measured hardness, and either where the recordings were cut or their extracted profiles."
    )
    with card("Train", about):
        with ui.element().classes("thirds"):
            form.file("hardness", "Drop the hardness: section, position (mm), hardness (HV)")
            form.file("cuts", "Drop the cuts: weld, section, along (mm)")
            form.file("profiles", "Or drop a table of profiles")
        with ui.element().classes("fields"):
            form.choice("method", "Method", list(ThermalModel.registry), "auto")
            form.field("minimum", "Least hardness allowed")
            form.field("maximum", "Greatest hardness allowed")
            form.choice("origin", "Indents count from", _ORIGINS)
            form.field("group", "Column of welds", "weld")
            form.field("inputs", "Further inputs", "current; speed")
        with line_up():
            button("Train", lambda: training.start(), icon="model_training", kind="main")
    training = Training(project, ThermalModel, partial(_train, project), thermal.report)


@naming(FIELDS)
def _train(project: ThermalProject, state: ThermalState) -> ThermalModel:
    hardness = needed(project, state, "hardness", "There is no measured hardness yet. Drop its table above.")
    return thermal.train(
        _profiles(project, state),
        hardness,
        group=state.text("group") or (),
        model=state.text("method") or "auto",
        inputs=[name.strip() for name in state.form.get("inputs", "").split(";") if name.strip()],
        origin=state.text("origin"),
        minimum=state.number("minimum"),
        maximum=state.number("maximum"),
    )


def _profiles(project: ThermalProject, state: ThermalState) -> TableSource:
    """A recording that the cuts do not name was not cut, and is there to be predicted."""
    if stored := state.text("profiles"):
        return project.folder / stored
    path = needed(
        project, state, "cuts", "There are no profiles yet. Drop a table of cuts or of profiles above."
    )
    cuts = read_table(path)
    header = role_header(cuts, WELD)
    named = set(map(label_key, labels(cuts, header).dropna())) if header else None
    recordings = [
        each for each in state.recordings if named is None or label_key(state.weld_of(each)) in named
    ]
    if not recordings:
        raise InputError(
            f"No recording has the name of a weld in {path.name}. Add or rename them on the Slices page."
        )
    return pd.concat(
        [extract(project, state, each, cuts=path).table for each in recordings], ignore_index=True
    )
