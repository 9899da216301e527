"""Small tanh networks for thousands of rows. Each learns from the data which of its inputs matter.

They are trained by damped Gauss-Newton steps on a loss that forgives outliers. The weights from each input
share a decay, which is set by the evidence (MacKay's rule), so that an idle input is switched off.
All units see the inputs through the same few linear mixes, so what one learns of an input serves them all.
"""

from itertools import pairwise
from typing import Self

import numpy as np
from scipy.linalg import lapack

from weldwise.learn.frozen import Array, Frozen

# Neighbouring rows err together, so each counts as part of an independent one.
_ROW_WORTH = 0.3
_OUTLIER_VARIANCES = 8.0
_MAX_OFFSETS = 24
# The early steps find the rough shape, for which a sample of the rows is enough.
_ROUGH_SHARE, _ROUGH_ROWS = 0.5, 1000
_MIXES = 4
_UNIT_DECAY = 0.05

# The mixes, the hidden units' values and the errors, with a column per row of data.
_State = tuple[Array, Array, Array]


class Committee(Frozen):
    """hidden: (members, units, inputs + 1). output: (members, units + 1). Biases come last."""

    hidden: Array
    output: Array

    @classmethod
    def train(
        cls, x: Array, y: Array, groups: Array, *, members: int, units: int, steps: int, seed: int = 0
    ) -> Self:
        """From standardised `x` (rows, inputs) and `y` (rows,).

        Each of `groups` (rows,) has an offset of its own, which keeps the networks from learning it.
        """
        random = np.random.default_rng(seed)
        fits = [_Fit(x, y, groups, units, random).run(steps) for _ in range(members)]
        return cls(hidden=np.array([fit[0] for fit in fits]), output=np.array([fit[1] for fit in fits]))

    def predict(self, x: Array) -> Array:
        """(members, rows)."""
        active = self.hidden[..., :-1] @ x.T.astype(np.float32) + self.hidden[..., -1:]
        return (self.output[:, None, :-1] @ np.tanh(active, out=active))[:, 0] + self.output[:, -1:]


class _Fit:
    """One network in training. Its flat weights are mixing, hidden, output, and the groups' offsets."""

    def __init__(self, x: Array, y: Array, groups: Array, units: int, random: np.random.Generator) -> None:
        groups = np.unique(groups, return_inverse=True)[1] % _MAX_OFFSETS
        self.data: tuple[Array, ...] = x.astype(np.float32), y.astype(np.float32), groups
        inputs, offsets = x.shape[1], groups.max() + 1
        sizes = [_MIXES * inputs, units * (_MIXES + 1), units + 1, offsets]
        self.parts = [slice(start, stop) for start, stop in pairwise(np.cumsum([0, *sizes]))]
        self.weights = random.normal(0, np.repeat([0.6 * inputs**-0.5, 1.5 * _MIXES**-0.5, 0.2, 0], sizes))
        self.sharing = np.r_[np.tile(np.arange(inputs), _MIXES), inputs + np.repeat(np.arange(3), sizes[1:])]
        self.decay = np.r_[np.ones(inputs + 2), 1000.0][self.sharing]
        self.variance, self.damping = 0.1, 100.0

    def run(self, steps: int) -> tuple[Array, Array]:
        """The hidden weights with the mixing multiplied in, and the output weights."""
        rough = int(_ROUGH_SHARE * steps)
        self._improve(rough, stride=max(round(len(self.data[1]) / _ROUGH_ROWS), 1))
        self._improve(steps - rough, stride=1)
        mixing, hidden, output, _ = self._split(self.weights)
        return np.column_stack([hidden[:, :-1] @ mixing, hidden[:, -1]]), output

    def _improve(self, steps: int, *, stride: int) -> None:
        """On every `stride`-th row, which then stands for those left out."""
        self.columns, self.y, self.groups = (np.ascontiguousarray(part[::stride].T) for part in self.data)
        self.worth, self.jacobian = (
            _ROW_WORTH * stride,
            np.zeros((len(self.weights), len(self.y)), np.float32),
        )
        state = self._forward(self.weights)
        for step in range(steps):
            curvature, gradient = self._linearised(*state)
            errors, state = state[-1], self._descend(curvature, gradient, state)
            if step % 3 == 2:
                self._reweigh(curvature, errors)

    def _split(self, weights: Array) -> tuple[Array, Array, Array, Array]:
        mixing, hidden, output, offsets = (weights[part].astype(np.float32) for part in self.parts)
        return mixing.reshape(_MIXES, -1), hidden.reshape(-1, _MIXES + 1), output, offsets

    def _forward(self, weights: Array) -> _State:
        mixing, hidden, output, offsets = self._split(weights)
        mixes = np.vstack([mixing @ self.columns, np.ones_like(self.y)])
        active = np.tanh(hidden @ mixes)
        return mixes, active, self.y - output[:-1] @ active - output[-1] - offsets[self.groups]

    def _excess(self, errors: Array) -> Array:
        """Near 1 for a usual error, and in proportion to a large one."""
        return np.sqrt(1 + errors**2 / (_OUTLIER_VARIANCES * self.variance))

    def _loss(self, weights: Array, errors: Array) -> float:
        misfit = 2 * _OUTLIER_VARIANCES * self.worth * self._excess(errors).sum(dtype=float)
        return float(misfit + self.decay @ weights**2)

    def _linearised(self, mixes: Array, active: Array, errors: Array) -> tuple[Array, Array]:
        trust, (_, hidden, output, _) = self._excess(errors) ** -0.5, self._split(self.weights)
        by_mixing, by_hidden, by_output, by_offset = (self.jacobian[part] for part in self.parts)
        slopes = (1 - active**2) * output[:-1, None] * trust
        for rows, outer, inner in (
            (by_mixing, hidden[:, :-1].T @ slopes, self.columns),
            (by_hidden, slopes, mixes),
        ):
            np.multiply(outer[:, None], inner, out=rows.reshape(len(outer), *inner.shape))
        by_output[:-1], by_output[-1] = active * trust, trust
        by_offset[self.groups, np.arange(len(trust))] = trust
        precision = self.worth / self.variance
        curvature = precision * (self.jacobian @ self.jacobian.T).astype(float)
        return curvature, precision * (self.jacobian @ (errors * trust)) - self.decay * self.weights

    def _descend(self, curvature: Array, gradient: Array, state: _State) -> _State:
        loss = self._loss(self.weights, state[-1])
        for _ in range(8):
            _, change, failed = lapack.dposv(curvature + np.diag(self.decay + self.damping), gradient)
            trial = self.weights + change
            if not failed and self._loss(trial, (moved := self._forward(trial))[-1]) < loss:
                self.weights, self.damping = trial, self.damping / 2
                return moved
            self.damping *= 2.5
        return state

    def _reweigh(self, curvature: Array, errors: Array) -> None:
        root, failed = lapack.dpotrf(curvature + np.diag(self.decay), lower=True)
        if not failed:
            determined = 1 - self.decay * (lapack.dtrtri(root, lower=True)[0] ** 2).sum(axis=0)
            counts, sizes = np.bincount(self.sharing, determined), np.bincount(self.sharing, self.weights**2)
            self.decay = np.clip((counts + 0.2) / (sizes + 1e-4), 1e-2, 1e5)[self.sharing]
        # Left to the evidence, the units soften early, and sharp edges are then learned slowly.
        self.decay[self.parts[1]] = _UNIT_DECAY
        self.variance = max(float(np.mean(errors**2 / self._excess(errors))), 1e-4)
