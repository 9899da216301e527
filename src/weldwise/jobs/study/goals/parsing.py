"""Goals as people write them: `max UTS 200..240`, `hardness=47..55..58`, `UTS>=220`, `cracking=no`."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from math import inf

import numpy as np

from weldwise.assignments import pairs
from weldwise.errors import InputError
from weldwise.files.columns import label_key
from weldwise.jobs.study.factors import NUMBER, parse_number
from weldwise.jobs.study.goals.kinds import Aim, Goals, Limit, Spec
from weldwise.jobs.study.goals.quantities import (
    Classes,
    Known,
    Response,
    derived_quantity,
    find_quantity,
    observed,
)
from weldwise.jobs.study.settings import in_unit_of, level_code
from weldwise.jobs.study.trials import Trials
from weldwise.welding.units import is_unit

_FORMS = "'max UTS', 'min distortion 0.2..0.3', 'hardness=55', 'hardness=47..55..58', 'UTS>=220' or 'hardness=47..58'"
_LONGEST = 500
_EMPHASIS = re.compile(r"[\s,;]+(weight|importance)\s*[=:]\s*([^\s,;]*)\s*$", re.IGNORECASE)
_DIRECTED = re.compile(
    rf"(max|min)(?:imi[sz]e|imum)?\s+(.+?)(?:\s+((?:{NUMBER})\s*\.\..*))?", re.IGNORECASE | re.DOTALL
)
# A sign inside brackets belongs to the header, as in `crack (1=yes)`.
_COMPARED = re.compile(r"((?:[^<>=!(]|\([^)]*\))+)(>=|<=|!=|==|=|>|<)(.+)", re.DOTALL)
_SIGNS = {"≥": ">=", "=>": ">=", "≤": "<=", "=<": "<=", "≠": "!="}
_FROM_BELOW = re.compile(rf"({NUMBER})\s*<=?\s*([^<>=]+)(?:<=?\s*({NUMBER}))?")
_TOLERANCE = re.compile(rf"=\s*({NUMBER})\s*(?:±|\+/?-)\s*({NUMBER})")
_VALUES = re.compile(rf"({NUMBER}(?:\s*\.\.\s*{NUMBER})*)\s*([^\d\s.,].*)?")
_ABSENT = {"0", "no", "n", "none", "false", "absent", "nein"}


def parse_goals(trials: Trials, texts: Sequence[str], given: Sequence[str] = ()) -> Goals:
    """`given` states what a derived quantity needs beyond the factors, such as `process=TIG`."""
    if not texts:
        raise InputError(f"Give at least one --goal, such as {_FORMS}.")
    stated = pairs(given, "--given", "process=TIG")
    goals = [_GoalText(text.strip(), trials, stated).parse() for text in texts]
    specs: dict[str, Spec] = {}
    aims: dict[str, Aim] = {}
    for goal in goals:
        header = goal.quantity.header
        if isinstance(goal, Spec):
            specs[header] = _joined(specs[header], goal) if header in specs else goal
        elif aims.setdefault(header, goal) is not goal:
            raise InputError(
                f"The goals {aims[header].text!r} and {goal.text!r} both steer {header!r}. Keep one."
            )
    return Goals(tuple(specs.values()), tuple(aims.values()))


def _with_name_first(body: str) -> str:
    """`220<=UTS`, `47<=hardness<=58` and `hardness=55±3`, as drawings write them, in the usual forms."""
    if found := _FROM_BELOW.fullmatch(body):
        low, name, high = found.groups()
        return f"{name}={low}..{high}" if high else f"{name}>={low}"
    if found := _TOLERANCE.search(body):
        middle, half = (parse_number(number, f"the goal {body!r}") for number in found.groups())
        return body.replace(found[0], f"={middle - half:.12g}..{middle + half:.12g}")
    return body


def _joined(first: Spec, second: Spec) -> Spec:
    joined = replace(
        first,
        text=f"{first.text} and {second.text}",
        lows=first.lows + second.lows,
        highs=first.highs + second.highs,
        accepted=tuple(code for code in first.accepted if code in second.accepted),
        importance=max(first.importance, second.importance),
    )
    low = max((limit for limit in joined.lows if isinstance(limit, float)), default=-inf)
    high = min((limit for limit in joined.highs if isinstance(limit, float)), default=inf)
    if low >= high or (first.accepted and not joined.accepted):
        raise InputError(f"No weld can meet both {first.text!r} and {second.text!r}. Change one of them.")
    return joined


@dataclass(frozen=True)
class _GoalText:
    text: str
    trials: Trials
    given: Mapping[str, str]

    def parse(self) -> Spec | Aim:
        if len(self.text) > _LONGEST:
            raise InputError(f"A goal may have at most {_LONGEST} characters.")
        body, emphasis = self._split_emphasis(re.sub("|".join(_SIGNS), lambda s: _SIGNS[s[0]], self.text))
        if compared := _COMPARED.fullmatch(_with_name_first(body)):
            goal = self._comparison(*(part.strip() for part in compared.groups()))
        elif directed := _DIRECTED.fullmatch(body):
            goal = self._direction(directed[1].lower() == "max", directed[2], directed[3])
        else:
            raise self._error(f"write it like {_FORMS}")
        if isinstance(goal, Spec) and "weight" in emphasis:
            raise self._error("a weight bends a ramp, and a spec has none. Give it an importance instead")
        return replace(goal, **emphasis)  # type: ignore[arg-type]

    def _split_emphasis(self, body: str) -> tuple[str, dict[str, float]]:
        emphasis = {}
        while found := _EMPHASIS.search(body):
            name, body = found[1].lower(), body[: found.start()]
            emphasis[name] = parse_number(found[2], f"the goal {self.text!r}")
            if not 0.1 <= emphasis[name] <= 10:
                raise self._error(f"its {name} must lie between 0.1 and 10")
        return body, emphasis

    def _direction(self, upward: bool, name: str, ramp: str | None) -> Aim:
        quantity = find_quantity(self.trials, name, self.given)
        if isinstance(quantity, Classes):
            return self._class_direction(upward, quantity, ramp)
        ends = self._values(quantity, name, ramp) if ramp else self._extremes(quantity)
        if len(ends) != 2:
            raise self._error("a ramp has two ends, like 200..240")
        if upward:
            return Aim(text=self.text, quantity=quantity, low=ends[0], best=ends[1], has_limits=bool(ramp))
        return Aim(text=self.text, quantity=quantity, best=ends[0], high=ends[1], has_limits=bool(ramp))

    def _class_direction(self, upward: bool, quantity: Classes, ramp: str | None) -> Aim:
        absent = [label_key(level) in _ABSENT for level in quantity.levels]
        if ramp or not any(absent):
            raise self._error(f"name the acceptable class, like '{quantity.header}={quantity.levels[0]}'")
        accepted = tuple(code for code, is_absent in enumerate(absent) if is_absent != upward)
        return Aim(text=self.text, quantity=quantity, low=0.0, best=1.0, accepted=accepted)

    def _comparison(self, name: str, sign: str, right: str) -> Spec | Aim:
        quantity = find_quantity(self.trials, name, self.given)
        if isinstance(quantity, Classes):
            return self._class_spec(quantity, sign, right)
        least, most = self._extremes(quantity)
        spec = Spec(text=self.text, quantity=quantity, spread=most - least)
        if sign[0] in "<>":
            limit = (self._limit(quantity, name, right),)
            return replace(spec, lows=limit) if sign[0] == ">" else replace(spec, highs=limit)
        match self._values(quantity, name, right) if sign != "!=" else []:
            case [low, high]:
                return replace(spec, lows=(low,), highs=(high,))
            case [low, best, high]:
                return Aim(text=self.text, quantity=quantity, low=low, best=best, high=high, has_limits=True)
            case [best]:
                reach = max(most - best, best - least)
                return Aim(text=self.text, quantity=quantity, low=best - reach, best=best, high=best + reach)
        raise self._error(f"write it like {_FORMS}")

    def _class_spec(self, quantity: Classes, sign: str, right: str) -> Spec:
        if sign[0] in "<>":
            raise self._error(
                f"{quantity.header!r} is a class. Write '{quantity.header}={quantity.levels[0]}'"
            )
        names = [right] if label_key(right) in map(label_key, quantity.levels) else right.split(",")
        named = {
            level_code(quantity.header, quantity.levels, name, f"The goal {self.text!r}") for name in names
        }
        accepted = tuple(code for code in range(len(quantity.levels)) if (code in named) == (sign != "!="))
        if not accepted:
            raise self._error("it rules out every class")
        return Spec(text=self.text, quantity=quantity, accepted=accepted)

    def _limit(self, quantity: Response | Known, name: str, right: str) -> Limit:
        derived = derived_quantity(self.trials, right, self.given)
        if derived:
            scale = in_unit_of(quantity.header, derived.header, 1.0)
            return Known(derived.header, lambda x: scale * derived.compute(x))
        limit, *others = self._values(quantity, name, right)
        if others:
            raise self._error("a limit is one number. For two limits, write 'hardness=47..58'")
        return limit

    def _values(self, quantity: Response | Known, name: str, text: str) -> list[float]:
        found = _VALUES.fullmatch(text.strip())
        unit = (found[2] or "").strip() if found else ""
        if not found or (unit and not is_unit(unit) and label_key(unit) not in label_key(quantity.header)):
            raise self._error(
                f"{text.strip()!r} should be numbers, with points for decimals, like 0.2 or 47..58"
            )
        typed = [parse_number(part, f"the goal {self.text!r}") for part in found[1].split("..")]
        if isinstance(quantity, Known) and quantity.header not in self.trials.headers:
            name = quantity.header  # a derived quantity is already in the unit that its name asks for
        values = [in_unit_of(quantity.header, f"value ({unit})" if unit else name, value) for value in typed]
        if (np.diff(values) <= 0).any():
            raise self._error("its numbers must rise from left to right")
        return values

    def _extremes(self, quantity: Response | Known) -> list[float]:
        values = observed(quantity, self.trials)
        margin = 0.0 if np.ptp(values) else 0.5
        return [float(values.min() - margin), float(values.max() + margin)]

    def _error(self, problem: str) -> InputError:
        return InputError(f"Cannot use the goal {self.text!r}: {problem}.")
