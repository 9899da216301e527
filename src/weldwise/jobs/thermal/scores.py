"""Predictions beside measured traverses, by every measure."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np
import pandas as pd

from weldwise.errors import InputError, LimitError
from weldwise.jobs.thermal.measures import LCSS_TOLERANCE, similarity
from weldwise.jobs.thermal.model import ThermalModel
from weldwise.jobs.thermal.sections import Profile, Traverse, runs_of
from weldwise.learn.frozen import Array

BASELINE = "mean profile"
SIMULATED_SCORES = "These scores rest on simulated seams. They say nothing about real welds."
MAX_INDENTS = 5000


@dataclass(frozen=True, kw_only=True)
class Scores:
    """`predicted` holds, per model, the hardness at the indents of each of `traverses`.

    `trained` is the model, if these are the held-out scores of one.
    """

    traverses: Sequence[Traverse]
    predicted: Mapping[str, Sequence[Array]]
    hardness: str
    simulated: bool
    profiles: Sequence[Profile] = ()
    tolerance: float = LCSS_TOLERANCE
    trained: ThermalModel | None = None

    @cached_property
    def table(self) -> pd.DataFrame:
        """A row per model and section."""
        if max(len(traverse.hardness) for traverse in self.traverses) > MAX_INDENTS:
            raise LimitError(f"A traverse has more than {MAX_INDENTS:,} indents, the limit for scoring.")
        rows = [
            {"model": model, "section": t.section, **similarity(t.hardness, curve, tolerance=self.tolerance)}
            for model, curves in self.predicted.items()
            for t, curve in zip(self.traverses, curves, strict=True)
        ]
        return self._marked(pd.DataFrame(rows))

    @cached_property
    def summary(self) -> pd.DataFrame:
        """A row per model, with the mean over the sections."""
        return self._marked(self.table.groupby("model", sort=False).mean(numeric_only=True).reset_index())

    def _marked(self, table: pd.DataFrame) -> pd.DataFrame:
        return table.assign(source="simulated") if self.simulated else table


def score_held_out(models: Mapping[str, ThermalModel], tolerance: float = LCSS_TOLERANCE) -> Scores:
    first = next(iter(models.values()))
    held = first.validation
    if not all(np.array_equal(model.validation.measured, held.measured) for model in models.values()):
        raise InputError("These models were trained on different traverses. Give --hardness and --profiles.")
    rows = runs_of(held.owners)
    curves = {name: model.validation.predicted for name, model in models.items()} | {BASELINE: held.baseline}
    return Scores(
        traverses=held.traverses,
        predicted={name: [curve[own] for own in rows] for name, curve in curves.items()},
        hardness=first.hardness,
        simulated=any(model.simulated for model in models.values()),
        profiles=first.training_profiles,
        tolerance=tolerance,
        trained=first if len(models) == 1 else None,
    )
