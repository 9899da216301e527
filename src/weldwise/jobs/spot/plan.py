"""The options of training."""

from dataclasses import dataclass, replace
from typing import Any, Self

from weldwise.errors import InputError
from weldwise.jobs.spot.features.dimd import checked_windows
from weldwise.jobs.spot.judges.labels import MAX_MISS, checked_rate
from weldwise.jobs.spot.judges.reference import FALSE_ALARM
from weldwise.jobs.spot.methods import METHODS
from weldwise.jobs.spot.methods.base import Method
from weldwise.wording import listed


@dataclass(frozen=True, kw_only=True)
class Plan:
    """The options of `spot train`, checked before any signal is read."""

    model: str = "auto"
    groups: tuple[str, ...] = ()
    program: str | None = None
    good: str | None = None
    max_miss: float = MAX_MISS
    false_alarm: float = FALSE_ALARM
    minimum: float | None = None
    windows: tuple[float, ...] | None = None
    tune: str | None = None
    seed: int = 0

    def __post_init__(self) -> None:
        takes = METHODS[self.model].takes
        checked_rate("--max-miss", self.max_miss)
        checked_rate("--false-alarm", self.false_alarm)
        if self.seed < 0:
            raise InputError(f"--seed is {self.seed}. Give a whole number from 0.")
        if self.tune not in (None, "grid", "random"):
            raise InputError(f"--tune is {self.tune!r}. Give grid or random.")
        if self.tune and "tune" not in takes:
            raise InputError(
                f"The {self.model} model has nothing to tune. Leave out --tune, or choose another --model."
            )
        if self.windows:
            checked_windows(self.windows)
            if "windows" not in takes:
                others = listed(name for name in METHODS if "windows" in METHODS[name].takes)
                raise InputError(f"--windows is for these models only: {others}. Choose one with --model.")

    @property
    def method(self) -> Method:
        return METHODS[self.model].model_validate({"windows": self.windows, "tune": self.tune})

    def for_model(self, model: str, **options: Any) -> Self:
        """This plan with another method, and those of the `options` that it takes."""
        taken = {name: value for name, value in options.items() if name in METHODS[model].takes}
        return replace(self, model=model, **taken)
