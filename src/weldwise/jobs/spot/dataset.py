"""Sound welds joined to their labels, groups and programs."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np
import pandas as pd

from weldwise.errors import InputError
from weldwise.feedback import note
from weldwise.files import columns
from weldwise.jobs.spot.curve import Curve
from weldwise.jobs.spot.labels import Labels
from weldwise.jobs.spot.outline import Outline
from weldwise.jobs.spot.survey import Survey
from weldwise.learn.frozen import Array
from weldwise.learn.groups import equal_rows, join_groups
from weldwise.wording import counted, listed

FEWEST_WELDS = 10


@dataclass(frozen=True, kw_only=True, eq=False)
class Dataset:
    """`facts` has a row of text for each curve, from the labels' columns and the recording's details."""

    curves: list[Curve]
    values: Array | None
    facts: pd.DataFrame
    is_simulated: bool

    @classmethod
    def of(cls, found: Survey, labels: Labels | None) -> "Dataset":
        found.note_left_out()
        sound = found.sound
        if labels is not None:
            _check_matched(found, labels)
            sound = [(name, curve) for name, curve in sound if labels.row_of(name) is not None]
        if len(sound) < FEWEST_WELDS:
            raise InputError(
                f"Only {len(sound)} of {len(found.welds)} welds can be learnt from, and training needs "
                f"{FEWEST_WELDS}. Record more welds, or mend the faults noted above."
            )
        curves = [curve for _, curve in sound]
        facts = pd.DataFrame([curve.details for curve in curves], index=range(len(curves)))
        is_simulated = any("simulated" in name for name, _ in sound)
        if labels is None:
            _check_unlabelled(facts)
            return cls(curves=curves, values=None, facts=facts, is_simulated=is_simulated)
        rows = [labels.row_of(name) for name, _ in sound]
        for header in labels.table.frame:
            facts[header] = columns.labels(labels.table, header).loc[rows].to_numpy()
        is_simulated |= "source" in facts and bool((facts["source"] == "simulated").any())
        values = labels.values.loc[rows].to_numpy()
        return cls(curves=curves, values=values, facts=facts, is_simulated=is_simulated)

    @cached_property
    def outlines(self) -> list[Outline]:
        return [Outline.of(curve) for curve in self.curves]

    @cached_property
    def vectors(self) -> Array:
        return np.array([outline.vector for outline in self.outlines])

    def header(self, name: str) -> str:
        return columns.find_column(self.facts, name, "the labels")

    def column(self, name: str) -> Array:
        header = self.header(name)
        if gaps := int(self.facts[header].isna().sum()):
            raise InputError(
                f"The column {header!r} is empty for {counted(gaps, 'weld')}. Fill it in for every weld."
            )
        return self.facts[header].to_numpy(dtype=str)

    def groups(self, names: Sequence[str]) -> Array:
        """(welds,) integers. A weld that was recorded twice stays in one group, whatever `names` says."""
        keys = [[columns.label_key(text) for text in self.column(name)] for name in names]
        groups = join_groups(equal_rows(self.vectors), *map(np.array, keys))
        if groups.max() == 0:
            cause = (
                f"--group {' and '.join(names)} puts all welds in one group"
                if names
                else "All welds are equal"
            )
            raise InputError(f"{cause}, so none can be held out to score the model on.")
        return groups


def _check_unlabelled(facts: pd.DataFrame) -> None:
    for header in facts:
        if (
            columns.name_key(header) == "label"
            and facts[header].dropna().map(columns.label_key).nunique() > 1
        ):
            raise InputError(
                f"The signals' column {header!r} has several labels, but without --labels every weld is taken "
                "to be good. Give a table of labels with --labels, which may be the signals' own file."
            )
    note(
        f"Without --labels, all {len(facts)} welds are taken to be good. A defect among them widens the band."
    )


def _check_matched(found: Survey, labels: Labels) -> None:
    if labels.values.isna().all():
        raise InputError(f"{labels.table.source}: the column {labels.header!r} is empty. Fill in the labels.")
    rows = [labels.row_of(weld.name) for weld in found.welds]
    matched = {row for row in rows if row is not None}
    if not matched:
        given = listed(map(repr, columns.labels(labels.table, labels.weld_header).dropna()), 2)
        raise InputError(
            f"No weld of the signals has a label in {labels.table.source}. Its column {labels.weld_header!r} "
            f"holds {given}, and the signals name their welds like {found.welds[0].name!r}. Use those names."
        )
    if unlabelled := [weld.name for weld, row in zip(found.welds, rows, strict=True) if row is None]:
        note(f"Left out for lack of a label: {counted(len(unlabelled), 'weld')} ({listed(unlabelled, 3)}).")
    if len(labels) > len(matched):
        note(f"The signals lack {counted(len(labels) - len(matched), 'labelled weld')}.")
    if len(matched) < len(rows) - len(unlabelled):
        names = pd.Series([weld.name for weld in found.welds])[pd.Series(rows).duplicated() & pd.notna(rows)]
        raise InputError(f"Several recordings are named {names.iloc[0]!r}. Give each weld its own name.")
