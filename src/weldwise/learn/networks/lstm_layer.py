"""One LSTM layer for training, with its own backward pass. Nearly all of a step's time is in its products."""

from contextlib import suppress
from functools import partial
from typing import Any

from weldwise.learn.networks.lstm import STEEPNESS, cell, squashed
from weldwise.learn.networks.runtime import jax, jnp

_product = partial(jnp.matmul, preferred_element_type=jnp.float32)


def fastest_factors() -> str:
    """Factors of 16 bits multiply twice as fast, but only on a processor made for them. Sums keep 32."""
    # NumPy has no public name for this, and may drop the private one.
    with suppress(ImportError):
        from numpy._core._multiarray_umath import __cpu_features__

        if __cpu_features__.get("AVX512BF16"):
            return "bfloat16"
    return "float32"


@partial(jax.custom_vjp, nondiff_argnums=(0,))
def layer(factors: str, x: Any, entering: Any, recurrent: Any, bias: Any) -> Any:
    """From (steps, sequences, inputs) to (steps, sequences, units), multiplying in the type `factors`."""
    return _run(factors, x, entering, recurrent, bias)[0]


def _run(factors: str, x: Any, entering: Any, recurrent: Any, bias: Any) -> Any:
    """The outputs, and what the backward pass needs.

    Sequences lie in columns here: with the large matrix on the left, XLA does not repack it at every step.
    """
    x, entering, recurrent = (part.astype(factors) for part in (x, entering, recurrent))
    from_outputs = recurrent.T

    def advance(carried: Any, driven: Any) -> Any:
        gates = squashed(jnp, driven + _product(from_outputs, carried[0].astype(factors)))
        output, memory = cell(jnp, gates, carried[1])
        return (output, memory), (output, gates, carried[1])

    zeros = jnp.zeros((len(recurrent), x.shape[1]))
    driven = (_product(x.reshape(-1, len(entering)), entering) + bias).reshape(*x.shape[:2], -1)
    outputs, gates, memories = jax.lax.scan(advance, (zeros, zeros), driven.mT)[1]
    return outputs.mT, (x, entering, recurrent, outputs.mT, gates, memories)


def _run_back(factors: str, kept: Any, slopes: Any) -> Any:
    """Each matrix's gradient is one product over all steps, where JAX would add up one for each."""
    x, entering, recurrent, outputs, gates, memories = kept

    def retreat(carried: Any, at: Any) -> Any:
        to_gates, to_memory = jax.vjp(partial(cell, jnp), *at[1:])[1]((carried[0] + at[0], carried[1]))
        to_sums = (to_gates * (1 - at[1] ** 2) * STEEPNESS).reshape(-1, x.shape[1])
        return (_product(recurrent, to_sums.astype(factors)), to_memory), to_sums

    zeros = jnp.zeros_like(memories[0])
    to_sums = jax.lax.scan(retreat, (zeros, zeros), (slopes.mT, gates, memories), reverse=True)[1]
    earlier = jnp.concatenate([zeros.T[None], outputs[:-1]]).astype(factors)
    # XLA would fold a plain transpose into the product, and then multiply in 32 bits. These it cannot fold.
    rows = to_sums.transpose(2, 0, 1).reshape(-1, entering.shape[1]).astype(factors)
    columns = to_sums.swapaxes(0, 1).reshape(-1, len(rows)).astype(factors)
    to_entering, to_recurrent = (_product(seen.T.reshape(-1, len(rows)), rows) for seen in (x, earlier))
    to_x = _product(entering, columns).reshape(-1, *x.shape[:2])
    return to_x.transpose(1, 2, 0), to_entering, to_recurrent, to_sums.sum(axis=(0, 2))


layer.defvjp(_run, _run_back)
