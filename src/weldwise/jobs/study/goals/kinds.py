"""Goals: specs that a weld must meet, and aims to do well at."""

from dataclasses import dataclass
from math import inf

import numpy as np

from weldwise.jobs.study.goals.quantities import Known, Quantity
from weldwise.learn.frozen import Array

Limit = float | Known


@dataclass(frozen=True, kw_only=True)
class Spec:
    """Met where the value is above all `lows` and below all `highs` or, for classes, is one of `accepted`.

    `spread` is the quantity's range in the trials: the unit in which a miss is measured.
    """

    text: str
    quantity: Quantity
    lows: tuple[Limit, ...] = ()
    highs: tuple[Limit, ...] = ()
    accepted: tuple[int, ...] = ()
    spread: float = 1.0
    importance: float = 1.0

    def limits(self, x: Array) -> tuple[Array, Array]:
        """The lower and upper limit at each setting of (..., factors). A limit may follow the thickness."""
        low, high = np.full(x.shape[:-1], -inf), np.full(x.shape[:-1], inf)
        for bound, limits, tighter in ((low, self.lows, np.maximum), (high, self.highs, np.minimum)):
            for limit in limits:
                tighter(bound, limit.compute(x) if isinstance(limit, Known) else limit, out=bound)
        return low, high


@dataclass(frozen=True, kw_only=True)
class Aim:
    """Desirability rises from 0 at `low` to 1 at `best`, and falls to 0 at `high`.

    A maximum has no `high` and a minimum no `low`. For classes, the value is the chance of `accepted`.
    Without `has_limits`, the user gave no ends, and they come from the trials.
    """

    text: str
    quantity: Quantity
    low: float = -inf
    best: float
    high: float = inf
    accepted: tuple[int, ...] = ()
    has_limits: bool = False
    weight: float = 1.0
    importance: float = 1.0

    @property
    def is_target(self) -> bool:
        return self.low > -inf and self.high < inf

    def progress(self, values: Array) -> Array:
        """The ramp before it is cut off: below 0 past a limit, and above 1 past a maximum or minimum's best."""
        sides = [(values - end) / (self.best - end) for end in (self.low, self.high) if abs(end) < inf]
        return np.nan_to_num(np.minimum.reduce(sides), nan=-1e6)


@dataclass(frozen=True)
class Goals:
    """`specs` has one entry per quantity, however many limits were given for it."""

    specs: tuple[Spec, ...]
    aims: tuple[Aim, ...]

    @property
    def all(self) -> tuple[Spec | Aim, ...]:
        return (*self.specs, *self.aims)

    def desirability(self, progress: Array) -> Array:
        """The importance-weighted geometric mean, from (rows, aims) of `Aim.progress`."""
        powers = np.array([aim.weight * aim.importance for aim in self.aims])
        return np.prod(np.clip(progress, 0, 1) ** (powers / sum(aim.importance for aim in self.aims)), axis=1)
