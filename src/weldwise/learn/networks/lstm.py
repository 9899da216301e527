"""An LSTM that gives one value per step of a sequence. The same forward pass runs on NumPy and on JAX."""

from collections.abc import Callable, Sequence
from typing import Any

import numpy as np

from weldwise.learn.frozen import Array

# Per LSTM layer its input weights, recurrent weights and bias; then weights and bias of two dense layers.
Weights = Sequence[Any]
# A sigmoid is a scaled tanh of half the sum, so one tanh serves all four gates.
STEEPNESS = np.array([0.5, 0.5, 1, 0.5], np.float32)[:, None, None]


def initial_weights(
    inputs: int, units: int, depth: int, dense: int, random: np.random.Generator
) -> list[Array]:
    """Glorot's for the inputs, orthonormal recurrent rows, and forget gates that start open."""

    def glorot(rows: int, columns: int) -> Array:
        return random.uniform(-1, 1, (rows, columns)) * np.sqrt(6 / (rows + columns))

    weights = []
    for layer in range(depth):
        recurrent = np.linalg.qr(random.standard_normal((4 * units, units), dtype=np.float32))[0].T
        weights += [glorot(units if layer else inputs, 4 * units), recurrent, np.repeat([0, 1, 0, 0], units)]
    weights += [glorot(units, dense), np.zeros(dense), glorot(dense, 1), np.zeros(1)]
    return [np.ascontiguousarray(part, dtype=np.float32) for part in weights]


def squashed(xp: Any, sums: Any) -> Any:
    """From the input, forget, candidate and output gates' sums, one above the other, to (4, units, sequences)."""
    return xp.tanh(STEEPNESS * sums.reshape(4, -1, sums.shape[1]))


def cell(xp: Any, gates: Any, memory: Any) -> tuple[Any, Any]:
    """The new (output, memory), from `squashed` gates."""
    admit, keep, show = (0.5 + 0.5 * gates[index] for index in (0, 1, 3))
    memory = keep * memory + admit * gates[2]
    return show * xp.tanh(memory), memory


def forward(xp: Any, layer: Callable[..., Any], weights: Weights, x: Any, dropout: Any = 1) -> Any:
    """From (steps, sequences, inputs) to (steps, sequences). `layer` takes its input and its three weights."""
    for first in range(0, len(weights) - 4, 3):
        x = layer(x, *weights[first : first + 3])
    hidden = xp.maximum(xp.tensordot(x, weights[-4], 1) + weights[-3], 0) * dropout
    return (hidden @ weights[-2] + weights[-1])[..., 0]


def predict(weights: Weights, x: Array) -> Array:
    return forward(np, _layer, weights, x.astype(np.float32))


def _layer(x: Array, entering: Array, recurrent: Array, bias: Array) -> Array:
    outputs = np.empty((*x.shape[:2], len(recurrent)), np.float32)
    output = memory = np.zeros_like(outputs[0].T)
    for step, driven in enumerate(np.tensordot(x, entering, 1) + bias):
        output, memory = cell(np, squashed(np, driven.T + recurrent.T @ output), memory)
        outputs[step] = output.T
    return outputs
