"""Profiles and traverses, from their long tables and back."""

import re
from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path

import numpy as np
import pandas as pd

from weldwise.errors import InputError, LimitError
from weldwise.feedback import note
from weldwise.files.columns import column_as, find_column, label_key, labels, name_key, numbers
from weldwise.files.tables import Table
from weldwise.jobs.thermal.sections import Profile, Traverse, longest_gap, runs_of
from weldwise.jobs.thermal.slicing import MAX_SLICES, Placement
from weldwise.learn.frozen import Array
from weldwise.welding.units import quantity_of, split_header

SECTION, WELD, LAYOUT, SOURCE = "section", "weld", "layout", "source"
POSITION, ALONG, SPEED, START = "position (mm)", "along (mm)", "speed (mm/s)", "start (s)"
MAX_SECTIONS = 20_000
_MIN_POINTS = 5
_MARKS = (SOURCE, "trainedon")
# The names that each role's column goes by, the likeliest first, as patterns for its `name_key`.
_NUMBERED = "(?:id|no|nr|number|name|#)?"
_NAMES = {
    SECTION: [name + _NUMBERED for name in ("section", "sample", "specimen", "traverse", "cut")],
    WELD: [name + _NUMBERED for name in ("weld", "seam")],
    POSITION: ["position", "distance", "(?:position|distance)(?:from|to).*cent(?:re|er).*"],
    ALONG: ["along", "(?:position|distance)?along.*", "(?:position|distance)from.*start"],
    SPEED: ["speed", "(?:weld|welding|travel)speed"],
    START: ["start", "starttime"],
    LAYOUT: ["layout"],
}
_LAYOUTS = {
    SECTION: "Give all sections in one table, with a column 'section' that names them.",
    POSITION: "Name the column of places across the seam 'position (mm)'.",
    ALONG: "Name the column of places along the seam 'along (mm)'.",
}


def role_header(table: Table, role: str) -> str | None:
    """The column for one of the roles above, under its own or another usual name."""
    names = [(name_key(split_header(header)[0]), header) for header in table.frame]
    return next(
        (header for pattern in _NAMES[role] for name, header in names if re.fullmatch(pattern, name)), None
    )


def needed_header(table: Table, role: str) -> str:
    try:
        return role_header(table, role) or find_column(table.frame, split_header(role)[0], table.source)
    except InputError as error:
        raise InputError(f"{error} {_LAYOUTS[role]}") from None


def role_values(table: Table, role: str) -> Array:
    """The numbers of a role's column, in the role's unit."""
    return values_as(table, f"{split_header(needed_header(table, role))[0]} ({split_header(role)[1]})")


def long_hardness(table: Table) -> Table:
    """A table with a column of positions and then a column per traverse, in the long form. Others stay."""
    position = role_header(table, POSITION)
    others = [header for header in table.frame if header != position]
    named = any(
        "hardness" in h.lower() or quantity_of(split_header(h)[1]) not in (None, "hardness") for h in others
    )
    if role_header(table, SECTION) or not position or named or len(others) < 2:
        return table
    split = {header: split_header(header) for header in others}
    if any(name == unit for name, unit in split.values()):
        return table
    unit = split[others[0]][1]
    header = f"hardness ({unit})" if unit else "hardness"
    parts = [
        table.frame[[position]].assign(
            **{SECTION: name, header: values_as(table, f"{name} ({unit})" if unit else name)}
        )
        for name, _ in split.values()
    ]
    note(f"{table.source}: each column after {position!r} is read as one section's hardness.")
    return Table(table.source, pd.concat(parts))


def slice_headers(table: Table, inputs: Sequence[str] = ()) -> list[str]:
    """The columns named `slice` or, failing those, all temperatures; by their numbers, and named in °C."""
    split = [split_header(header) for header in table.frame if header not in inputs]
    temperatures = [name for name, unit in split if quantity_of(unit) == "temperature"]
    found = [name for name, _ in split if name_key(name).startswith("slice")] or temperatures
    if not 0 < len(found) <= MAX_SLICES:
        raise InputError(
            f"{table.source} has {len(found)} columns of temperatures, and needs 1 to {MAX_SLICES}. "
            "Name them like 'slice 1 (°C)'."
        )
    return [f"{name} (°C)" for name in sorted(found, key=counting_key)]


def hardness_header(table: Table) -> str:
    """A prediction's own column, the only column with a hardness unit, or the one named hardness."""
    predicted = [header for header in table.frame if header.lower().endswith(" predicted")]
    by_unit = [header for header in table.frame if quantity_of(split_header(header)[1]) == "hardness"]
    found = predicted or by_unit
    return found[0] if len(found) == 1 else find_column(table.frame, "hardness", table.source)


def counting_key(text: str) -> list[str]:
    """Sorts 2 before 10."""
    return [part.zfill(20) for part in re.split(r"(\d+)", label_key(text))]


def read_profiles(table: Table, slices: Sequence[str]) -> list[tuple[Profile, Array]]:
    """Each profile, without inputs, and the table's rows (from 0) that it came from."""
    values = np.column_stack([values_as(table, header) for header in slices])
    if len(frozen := np.argwhere(values < -273.15)):
        row, column = frozen[0]
        raise InputError(
            f"{table.source}, row {table.frame.index[row]}, column {slices[column]!r}: "
            f"{values[row, column]:g} is below absolute zero. If it stands for a gap, give it with --missing."
        )
    profiles = []
    for section, rows, positions in _sections(table, np.isfinite(values).any(axis=1)):
        if (repeats := np.flatnonzero(np.diff(positions) == 0)).size:
            raise InputError(
                f"{table.source}, row {table.frame.index[rows[repeats[0] + 1]]}: section {section!r} has the "
                f"position {positions[repeats[0]]:g} mm twice. Give each section a name of its own."
            )
        temperatures, known = values[rows], np.isfinite(values[rows])
        if known.sum(axis=0).min() < _MIN_POINTS:
            raise InputError(
                f"{table.source}: section {section!r} has fewer than {_MIN_POINTS} temperatures in "
                f"{slices[known.sum(axis=0).argmin()]!r}. Complete the section, or remove it."
            )
        for index in np.flatnonzero(~known.all(axis=0)):
            temperatures[:, index] = filled(positions, temperatures[:, index])
        gap, inputs = longest_gap(positions, known.all(axis=1)), np.empty((len(rows), 0))
        profile = Profile(
            section=section, positions=positions, temperatures=temperatures, inputs=inputs, gap=gap
        )
        profiles.append((profile, rows))
    return profiles


def read_traverses(table: Table, values: Array) -> list[tuple[Traverse, Array]]:
    """Each traverse of the hardness `values`, and the table's rows (from 0) that it came from."""
    return [
        (Traverse(section=section, positions=positions, hardness=values[rows]), rows)
        for section, rows, positions in _sections(table, (values > 0) & np.isfinite(values))
    ]


def values_as(table: Table, header: str) -> Array:
    """The numbers of a column, in the unit of `header`."""
    return numbers(Table(table.source, column_as(table, header).to_frame()), header)


def filled(positions: Array, values: Array) -> Array:
    known = np.isfinite(values)
    return np.interp(positions, positions[known], values[known])


def read_placement(table: Table) -> Placement | None:
    header = role_header(table, LAYOUT)
    found = [Placement.parse(text) for text in labels(table, header).dropna().unique()] if header else []
    if others := [other for other in found if not other.matches(found[0])]:
        raise InputError(
            f"{table.source} mixes slices laid '{found[0]}' and '{others[0]}'. Extract all with the same "
            "options."
        )
    if len({placement.line for placement in found}) > 1:
        return None
    return found[0] if found else None


def is_simulated(table: Table) -> bool:
    """Whether the file's name, or a column that says where the data came from, says so."""
    marks = [table.frame[header].unique().tolist() for header in table.frame if name_key(header) in _MARKS]
    return "simulated" in f"{Path(table.source).name} {marks}".lower()


def long_table(
    sections: Sequence[str],
    positions: Sequence[Array],
    values: Mapping[str, Array],
    each: Mapping[str, Sequence],
) -> pd.DataFrame:
    """A row per position. `values` has a value for every row, and `each` one for every section."""
    owners = np.repeat(np.arange(len(sections)), [len(places) for places in positions])
    repeated = {
        header: pd.Series(column).array.take(owners) for header, column in {SECTION: sections, **each}.items()
    }
    return pd.DataFrame(
        {SECTION: repeated.pop(SECTION), POSITION: np.concatenate(positions), **values, **repeated}
    )


def _sections(table: Table, usable: Array) -> Iterator[tuple[str, Array, Array]]:
    """(name, rows, positions) in the order of the table, each by ascending position."""
    section, position = needed_header(table, SECTION), needed_header(table, POSITION)
    codes, names = pd.factorize(labels(table, section))
    positions = role_values(table, POSITION)
    for header, blank in ((section, codes < 0), (position, ~np.isfinite(positions))):
        if (blank & usable).any():
            row = table.frame.index[(blank & usable).argmax()]
            raise InputError(
                f"{table.source}, row {row}: {header!r} is empty. Fill it in, or remove the row."
            )
    if not usable.any():
        raise InputError(f"{table.source} holds no measurements. Check the file.")
    if len(names) > MAX_SECTIONS:
        raise LimitError(f"{table.source} has more than {MAX_SECTIONS:,} sections, the limit. Split it.")
    order = np.lexsort((positions, codes))
    order, names = order[usable[order]], names.tolist()
    for run in runs_of(codes[order]):
        yield str(names[codes[order[run.start]]]), order[run], positions[order[run]]
