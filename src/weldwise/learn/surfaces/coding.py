"""Coded factors, and the terms that are made of them."""

from collections.abc import Collection, Sequence
from functools import cached_property
from itertools import product
from typing import Self

import numpy as np

from weldwise.learn.encoding import Encoding
from weldwise.learn.frozen import Array, Frozen

# The inputs that are multiplied: () is the intercept, (0,) a main effect, (0, 0) its square.
Term = tuple[int, ...]


class Coding(Frozen):
    """`basis(x)` is `[1, encoding.encode(x)] @ contrasts`: a 1, coded numbers, and contrasts between levels.

    owners: (basis columns,) the input that each stands for, or -1. labels: likewise its level, or -1.
    """

    encoding: Encoding
    contrasts: Array
    owners: Array
    labels: Array

    @classmethod
    def fit(cls, x: Array, levels: tuple[int, ...], blocks: Collection[int]) -> Self:
        """A category's effects sum to zero, which makes its tests independent of the order of the levels.

        Blocks enter no interaction, so they are simply measured from the first.
        """
        filling = Encoding.fit(x, levels)
        shift, gain = np.zeros(len(filling.fill)), np.ones(len(filling.fill))
        unit = np.eye(1 + len(shift))
        columns = [(unit[0], -1, -1)]
        for index, start in enumerate(np.searchsorted(filling.sources, range(len(levels)))):
            values = x[~np.isnan(x[:, index]), index]
            if levels[index]:
                seen = np.unique(values).astype(int)
                reference = 0 if index in blocks else unit[1 + start + seen[:1]].sum(axis=0)
                columns += [(unit[1 + start + level] - reference, index, level) for level in seen[1:]]
            elif filling.gain[start]:
                low, high = _coded_range(values)
                shift[start], gain[start] = (low + high) / 2, 2 / (high - low)
                columns.append((unit[1 + start], index, -1))
        contrasts, owners, labels = map(np.array, zip(*columns, strict=True))
        encoding = filling.replace(shift=shift, gain=gain)
        return cls(encoding=encoding, contrasts=contrasts.T, owners=owners, labels=labels)

    def basis(self, x: Array) -> Array:
        return self.contrasts[0] + self.encoding.encode(x) @ self.contrasts[1:]

    def pairs(self, term: Term) -> list[tuple[int, ...]]:
        """For each of the term's columns, the two basis columns whose product it is."""
        first, second = (-1, -1, *term)[-2:]
        owned = self._owned
        return list(product(owned.get(first, ()), owned.get(second, ())))

    def columns(self, terms: Sequence[Term]) -> Array:
        """(columns, 2) the `pairs` of all of `terms`."""
        return np.array([pair for term in terms for pair in self.pairs(term)], dtype=int).reshape(-1, 2)

    @cached_property
    def _owned(self) -> dict[int, list[int]]:
        return {int(owner): np.flatnonzero(self.owners == owner).tolist() for owner in np.unique(self.owners)}


def products(basis: Array, pairs: Array) -> Array:
    return basis[:, pairs[:, 0]] * basis[:, pairs[:, 1]]


def _coded_range(values: Array) -> tuple[float, float]:
    """What stands for -1 and +1: the range, or the factorial levels of a central composite design."""
    levels, counts = np.unique(values, return_counts=True)
    balanced = np.abs(levels + levels[::-1] - (levels[0] + levels[-1])).max() <= 0.02 * (
        levels[-1] - levels[0]
    )
    if balanced and {-1.0, 1.0} <= set(levels):
        return -1, 1
    if balanced and len(levels) == 5 and counts[[1, 3]].sum() > counts[[0, 4]].sum():
        return levels[1], levels[3]
    return levels[0], levels[-1]
