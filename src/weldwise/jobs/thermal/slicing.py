"""How the user wants the slices laid, and the record of it that profiles and models carry."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Self

import numpy as np

from weldwise.errors import InputError
from weldwise.learn.frozen import Array, Frozen

MAX_SLICES = 20
DEFAULT_BEHIND_MM = 5.0


@dataclass(frozen=True, kw_only=True)
class Slicing:
    """How to lay the slices.

    pixel: the size of a pixel on the plate, in mm.
    slices: how many. By default 3, or one more than there are `offsets` if there are several.
    offsets: pixels from each slice to the next. One value serves for all; by default 50.
    line: the pixel row (or column) of the first slice, from 0. By default it lies `behind`.
    behind: mm from the hottest point to the first slice; by default 5.
    travel: the torch's direction in the picture. By default it is found from the hot tail.
    width: mm of each profile, around the seam's centre.
    """

    pixel: float
    slices: int | None = None
    offsets: Sequence[float] = ()
    line: int | None = None
    behind: float | None = None
    travel: str | None = None
    width: float = 30.0

    def __post_init__(self) -> None:
        for name, value in [("pixel size", self.pixel), ("width", self.width)]:
            check_positive(name, value)
        for offset in self.offsets:
            check_positive("offset", offset)
        if self.behind is not None and not np.isfinite(self.behind):
            raise InputError(f"The distance behind the hottest point must be a number, not {self.behind}.")
        if self.behind is not None and self.line is not None:
            raise InputError("Place the first slice with --line or with --behind, not both.")
        if self.travel not in (None, "up", "down", "left", "right"):
            raise InputError(f"The travel must be up, down, left or right, not {self.travel!r}.")
        if not 1 <= self.count <= MAX_SLICES:
            raise InputError(f"The number of slices must be from 1 to {MAX_SLICES}, not {self.count}.")
        if len(self.offsets) not in (0, 1, self.count - 1):
            raise InputError(
                f"{self.count} slices need one offset or {self.count - 1}, not {len(self.offsets)}."
            )

    @property
    def count(self) -> int:
        if self.slices is not None:
            return self.slices
        return len(self.offsets) + 1 if len(self.offsets) > 1 else 3

    @property
    def gaps(self) -> Array:
        """Whole pixels from each slice to the next."""
        return np.maximum(np.round(np.resize(self.offsets or 50, self.count - 1)), 1)

    @property
    def placement(self) -> "Placement":
        behind = DEFAULT_BEHIND_MM if self.behind is None else self.behind
        gaps = tuple(float(f"{gap:.6g}") for gap in self.gaps * self.pixel)
        return Placement(line=self.line, behind=behind if self.line is None else None, gaps=gaps)


class Placement(Frozen):
    """Where the slices lay, which must be the same for a model and for what it is given. Lengths are mm."""

    line: int | None
    behind: float | None
    gaps: tuple[float, ...]

    def __str__(self) -> str:
        first = f"behind {self.behind:g}" if self.line is None else f"line {self.line}"
        return " then ".join([first, *(f"{gap:g}" for gap in self.gaps)])

    @classmethod
    def parse(cls, text: str) -> Self:
        try:
            (kind, first), *gaps = (part.split() for part in text.lower().split("then"))
            places = {"line": None, "behind": None} | {kind: first}
            return cls.model_validate(places | {"gaps": [gap for (gap,) in gaps]})
        except ValueError:
            raise InputError(
                f"The layout {text!r} is not understood. Leave it as extract wrote it, or delete the column."
            ) from None

    def matches(self, other: "Placement") -> bool:
        """A pixel row says nothing of the distance from the torch, so rows are not compared."""
        if len(self.gaps) != len(other.gaps) or not np.allclose(self.gaps, other.gaps, rtol=0.05):
            return False
        return self.behind is None or other.behind is None or abs(self.behind - other.behind) < 0.25

    def applied_to(self, slicing: Slicing) -> Slicing:
        """`slicing`, with whatever it leaves open taken from here."""
        if slicing.line is None and slicing.behind is None:
            slicing = replace(slicing, line=self.line, behind=self.behind)
        if slicing.slices is None and not slicing.offsets:
            offsets = [gap / slicing.pixel for gap in self.gaps]
            slicing = replace(slicing, slices=len(offsets) + 1, offsets=offsets)
        return slicing


def check_positive(name: str, value: float) -> None:
    if not 0 < value < np.inf:
        raise InputError(f"The {name} must be a number above 0, not {value:g}.")
