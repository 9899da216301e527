"""Training a spot model, and its report."""

from functools import partial

from nicegui import ui

from weldwise.api import spot
from weldwise.jobs.spot.judges.labels import MAX_MISS
from weldwise.jobs.spot.judges.reference import FALSE_ALARM
from weldwise.jobs.spot.methods import METHODS
from weldwise.web.forms import Form, Training
from weldwise.web.naming import naming
from weldwise.web.spot.state import FIELDS, SpotProject, SpotState, labels, signals
from weldwise.web.widgets import button, card, line_up

_RATES = {f"{rate:g}": f"{100 * rate:g}%" for rate in (0.001, 0.005, 0.01, 0.02, 0.05, 0.1)}


def model_page(project: SpotProject) -> None:
    form = Form(project, lambda: training.check())
    about = "Without labels, all welds are taken to be good, and the model is their band."
    with card("Train", about):
        with ui.element().classes("fields"):
            form.choice("method", "Method", list(METHODS), "auto")
            form.field("group", "Score on unseen groups of", "a column, such as day")
            form.field("good", "Label of good welds", "normal, good or ok")
            form.choice("miss rate", "Missed defects allowed", _RATES, f"{MAX_MISS:g}")
            form.choice("false alarm rate", "False alarms of a band", _RATES, f"{FALSE_ALARM:g}")
            form.field("minimum", "Least value of a numeric label")
        with line_up():
            button("Train", lambda: training.start(), icon="model_training", kind="main")
    training = Training(project, spot.SpotModel, partial(_train, project), spot.report)


@naming(FIELDS)
def _train(project: SpotProject, state: SpotState) -> spot.SpotModel:
    known = labels(project, state)
    return spot.train(
        signals(project, state),
        known.table if known else None,
        label=known.header if known else None,
        group=state.text("group") or (),
        model=state.text("method") or "auto",
        good=state.text("good"),
        max_miss=state.number("miss rate") or MAX_MISS,
        false_alarm=state.number("false alarm rate") or FALSE_ALARM,
        minimum=state.number("minimum"),
        recording_options=state.options,
    )
