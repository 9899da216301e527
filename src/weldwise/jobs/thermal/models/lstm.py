"""The published virtual sensor: an LSTM that reads the z-scored slices from one side to the other."""

from functools import partial
from typing import Literal, Self

import numpy as np
from pydantic import Field

from weldwise.errors import InputError
from weldwise.jobs.thermal.alignment import GRID_POINTS, Aligned, Examples, between, grid_of
from weldwise.jobs.thermal.sensor import Learner, Method, Sensor
from weldwise.learn.frozen import Array
from weldwise.learn.networks import lstm

_DENSE_UNITS = 100


class LstmSensor(Sensor):
    """It takes `steps` even steps across the seam. The scaling is over all training sections."""

    form = "lstm"
    weights: list[Array]
    steps: int
    shift: Array
    scale: Array
    mean: float
    spread: float

    @classmethod
    def train(cls, examples: Examples, *, method: "Lstm", seed: int) -> Self:
        from weldwise.learn.networks import lstm_training

        grid, y = examples.aligned.distances, examples.hardness
        spacing = np.median(
            [np.ptp(examples.distances[rows]) / (rows.stop - rows.start - 1) for rows in examples.rows]
        )
        steps = int(np.clip(np.ptp(grid) / (spacing + 1e-9) + 1, 8, GRID_POINTS))
        x = _sequences(examples.aligned, steps)
        shift, scale, spread = x.mean(axis=(0, 1)), x.std(axis=(0, 1)) + 1e-6, y.std() or 1.0
        targets = [
            *between(grid_of(grid[-1], steps), examples.distances),
            (y - y.mean()) / spread,
            np.ones(len(y)),
        ]
        data = lstm_training.Sequences((x - shift) / scale, *(_padded(examples, part) for part in targets))
        first = lstm.initial_weights(
            len(shift), method.units, method.depth, _DENSE_UNITS, np.random.default_rng(seed)
        )
        weights = lstm_training.train(
            first,
            data,
            loss=method.loss,
            epochs=method.epochs,
            batch=method.batch,
            rate=method.rate,
            seed=seed,
        )
        if not all(np.isfinite(part).all() for part in weights):
            raise InputError(f"The LSTM diverged at a learning rate of {method.rate:g}. Set a lower rate.")
        return cls(weights=weights, steps=steps, shift=shift, scale=scale, mean=y.mean(), spread=spread)

    def predict(self, aligned: Aligned) -> Array:
        x = (_sequences(aligned, self.steps) - self.shift) / self.scale
        outputs = lstm.predict(self.weights, x.swapaxes(0, 1)).T.astype(float)
        return self.mean + self.spread * _stretched(outputs[..., None], len(aligned.distances))[None, ..., 0]


class _Schedule(Method):
    """What the paper leaves open. Few folds, because each is a training run of minutes."""

    folds: int = Field(3, ge=3, le=20)
    loss: Literal["mse", "mae", "shape"] = "mse"
    epochs: int = Field(100, ge=1, le=100_000)
    batch: int = Field(16, ge=1, le=512)


class Lstm(_Schedule):
    depth: int = Field(2, ge=1, le=7)
    units: int = Field(851, ge=1, le=2000)
    rate: float = Field(0.002, gt=0, le=1)

    def candidates(self, examples: Examples, seed: int) -> dict[str, Learner]:
        text = f"LSTM of {self.depth} × {self.units} units at a rate of {self.rate:g}"
        return {text: partial(LstmSensor.train, method=self, seed=seed)}


class Lstm746(Lstm):
    units: int = Field(746, ge=1, le=2000)


class LstmSearch(_Schedule):
    """Random trials over the paper's ranges. Units and rates are drawn evenly on a log scale."""

    trials: int = Field(10, ge=1, le=200)
    max_depth: int = Field(7, ge=1, le=7)
    max_units: int = Field(900, ge=1, le=2000)

    def candidates(self, examples: Examples, seed: int) -> dict[str, Learner]:
        random, found = np.random.default_rng(seed), dict[str, Learner]()
        schedule = self.model_dump(include=set(_Schedule.model_fields))
        for _ in range(self.trials):
            depth = int(random.integers(1, self.max_depth + 1))
            units, rate = np.exp(random.uniform(np.log([1, 0.001]), np.log([self.max_units, 0.3])))
            trial = Lstm(depth=depth, units=round(units), rate=float(f"{rate:.2g}"), **schedule)
            found |= trial.candidates(examples, seed)
        return found


def _sequences(aligned: Aligned, steps: int) -> Array:
    return _stretched(np.concatenate([aligned.temperatures, aligned.inputs], axis=2), steps)


def _stretched(values: Array, points: int) -> Array:
    """From (sections, any points, columns) to (sections, points, columns) over the same stretch."""
    left, share = between(grid_of(1, values.shape[1]), grid_of(1, points))
    return values[:, left] + share[:, None] * (values[:, left + 1] - values[:, left])


def _padded(examples: Examples, values: Array) -> Array:
    """From (indents,) to (sections, most indents)."""
    parts = [values[rows] for rows in examples.rows]
    return np.array([np.pad(part, (0, max(map(len, parts)) - len(part))) for part in parts])
