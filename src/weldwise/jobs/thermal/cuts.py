"""The user's list of cuts, and the table of the profiles extracted there."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np
import pandas as pd

from weldwise.errors import InputError
from weldwise.files.columns import find_column, label_key, labels, matching_header
from weldwise.files.tables import Table
from weldwise.jobs.thermal import tables
from weldwise.jobs.thermal.extraction import Seam
from weldwise.jobs.thermal.slicing import Placement
from weldwise.wording import listed

SPEED, START = "speed (mm/s)", "start (s)"


@dataclass(frozen=True, kw_only=True)
class Cuts:
    """One weld's cuts in mm, with their sections' names, its speed and its start, where those are given."""

    along: Sequence[float] = ()
    sections: Sequence[str] = ()
    speed: float | None = None
    start: float | None = None


@dataclass(frozen=True, kw_only=True)
class Extraction:
    seams: Sequence[Seam]
    placement: Placement

    @cached_property
    def table(self) -> pd.DataFrame:
        """The profiles in their plain form. Positions count from the seam's centre."""
        profiles = [profile for seam in self.seams for profile in seam.profiles]
        temperatures = np.concatenate([profile.temperatures for profile in profiles]).round(1)
        each = {
            tables.WELD: [seam.weld for seam in self.seams for _ in seam.profiles],
            tables.ALONG: np.concatenate([seam.along for seam in self.seams]).tolist(),
            tables.LAYOUT: [str(self.placement)] * len(profiles),
        }
        table = tables.long_table(
            [profile.section for profile in profiles],
            [profile.positions for profile in profiles],
            {f"slice {number} (°C)": column for number, column in enumerate(temperatures.T, start=1)},
            each,
        )
        return table.assign(**{tables.SOURCE: "simulated"}) if self.simulated else table

    @property
    def simulated(self) -> bool:
        return any("simulated" in seam.weld.lower() for seam in self.seams)


def read_cuts(table: Table, weld: str) -> Cuts:
    """The rows of `weld`, or all rows if the table has no column of welds."""
    if header := tables.role_header(table, tables.WELD):
        names = labels(table, header).fillna("")
        own = names.map(label_key) == label_key(weld)
        if not own.any():
            raise InputError(
                f"{table.source} has no cuts for the weld {weld!r}, only for "
                f"{listed(names.unique(), 8)}. Name each weld as its recording is named, without the "
                "file's ending."
            )
        table = Table(table.source, table.frame[own])
    find_column(table.frame, "along", table.source)
    along, section = tables.values_as(table, tables.ALONG), tables.role_header(table, tables.SECTION)
    names = labels(table, section) if section else pd.Series(dtype=str)
    if np.isnan(along).any() or names.isna().any() or not len(along):
        raise InputError(
            f"{table.source}: a cut of {weld!r} lacks its section or its place along the seam. Fill it in."
        )
    return Cuts(
        along=along.tolist(),
        sections=names.tolist(),
        speed=_constant(table, SPEED),
        start=_constant(table, START),
    )


def _constant(table: Table, header: str) -> float | None:
    values = (
        pd.Series(tables.values_as(table, header) if matching_header(table, header) else []).dropna().unique()
    )
    if len(values) > 1:
        raise InputError(
            f"{table.source} gives one weld {values[0]:g} and {values[1]:g} for {header!r}. Keep one."
        )
    return float(values[0]) if len(values) else None
