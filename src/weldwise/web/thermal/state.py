"""What a project of infrared recordings stores."""

from collections.abc import Sequence
from pathlib import Path
from typing import Literal

from weldwise.api import thermal
from weldwise.errors import InputError
from weldwise.jobs.thermal.cuts import Extraction
from weldwise.jobs.thermal.slicing import Placement
from weldwise.web.forms import FormState
from weldwise.web.naming import naming
from weldwise.web.workspace import Project

FIELDS = {
    "--pixel": "Size of a pixel",
    "--speed": "Speed",
    "--rate": "Frames per second",
    "--line": "Behind the torch",
    "--offset": "Between slices",
    "--slices": "Slices",
    "--travel": "The torch travels",
    "--emissivity": "Emissivity",
    "--scale": "Degrees per count",
    "--unit": "Unit of the file",
    "--dataset": "Array in the file",
    "--start": "start (s)",
    "--group": "Column of welds",
    "--origin": "Indents count from",
}


class ThermalState(FormState):
    """The form holds each recording's speed under `speed of <its name>`. What is only for predicting
    starts with `new`.
    """

    job: Literal["thermal"] = "thermal"
    recordings: list[str] = []
    # By recording, where the user has renamed it: a camera names its frames by the date.
    welds: dict[str, str] = {}

    def weld_of(self, recording: str) -> str:
        return self.welds.get(recording) or Path(recording).stem

    def speed_name(self, recording: str) -> str:
        return f"speed of {self.weld_of(recording)}"

    @property
    def slicing(self) -> thermal.Slicing:
        if (pixel := self.number("pixel size")) is None:
            raise InputError("The size of a pixel on the plate is not known. Give it on the Slices page.")
        count, offset, width = (self.number(name) for name in ("number of slices", "offset", "width"))
        return thermal.Slicing(
            pixel=pixel,
            slices=None if count is None else round(count),
            offsets=() if offset is None else [offset],
            behind=self.number("distance behind"),
            travel=self.text("travel"),
            width=thermal.Slicing.width if width is None else width,
        )

    @property
    def camera(self) -> thermal.Camera:
        numbers = {name: self.number(name) for name in ("rate", "emissivity", "scale", "saturation")}
        return thermal.Camera(**numbers, unit=self.text("unit"), dataset=self.text("dataset"))  # type: ignore[arg-type]

    def training_inputs(self) -> object:
        direct = ("profiles", "hardness", "method", "origin", "group", "inputs", "minimum", "maximum")
        names = (
            direct
            if self.text("profiles")
            else sorted(name for name in self.form if not name.startswith("new "))
        )
        recordings = [] if self.text("profiles") else self.recordings
        return [(name, self.text(name)) for name in names if self.text(name)], self.welds, recordings


ThermalProject = Project[ThermalState]


def speed_field(recording: str) -> str:
    """For a recording that keeps its own name."""
    return f"speed of {Path(recording).stem}"


@naming(FIELDS)
def extract(
    project: ThermalProject,
    state: ThermalState,
    recording: str,
    *,
    cuts: Sequence[float] | Path = (),
    step: float = 0.5,
    placement: Placement | None = None,
) -> Extraction:
    speed = state.number(state.speed_name(recording))
    slicing = placement.applied_to(state.slicing) if placement else state.slicing
    return thermal.extract(
        project.folder / recording,
        slicing,
        weld=state.weld_of(recording),
        speed=speed,
        cuts=cuts,
        step=step,
        camera=state.camera,
    )
