"""The user's list of cuts, and the table of the profiles extracted there."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd

from weldwise.errors import InputError
from weldwise.files.columns import label_key, labels
from weldwise.files.tables import Table
from weldwise.jobs.thermal import tables
from weldwise.jobs.thermal.extraction import Seam
from weldwise.jobs.thermal.slicing import Placement
from weldwise.jobs.thermal.tables import ALONG, SECTION, SPEED, START, WELD
from weldwise.wording import listed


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
            WELD: [seam.weld for seam in self.seams for _ in seam.profiles],
            ALONG: np.concatenate([seam.along for seam in self.seams]).tolist(),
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


def read_cuts(table: Table) -> Table:
    """The user's table under the plain headers and in their units."""
    columns: dict[str, Any] = {ALONG: tables.role_values(table, ALONG)}
    for role in (WELD, SECTION, SPEED, START):
        if header := tables.role_header(table, role):
            columns[role] = (
                labels(table, header) if role in (WELD, SECTION) else tables.role_values(table, role)
            )
    return Table(table.source, pd.DataFrame(columns, table.frame.index))


def cuts_of(table: Table, weld: str) -> Cuts:
    """From `read_cuts`: the rows of `weld`, or all rows if the table has no column of welds."""
    rows = table.frame
    if WELD in rows:
        rows = rows[rows[WELD].fillna("").map(label_key) == label_key(weld)]
        if rows.empty:
            raise InputError(
                f"{table.source} has no cuts for the weld {weld!r}, only for "
                f"{listed(table.frame[WELD].dropna().unique(), 8)}. Name each weld as its recording is named, "
                "without the file's ending."
            )
    if rows.empty or rows.filter([ALONG, SECTION]).isna().any(axis=None):
        raise InputError(
            f"{table.source}: a cut of {weld!r} lacks its section or its place along the seam. Fill it in."
        )
    speed, start = (_constant(table.source, rows, role) for role in (SPEED, START))
    return Cuts(along=list(rows[ALONG]), sections=list(rows.get(SECTION, ())), speed=speed, start=start)


def _constant(source: str, rows: pd.DataFrame, role: str) -> float | None:
    values = rows[role].dropna().unique() if role in rows else []
    if len(values) > 1:
        raise InputError(f"{source} gives one weld {values[0]:g} and {values[1]:g} for {role!r}. Keep one.")
    return float(values[0]) if len(values) else None
