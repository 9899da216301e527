"""A column of text as numbers in one unit, or the finding that it holds categories."""

from collections import Counter
from dataclasses import dataclass
from functools import cached_property
from itertools import filterfalse

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from weldwise.errors import InputError
from weldwise.files.tables.grid import flags, floats, plain_floats
from weldwise.files.tables.numerals import Numeral, agreed_mark, is_gap, parse_numeral
from weldwise.files.tables.table import Column
from weldwise.files.tables.wording import cells_text
from weldwise.welding.units import convert, is_unit, split_header

_SAMPLE = 120
_MOST_LEVELS = 10
_PLAIN = r"^[+-]?(?:\d+\.?\d*|\.\d+)(?:[eE][+-]?\d{1,2})?$"
_REMARKS = {
    "word": "no number in {}; left as a gap.",
    "bound": "only a limit in {}; left as a gap. Type a number to use the row's value.",
    "range": "a range in {}; its middle is used.",
    "spread": "a ± in {}; the number before it is used.",
}


@dataclass(frozen=True)
class TextColumn:
    source: str
    header: str
    rows: np.ndarray
    cells: pa.Array
    stored: np.ndarray | None = None

    @cached_property
    def seen(self) -> list[str]:
        """Typed cells from all over the column, but for gaps."""
        cells = self.cells if self.stored is None else self.cells.filter(~self.stored)
        cells = cells.drop_null() if cells.null_count else cells
        if len(cells) > 2 * _SAMPLE:
            spread = np.random.default_rng(0).integers(len(cells), size=_SAMPLE)
            cells = cells.take(np.r_[:_SAMPLE, spread])
        return list(filterfalse(is_gap, cells.to_pylist()))

    @cached_property
    def sample(self) -> list[Numeral | None]:
        """The distinct cells seen; None for each that is no number."""
        return [parse_numeral(cell) for cell in dict.fromkeys(self.seen)]

    @cached_property
    def marks(self) -> list[str]:
        """The decimal marks that the cells show, if this looks like a column of numbers."""
        numerals = [numeral for numeral in self.sample if numeral]
        return [numeral.mark for numeral in numerals] if 2 * len(numerals) > len(self.sample) else []

    def usual_mark(self, separator: str | None) -> str | None:
        """A point, where nothing in the table tells the mark, unless 1.200 might well be 1200."""
        numerals = [numeral for numeral in self.sample if numeral]
        doubtful = [numeral.digits[0] for numeral in numerals if numeral.mark == "?"]
        hundreds = [numeral for numeral in numerals if not numeral.mark and len(numeral.digits[0]) == 3]
        if doubtful and (separator == ";" or "," in "".join(doubtful) or 10 * len(hundreds) > len(numerals)):
            return None
        return "."

    def quantities(
        self, table_mark: str | None, *, given: bool = False, strict: bool = False
    ) -> Column | None:
        """None for a column of categories. A `given` mark outranks the cells'; `strict` allows no categories."""
        mark = table_mark if given else agreed_mark(self.marks) or table_mark
        has_stored = self.stored is not None and self.stored.any()
        if not (strict or has_stored or any(self.sample)) and len(self.seen) >= min(_SAMPLE, len(self.cells)):
            return None
        values = self._plain_values(mark)
        rest = np.isnan(values)
        if np.count_nonzero(rest) == self.cells.null_count:
            return Column(self.header, values)
        rest &= flags(self.cells.is_valid())
        cells = pd.Series(self.cells.filter(rest), self.rows[rest], dtype="str")
        counts = cells.value_counts(sort=False)
        numerals = {text: parse_numeral(text) for text in counts.index if not is_gap(text)}
        unit = self._unit(numerals, counts, has_bare=not rest[flags(self.cells.is_valid())].all())
        read = {text: self._value(numeral, mark, unit) for text, numeral in numerals.items()}
        kinds = {
            text: n.kind if (n := numerals[text]) and read[text] is not None else "word" for text in read
        }
        values[rest] = cells.map({text: read[text] for text in read if kinds[text] not in ("word", "bound")})
        self._refuse_other_unit(
            cells, [text for text, n in numerals.items() if n and kinds[text] == "word" and is_unit(n.unit)]
        )
        if not strict and not self._is_numeric(values, kinds, counts):
            return None
        self._refuse_doubt(cells, numerals, kinds, mark)
        if unit != split_header(self.header)[1]:
            self._refuse_mixed_units(
                values, cells, {text: n for text, n in numerals.items() if n and kinds[text] != "word"}
            )
        kind_of_cell = cells.map(kinds)
        header = self.header if unit == split_header(self.header)[1] else f"{self.header} ({unit})"
        notes = [
            f"Column {header!r} has {remark.format(cells_text(cells[kind_of_cell == kind]))}"
            for kind, remark in _REMARKS.items()
            if kind in kinds.values()
        ]
        unread = cells[kind_of_cell.isin(["word", "bound"])]
        return Column(header, values, tuple(notes), unread if len(unread) else None)

    def _plain_values(self, mark: str | None) -> np.ndarray:
        """NaN for each cell that is more than digits and that mark."""
        cells = _swapped_marks(self.cells) if mark == "," else self.cells
        if self.stored is not None and mark == ",":
            cells = pc.if_else(self.stored, self.cells, cells)
        values = plain_floats(cells) if mark else None
        if values is None:
            plain = flags(pc.match_substring_regex(cells, _PLAIN if mark else r"^[+-]?\d+$"))
            plain = plain if self.stored is None else plain | self.stored
            values = floats(pc.if_else(plain, cells, None))
        if np.isinf(values).any():
            values[np.isinf(values)] = np.nan
        return values

    def _unit(self, numerals: dict[str, Numeral | None], counts: pd.Series, *, has_bare: bool) -> str | None:
        """The header's unit, or else the commonest in the cells. `316L` and `2F` are names, not amounts."""
        name, unit = split_header(self.header)
        units = Counter[str]()
        for text, numeral in numerals.items():
            if numeral and is_unit(numeral.unit):
                is_attached = len(numeral.unit) == 1 and numeral.unit.isalpha() and text[-2] != " "
                is_usual = numeral.unit in "AVWNs" and not has_bare
                if not is_attached or is_usual or split_header(f"{name}_{numeral.unit}")[1]:
                    units[numeral.unit] += counts[text]
        return unit if not units or (unit and is_unit(unit)) else units.most_common(1)[0][0]

    def _value(self, numeral: Numeral | None, mark: str | None, unit: str | None) -> float | None:
        if numeral is None:
            return None
        try:
            return convert(numeral.value(mark or "."), numeral.unit or unit, unit)
        except InputError:
            return None

    def _is_numeric(self, values: np.ndarray, kinds: dict[str, str], counts: pd.Series) -> bool:
        """Alloys 5083, 6061 and S355 are categories. Measurements with a few words among them are not."""
        words = counts[[text for text, kind in kinds.items() if kind == "word"]]
        ranges = counts[[text for text, kind in kinds.items() if kind == "range"]].sum()
        bounds = counts[[text for text, kind in kinds.items() if kind == "bound"]].sum()
        numbers = np.count_nonzero(~np.isnan(values)) - ranges
        has_unit = is_unit(split_header(self.header)[1] or "")
        if numbers == 0:
            return has_unit and words.empty and not bounds
        if words.sum() + (0 if has_unit else ranges) <= 1:
            return words.empty or has_unit or numbers > 1
        levels = len(pd.unique(values[~np.isnan(values)]))
        if levels > min(_MOST_LEVELS, numbers / 2):
            return has_unit or numbers + bounds >= words.sum() + ranges
        has_codes = any(count > 1 and any(map(str.isdigit, text)) for text, count in words.items())
        return 4 * words.sum() <= numbers and (has_unit or not has_codes)

    def _refuse_doubt(
        self, cells: pd.Series, numerals: dict[str, Numeral | None], kinds: dict[str, str], mark: str | None
    ) -> None:
        for text, numeral in numerals.items():
            if numeral and numeral.mark == "?" and mark is None and kinds[text] != "word":
                raise InputError(
                    f"{self.source}, row {cells.index[cells == text][0]}, column {self.header!r}: {text!r} may "
                    f"mean {numeral.value('.'):g} or {numeral.value(','):g}. Say which sign is the decimal "
                    "mark, with --decimal . or --decimal ,"
                )

    def _refuse_other_unit(self, cells: pd.Series, foreign: list[str]) -> None:
        wrong = cells[cells.isin(foreign)]
        if is_unit(split_header(self.header)[1] or "") and 2 * len(wrong) > len(self.cells):
            raise InputError(
                f"{self.source}, column {self.header!r} has another kind of unit in {cells_text(wrong)}. "
                "Correct the header or the cells."
            )

    def _refuse_mixed_units(self, values: np.ndarray, cells: pd.Series, numerals: dict[str, Numeral]) -> None:
        units = sorted({numeral.unit for numeral in numerals.values()} - {""})
        with_unit = cells.index[cells.isin([text for text, numeral in numerals.items() if numeral.unit])]
        bare = self.rows[~np.isnan(values) & ~np.isin(self.rows, with_unit)]
        if len(bare) and len({convert(1.0, unit, units[0]) for unit in units}) > 1:
            raise InputError(
                f"{self.source}, row {bare[0]}, column {self.header!r} has no unit, where other rows have "
                f"{' or '.join(units)}. Put the unit of plain numbers in the header."
            )


def _swapped_marks(cells: pa.Array) -> pa.Array:
    """Commas as points and points as commas, in one pass over the column's bytes."""
    if isinstance(cells, pa.ChunkedArray):
        return pa.chunked_array(map(_swapped_marks, cells.chunks), cells.type)
    validity, offsets, content = cells.buffers()
    swapped = pa.py_buffer(bytes(content or b"").translate(bytes.maketrans(b".,", b",.")))
    return pa.Array.from_buffers(cells.type, len(cells), [validity, offsets, swapped], offset=cells.offset)
