"""The three ways to judge a sound curve: by label, by a predicted number, or against the good band."""

from abc import abstractmethod
from collections.abc import Sequence
from dataclasses import dataclass, field, replace

from weldwise.jobs.spot.bands import Deviation
from weldwise.jobs.spot.curve import Curve
from weldwise.jobs.spot.verdict import REVIEW
from weldwise.learn.frozen import Form


@dataclass(frozen=True, kw_only=True)
class Ruling:
    """With `tell_differences`, how the weld differs from the usual ones is added to `reason`."""

    verdict: str
    likeliest: str
    confidence: float | None
    reason: str = ""
    tell_differences: bool = True
    estimates: dict[str, float | None] = field(default_factory=dict)


class Judge(Form):
    @property
    @abstractmethod
    def usual(self) -> str:
        """The word for the welds that the bands were drawn from."""

    @property
    def passing(self) -> str | None:
        """The verdict that passes a weld, if the model knows one."""
        return self.usual

    @abstractmethod
    def rule(self, curves: Sequence[Curve], deviations: Sequence[Deviation]) -> list[Ruling]: ...

    @abstractmethod
    def guess(self) -> Ruling:
        """The ruling when nothing is known of the weld."""

    def doubted(self, ruling: Ruling, reason: str) -> Ruling:
        """`ruling`, for a weld that the training welds do not vouch for."""
        return replace(ruling, verdict=REVIEW, reason=reason, tell_differences=True)
