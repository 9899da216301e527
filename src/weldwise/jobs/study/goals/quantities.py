"""What a goal can be about: a response, a factor, or a quantity derived from the factors."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass

import numpy as np

from weldwise.errors import InputError
from weldwise.files.columns import name_key
from weldwise.jobs.study.factors import CategoryFactor, NumericFactor
from weldwise.jobs.study.goals.derived import find_derived
from weldwise.jobs.study.settings import find_header
from weldwise.jobs.study.trials import Trials
from weldwise.learn.frozen import Array
from weldwise.welding.units import split_header


@dataclass(frozen=True)
class Response:
    header: str
    index: int


@dataclass(frozen=True)
class Classes:
    header: str
    index: int
    levels: tuple[str, ...]


@dataclass(frozen=True)
class Known:
    """A factor or a derived quantity: `compute` gives it exactly, from (..., factors) to (...)."""

    header: str
    compute: Callable[[Array], Array]


Quantity = Response | Classes | Known


def find_quantity(trials: Trials, name: str, given: Mapping[str, str]) -> Quantity:
    """A column by its whole name, else a derived quantity, else a response or factor by a part of its name."""
    columns = _columns(trials)
    is_column = name_key(split_header(name)[0]) in {name_key(split_header(header)[0]) for header in columns}
    derived = None if is_column else derived_quantity(trials, name, given)
    if derived:
        return derived
    responses = [header for header, found in columns.items() if not isinstance(found, Known)]
    fitting = [header for header in responses if name_key(name) in name_key(header)]
    header = (
        fitting[0] if len(fitting) == 1 and not is_column else find_header(list(columns), name, "the model")
    )
    if any(isinstance(factor, CategoryFactor) and factor.header == header for factor in trials.factors):
        raise InputError(
            f"{header!r} is a category, so it cannot be a goal. Choose one with --fix or --range."
        )
    return columns[header]


def derived_quantity(trials: Trials, name: str, given: Mapping[str, str]) -> Known | None:
    numeric = {f.header: index for index, f in enumerate(trials.factors) if isinstance(f, NumericFactor)}
    derived = find_derived(name, list(numeric), given)
    if derived is None:
        return None

    def compute(x: Array) -> Array:
        rows = x.reshape(-1, x.shape[-1])
        values = derived.compute({header: rows[:, index] for header, index in numeric.items()})
        return np.broadcast_to(values, len(rows)).reshape(x.shape[:-1])

    return Known(derived.header, compute)


def observed(quantity: Response | Known, trials: Trials) -> Array:
    """The quantity's values in the trials, without gaps."""
    values = trials.y[:, quantity.index] if isinstance(quantity, Response) else quantity.compute(trials.x)
    if not np.isfinite(values).any():
        raise InputError(
            f"{quantity.header} is outside its formula's range for every trial, so it cannot be used."
        )
    return values[np.isfinite(values)]


def _columns(trials: Trials) -> dict[str, Quantity]:
    found: list[Quantity] = [Response(header, index) for index, header in enumerate(trials.responses)]
    found += [Classes(each.header, index, each.levels) for index, each in enumerate(trials.classes)]
    found += [Known(header, _picker(index)) for index, header in enumerate(trials.headers)]
    return {quantity.header: quantity for quantity in found}


def _picker(index: int) -> Callable[[Array], Array]:
    return lambda x: x[..., index]
