"""What a method learns from, and what it returns."""

from abc import abstractmethod
from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any, ClassVar, Literal

from weldwise.jobs.spot.curve import Curve
from weldwise.jobs.spot.features import Features
from weldwise.learn.classifiers.base import Classifier
from weldwise.learn.frozen import Array, Frozen


@dataclass(frozen=True, kw_only=True)
class Welds:
    """Sound curves with (welds,) `targets`, which are class numbers or measured values, and `groups`.

    A fold is the `rows` of a `whole` set, whose `cache` keeps what all folds can share: never a label.
    """

    curves: Sequence[Curve]
    targets: Array
    groups: Array
    whole: "Welds | None" = None
    rows: Array | None = None
    cache: dict[object, Any] = field(default_factory=dict, init=False)

    def take(self, rows: Array) -> "Welds":
        curves = [self.curves[row] for row in rows]
        return Welds(
            curves=curves, targets=self.targets[rows], groups=self.groups[rows], whole=self, rows=rows
        )


class Labeller(Frozen):
    features: Features
    classifier: Classifier

    def probabilities(self, curves: Sequence[Curve]) -> Array:
        """(welds, classes), not yet calibrated."""
        return self.classifier.probabilities(self.features.rows(curves))


class Method(Frozen):
    """`takes` names the fields that a method heeds.

    A `quick` one is done before other processes would have started. A `slow` one is compared only if named.
    """

    takes: ClassVar[tuple[str, ...]] = ()
    pace: ClassVar[str] = "usual"

    windows: tuple[float, ...] | None = None
    tune: Literal["grid", "random"] | None = None

    @abstractmethod
    def train(self, welds: Welds, classes: int, *, seed: int = 0) -> Labeller: ...
