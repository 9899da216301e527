"""The columns that the kernel sees. They depend neither on the inputs' units nor on their order."""

from typing import Self

import numpy as np

from weldwise.learn.encoding import Encoding
from weldwise.learn.frozen import Array, Frozen
from weldwise.learn.groups import distinct_rows
from weldwise.learn.samples import Samples

# Trends are followed this far past the training range, as a share of it, and then held level.
REACH = 0.5
# A column spans at most this many units, so that a few far rows cannot dominate the kernel.
_WIDEST = 5.0
# Distinct values more skewed than this are offered on a logarithmic scale too.
_SKEWED = 0.6
_BENDS = np.expm1(np.linspace(0.2, 6, 30))


class Inputs(Frozen):
    """Column j is `(bend(encoded[:, columns[j]], bends[j]) - centre[j]) * gain[j]`; a bend of 0 is none.

    owners: (columns,) ascending labels, shared by the levels of one category.
    """

    encoding: Encoding
    columns: Array
    bends: Array
    centre: Array
    gain: Array
    owners: Array

    @classmethod
    def fit(cls, samples: Samples) -> Self:
        encoding = Encoding.fit(samples.x, samples.levels)
        encoded = encoding.encode(samples.x)
        chosen = []
        for owner, column in _ranked_columns(encoding, encoded, samples.y):
            bend = _bend_for(encoded[:, column]) if samples.levels[encoding.sources[column]] == 0 else 0
            chosen += [(2 * owner, column, 0.0)] + [(2 * owner + 1, column, bend)] * bool(bend)
        owners, columns, bends = map(np.array, zip(*chosen, strict=True))
        owners = np.unique(owners, return_inverse=True)[1]
        distinct = _bent(encoded[distinct_rows(encoded)][:, columns], bends)
        spread = np.sqrt(np.bincount(owners, distinct.var(axis=0)))[owners]
        gain = 1 / np.maximum(spread, 1 / _WIDEST)
        # Midway between a number's only two values, its square is the same at every run and biases nothing.
        two_valued = np.isin(distinct.round(9), (0, 1)).all(axis=0) & (np.bincount(owners)[owners] == 1)
        centre = np.where(two_valued, 0.5, distinct.mean(axis=0))
        return cls(encoding=encoding, columns=columns, bends=bends, centre=centre, gain=gain, owners=owners)

    def columns_of(self, x: Array) -> Array:
        """(rows, inputs) to (rows, columns)."""
        return (_bent(self.encoding.encode(x)[:, self.columns], self.bends) - self.centre) * self.gain

    def bounded(self, columns: Array) -> Array:
        """The same rows, brought within `REACH` of the training range."""
        return np.clip(columns, (-REACH - self.centre) * self.gain, (1 + REACH - self.centre) * self.gain)


def _ranked_columns(encoding: Encoding, encoded: Array, y: Array) -> list[tuple[int, int]]:
    """(its input's rank, column) for the columns that vary, the one most related to the responses first."""
    centred = np.nan_to_num(y - np.nanmean(y, axis=0))
    deviations = encoded - encoded.mean(axis=0)
    spreads = np.outer(np.linalg.norm(deviations, axis=0), np.linalg.norm(centred, axis=0))
    related = ((deviations.T @ centred / np.maximum(spreads, 1e-300)) ** 2).sum(axis=1).round(9)
    average = np.bincount(encoding.sources, related) / np.bincount(encoding.sources)
    ranks = np.argsort(np.argsort(-average, kind="stable"))[encoding.sources]
    return [(ranks[j], j) for j in np.lexsort((-related, ranks)) if encoding.gain[j]] or [(0, 0)]


def _bend_for(column: Array) -> float:
    """The bend that makes the distinct values of a column in [0, 1] most nearly symmetric."""
    values = np.unique(column)
    values = values[:: 1 + len(values) // 1000]
    if len(values) < 3 or _skewness(values) < _SKEWED:
        return 0.0
    return _BENDS[np.abs(_skewness(np.log1p(np.outer(_BENDS, values)))).argmin()]


def _skewness(values: Array) -> Array:
    centred = values - values.mean(axis=-1, keepdims=True)
    return (centred**3).mean(axis=-1) / centred.std(axis=-1) ** 3


def _bent(unit: Array, bends: Array) -> Array:
    """Logarithmic above 0 and straight below it, keeping 0 and 1 in place. Overwrites `unit`."""
    curved = np.flatnonzero(bends)
    stretched = unit[:, curved] * bends[curved]
    unit[:, curved] = (np.log1p(np.maximum(stretched, 0)) + np.minimum(stretched, 0)) / np.log1p(
        bends[curved]
    )
    return unit
