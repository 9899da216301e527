"""Training steps, which no public function runs alone. Only their time matters, so the data is random."""

import numpy as np


def curriculum(rows):
    from weldwise.learn.models import MODELS
    from weldwise.learn.samples import Samples

    x, y = np.hsplit(np.random.default_rng(0).random((rows, 9)), [7])
    samples = Samples(x=x, y=y, groups=np.arange(rows), levels=(0,) * 7)
    return lambda: MODELS["mtnn-curriculum"](epochs=100).network(samples, 0)


def lstm_steps(batch, points, units):
    """Ten steps a call."""
    from weldwise.learn.networks import lstm, lstm_training
    from weldwise.learn.networks.runtime import jax

    random, run = np.random.default_rng(0), 10
    x, y = (random.standard_normal(shape, np.float32) for shape in [(batch, points, 3), (batch, points - 1)])
    left = np.tile(np.arange(points - 1), (batch, 1))
    data = lstm_training.Sequences(*(np.array([part] * run) for part in (x, left, 0 * y, y, np.ones_like(y))))
    state = lstm_training.start(lstm.initial_weights(3, units, 2, 100, random))

    def steps():
        nonlocal state
        state = lstm_training.take_steps(state, data, np.full(run, 1e-3), np.arange(run), "mse")
        jax.block_until_ready(state)

    return steps
