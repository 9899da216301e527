"""Rules that keep runs out of a part of the ranges: `current*voltage<=4000`, `if pin=SS: speed<=2`."""

import operator
import re
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass

import numpy as np

from weldwise.errors import InputError
from weldwise.files.columns import name_key
from weldwise.jobs.study.factors import NUMBER, CategoryFactor, Factor, parse_number
from weldwise.jobs.study.goals.derived import find_derived
from weldwise.jobs.study.settings import find_factor, in_unit_of, level_code
from weldwise.learn.frozen import Array
from weldwise.welding.units import split_header

Formula = Callable[[Array], Array]

_LONGEST = 300
_SIGNS = {"<=": (-1, 0), ">=": (0, 1), "!=": (-1, 1), "<": (-1,), ">": (1,), "=": (0,)}
_COMPARISON = re.compile("([^<>=!]+)(<=|>=|!=|<|>|=)([^<>=!]+)")
# In the order of splitting. A minus needs its spaces, because names hold hyphens.
_OPERATORS = {"+": operator.add, " - ": operator.sub, "*": operator.mul, "/": operator.truediv}


@dataclass(frozen=True)
class Constraint:
    text: str
    _holds: Formula

    def __call__(self, x: Array) -> Array:
        """(rows,) whether each row of settings keeps it."""
        with np.errstate(all="ignore"):
            return self._holds(x)


def parse_constraint(text: str, factors: Sequence[Factor], given: Mapping[str, str]) -> Constraint:
    if len(text) > _LONGEST:
        raise InputError(f"A constraint may have {_LONGEST} characters, not {len(text)}. Split it.")
    parser, plain = _Parser(text, factors, given), text.replace("≤", "<=").replace("≥", ">=")
    if conditional := re.fullmatch(r"\s*if (.+?)(?::| then )(.+)", plain, re.IGNORECASE):
        condition, rule = map(parser.comparison, conditional.groups())
        return Constraint(text, lambda x: ~condition(x) | rule(x))
    return Constraint(text, parser.comparison(plain))


@dataclass(frozen=True)
class _Parser:
    text: str
    factors: Sequence[Factor]
    given: Mapping[str, str]

    def comparison(self, text: str) -> Formula:
        found = _COMPARISON.fullmatch(text)
        if found is None:
            raise InputError(
                f"Cannot read the constraint {self.text!r}. Write it like 'current*voltage<=4000', "
                "'arc energy>=0.8' or 'if pin=SS: speed<=2'."
            )
        left, sign, right = (part.strip() for part in found.groups())
        if sign in ("=", "!="):
            index = find_factor(self.factors, left)
            if isinstance(factor := self.factors[index], CategoryFactor):
                code = level_code(factor.header, factor.levels, right, repr(self.text))
                return lambda x: (x[:, index] == code) == (sign == "=")
        first, second = self._value(left), self._value(right)

        def holds(x: Array) -> Array:
            a, b = first(x), second(x)
            return np.isin(np.where(np.isclose(a, b, rtol=1e-9, atol=0), 0, np.sign(a - b)), _SIGNS[sign])

        return holds

    def _value(self, text: str) -> Formula:
        text = text.strip()
        if re.fullmatch(NUMBER, text) or not text:
            number = parse_number(text, f"the constraint {self.text!r}")
            return lambda x: np.full(len(x), number)
        names = {name_key(name) for f in self.factors for name in (f.header, split_header(f.header)[0])}
        if name_key(text) in names:
            return self._column(text)
        numeric = [
            f.header for f in self.factors if not isinstance(f, CategoryFactor) or level_values(f) is not None
        ]
        if derived := find_derived(text, numeric, self.given):
            columns = {header: self._column(header) for header in numeric}
            return lambda x: derived.compute({header: column(x) for header, column in columns.items()})
        outside_units = re.sub(r"\([^()]*\)|\[[^\[\]]*\]", lambda unit: "_" * len(unit[0]), text)
        for sign, apply in _OPERATORS.items():
            if (place := outside_units.rfind(sign)) > 0:
                return _combined(apply, self._value(text[:place]), self._value(text[place + len(sign) :]))
        return self._column(text)

    def _column(self, name: str) -> Formula:
        index = find_factor(self.factors, name)
        factor = self.factors[index]
        zero = in_unit_of(factor.header, name, 0)
        size = in_unit_of(factor.header, name, 1) - zero
        if not isinstance(factor, CategoryFactor):
            return lambda x: (x[:, index] - zero) / size
        if (levels := level_values(factor)) is None:
            raise InputError(
                f"{factor.header!r} in the constraint {self.text!r} is a category. "
                f"Use it like 'if {factor.header}={factor.levels[0]}: ...'."
            )
        return lambda x: (levels[x[:, index].astype(int)] - zero) / size


def _combined(apply: Callable[[Array, Array], Array], first: Formula, second: Formula) -> Formula:
    return lambda x: apply(first(x), second(x))


def level_values(factor: CategoryFactor) -> Array | None:
    """The levels as numbers, where they are a list of numbers such as `1,1.5,2`."""
    if all(re.fullmatch(NUMBER, level) for level in factor.levels):
        return np.array([parse_number(level, repr(factor.header)) for level in factor.levels])
    return None
