"""The two halves of a thermal model: a method, and the plain sensors that it trains."""

from abc import abstractmethod
from collections.abc import Callable
from typing import ClassVar

from pydantic import Field

from weldwise.jobs.thermal.alignment import Aligned, Examples
from weldwise.learn.frozen import Array, Form, Frozen


class Sensor(Form):
    """A fitted model. It predicts with NumPy alone."""

    @abstractmethod
    def predict(self, aligned: Aligned) -> Array:
        """Hardness as (members, sections, grid). Where members disagree, the band widens."""


Learner = Callable[[Examples], Sensor]


class Method(Frozen):
    """Its fields are its settings. Held-out welds decide between its candidates.

    They are blended if `blends`, and otherwise the best one is kept.
    """

    blends: ClassVar[bool] = False
    folds: int = Field(5, ge=3, le=20)

    @abstractmethod
    def candidates(self, examples: Examples, seed: int) -> dict[str, Learner]:
        """By description."""
