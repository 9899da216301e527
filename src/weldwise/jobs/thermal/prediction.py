"""Predicted profiles with their bands, and what each says about its section."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np
import pandas as pd

from weldwise.jobs.thermal.model import Estimate, ThermalModel
from weldwise.jobs.thermal.sections import Profile
from weldwise.jobs.thermal.tables import ALONG, SECTION, WELD, long_table
from weldwise.jobs.thermal.verdicts import Limits, zone
from weldwise.learn.frozen import Array


@dataclass(frozen=True, kw_only=True)
class Prediction:
    """`welds` and `along` (mm) say where each of `profiles` was taken, if that is known."""

    model: ThermalModel
    profiles: Sequence[Profile]
    estimate: Estimate
    limits: Limits
    welds: Sequence[str] | None
    along: Array | None

    def curve(self, section: int) -> Array:
        """(3, points): predicted, low and high at the profile's own positions.

        Beyond the training traverses the last value is held, and the band opens.
        """
        model, estimate = self.model, self.estimate
        distances = self.profiles[section].positions - estimate.centres[section]
        mean, scale = (
            np.interp(distances, model.grid, part[section]) for part in (estimate.mean, estimate.scale)
        )
        beyond = np.minimum(np.maximum(np.abs(distances) / model.reach - 1, 0), 1)
        margin = model.calibration.band * np.sqrt(scale**2 + beyond**2 * model.calibration.ignorance)
        return np.array([mean, mean - margin, mean + margin]).clip(self._floor)

    @cached_property
    def table(self) -> pd.DataFrame:
        """A row per position, with the 90% band for one new indent."""
        curves = np.hstack([self.curve(section) for section in range(len(self.profiles))]).round(2)
        headers = [f"{self.model.hardness} {part}" for part in ("predicted", "low", "high")]
        each: dict[str, list] = {} if self.along is None else {ALONG: self.along.tolist()}
        each |= {"verdict": [verdict for verdict, _ in self.verdicts]} if self.limits else {}
        table = long_table(
            [profile.section for profile in self.profiles],
            [profile.positions for profile in self.profiles],
            dict(zip(headers, curves, strict=True)),
            each | {"unfamiliar": self.estimate.unfamiliar},
        )
        return self.model.marked(table)

    @cached_property
    def summary(self) -> pd.DataFrame:
        """A row per section. The bounds are for the extreme indents of a whole measured traverse."""
        estimate, grid = self.estimate, self.model.grid
        zones, widths = zip(
            *(zone(grid, *row) for row in zip(estimate.mean, estimate.scale, strict=True)), strict=True
        )
        bounds = np.where(np.isfinite(estimate.extremes), estimate.extremes, np.nan)
        verdicts, reasons = zip(*self.verdicts, strict=True) if self.limits else (None, None)
        columns = {
            SECTION: [profile.section for profile in self.profiles],
            WELD: self.welds,
            ALONG: self.along,
            "verdict": verdicts,
            "reason": reasons,
            "zone": zones,
            "zone width (mm)": np.round(widths, 2),
            "lowest": estimate.mean.min(axis=1).round(1),
            "lowest at (mm)": (estimate.centres + grid[estimate.mean.argmin(axis=1)]).round(2),
            "lowest bound": np.floor(bounds[:, 0].clip(self._floor) * 10) / 10,
            "highest": estimate.mean.max(axis=1).round(1),
            "highest at (mm)": (estimate.centres + grid[estimate.mean.argmax(axis=1)]).round(2),
            "highest bound": np.ceil(bounds[:, 3] * 10) / 10,
            "unfamiliar": estimate.unfamiliar,
        }
        return self.model.marked(
            pd.DataFrame({name: part for name, part in columns.items() if part is not None})
        )

    @cached_property
    def verdicts(self) -> list[tuple[str, str]]:
        """Each section's verdict and its reason."""
        cases = zip(self.estimate.extremes, self.estimate.unfamiliar, strict=True)
        return [self.limits.judge(*case) for case in cases]

    @property
    def doubts(self) -> list[str]:
        return [
            f"{count} of {len(self.profiles)} sections are unfamiliar, and not to be trusted: {reason}."
            for reason, count in Counter(filter(None, self.estimate.unfamiliar)).items()
        ]

    @property
    def tally(self) -> str:
        given = [verdict for verdict, _ in self.verdicts]
        counts = ", ".join(f"{given.count(name)} {name}" for name in ("pass", "review", "fail"))
        return f"Against a hardness of {self.limits}: {counts}."

    @cached_property
    def _floor(self) -> float:
        """Only a Rockwell number can be negative."""
        return (
            0.0 if self.model.validation.measured.min() > 0 and "HR" not in self.model.hardness else -np.inf
        )
