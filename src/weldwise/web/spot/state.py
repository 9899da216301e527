"""What a project of spot welds stores."""

from pathlib import Path
from typing import Literal

from weldwise.api.spot.labelling import relabelled
from weldwise.api.spot.sources import read_labels
from weldwise.files.options import RecordingOptions
from weldwise.jobs.spot.labels import Labels
from weldwise.web.forms import FormState, needed
from weldwise.web.workspace import Project

# The channels that can be mapped, with the unit that their probe's factor leads to.
CHANNELS = {"current": "kA", "voltage": "V"}
FIELDS = {
    "--label": "Column of labels",
    "--weld-column": "Column of weld names",
    "--rate": "Samples per second",
    "--probe": "Its probe factor",
    "--good": "Label of good welds",
    "--group": "Score on unseen groups of",
    "--min": "Least value of a numeric label",
    "--model": "Method",
}


class SpotState(FormState):
    """`labels` are those given in the app, by weld. They overrule the table of labels."""

    job: Literal["spot"] = "spot"
    labels: dict[str, str] = {}

    @property
    def options(self) -> RecordingOptions:
        headers = {name: f"{name} ({unit})" for name, unit in CHANNELS.items()}
        channels = {header: self.text(f"{name} channel") for name, header in headers.items()}
        factors = {header: self.number(f"{name} factor") for name, header in headers.items()}
        return RecordingOptions(
            channels={header: name for header, name in channels.items() if name},
            factors={header: factor for header, factor in factors.items() if factor is not None},
            rate_hz=self.number("rate"),
            weld_column=self.text("weld column"),
        )

    def training_inputs(self) -> object:
        used = {name: text for name, text in self.form.items() if text and name != "new signals"}
        return sorted(used.items()), sorted(self.labels.items())


SpotProject = Project[SpotState]


def signals(project: SpotProject, state: SpotState) -> Path:
    return needed(project, state, "signals", "There are no recordings yet. Add them on the Welds page.")


def labels(project: SpotProject, state: SpotState) -> Labels | None:
    stored = state.text("labels")
    given = (
        read_labels(project.folder / stored, state.text("label column"), None, state.options)
        if stored
        else None
    )
    return relabelled(given, state.labels)
