"""Training the LSTM on targets that lie anywhere between its steps, and differ in number."""

from collections.abc import Callable
from functools import partial
from typing import Any, NamedTuple

import numpy as np

from weldwise.feedback import track
from weldwise.learn.frozen import Array
from weldwise.learn.networks.lstm import Weights, forward
from weldwise.learn.networks.lstm_layer import fastest_factors, layer
from weldwise.learn.networks.runtime import jax, jnp, optax

# Steps in one call share their scratch memory, which is slow to obtain.
STEPS_AT_ONCE = 10
_DROPOUT = 0.5
_WARM_UP_SHARE = 0.1
_ADAM = optax.chain(optax.clip_by_global_norm(1.0), optax.scale_by_adam())


class Sequences(NamedTuple):
    """x: (sequences, steps, inputs). The others are (sequences, targets), padded where `known` is 0.

    A target `y` lies `share` of the way from step `left` to the next.
    """

    x: Any
    left: Any
    share: Any
    y: Any
    known: Any


def train(
    weights: Weights, data: Sequences, *, loss: str, epochs: int, batch: int, rate: float, seed: int
) -> list[Array]:
    """Adam, with a rate that warms up and then falls to zero."""
    random, count = np.random.default_rng(seed), len(data.x)
    shuffled = np.array([random.permutation(count) for _ in range(epochs)])
    batches = np.resize(shuffled, (-(-shuffled.size // (STEPS_AT_ONCE * batch)), STEPS_AT_ONCE, batch))
    done = np.linspace(0, 1, batches[..., 0].size + 2)[1:-1].reshape(len(batches), -1)
    rates = rate * np.minimum(done / _WARM_UP_SHARE, 1) * (1 + np.cos(np.pi * done)) / 2
    seeds, state = random.integers(2**31, size=rates.shape), start(weights)
    for run in track(range(len(batches)), "Training the LSTM"):
        rows = Sequences(*(part[batches[run]] for part in data))
        state = jax.block_until_ready(take_steps(state, rows, rates[run], seeds[run], loss))
    return [np.asarray(part) for part in state[0]]


def start(weights: Weights) -> Any:
    parameters = [jnp.array(part) for part in weights]
    return parameters, _ADAM.init(parameters)


@partial(jax.jit, static_argnames="loss", donate_argnums=0)
def take_steps(state: Any, batches: Sequences, rates: Any, seeds: Any, loss: str) -> Any:
    return jax.lax.scan(
        lambda now, at: (_step(now, at[0], at[1], at[2], loss), None), state, (batches, rates, seeds)
    )[0]


def _step(state: Any, data: Sequences, rate: Any, seed: Any, loss: str) -> Any:
    weights, moments = state
    x = data.x.swapaxes(0, 1)
    kept = jax.random.bernoulli(jax.random.key(seed), 1 - _DROPOUT, (*x.shape[:2], len(weights[-3])))

    def objective(weights: Weights) -> Any:
        outputs = forward(jnp, partial(layer, fastest_factors()), weights, x, kept / (1 - _DROPOUT)).T
        left, right = (jnp.take_along_axis(outputs, data.left + side, axis=1) for side in (0, 1))
        return LOSSES[loss](left + data.share * (right - left), data.y, data.known)

    changes, moments = _ADAM.update(jax.grad(objective)(weights), moments)
    return [part - rate * change for part, change in zip(weights, changes, strict=True)], moments


def _squared(predicted: Any, y: Any, known: Any) -> Any:
    return jnp.average((predicted - y) ** 2, weights=known)


def _absolute(predicted: Any, y: Any, known: Any) -> Any:
    return jnp.average(jnp.abs(predicted - y), weights=known)


def _shape(predicted: Any, y: Any, known: Any) -> Any:
    """The squared error, plus one minus each sequence's Pearson correlation."""
    a, b = (known * (v - jnp.average(v, axis=1, weights=known, keepdims=True)) for v in (predicted, y))
    pearson = (a * b).sum(axis=1) / jnp.sqrt((a**2).sum(axis=1) * (b**2).sum(axis=1) + 1e-6)
    return _squared(predicted, y, known) + 1 - pearson.mean()


LOSSES: dict[str, Callable[[Any, Any, Any], Any]] = {"mse": _squared, "mae": _absolute, "shape": _shape}
