from functools import partial

import numpy as np
import pytest

from weldwise.jobs.thermal.models import METHODS
from weldwise.learn.networks import lstm
from weldwise.learn.networks.lstm_layer import fastest_factors, layer
from weldwise.learn.networks.lstm_training import LOSSES
from weldwise.learn.networks.runtime import jax, jnp

RANDOM = np.random.default_rng(0)
WEIGHTS = lstm.initial_weights(3, 5, 2, 7, RANDOM)
X = RANDOM.normal(size=(4, 2, 3)).astype(np.float32)


def textbook(x, entering, recurrent, bias):
    outputs, output, memory = [], jnp.zeros((2, 5)), 0
    for driven in x @ entering + bias:
        i, f, g, o = jnp.split(driven + output @ recurrent, 4, axis=1)
        memory = jax.nn.sigmoid(f) * memory + jax.nn.sigmoid(i) * jnp.tanh(g)
        outputs.append(output := jax.nn.sigmoid(o) * jnp.tanh(memory))
    return jnp.stack(outputs)


@pytest.mark.parametrize(("factors", "share"), [("float32", 1e-5), ("bfloat16", 0.03)])
def test_values_and_gradients_are_those_of_the_textbook_cell(factors, share):
    def slopes(run):
        return jax.jit(jax.value_and_grad(lambda w: (lstm.forward(jnp, run, w, X) ** 2).sum()))(WEIGHTS)

    (total, expected), (_, found) = slopes(textbook), slopes(partial(layer, factors))
    assert (lstm.predict(WEIGHTS, X) ** 2).sum() == pytest.approx(float(total), rel=1e-4)
    for ours, theirs in zip(found, expected, strict=True):
        np.testing.assert_allclose(ours, theirs, atol=share * np.abs(theirs).max())


def test_without_numpys_list_of_processor_features_the_factors_keep_32_bits(monkeypatch):
    monkeypatch.delattr("numpy._core._multiarray_umath.__cpu_features__", raising=False)
    assert fastest_factors() == "float32"


@pytest.mark.parametrize(("name", "millions"), [("lstm", 8.79), ("lstm-746", 6.77)])
def test_the_published_sizes(name, millions, monkeypatch):
    monkeypatch.setattr(np.linalg, "qr", lambda matrix: (matrix, None))
    method = METHODS[name]()
    weights = lstm.initial_weights(3, method.units, method.depth, 100, RANDOM)
    assert sum(part.size for part in weights) / 1e6 == pytest.approx(millions, abs=0.01)


def test_losses_ignore_padding_and_the_shape_loss_adds_the_correlation():
    predicted, y, known = np.array([[1, 3, 2, 99.0]]), np.array([[1, 2, 4, 0.0]]), np.array([[1, 1, 1, 0.0]])
    pearson = np.corrcoef(predicted[0, :3], y[0, :3])[0, 1]
    found = {name: float(loss(predicted, y, known)) for name, loss in LOSSES.items()}
    assert found == pytest.approx({"mse": 5 / 3, "mae": 1, "shape": 5 / 3 + 1 - pearson}, rel=1e-5)
