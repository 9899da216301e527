"""Small networks that give the hardness at a point from features of that point."""

from abc import abstractmethod
from typing import Literal

import numpy as np

from weldwise.jobs.thermal.alignment import Aligned
from weldwise.jobs.thermal.sensor import Sensor
from weldwise.jobs.thermal.shapes import UsualShapes
from weldwise.learn.committee import Committee
from weldwise.learn.frozen import Array


class Networks(Sensor):
    """They take standardised features, and answer between `lowest` and `highest` only."""

    shift: Array
    scale: Array
    committee: Committee
    mean: float
    spread: float
    lowest: float
    highest: float

    @abstractmethod
    def features(self, aligned: Aligned) -> Array:
        """(sections, grid, features)."""

    def predict(self, aligned: Aligned) -> Array:
        features = self.features(aligned)
        x = (features.reshape(-1, len(self.shift)) - self.shift) / self.scale
        hardness = self.mean + self.spread * self.committee.predict(x).astype(float)
        return np.clip(hardness, self.lowest, self.highest).reshape(-1, *features.shape[:2])


class PointSensor(Networks):
    """No method trains this form, but model files hold it."""

    form = "point networks"
    view: Literal["point", "shape", "section"]
    uses_inputs: bool
    shapes: UsualShapes
    clearest: int

    def features(self, aligned: Aligned) -> Array:
        temperatures, side = aligned.temperatures, aligned.distances[:, None]
        parts = [temperatures, np.abs(side), *([aligned.inputs] if self.uses_inputs else [])]
        one = slice(self.clearest, self.clearest + 1)
        if self.view != "point":
            outline = outline_of(temperatures)
            widths = outline.mean(axis=1, keepdims=True)
            departure = self.shapes.departure(temperatures)[..., one if self.view == "shape" else slice(None)]
            parts += [side, departure, outline[..., one], widths, np.abs(side) / widths[..., one]]
        if self.view == "section":
            parts += [temperatures.mean(axis=1, keepdims=True), temperatures.max(axis=1, keepdims=True)]
        return side_by_side(parts)


def outline_of(temperatures: Array) -> Array:
    """Each slice scaled from 0 to 1, which the surface's emissivity does not change."""
    rise = temperatures - temperatures.min(axis=1, keepdims=True)
    return (rise + 1) / (rise.max(axis=1, keepdims=True) + 1)


def side_by_side(parts: list[Array]) -> Array:
    """The first is (sections, grid, any), and the others are stretched to fit it."""
    return np.concatenate([np.broadcast_to(p, (*parts[0].shape[:2], p.shape[-1])) for p in parts], axis=2)
