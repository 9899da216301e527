"""The fitted thermal model, as it is saved."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Self

import numpy as np
import pandas as pd
from pydantic import model_validator

from weldwise.jobs.model import JobModel
from weldwise.jobs.thermal.alignment import GRID_POINTS, align, grid_of
from weldwise.jobs.thermal.calibration import Calibration, Guess
from weldwise.jobs.thermal.models import METHODS
from weldwise.jobs.thermal.models.mean import MeanProfile
from weldwise.jobs.thermal.sections import Profile
from weldwise.jobs.thermal.sensor import Sensor
from weldwise.jobs.thermal.shapes import Familiar
from weldwise.jobs.thermal.slicing import Placement
from weldwise.jobs.thermal.validation import Validation
from weldwise.jobs.thermal.verdicts import Limits
from weldwise.learn.frozen import Array

SIMULATED = "This model was trained on simulated seams. It says nothing about real welds."


@dataclass(frozen=True, kw_only=True)
class Estimate:
    """mean, scale: (sections, grid). centres: (sections,). extremes: as from `Calibration.extremes`.

    `unfamiliar` says, per section, why it is unlike those in training, or is empty.
    """

    centres: Array
    mean: Array
    scale: Array
    extremes: Array
    unfamiliar: list[str]


class ThermalModel(JobModel):
    """`slices`, `inputs` and `hardness` are headers. It knows `reach` mm to each side of the centre."""

    kind = "thermal"
    registry = METHODS

    slices: tuple[str, ...]
    inputs: tuple[str, ...]
    hardness: str
    placement: Placement | None
    reach: float
    sensors: dict[str, Sensor]
    weights: dict[str, float]
    baseline: MeanProfile
    familiar: Familiar
    calibration: Calibration
    validation: Validation
    minimum: float | None
    maximum: float | None
    simulated: bool
    settings: dict[str, str | int | float]
    seed: int

    @model_validator(mode="after")
    def _can_predict(self) -> Self:
        """Arrays that do not fit each other show when the file is opened, not in the middle of a job."""
        trial = self.training_profiles[0]
        fits = trial.temperatures.shape[1] == len(self.slices)
        if not fits or not np.isfinite(self.estimate([trial]).scale).all():
            raise ValueError("the model gives no numbers")
        return self

    @cached_property
    def grid(self) -> Array:
        return grid_of(self.reach)

    @property
    def training_profiles(self) -> list[Profile]:
        """On the model's grid, with zeros for the inputs."""
        held, inputs = self.validation, np.zeros((GRID_POINTS, len(self.inputs)))
        return [
            Profile(section=name, positions=centre + self.grid, temperatures=slices, inputs=inputs)
            for name, centre, slices in zip(held.sections, held.centres, held.temperatures, strict=True)
        ]

    @property
    def limits(self) -> Limits:
        return Limits(self.minimum, self.maximum)

    @property
    def scores(self) -> pd.DataFrame:
        """On held-out welds, beside the mean profile. `max error` is each section's largest, averaged."""
        held = self.validation
        own = {"model": self.model, **held.accuracy(held.predicted), "band covers": held.coverage}
        # Where no held-out section could have passed, 0 false passes would reassure falsely.
        if self.limits and held.beyond_bounds()[1]:
            passes = held.verdicts(self.limits).iloc[0, 1:]
            own |= {"passes": passes.sum(), "false passes": passes["measured outside"]}
        return self.marked(pd.DataFrame([own, {"model": "mean profile", **held.accuracy(held.baseline)}]))

    def marked(self, table: pd.DataFrame) -> pd.DataFrame:
        return table.assign(**{"trained on": "simulated seams"}) if self.simulated else table

    def estimate(self, profiles: Sequence[Profile]) -> Estimate:
        aligned = align(profiles, self.reach)
        strangeness, reasons = self.familiar.strangeness(aligned)
        members = [sensor.predict(aligned) for sensor in self.sensors.values()]
        guess = Guess.blend(members, [self.weights[name] for name in self.sensors], strangeness)
        scale = self.calibration.scale(guess)
        extremes = self.calibration.extremes(guess.mean, scale)
        return Estimate(
            centres=aligned.centres, mean=guess.mean, scale=scale, extremes=extremes, unfamiliar=reasons
        )
