"""A table of trials with its user's corrections laid over it. The file itself is never changed."""

import re
from collections.abc import Iterable, Mapping
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any, Literal, TypedDict

import numpy as np
import pandas as pd
from pydantic import BaseModel

from weldwise.errors import InputError
from weldwise.files.columns import label_key
from weldwise.files.tables import Table
from weldwise.jobs.study.factors import NUMBER, parse_number
from weldwise.jobs.study.intake.roles import Role, assign_roles, headers_with, plain_header
from weldwise.jobs.study.study import Study
from weldwise.jobs.study.trials import Trials
from weldwise.learn.groups import distinct_rows
from weldwise.welding.units import split_header
from weldwise.wording import listed

Use = Literal["factor", "condition", "response", "group", "unused"]

_GROUP = "validation group"
# `1,250` may mean either, so it is left for `parse_number` to refuse.
_DECIMAL_COMMA = re.compile(r"[-+−]?(?:0,\d+|\d+,(?!\d{3}$)\d+)")


class Corrections(BaseModel):
    """Columns go by their headers in the file, and rows by their numbers. A row past the last is a new one."""

    headers: dict[str, str] = {}
    uses: dict[str, Use] = {}
    cells: dict[int, dict[str, str]] = {}
    excluded: set[int] = set()


class Roles(TypedDict):
    """The arguments of `fit` that name columns."""

    responses: list[str]
    factors: list[str]
    group: list[str]
    conditions: list[str]


@dataclass(frozen=True, kw_only=True)
class Column:
    """`key` is the header in the file. `use` is None while it is unclear."""

    key: str
    header: str
    use: Use | None
    reason: str


@dataclass(frozen=True, eq=False)
class Worksheet:
    original: Table
    corrections: Corrections

    @cached_property
    def frame(self) -> pd.DataFrame:
        """Every row, the excluded ones too, under the file's headers."""
        cells, original = self.corrections.cells, self.original.frame
        frame = original.reindex(original.index.union(pd.Index(list(cells), dtype=int)))
        for key in frame:
            if typed := {row: texts[key].strip() for row, texts in cells.items() if key in texts}:
                frame[key] = _with_typed(frame[key], typed)
        return frame

    @cached_property
    def table(self) -> Table:
        """What is fitted: the corrected headers and cells, without the excluded rows."""
        headers = {key: self.corrections.headers.get(key, key) for key in self.frame}
        if len(set(headers.values())) < len(headers) or not all(headers.values()):
            raise InputError("Each column needs a name of its own. Choose another name.")
        kept = self.frame[~self.frame.index.isin(self.corrections.excluded)].dropna(how="all")
        unread = {headers[key]: cells for key, cells in self.unread.items()}
        return replace(self.original, frame=kept.rename(columns=headers), notes=self.notes, unread=unread)

    @property
    def notes(self) -> tuple[str, ...]:
        """The reader's, but for those about one cell that has since been corrected."""
        places = [
            (repr(key), f" row {row} (") for row, texts in self.corrections.cells.items() for key in texts
        ]
        return tuple(
            text for text in self.original.notes if not any(a in text and b in text for a, b in places)
        )

    @property
    def unread(self) -> dict[str, pd.Series]:
        """The doubtful cells that nobody has corrected or excluded yet."""
        done, excluded = self.corrections.cells, self.corrections.excluded
        left = {
            key: cells[[row not in excluded and key not in done.get(row, ()) for row in cells.index]]
            for key, cells in self.original.unread.items()
        }
        return {key: cells for key, cells in left.items() if len(cells)}

    @cached_property
    def columns(self) -> list[Column]:
        """Each column with its use: as chosen or, failing that, as `analyze` would take it."""
        keys = dict(zip(self.table.frame, self.frame, strict=True))
        chosen = {h: self.corrections.uses[key] for h, key in keys.items() if key in self.corrections.uses}
        first = assign_roles(self.table)
        found = headers_with(first, "response") or self._measured(headers_with(first, "result"))
        responses = [h for h in keys if chosen.get(h, "response" if h in found else None) == "response"]
        guesses = {role.header: role for role in assign_roles(self.table, responses=responses)}
        return [
            Column(
                key=key,
                header=header,
                use=chosen.get(header, _use_of(guesses[header])),
                reason="" if header in chosen or header in responses else guesses[header].reason,
            )
            for header, key in keys.items()
        ]

    def roles(self) -> Roles:
        """Refuses while a column is in doubt, so that a measured result is never silently a factor."""
        if not self._used_as("response"):
            raise InputError(f"Say which column of {self.table.source} is the result: make it a response.")
        if unclear := self._used_as(None):
            raise InputError(
                f"It is unclear whether these columns of {self.table.source} were set or measured: "
                f"{listed(unclear)}. A factor is only what was set or known before welding."
            )
        if not self._used_as("factor"):
            raise InputError(f"No column of {self.table.source} is a factor. Choose at least one.")
        return Roles(
            responses=self._used_as("response"),
            factors=self._used_as("factor", "condition"),
            group=self._used_as("group"),
            conditions=self._used_as("condition"),
        )

    def as_new_rows(self, records: Iterable[Mapping[str, Any]]) -> dict[int, dict[str, str]]:
        """Cells that add `records`, which are under a model's headers, below the last row."""
        keys = {plain_header(column.header): column.key for column in self.columns}
        return {
            row: {keys[h]: typed_text(value) for h, value in record.items() if h in keys}
            for row, record in enumerate(records, start=int(self.frame.index.max()) + 1)
        }

    def doubtful_cells(self, study: Study | None) -> set[tuple[int, str]]:
        """The row and key of each cell that could not be read, or that `study` finds far from its prediction."""
        cells = {(int(row), key) for key, texts in self.unread.items() for row in texts.index}
        if study:
            trials, keys = study.trials, {plain_header(c.header): c.key for c in self.columns}
            for header, trust in zip(trials.responses, study.trust, strict=True):
                cells |= {(int(trials.rows[trials.measured[i]]), keys[header]) for i in trust.suspects}
        return cells

    def _used_as(self, *uses: Use | None) -> list[str]:
        return [column.header for column in self.columns if column.use in uses]

    def _measured(self, headers: list[str]) -> list[str]:
        """Those of the results that hold numbers or, if none does, all of them."""
        frame = self.table.frame
        return [header for header in headers if frame[header].dtype.kind == "f"] or headers


def _use_of(role: Role) -> Use | None:
    uses: dict[str, Use | None] = {"factor": "factor", "response": "response", "unclear": None}
    return "condition" if role.is_reading else uses.get(role.role, "unused")


def stored_table(trials: Trials) -> tuple[Table, dict[str, Use]]:
    """The table that a model holds, and the uses of its columns that make the same trials of it again."""
    frame = trials.frame().rename_axis(None)
    frame = frame.astype({header: "str" for header in frame if frame[header].dtype.kind != "f"})
    uses: dict[str, Use] = dict.fromkeys(trials.response_headers, "response")
    for header in trials.headers:
        uses[header] = "condition" if trials.conditions.get(header, 0) is None else "factor"
    if len(np.unique(trials.groups)) < len(distinct_rows(trials.x)):
        frame[_GROUP], uses[_GROUP] = trials.groups + 1.0, "group"
    return Table(trials.source, frame), uses


def typed_text(value: object) -> str:
    """A cell as its user would type it."""
    return "" if pd.isna(value) else f"{value:.12g}" if isinstance(value, float) else str(value)


def typed_number(text: str, place: str) -> float:
    """A number from a form, with a decimal point or an unmistakable decimal comma."""
    return parse_number(_pointed(text.strip()), place)


def _pointed(text: str) -> str:
    return text.replace(",", ".") if _DECIMAL_COMMA.fullmatch(text) else text


def _with_typed(column: pd.Series, typed: dict[int, str]) -> pd.Series:
    """An empty column takes numbers, unless none of what was typed holds a digit."""
    filled = [text for text in typed.values() if text]
    is_classes = column.isna().all() and filled and not any(re.match(NUMBER, text) for text in filled)
    values: list[Any]
    if column.dtype.kind == "f" and not is_classes:
        values = [
            typed_number(text, f"row {row}, column {column.name!r},") if text else np.nan
            for row, text in typed.items()
        ]
        column = column.copy()
    else:
        spellings = {label_key(label): label for label in column.dropna().unique()}
        values = [spellings.setdefault(label_key(text), text) if text else None for text in typed.values()]
        column = column.astype("str")
    column.loc[list(typed)] = values
    if column.dtype.kind != "f" and split_header(str(column.name))[1]:
        # The last word among its numbers, such as RT for a preheat, may just have been typed over.
        with suppress(InputError):
            return column.map(lambda text: typed_number(text, ""), na_action="ignore").astype(float)
    return column
