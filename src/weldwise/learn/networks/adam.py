"""Training a dense ReLU network with Adam, as one compiled loop.

The compiled loop takes a fixed number of prepared batches, and inputs and outputs padded to round widths. It
therefore does not depend on the number of rows, and one compilation serves every fold and most tables.
"""

from collections.abc import Iterator, Sequence
from functools import cache, partial
from itertools import pairwise
from typing import Any

import numpy as np

from weldwise.learn.frozen import Array
from weldwise.learn.networks.network import Activation, Layer, forward
from weldwise.learn.networks.runtime import jax, jnp, optax

_STEPS_PER_CALL = 512
_INPUT_ROUNDING, _OUTPUT_ROUNDING = 8, 4
# Drawing fresh dropout masks is slow, so each step takes a run of these, from a random start.
_MASKS = 4096
_ADAM = optax.scale_by_adam(eps=1e-7)


class Descent:
    """A network in training. x: (rows, inputs). y, weights: (rows, outputs); a gap has a weight of 0."""

    def __init__(
        self,
        x: Array,
        y: Array,
        weights: Array,
        *,
        hidden: Sequence[int],
        dropout: tuple[float, ...],
        head: Activation,
        rate: float,
        random: np.random.Generator,
    ) -> None:
        self._inputs, self._outputs = x.shape[1], y.shape[1]
        self._activations: tuple[Activation, ...] = (*["relu"] * len(hidden), head)  # type: ignore[arg-type]
        self._rate, self._random = np.float32(rate), random
        self._masks = tuple(map(_dropout_masks, hidden, dropout, range(len(hidden))))
        self._rows = _padded(x, _INPUT_ROUNDING), *(_padded(part, _OUTPUT_ROUNDING) for part in (y, weights))
        start = list(self._initial_layers(hidden))
        zeros = [tuple(map(np.zeros_like, layer)) for layer in start]
        self._state: Any = jax.device_put((start, optax.ScaleByAdamState(np.int32(0), zeros, zeros)))

    def learn(self, batches: Array) -> Array:
        """Take a step per row of `batches`: (steps, batch) row numbers, -1 for none. Returns each loss."""
        losses = []
        for first in range(0, len(batches), _STEPS_PER_CALL):
            steps = min(_STEPS_PER_CALL, len(batches) - first)
            rows = np.resize(batches[first : first + steps], (_STEPS_PER_CALL, batches.shape[1]))
            x, y, weights = (part[rows] for part in self._rows)
            used = (rows >= 0)[..., None].astype(np.float32)
            weights *= used / used.sum(axis=1, keepdims=True)
            picks = self._random.integers(_MASKS - rows.shape[1], size=len(rows), dtype=np.int32)
            self._state, loss = _descend(
                self._state, (x, y, weights, picks), self._masks, steps, self._rate, self._activations
            )
            losses.append(np.asarray(loss)[:steps])
        return np.concatenate(losses)

    def layers(self) -> tuple[Layer, ...]:
        widths = [self._inputs, *[None] * (len(self._activations) - 1), self._outputs]
        return tuple(
            Layer(
                weights=np.array(weights)[:inputs, :units], bias=np.array(bias)[:units], activation=activation
            )
            for (weights, bias), (inputs, units), activation in zip(
                self._state[0], pairwise(widths), self._activations, strict=True
            )
        )

    def _initial_layers(self, hidden: Sequence[int]) -> Iterator[tuple[Array, Array]]:
        """Within ±1/√inputs. Biases of 0 would put every unit's bend through one corner of the ranges."""
        padded = self._rows[0].shape[1], *hidden, self._rows[1].shape[1]
        for inputs, (rows, units) in zip([self._inputs, *hidden], pairwise(padded), strict=True):
            values = self._random.uniform(-1, 1, (rows + 1, units)).astype(np.float32) / inputs**0.5
            yield values[1:], values[0]


@partial(jax.jit, static_argnames="activations", donate_argnames="state")
def _descend(
    state: Any, batches: Any, masks: Any, steps: int, rate: float, activations: tuple[Activation, ...]
) -> Any:
    def loss_of(layers: Any, x: Any, y: Any, weights: Any, pick: Any) -> Any:
        stack: Any = [(*layer, activation) for layer, activation in zip(layers, activations, strict=True)]
        dropout: Any = [jax.lax.dynamic_slice_in_dim(mask, pick, len(x)) for mask in masks]
        return jnp.sum(weights * (forward(jnp, x, stack, dropout) - y) ** 2)

    def step(index: Any, carried: Any) -> Any:
        (layers, moments), losses = carried
        loss, gradients = jax.value_and_grad(loss_of)(layers, *(part[index] for part in batches))
        updates, moments = _ADAM.update(gradients, moments)
        layers = jax.tree.map(lambda value, update: value - rate * update, layers, updates)
        return (layers, moments), losses.at[index].set(loss)

    return jax.lax.fori_loop(0, steps, step, (state, jnp.zeros(_STEPS_PER_CALL, np.float32)))


@cache
def _dropout_masks(units: int, share: float, depth: int) -> Any:
    kept = np.random.default_rng(depth).random((_MASKS, units)) >= share
    return jax.device_put(kept / np.float32(1 - share))


def _padded(columns: Array, rounding: int) -> Array:
    return np.pad(columns, ((0, 0), (0, -columns.shape[1] % rounding))).astype(np.float32)
