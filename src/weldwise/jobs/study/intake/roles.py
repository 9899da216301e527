"""Which columns of a table are factors, and why each of the others is not."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Literal

import numpy as np
import pandas as pd

from weldwise.errors import InputError, UnclearRolesError
from weldwise.files.columns import find_column
from weldwise.files.tables import Table
from weldwise.jobs.study.intake.redundancy import follows, redundancy
from weldwise.jobs.study.vocabulary import (
    are_verdicts,
    belongs_to_the_part,
    drifts,
    may_be_a_reading,
    meaning,
)
from weldwise.welding.units import split_header
from weldwise.wording import listed

# A run sheet marks its result columns, so that it can be read back without options.
RESULT_MARK = "result:"
MIN_ROWS = 8
SHEET_BOOKKEEPING = {"run", "block", "std order", "point type", "notes"}

RoleName = Literal["factor", "response", "group", "result", "identifier", "unused", "unclear"]


@dataclass(frozen=True)
class Role:
    """A `result` was measured but is not modelled. An `unclear` column may be `likely` a factor.

    A factor that `is_reading` came from a meter, so it is a condition that varies.
    """

    header: str
    role: RoleName
    reason: str
    likely: bool = False
    is_reading: bool = False


def assign_roles(
    table: Table, *, responses: Sequence[str] = (), factors: Sequence[str] = (), groups: Sequence[str] = ()
) -> list[Role]:
    """A role for each column. Named responses and factors come first, in the order given."""
    headers = list(table.frame.columns)
    named: dict[str, Role] = {}
    kinds: list[tuple[RoleName, Sequence[str]]] = [
        ("response", responses),
        ("factor", factors),
        ("group", groups),
    ]
    for role, names in kinds:
        for name in names:
            header = find_column(headers, name, table.source)
            earlier = named.setdefault(header, Role(header, role, "as named")).role
            if earlier != role and (earlier, role) != ("factor", "group"):
                raise InputError(
                    f"{header!r} is named as both a {earlier} and a {role}. Name it as one only."
                )
    if not responses:
        named |= _sheet_results(table.frame, [h for h in headers if _is_marked(h) and h not in named])
    guessed = _guess_all(table.frame, named)
    if factors:
        guessed = [_not_named(role) if role.role in ("factor", "unclear") else role for role in guessed]
    elif not any(map(_is_marked, headers)):
        guessed = _with_readings_judged(guessed, table.frame)
        settings = table.frame[headers_with(guessed, "factor")]
        guessed = [_unless_redundant(role, table.frame, settings) for role in guessed]
    return [*named.values(), *guessed]


def headers_with(roles: Sequence[Role], role: RoleName) -> list[str]:
    return [each.header for each in roles if each.role == role]


def plain_header(header: str) -> str:
    return header[len(RESULT_MARK) :].strip() if _is_marked(header) else header


def require_clear(roles: Sequence[Role], source: str) -> None:
    """Stop unless there are responses and factors, and no column is in doubt."""
    if not headers_with(roles, "response"):
        choices = headers_with(roles, "result") + headers_with(roles, "unclear")
        raise InputError(
            f"Say which column of {source} is the result, with -r. "
            f"It may be: {listed(choices or [role.header for role in roles], 40)}."
        )
    factors, doubts = headers_with(roles, "factor"), [role for role in roles if role.role == "unclear"]
    if doubts:
        reasons = "".join(f"\n  {role.header}: {role.reason}" for role in doubts)
        raise UnclearRolesError(
            f"It is unclear whether these columns of {source} were set or measured:{reasons}\n"
            "Name each factor with -f: only what was set or known before welding. Check this command, and run it:",
            [role.header for role in roles if role.role == "factor" or role.likely] or [doubts[0].header],
        )
    if not factors:
        raise InputError(f"No column of {source} looks like a factor that varies. Name the factors with -f.")


def _is_marked(header: str) -> bool:
    return header.casefold().startswith(RESULT_MARK)


def _not_named(role: Role) -> Role:
    return Role(role.header, "unused", "not named with -f")


def _sheet_results(frame: pd.DataFrame, headers: list[str]) -> dict[str, Role]:
    """A run sheet's results. One that cannot be learned yet does not hold up the others."""
    usable = [h for h in headers if frame[h].count() >= MIN_ROWS and frame[h].nunique() > 1] or headers
    waiting = f"fewer than {MIN_ROWS} results, or all the same"
    return {
        h: Role(h, "response", "marked as a result in the run sheet")
        if h in usable
        else Role(h, "result", waiting)
        for h in headers
    }


def _with_readings_judged(roles: list[Role], frame: pd.DataFrame) -> list[Role]:
    """A reading that follows the settings would take their effect from them. With no settings, it stands in."""
    settings = [role.header for role in roles if role.role == "factor" and not role.is_reading]
    if all(drifts(header) or belongs_to_the_part(header) for header in settings):
        return [replace(role, is_reading=False) for role in roles]
    return [
        Role(role.header, "unused", "a meter's reading that follows the settings")
        if role.is_reading and follows(frame[role.header], frame[settings])
        else role
        for role in roles
    ]


def _unless_redundant(role: Role, frame: pd.DataFrame, settings: pd.DataFrame) -> Role:
    if role.role not in ("factor", "unclear"):
        return role
    reason = redundancy(frame[role.header], settings.drop(columns=role.header, errors="ignore"))
    return Role(role.header, "unused", reason) if reason else role


def _guess_all(frame: pd.DataFrame, named: dict[str, Role]) -> list[Role]:
    is_run_sheet = any(map(_is_marked, frame.columns))
    roles: list[Role] = []
    for header in frame.columns:
        earlier = {role.role for role in roles}
        column = _Column(
            header=header,
            values=frame[header].dropna(),
            after_factors="factor" in earlier,
            after_results=bool(earlier & {"response", "result"}),
        )
        roles.append(
            named.get(header) or _set_aside(column, is_run_sheet) or _set_or_measured(column, is_run_sheet)
        )
    return [role for role in roles if role.header not in named]


@dataclass(frozen=True, kw_only=True)
class _Column:
    header: str
    values: pd.Series
    after_factors: bool
    after_results: bool

    @cached_property
    def distinct(self) -> int:
        return int(self.values.nunique())

    @property
    def is_text(self) -> bool:
        return self.values.dtype.kind != "f"

    @property
    def has_levels(self) -> bool:
        """Whether it takes a few values again and again, as something that was set does."""
        count = len(self.values)
        return self.distinct <= max(min(5, count / 2), count / 3 if self.is_text else min(12, count / 3))

    @property
    def is_signed_code(self) -> bool:
        """Whether it holds -1 and +1 equally often, with nothing else but 0, as a design's column does."""
        return set(self.values) - {0} == {-1, 1} and not self.values.sum()

    @property
    def counts_rows(self) -> bool:
        is_bare = not self.is_text and not split_header(self.header)[1]
        return is_bare and bool((np.diff(np.sort(self.values)) == 1).all())


def _set_aside(column: _Column, is_run_sheet: bool) -> Role | None:
    """The role of a column that cannot be a factor, whatever else the table holds."""
    header, said = column.header, meaning(column.header)
    if _is_marked(header):
        return Role(header, "result", "another result")
    if column.distinct < 2:
        return Role(header, "unused", "the same in every row" if column.distinct else "empty")
    planned = is_run_sheet and not column.after_results and header.casefold() not in SHEET_BOOKKEEPING
    if said in ("identifier", "bookkeeping") and not (planned and column.has_levels):
        return Role(header, "identifier" if said == "identifier" else "unused", "bookkeeping")
    if not planned and column.is_text and not column.has_levels and said != "setting":
        return Role(header, "unused", "text that differs from row to row")
    if not planned and said == "unknown" and column.counts_rows:
        return Role(header, "unused", "a running number")
    return None


def _set_or_measured(column: _Column, is_run_sheet: bool) -> Role:
    """The header's words, the column's place and its values must agree, or the column is unclear."""
    header, said, set_like = column.header, meaning(column.header), column.has_levels and not column.is_text
    if is_run_sheet and not column.after_results:
        return Role(header, "factor", "planned in the run sheet")
    if said == "unknown" and column.is_text and are_verdicts(column.values.unique()):
        if column.after_factors:
            return Role(header, "result", "another measured result")
        return Role(header, "unclear", "its values read like test results")
    if said == "result":
        if set_like and not column.after_results and column.is_signed_code:
            return Role(header, "factor", "set to coded levels")
        if set_like and not column.after_results:
            return Role(
                header, "unclear", "it is named like a result, but has a few fixed levels", likely=True
            )
        return Role(header, "result", "another measured result")
    if said == "setting" and not column.has_levels and may_be_a_reading(header):
        if column.after_factors and column.after_results:
            return Role(header, "result", "another measured result")
        return Role(header, "factor", "a meter's reading", is_reading=not column.is_text)
    if said == "setting" and (column.has_levels or not column.after_results):
        return Role(header, "factor", "a welding setting")
    if not column.after_results:
        if column.has_levels:
            return Role(header, "factor", "set to a few levels")
        return Role(header, "unclear", "it takes many different values", likely=not column.after_factors)
    if said == "unknown" and column.after_factors and not column.has_levels:
        return Role(header, "result", "another measured result")
    return Role(header, "unclear", "it stands among the results", likely=set_like or not column.after_factors)
