"""Quantities that follow from the settings by a published formula, so that goals can name them."""

import re
from collections import defaultdict
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from functools import partial

import numpy as np

from weldwise.errors import InputError
from weldwise.feedback import note
from weldwise.files.columns import name_key
from weldwise.jobs.study.factors import NUMBER, parse_number
from weldwise.jobs.study.goals.derived_inputs import Columns, Inputs, Source
from weldwise.learn.frozen import Array
from weldwise.welding import heat, steel
from weldwise.welding.nugget import minimum_nugget
from weldwise.welding.units import convert, split_header

_ROOT_OF_THICKNESS = re.compile(rf"({NUMBER}) *[*x×·]? *(?:sqrt|√) *(?:t|\( *t *\))", re.IGNORECASE)


@dataclass(frozen=True)
class Derived:
    header: str
    _formula: Source

    def compute(self, columns: Columns) -> Array:
        """(rows,) from the factors' columns by header; NaN for rows outside the formula's range."""
        rows = len(next(iter(columns.values()))) if len(columns) else 1
        return np.broadcast_to(self._formula(columns), rows).astype(float)


def find_derived(name: str, headers: Sequence[str], given: Mapping[str, str]) -> Derived | None:
    """The quantity called `name`, computed from the factors `headers` and `given`; None if there is none."""
    name = name.strip()
    label, unit = (name, None) if _quantity(name) else split_header(name)
    quantity = _quantity(label)
    if quantity is None:
        return None
    title, own_unit, build = quantity
    formula = build(Inputs(title, headers, given))
    try:
        gain = convert(1.0, own_unit, "wt%" if (own_unit, unit) == ("wt%", "%") else unit or own_unit)
    except InputError:
        raise InputError(f"{title} cannot be shown in {unit}. Use a unit like {own_unit}.") from None
    return Derived(f"{title} ({unit or own_unit})", lambda columns: gain * formula(columns))


def _quantity(name: str) -> tuple[str, str, Callable[[Inputs], Source]] | None:
    if root := _ROOT_OF_THICKNESS.fullmatch(name):
        k = parse_number(root[1], name)
        return f"{k:g}√t", "mm", lambda inputs: _applied(partial(minimum_nugget, k), *inputs.all("thickness"))
    return next(
        (
            quantity
            for quantity, aliases in _QUANTITIES
            if name_key(name) in map(name_key, [quantity[0], *aliases])
        ),
        None,
    )


def _applied(formula: Callable[..., Array], *sources: Source, **named: Source) -> Source:
    return lambda columns: formula(
        *(source(columns) for source in sources), **{name: source(columns) for name, source in named.items()}
    )


def _arc_energy(inputs: Inputs) -> Source:
    return _applied(heat.arc_energy, inputs.one("voltage"), inputs.one("current"), inputs.one("speed"))


def _heat_input(inputs: Inputs) -> Source:
    if inputs.is_given("heat input"):
        return inputs.one("heat input")
    energy, efficiency = _arc_energy(inputs), heat.thermal_efficiency(inputs.process())
    note(f"Heat input is {efficiency:g} times the arc energy U·I/v, which American codes call heat input.")
    return lambda columns: efficiency * energy(columns)


def _cooling_time(inputs: Inputs) -> Source:
    sources = _heat_input(inputs), inputs.one("thickness"), inputs.one("preheat", default=20)
    joint = {name.lower(): inputs.one(name) for name in ("F2", "F3") if inputs.is_given(name)}
    note(
        "t8/5 holds for unalloyed and low-alloy steel only."
        + ("" if joint else " It is for a bead on plate: for a joint, give its factors F2 and F3.")
    )
    return _applied(heat.cooling_time, *sources, **joint)


def _revolutions(inputs: Inputs) -> Source:
    return _applied(heat.revolutions_per_mm, inputs.one("rotation"), inputs.one("speed"))


def _equivalent(equivalent: steel.CarbonEquivalent, inputs: Inputs) -> Source:
    return _applied(lambda **elements: equivalent(elements), **_composition(equivalent, inputs))


def _haz_hardness(inputs: Inputs) -> Source:
    composition, time = _composition(steel.BAINITE_EQUIVALENT, inputs), _cooling_time(inputs)
    note("HAZ hardness is Düren's estimate for a single run, as welded. Confirm it by a hardness test.")
    return _applied(lambda time, **elements: steel.haz_hardness(elements, time), time, **composition)


def _composition(equivalent: steel.CarbonEquivalent, inputs: Inputs) -> dict[str, Source]:
    elements = inputs.steel()
    # An element that is a column has no one value yet: NaN stands for it.
    stated = {name: float(source(defaultdict(lambda: np.array(np.nan)))) for name, source in elements.items()}
    if objection := equivalent.objection(stated):
        raise InputError(f"{inputs.purpose} cannot be computed: {objection}.")
    if unknown := [name for name in equivalent.divisors if name not in elements]:
        note(f"{inputs.purpose} takes {', '.join(unknown)} as 0. State any as in --given {unknown[0]}=0.1.")
    return elements


# Each quantity's title, unit and builder, with its other names.
_QUANTITIES: list[tuple[tuple[str, str, Callable[[Inputs], Source]], list[str]]] = [
    (("arc energy", "kJ/mm", _arc_energy), []),
    (("heat input", "kJ/mm", _heat_input), []),
    (("t8/5", "s", _cooling_time), ["t85", "cooling time", "cooling time t8/5"]),
    (("revolutions per mm", "rev/mm", _revolutions), ["rev/mm", "rev per mm"]),
    (("CE", "wt%", partial(_equivalent, steel.CE)), ["CEV", "carbon equivalent"]),
    (("CET", "wt%", partial(_equivalent, steel.CET)), []),
    (("Pcm", "wt%", partial(_equivalent, steel.PCM)), []),
    (("estimated HAZ hardness", "HV", _haz_hardness), ["HAZ hardness"]),
]
