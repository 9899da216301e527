"""The default: hardness at a point, learned from the temperatures at that point.

Every indent is then an example, so 90 sections give thousands. Wider views of the section are further
candidates, and count only as far as they help on held-out welds.
"""

from functools import partial
from typing import Self

import numpy as np
from pydantic import Field

from weldwise.jobs.thermal.alignment import Aligned, Examples
from weldwise.jobs.thermal.sensor import Learner, Method, Sensor
from weldwise.jobs.thermal.shapes import UsualShapes
from weldwise.learn.committee import Committee
from weldwise.learn.frozen import Array, Frozen

# By the number of ways in which a slice's usual shape may vary.
_VIEWS = {
    0: "temperatures",
    2: "temperatures, heat and patches on a stiff shape",
    3: "temperatures, heat and patches on a supple shape",
}
_MAX_ROWS = 10_000


class View(Frozen):
    """What the networks see. `shapes` has an entry per slice, or none for the point's temperatures alone."""

    shapes: tuple[UsualShapes, ...]
    clearest: int
    span: float
    uses_inputs: bool

    @classmethod
    def of(cls, temperatures: Array, components: int, uses_inputs: bool) -> Self:
        slices = range(temperatures.shape[2] if components else 0)
        return cls(
            shapes=tuple(UsualShapes.of(temperatures[..., at], components) for at in slices),
            clearest=np.ptp(temperatures, axis=1).mean(axis=0).argmax(),
            span=np.ptp(temperatures),
            uses_inputs=uses_inputs,
        )

    def features(self, aligned: Aligned) -> Array:
        """(sections, grid, features)."""
        temperatures, side = aligned.temperatures, aligned.distances[:, None]
        parts = [temperatures, np.abs(side), *([aligned.inputs] if self.uses_inputs else [])]
        if self.shapes:
            usual = np.dstack([own.undisturbed(temperatures[..., at]) for at, own in enumerate(self.shapes)])
            # A patch scales the heat, but on the cold plate a share would be mostly noise.
            patches = (temperatures - usual) / (np.abs(usual) + 0.3 * self.span)
            heat, widths = (part.mean(axis=1, keepdims=True) for part in (usual, _outline(usual)))
            parts += [side, patches, heat, widths, np.abs(side) / widths[..., [self.clearest]]]
        return np.dstack([np.broadcast_to(part, (*temperatures.shape[:2], part.shape[-1])) for part in parts])


def _outline(temperatures: Array) -> Array:
    """Each slice scaled from 0 to 1, which the surface's emissivity does not change."""
    rise = temperatures - temperatures.min(axis=1, keepdims=True)
    return (rise + 1) / (rise.max(axis=1, keepdims=True) + 1)


class LocalSensor(Sensor):
    """Networks that take standardised features, and answer between `lowest` and `highest` only."""

    form = "local networks"
    view: View
    shift: Array
    scale: Array
    committee: Committee
    mean: float
    spread: float
    lowest: float
    highest: float

    @classmethod
    def train(
        cls, examples: Examples, *, components: int, uses_inputs: bool, method: "Auto", seed: int
    ) -> Self:
        view = View.of(examples.aligned.temperatures, components, uses_inputs)
        x, y = examples.at_indents(view.features(examples.aligned)), examples.hardness
        shift, scale = x.mean(axis=0), np.where(x.std(axis=0) > 1e-6, x.std(axis=0), np.inf)
        spread, margin = y.std() or 1.0, 0.15 * np.ptp(y)
        rows = np.sort(np.random.default_rng(seed).permutation(len(y))[:_MAX_ROWS])
        committee = Committee.train(
            (x[rows] - shift) / scale,
            (y[rows] - y.mean()) / spread,
            examples.welds[examples.owners[rows]],
            members=method.members,
            units=method.units,
            steps=method.steps,
            seed=seed + components,
        )
        return cls(
            view=view,
            shift=shift,
            scale=scale,
            committee=committee,
            mean=y.mean(),
            spread=spread,
            lowest=y.min() - margin,
            highest=y.max() + margin,
        )

    def predict(self, aligned: Aligned) -> Array:
        features = self.view.features(aligned)
        x = (features.reshape(-1, len(self.shift)) - self.shift) / self.scale
        hardness = self.mean + self.spread * self.committee.predict(x).astype(float)
        return np.clip(hardness, self.lowest, self.highest).reshape(-1, *features.shape[:2])


class Auto(Method):
    blends = True
    members: int = Field(2, ge=1, le=20)
    units: int = Field(12, ge=1, le=40)
    steps: int = Field(55, ge=1, le=1000)

    def candidates(self, examples: Examples, seed: int) -> dict[str, Learner]:
        learn = partial(LocalSensor.train, method=self, seed=seed)
        return {
            text + (", with the inputs" if uses else ""): partial(learn, components=count, uses_inputs=uses)
            for uses in ([False, True] if examples.aligned.inputs.size else [False])
            for count, text in _VIEWS.items()
        }
