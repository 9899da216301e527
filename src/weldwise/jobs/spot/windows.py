"""Means of a sampled signal between any two instants."""

from functools import lru_cache

import numpy as np

from weldwise.learn.frozen import Array


def window_means(values: Array, edges: Array) -> Array:
    """(..., windows) means of (..., samples) between ascending `edges`, which count samples from 0.

    Sample k lasts from k to k + 1, and the last one goes on for ever.
    """
    return _means(values, *_cuts(edges, values.shape[-1]))


def stretched(values: Array, points: int) -> Array:
    """(..., points) means over equal shares of the whole length."""
    return _means(values, *_equal_cuts(values.shape[-1], points))


def _cuts(edges: Array, samples: int) -> tuple[Array, Array, Array]:
    """The sample that each edge lies in, how much of it lies past the edge, and the windows' widths."""
    whole = np.minimum(edges.astype(np.intp), samples - 1)
    return whole, whole + 1 - edges, edges[1:] - edges[:-1]


@lru_cache(maxsize=2048)
def _equal_cuts(samples: int, points: int) -> tuple[Array, Array, Array]:
    return _cuts(np.arange(points + 1) * (samples / points), samples)


def _means(values: Array, whole: Array, past: Array, widths: Array) -> Array:
    areas = values.cumsum(axis=-1).take(whole, axis=-1) - values.take(whole, axis=-1) * past
    return (areas[..., 1:] - areas[..., :-1]) / widths


def smoothed(values: Array, width: int = 7) -> Array:
    """(..., samples) after a quadratic Savitzky-Golay filter. Too short a signal stays as it is."""
    from scipy.signal import savgol_filter

    return savgol_filter(values, width, 2) if values.shape[-1] >= width else values
