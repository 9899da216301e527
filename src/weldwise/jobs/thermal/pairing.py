"""Matching each thermal profile with its hardness traverse and its weld."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np
import pandas as pd

from weldwise.errors import InputError, LimitError
from weldwise.feedback import note
from weldwise.files.columns import find_column, label_key, labels, matching_header, numbers
from weldwise.files.tables import Table
from weldwise.jobs.thermal import tables
from weldwise.jobs.thermal.alignment import Examples, pair
from weldwise.jobs.thermal.inputs import with_inputs
from weldwise.jobs.thermal.origins import registered
from weldwise.jobs.thermal.sections import Profile, Traverse, seam_centre
from weldwise.jobs.thermal.slicing import Placement
from weldwise.learn.frozen import Array
from weldwise.learn.groups import equal_rows, join_groups
from weldwise.wording import counted, listed

MIN_WELDS = 3
MAX_TRAINING_SECTIONS = 2000
MAX_INPUTS = 20


@dataclass(frozen=True, kw_only=True)
class Pairs:
    """`examples`, with the names of their sections, welds and columns."""

    examples: Examples
    sections: tuple[str, ...]
    welds: tuple[str, ...]
    slices: tuple[str, ...]
    inputs: tuple[str, ...]
    hardness: str
    placement: Placement | None
    simulated: bool


def pair_tables(
    profiles: Table,
    hardness: Table,
    *,
    groups: Sequence[str] = (),
    inputs: Sequence[str] = (),
    origin: str | None = None,
) -> Pairs:
    hardness = tables.long_hardness(hardness)
    header = tables.hardness_header(hardness)
    inputs = _input_headers(inputs, profiles, hardness, header)
    slices = tables.slice_headers(profiles, inputs)
    matched = match(
        tables.read_profiles(profiles, slices), tables.read_traverses(hardness, numbers(hardness, header))
    )
    thermal, thermal_rows, traverses, indent_rows = zip(*_with_seams(matched), strict=True)
    if len(thermal) > MAX_TRAINING_SECTIONS:
        raise LimitError(
            f"{len(thermal):,} sections are past the limit of {MAX_TRAINING_SECTIONS:,} for training."
        )
    sections = tuple(profile.section for profile in thermal)
    names = _weld_names(groups, sections, [(hardness, indent_rows), (profiles, thermal_rows)])
    full = with_inputs(thermal, inputs, own=(profiles, thermal_rows), welds=names[0], settings=[hardness])
    examples = pair(full, registered(full, traverses, origin), np.zeros(len(full), dtype=int))
    return Pairs(
        examples=replace(examples, welds=_weld_numbers(names, examples)),
        sections=sections,
        welds=tuple(names[0]),
        slices=tuple(slices),
        inputs=tuple(inputs),
        hardness=header,
        placement=tables.read_placement(profiles),
        simulated=tables.is_simulated(profiles) or tables.is_simulated(hardness),
    )


def match(
    profiles: list[tuple[Profile, Array]], traverses: list[tuple[Traverse, Array]]
) -> list[tuple[Profile, Array, Traverse, Array]]:
    """The sections that both have, in counting order."""
    thermal = {label_key(found[0].section): found for found in profiles}
    measured = {label_key(found[0].section): found for found in traverses}
    both = sorted(thermal.keys() & measured.keys(), key=tables.counting_key)
    if not both:
        raise InputError(
            f"No section is in both tables: the profiles have {profiles[0][0].section!r}, and the hardness "
            f"has {traverses[0][0].section!r}. Name each section the same in both."
        )
    note_left_out([measured[key][0].section for key in measured if key not in thermal], "no thermal profile")
    note_left_out([thermal[key][0].section for key in thermal if key not in measured], "no hardness")
    return [(*thermal[key], *measured[key]) for key in both]


def section_labels(table: Table, header: str, sections: Sequence[str], rows: Sequence[Array]) -> list[str]:
    """The one value that each section has in a column."""
    codes, values = pd.factorize(labels(table, header))
    found = []
    for section, own in zip(sections, rows, strict=True):
        distinct = [str(values[code]) for code in np.unique(codes[own]) if code >= 0]
        if len(distinct) != 1:
            raise InputError(
                f"{table.source}: section {section!r} has {' and '.join(distinct[:3]) or 'nothing'} in "
                f"{header!r}. Give each section one value there, and a name that no other weld's section has."
            )
        found += distinct
    return found


def note_left_out(sections: Sequence[str], why: str) -> None:
    if sections:
        note(f"Left out, with {why}: {listed(sections, 8)}.")


def _with_seams(matched: list[tuple[Profile, Array, Traverse, Array]]) -> list[tuple]:
    seen = [seam_centre(profile.positions, profile.temperatures)[1] for profile, *_ in matched]
    if not any(seen):
        raise InputError(
            "No profile shows a seam that is hotter than the plate on both sides. Check the slices."
        )
    note_left_out(
        [found[0].section for found, ok in zip(matched, seen, strict=True) if not ok], "no seam in view"
    )
    return [found for found, ok in zip(matched, seen, strict=True) if ok]


def _input_headers(names: Sequence[str], profiles: Table, hardness: Table, response: str) -> list[str]:
    others = [header for header in hardness.frame if not matching_header(profiles, header)]
    headers = list(
        dict.fromkeys(find_column([*profiles.frame, *others], name, "either table") for name in names)
    )
    if response in headers:
        raise InputError(f"{response!r} is what the model predicts, so it cannot be an input.")
    if len(headers) > MAX_INPUTS:
        raise LimitError(
            f"{len(headers)} inputs are past the limit of {MAX_INPUTS}. Keep those that matter most."
        )
    return headers


def _weld_names(
    groups: Sequence[str], sections: Sequence[str], sources: list[tuple[Table, Sequence[Array]]]
) -> list[list[str]]:
    """Per grouping column, each section's value. A `weld` column always counts."""
    found = [
        (table, header, rows) for table, rows in sources if (header := tables.role_header(table, tables.WELD))
    ]
    for name in groups:
        header = find_column(
            dict.fromkeys(h for table, _ in sources for h in table.frame), name, "either table"
        )
        found += [(table, header, rows) for table, rows in sources if header in table.frame]
    if not found:
        raise InputError(
            "Validation needs to know which weld each section is from. Add a column 'weld' to the hardness "
            "table, or name the column with --group."
        )
    return [section_labels(table, header, sections, rows) for table, header, rows in found]


def _weld_numbers(names: list[list[str]], examples: Examples) -> Array:
    copies = equal_rows(examples.aligned.temperatures[:, ::16].reshape(len(examples.aligned), -1))
    welds = join_groups(*(pd.factorize(np.array(column))[0] for column in names), copies)
    if welds.max() + 1 < MIN_WELDS:
        raise InputError(
            f"The sections come from {counted(welds.max() + 1, 'separate weld')}, and validation needs at least "
            f"{MIN_WELDS}. Add welds, or check --group."
        )
    return welds
