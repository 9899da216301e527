"""Columns of text: ids that must stay as they were typed, and categories spelled in several ways."""

import re
import unicodedata

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from weldwise.files.tables.grid import count
from weldwise.files.tables.headers import is_id_header
from weldwise.files.tables.numerals import GAPS
from weldwise.welding.units import is_unit, split_header
from weldwise.wording import listed

_MOST_MERGED = 20_000
_GAPS = pa.array(sorted(GAPS), pa.large_string())
_SHORT_NUMBER = r"^-?(?:0|[1-9]\d{0,14})(?:\.\d{0,8}[1-9])?$"


def label_key(text: str) -> str:
    """What the spellings of one category share, whatever their case, spacing and full stop."""
    return "".join(unicodedata.normalize("NFKC", text).casefold().split()).removesuffix(".")


def holds_ids(header: str, cells: pa.Array) -> bool:
    """Whether reading the cells as numbers would change or merge names such as 007, 1.10 or 12E3."""
    if is_unit(split_header(header)[1] or ""):
        return False
    sample = cells.slice(0, 2_000).drop_null()
    if len(sample) and count(pc.ascii_is_decimal(sample)) == len(sample):
        is_whole = pc.ascii_is_decimal(cells)
        if count(is_whole) == len(cells) - cells.null_count:
            return _loses_digits(cells)
        if _loses_digits(cells.filter(is_whole)):
            return True
    if is_id_header(header):
        cells = without_gaps(cells.unique()).drop_null()
        return not (_all_match(cells, _SHORT_NUMBER) or _all_match(cells, r"^(?:0|[1-9]\d{0,14})\.0+$"))
    if _loses_digits(sample.filter(pc.ascii_is_decimal(sample))) and _all_match(
        without_gaps(sample), r"^\d+$"
    ):
        return True
    texts = set(sample.filter(pc.ends_with(sample, ".10")).to_pylist())
    counted = [f"{text[:-2]}{digit}" for text in texts for digit in (1, 9)]
    return bool(texts) and set(counted) <= set(sample.to_pylist()) and _all_match(sample, r"^\d+\.[1-9]\d?$")


def _loses_digits(whole_numbers: pa.Array) -> bool:
    padded = whole_numbers.filter(pc.starts_with(whole_numbers, "0"))
    return _longest(padded) > 1 or _longest(whole_numbers) > 15


def _longest(cells: pa.Array) -> int:
    return pc.max(pc.binary_length(cells)).as_py() or 0


def without_gaps(cells: pa.Array) -> pa.Array:
    is_gap = pc.is_in(pc.ascii_lower(cells), _GAPS)
    return pc.if_else(is_gap, None, cells) if count(is_gap) else cells


def unescaped(cells: pa.Array) -> pa.Array:
    """Without the apostrophe that keeps a spreadsheet from running text as a formula."""
    if not count(pc.starts_with(cells, "'")):
        return cells
    return pc.replace_substring_regex(cells, r"^'('*\s*[=+\-@])", r"\1")


def categories(header: str, cells: pa.Array) -> tuple[pd.api.extensions.ExtensionArray, list[str]]:
    """The column with each category in its commonest spelling, and notes on the spellings replaced."""
    distinct = cells.unique()
    if not unescaped(without_gaps(distinct)).equals(distinct):
        cells = unescaped(without_gaps(cells))
    if len(distinct) > _MOST_MERGED or len(
        {_spelling_key(text or "") for text in distinct.to_pylist()}
    ) == len(distinct):
        return pd.array(cells, dtype="str"), []
    counts = cells.drop_null().value_counts()
    if is_id_header(header) and 2 * len(counts) > len(cells):
        return pd.array(cells, dtype="str"), []
    order = np.argsort(-counts.field("counts").to_numpy(), kind="stable")
    spellings = counts.field("values").take(order)
    commonest: dict[str, str] = {}
    merged = {text: commonest.setdefault(_spelling_key(text), text) for text in spellings.to_pylist()}
    changed = [f"{text!r} as {usual!r}" for text, usual in merged.items() if text != usual]
    if not changed:
        return pd.array(cells, dtype="str"), []
    cells = pa.array(merged.values(), cells.type).take(pc.index_in(cells, spellings))
    note = f"Column {header!r} reads {listed(changed, 5)}."
    return pd.array(cells, dtype="str"), [note]


def _spelling_key(text: str) -> str:
    """`1 12` and `11 2` are not one name."""
    return label_key(re.sub(r"(?<=\d)\s+(?=\d)", "_", text))


def _all_match(cells: pa.Array, pattern: str) -> bool:
    return not count(pc.invert(pc.match_substring_regex(cells, pattern)))
