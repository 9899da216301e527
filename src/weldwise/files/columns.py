"""Finding a table's columns by name, and taking them as numbers or labels."""

import re
from collections.abc import Iterable
from difflib import get_close_matches

import numpy as np
import pandas as pd

from weldwise.errors import InputError
from weldwise.feedback import note
from weldwise.files.tables.categories import label_key
from weldwise.files.tables.table import Table
from weldwise.welding.units import convert, is_unit, split_header
from weldwise.wording import listed

__all__ = ["column_as", "find_column", "label_key", "labels", "matching_header", "name_key", "numbers"]


def name_key(text: str) -> str:
    return re.sub(r"[_]|(?<=\D)[-.](?=\D)|[.:]$", "", label_key(text))


def find_column(headers: Iterable[str], name: str, source: str = "") -> str:
    """The header that `name` means: in any case, with or without its unit, or a part that fits only one."""
    headers, key = list(headers), name_key(name)
    if name in headers:
        return name
    bare, unit = split_header(name)
    for fits in (
        lambda header: split_header(header)[0] == name,
        lambda header: name_key(header) == key,
        lambda header: name_key(split_header(header)[0]) == key,
        lambda header: unit and _name(header) == name_key(bare) and _same_unit(split_header(header)[1], unit),
        lambda header: key and key in name_key(header),
    ):
        found = [header for header in headers if fits(header)]
        if len(found) == 1:
            return found[0]
        if found:
            where = source and f" of {source}"
            raise InputError(f"{name!r} fits several columns{where}: {_listed(found)}. Give more of it.")
    raise _no_column(headers, name, source)


def column_as(table: Table, header: str) -> pd.Series:
    """The column that a model knows as `header`, in that header's unit and under that header.

    A cell that was left as a gap in doubt is refused, since a model would quietly fill it in.
    """
    found = matching_header(table, header)
    if found is None:
        raise _no_column(list(table.frame), header, table.source)
    if found in table.unread:
        raise _no_number(table, found, table.unread[found])
    column, given, wanted = table.frame[found], split_header(found)[1], split_header(header)[1]
    if given and wanted and not _same_unit(given, wanted):
        values = numbers(table, found)
        try:
            column = pd.Series(convert(values, given, wanted), column.index)
        except InputError as error:
            raise InputError(f"{table.source}, column {found!r}: {error} Give it as {header!r}.") from None
        note(f"{table.source}: {found!r} was converted to {wanted}.")
    elif wanted and not given and is_unit(wanted):
        note(f"{table.source}: {found!r} has no unit, and is taken to be in {wanted}.")
    return column.rename(header)


def matching_header(table: Table, header: str) -> str | None:
    """The header in `table` with the same whole name as `header`, whatever its case and unit, if any."""
    if header in table.frame:
        return header
    unit = split_header(header)[1]
    named = [other for other in table.frame if _name(other) == _name(header)]
    same = [other for other in named if _same_unit(split_header(other)[1], unit)]
    # What stands in brackets and is no unit, as in `hardness (HAZ)`, tells one column from another.
    comparable = [other for other in named if is_unit(split_header(other)[1] or "s")]
    alike = [other for other in table.frame if name_key(other) == name_key(header)]
    found = same or comparable or alike
    if len(found) > 1:
        raise InputError(f"{table.source} has several columns for {header!r}: {_listed(found)}. Keep one.")
    return found[0] if found else None


def numbers(table: Table, header: str) -> np.ndarray:
    """(rows,) floats, with NaN for gaps."""
    column = table.frame[header]
    values = pd.to_numeric(column, errors="coerce")
    if len(wrong := column[~np.isfinite(values) & column.notna()]):
        raise _no_number(table, header, wrong)
    return values.to_numpy(dtype=float, copy=True)


def labels(table: Table, header: str) -> pd.Series:
    """The column as text, with NaN for gaps. The number 1.0 gives "1"."""
    column = table.frame[header]
    if column.dtype.kind != "f":
        return column
    codes, values = pd.factorize(column)
    texts = pd.array([f"{value + 0.0:.15g}" for value in values], dtype="str")
    return pd.Series(texts.take(codes, allow_fill=True), column.index, name=header)


def _name(header: str) -> str:
    return name_key(split_header(header)[0])


def _same_unit(first: str | None, second: str | None) -> bool:
    try:
        return bool(convert(1.0, first, second) == 1.0)
    except InputError:
        return False


def _listed(headers: list[str]) -> str:
    return listed(map(repr, headers), 40)


def _no_number(table: Table, header: str, cells: pd.Series) -> InputError:
    return InputError(
        f"{table.source}, row {cells.index[0]}, column {header!r}: {cells.iloc[0]!r} is not a usable number. "
        "Correct it, or leave the cell empty."
    )


def _no_column(headers: list[str], name: str, source: str) -> InputError:
    by_name = {_name(header): header for header in headers}
    close = get_close_matches(_name(name), by_name, n=1, cutoff=0.75)
    return InputError(
        f"{source or 'The table'} has no column {name!r}. "
        + (f"Is it {by_name[close[0]]!r}? " if close else "")
        + f"Its columns are {_listed(headers)}."
    )
