"""The user's table of labels, and the welds that it names."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import pandas as pd

from weldwise.errors import InputError
from weldwise.files import columns
from weldwise.files.columns import find_column, label_key, matching_header
from weldwise.files.recordings.formats import recording_suffixes
from weldwise.files.recordings.vocabulary import weld_header
from weldwise.files.tables import Table
from weldwise.jobs.spot.verdict import NO_WELD, REVIEW, SENSOR_FAULT
from weldwise.welding.units import quantity_of, split_header
from weldwise.wording import listed

_GOOD = ("normal", "good", "ok")
_FILE_ENDINGS = tuple(recording_suffixes())
_MOST_CODES = 10
_MOST_LABELS = 50


@dataclass(frozen=True, eq=False)
class Labels:
    """A table with a row for each weld. `header` is the column to learn."""

    table: Table
    weld_header: str
    header: str

    @classmethod
    def of(cls, table: Table, label: str | None = None, weld_column: str | None = None) -> "Labels":
        headers = list(table.frame)
        weld = (weld_column and matching_header(table, weld_column)) or _weld_header(table)
        others = [header for header in headers if header != weld]
        if label is None and len(others) == 1:
            return cls(table, weld, others[0])
        try:
            return cls(table, weld, find_column(others, label or "label", table.source))
        except InputError as error:
            raise error if label else InputError(f"{error} Name the column to learn with --label.") from None

    @cached_property
    def is_numeric(self) -> bool:
        """Whether the label is a measurement. A few whole numbers without a unit are codes for classes."""
        values = self.table.frame[self.header].dropna()
        if values.dtype.kind == "f":
            has_unit = quantity_of(split_header(self.header)[1]) in ("length", "force")
            return bool(has_unit or values.nunique() > _MOST_CODES or (values % 1).any())
        if pd.to_numeric(values, errors="coerce").nunique() > _MOST_CODES:
            columns.numbers(self.table, self.header)  # names the cell that is no number
        return False

    @cached_property
    def values(self) -> pd.Series:
        """Each row's number, or its label in that label's commonest spelling."""
        if self.is_numeric:
            return self.table.frame[self.header]
        texts = columns.labels(self.table, self.header).str.strip()
        spellings = {label_key(text): text for text in texts.value_counts().index[::-1]}
        if reserved := [
            spellings[key] for key in map(label_key, (REVIEW, SENSOR_FAULT, NO_WELD)) if key in spellings
        ]:
            raise InputError(
                f"{self.table.source}, column {self.header!r}: {reserved[0]!r} is a verdict, "
                "and cannot be a label. Rename it, or leave those cells empty."
            )
        if len(spellings) > _MOST_LABELS:
            raise InputError(
                f"{self.table.source}, column {self.header!r} has {len(spellings)} different labels, and the "
                f"limit is {_MOST_LABELS}. Name the column to learn with --label."
            )
        return texts.map(lambda text: spellings[label_key(text)], na_action="ignore")

    def row_of(self, weld: str) -> int | None:
        return self._rows.get(_weld_key(weld))

    @cached_property
    def _rows(self) -> dict[str, int]:
        rows: dict[str, int] = {}
        for row, weld in columns.labels(self.table, self.weld_header)[self.values.notna()].dropna().items():
            earlier = rows.setdefault(_weld_key(weld), row)
            if earlier != row and self.values[earlier] != self.values[row]:
                raise InputError(
                    f"{self.table.source}, rows {earlier} and {row}: weld {weld} is both "
                    f"{self.values[earlier]} and {self.values[row]}. Keep one."
                )
        return rows

    def __len__(self) -> int:
        return len(self._rows)


def good_label(labels: Sequence[str], wanted: str | None) -> str | None:
    """The acceptable label: the `wanted` one, or the only one that is a usual word for it."""
    keys = [label_key(wanted)] if wanted is not None else _GOOD
    found = [label for label in labels if label_key(label) in keys]
    if wanted is not None and not found:
        raise InputError(f"--good is {wanted!r}, but the sound welds' labels are {listed(labels)}.")
    if len(found) > 1:
        raise InputError(f"Both {found[0]!r} and {found[1]!r} may mean a good weld. Choose one with --good.")
    return found[0] if found else None


def _weld_header(table: Table) -> str:
    headers = list(table.frame)
    # A header with a unit, such as `weld time (ms)`, is a setting.
    named = [
        header
        for header in headers
        if re.search("weld|file", columns.name_key(header)) and not quantity_of(split_header(header)[1])
    ]
    if found := weld_header(headers) or (named[0] if len(named) == 1 else None):
        return found
    raise InputError(
        f"{table.source} does not say which weld each label is for. Its columns are {listed(map(repr, headers))}. "
        "Call the column of the welds' names 'weld', or name it with --weld-column."
    )


def _weld_key(name: str) -> str:
    # A list of files keeps their endings, and a spreadsheet drops the leading zeros that a recorder writes.
    name = name.strip().casefold()
    name = name.rpartition(".")[0] if name.endswith(_FILE_ENDINGS) else name
    return name.lstrip("0") if name.isdigit() else name
