"""Settings that a user gives, in a table or an option, as rows of the study's numbers."""

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np
import pandas as pd

from weldwise.assignments import pair
from weldwise.errors import InputError
from weldwise.files.columns import column_as, find_column, label_key, labels, name_key, numbers
from weldwise.files.tables import Table
from weldwise.jobs.study.factors import CategoryFactor, Factor, parse_number
from weldwise.learn.frozen import Array
from weldwise.welding.units import convert, is_unit, split_header
from weldwise.wording import listed


def read_settings(table: Table, factors: Sequence[Factor]) -> Array:
    """(rows, factors) from a table whose columns may be in another order, case or unit."""
    return np.column_stack([read_column(table, f.header, getattr(f, "levels", ())) for f in factors])


def settings_frame(factors: Sequence[Factor], named: Mapping[str, Any]) -> pd.DataFrame:
    """A table from values, or lists of them, under names as the user typed them."""
    columns: dict[str, Array] = {}
    for name, values in named.items():
        header, unit = factors[find_factor(factors, name)].header, split_header(name)[1]
        if unit and label_key(name) not in label_key(header):
            header = f"{split_header(header)[0]} ({unit})"
        if header in columns:
            raise InputError(f"{header!r} is given twice. Give it once.")
        columns[header] = np.atleast_1d(values)
    if len(named) < len(factors):
        given = {find_factor(factors, name) for name in named}
        missing = (factor.header for index, factor in enumerate(factors) if index not in given)
        raise InputError(f"The setting lacks {listed(missing)}. Give a value for every factor.")
    if len({len(values) for values in columns.values()} - {1}) > 1:
        raise InputError("The setting's lists of values differ in length. Make them equally long.")
    return pd.DataFrame(dict(zip(columns, np.broadcast_arrays(*columns.values()), strict=True)))


def read_column(table: Table, header: str, levels: Sequence[str] = ()) -> Array:
    """The values of the column that matches `header`, or its codes if it has `levels`."""
    values = column_as(table, header)
    if not levels and values.dtype == float and not np.isinf(values.to_numpy()).any():
        return values.to_numpy(copy=True)
    column = Table(source=table.source, frame=values.to_frame(header), notes=())
    if not levels:
        return numbers(column, header)
    names = labels(column, header)
    firsts = names.dropna().drop_duplicates()
    codes = {
        name: level_code(header, levels, name, f"{table.source}, row {row}") for row, name in firsts.items()
    }
    return names.map(codes).to_numpy(float, na_value=np.nan)


def level_code(header: str, levels: Sequence[str], name: str, place: str) -> int:
    keys = [label_key(level) for level in levels]
    if label_key(name) not in keys:
        raise InputError(
            f"{place}: the trials have no {header!r} called {name!r}. Use one of: {listed(levels, 30)}."
        )
    return keys.index(label_key(name))


def find_factor(factors: Sequence[Factor], name: str) -> int:
    """The index of the factor that `name` names. A unit in `name` may be another than the factor's."""
    headers = [factor.header for factor in factors]
    return headers.index(find_header(headers, name, "the model"))


def find_header(headers: Sequence[str], name: str, source: str) -> str:
    """As `find_column`, but `name` may carry another unit than its column has."""
    bare, unit = split_header(name)
    in_other_unit = unit and is_unit(unit) and not any(name_key(name) in name_key(h) for h in headers)
    return find_column(headers, bare if in_other_unit else name, source)


def in_unit_of(header: str, name: str, value: float) -> float:
    """`value`, which the user gave for `name`, in the unit of `header`."""
    given, wanted = split_header(name)[1], split_header(header)[1]
    if given is None or label_key(name) in label_key(header):
        return value
    if wanted is None:
        raise InputError(f"{header!r} has no unit, so a value in {given} cannot be converted. Leave it out.")
    return float(f"{float(convert(np.float64(value), given, wanted)):.12g}")


def parse_assignment(factors: Sequence[Factor], text: str) -> tuple[int, float]:
    """The factor's index and its value, from `thickness=5` or `pin=SC`."""
    name, value = pair(text, "thickness=5")
    index = find_factor(factors, name)
    factor = factors[index]
    if isinstance(factor, CategoryFactor):
        return index, level_code(factor.header, factor.levels, value, repr(text))
    return index, in_unit_of(factor.header, name, parse_number(value, repr(text)))


def parse_conditions(factors: Sequence[Factor], texts: Sequence[str]) -> dict[str, float | None]:
    parsed = [parse_assignment(factors, t) if "=" in t else (find_factor(factors, t), None) for t in texts]
    return {factors[index].header: value for index, value in parsed}
