"""Where a formula's inputs come from: a factor's column, or a value that the user gives."""

import re
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass

import numpy as np

from weldwise.errors import InputError
from weldwise.feedback import note
from weldwise.files.columns import find_column, name_key
from weldwise.jobs.study.factors import NUMBER, parse_number
from weldwise.learn.frozen import Array
from weldwise.welding.steel import ELEMENTS
from weldwise.welding.units import convert, quantity_of, split_header

Columns = Mapping[str, Array]
Source = Callable[[Columns], Array]


@dataclass(frozen=True)
class _Input:
    """A column is this input if its unit converts to `unit`, and its name fits `named` but not `unless`."""

    unit: str | None
    named: str = "$^"
    unless: str = "$^"


_ELEMENT_NAMES = {
    "C": "carbon",
    "Si": "silicon",
    "Mn": "manganese",
    "Cr": "chromium",
    "Cu": "copper",
    "Mo": "molybdenum",
    "Nb": "niobium",
    "Ni": "nickel",
    "Ti": "titanium",
    "V": "vanadium",
    "B": "boron",
}
_PART_OF_A_CYCLE = "peak|base|background|pulse|start|crater|open|ocv|wire"
_INPUTS = {
    "current": _Input("A", "", _PART_OF_A_CYCLE),
    "voltage": _Input("V", "", _PART_OF_A_CYCLE),
    "speed": _Input(
        "mm/s",
        "travel|travers|weld|torch|schwei|^speed$|^velocity$|^feedrate$|^(ws|ts|v|s)$",
        "wire|wfs|filler|draht",
    ),
    "rotation": _Input("rpm", ""),
    "thickness": _Input("mm", "thick|dicke|^t\\d?$", "coat|layer|bead|throat|back|interl|zinc"),
    "preheat": _Input("°C", "preheat|interpass|vorwärm"),
    "heat input": _Input("kJ/mm"),
    "F2": _Input(None),
    "F3": _Input(None),
    **{
        symbol: _Input("wt%", f"^({symbol.lower()}|{name})(content)?$")
        for symbol, name in _ELEMENT_NAMES.items()
    },
}
_NAMES = {name_key(name): name for name in [*_INPUTS, "process"]} | {
    **{name: symbol for symbol, name in _ELEMENT_NAMES.items()},
    **dict.fromkeys(["travelspeed", "weldingspeed"], "speed"),
    "rotationalspeed": "rotation",
    "t": "thickness",
}


class Inputs:
    """The inputs of the quantity called `purpose`, each in its formula's unit."""

    def __init__(self, purpose: str, headers: Sequence[str], given: Mapping[str, str]) -> None:
        self.purpose, self._headers = purpose, headers
        self._given: dict[str, tuple[str | None, str]] = {}
        for key, value in given.items():
            name, unit = split_header(key)
            if name_key(name) not in _NAMES:
                raise InputError(
                    f"No formula takes a given {key!r}. They take: process, {', '.join(_INPUTS)}."
                )
            self._given[_NAMES[name_key(name)]] = unit, str(value).strip()

    def is_given(self, name: str) -> bool:
        return name in self._given

    def process(self) -> str:
        if "process" not in self._given:
            raise InputError(
                f"{self.purpose} depends on the process. Add --given process=TIG (or MAG, MMA, SAW...)."
            )
        return self._given["process"][1]

    def one(self, name: str, *, default: float | None = None) -> Source:
        if default is not None and not self._find(name):
            note(f"{self.purpose} takes {name} as {default:g}. To change that, add {_option(name, 'VALUE')}.")
            return lambda columns: np.asarray(default)
        found = self.all(name)
        if len(found) > 1:
            headers = self._fitting(name)
            raise InputError(
                f"{self.purpose} needs one {name}, and it could be {' or '.join(map(repr, headers))}. "
                f"Choose, as in --given '{name}={headers[0]}'."
            )
        return found[0]

    def all(self, name: str) -> list[Source]:
        """Every column that is this input, such as both sheets' thickness: at least one."""
        if found := self._find(name):
            return found
        raise InputError(
            f"{self.purpose} needs the {name}, and no factor's name and unit show it to be that. "
            f"Add {_option(name, 'VALUE')}, or name its column in place of the value."
        )

    def steel(self) -> dict[str, Source]:
        """Each element that is known, by its symbol. Carbon and manganese must be."""
        return {name: self.one(name) for name in ELEMENTS if name in {"C", "Mn"} or self._find(name)}

    def _find(self, name: str) -> list[Source]:
        if name not in self._given:
            return [self._column(name, header, None) for header in self._fitting(name)]
        unit, text = self._given[name]
        number = re.fullmatch(rf"({NUMBER})\s*(\D*)", text)
        if number is None and text[:1].isdigit():
            parse_number(text, f"the given {name}")
        if number is None:
            return [self._column(name, find_column(self._headers, text, "The list of factors"), unit)]
        unit = number[2] or unit
        if unit is None and name not in ELEMENTS and _INPUTS[name].unit:
            raise InputError(f"The given {name} needs its unit, as in {_option(name, text)}.")
        value = np.asarray(self._converted(name, parse_number(number[1], f"the given {name}"), unit))
        return [lambda columns: value]

    def _fitting(self, name: str) -> list[str]:
        wanted, found = _INPUTS[name], []
        for header in self._headers:
            label, unit = split_header(header)
            key = name_key(label).strip("%")
            if re.search(wanted.named, key) and not re.search(wanted.unless, key):
                # An element or a preheat has a default, which must not hide a column that lacks its unit.
                if name in {*ELEMENTS, "preheat"} and quantity_of(unit) is None and key != "v":
                    raise InputError(
                        f"{self.purpose} needs the unit of {header!r}. Add {_option(name, header)}."
                    )
                if quantity_of(_by_weight(unit)) == quantity_of(wanted.unit):
                    found.append(header)
        return found

    def _column(self, name: str, header: str, stated_unit: str | None) -> Source:
        unit = split_header(header)[1] or stated_unit
        if unit is None and _INPUTS[name].unit:
            raise InputError(f"{header!r} has no unit. State it, as in {_option(name, header)}.")
        zero = self._converted(name, 0.0, unit)
        gain = self._converted(name, 1.0, unit) - zero
        return lambda columns: np.asarray(columns[header], dtype=float) * gain + zero

    def _converted(self, name: str, value: float, unit: str | None) -> float:
        try:
            return float(convert(value, _by_weight(unit) or _INPUTS[name].unit, _INPUTS[name].unit))
        except InputError as error:
            raise InputError(f"{self.purpose} cannot use the given {name}. {error}") from None


def _by_weight(unit: str | None) -> str | None:
    return "wt%" if unit == "%" else unit


def _option(name: str, value: str) -> str:
    unit = _INPUTS[name].unit
    return f"--given '{name}{f' ({unit})' if unit else ''}={value}'"
