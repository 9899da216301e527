"""The region of settings that the runs support."""

from collections.abc import Sequence

import numpy as np

from weldwise.jobs.study.factors import CategoryFactor, Factor
from weldwise.learn.frozen import Array
from weldwise.learn.groups import distinct_rows, equal_rows

_MOST_RUNS = 4000
_CHUNK = 2**16
# As shares of a factor's range: a difference too small to count, and the least gap that may be bridged.
_NEGLIGIBLE, _HALF_GAP = 0.02, 0.25
# A value this many times the others' range away from them stands alone.
_LONE_GAP = 2


class Region:
    """A setting is supported if it is inside every range, and either beside a run or among the runs.

    Among them means no more unusual than the runs themselves (by Mahalanobis distance, which catches corners
    and correlated factors), and no further from the nearest run than runs are from each other (which catches
    holes). A factor's lone far value, often a typing slip, supports only itself. Only the factors marked in
    `judged` count.
    """

    def __init__(self, factors: Sequence[Factor], x: Array, judged: Array) -> None:
        self._columns = np.flatnonzero(judged)
        self._factors = [factors[index] for index in self._columns.tolist()]
        x = x[distinct_rows(x[:, self._columns])]
        self._fill = np.array([np.nanmedian(c) if np.isfinite(c).any() else 0.0 for c in x.T[self._columns]])
        runs = self.place(x)
        self._usual = np.array([usual_range(column) for column in runs.T]).T
        self._centre = runs.mean(axis=0)
        variances, axes = np.linalg.eigh(np.atleast_2d(np.cov(runs.T, bias=True)))
        self._whiten = axes / np.sqrt(np.maximum(variances, 0) + _NEGLIGIBLE**2)
        oddness = self._oddness(runs)
        self._odd_limit = np.sqrt(min(oddness.max() ** 2, 3 * np.mean(oddness**2))) + 1e-9
        self._runs = runs[np.random.default_rng(0).permutation(len(runs))[:_MOST_RUNS]]
        spacing = np.sqrt(
            np.partition(_squared_distances(self._runs[:500], self._runs), min(1, len(runs) - 1))
        )
        least = _HALF_GAP * np.sqrt(min(len(self._factors), 4))
        self._reach = max(1.25 * np.quantile(spacing[:, min(1, len(runs) - 1)], 0.9), least) + 1e-9

    def excess(self, x: Array) -> Array:
        """(rows,) 0 for a supported setting, and growing with the distance outside."""
        points = self.place(x)
        nearest = nearest_distance(points, self._runs)
        among = np.maximum(self._oddness(points) / max(self._odd_limit, 1e-6), nearest / self._reach) - 1
        unusual = np.abs(points - np.clip(points, *self._usual)).sum(axis=1)
        among = np.maximum(among, unusual - 1e-9)
        outside = np.maximum(np.minimum(among, nearest / _NEGLIGIBLE - 1), 0)
        return outside + self._beyond(points).sum(axis=1)

    def marks(self, x: Array) -> Array:
        """(rows,) texts: why a setting is outside the tested region, or nothing."""
        points = self.place(x)
        owners = np.array([f.header for f in self._factors for _ in getattr(f, "levels", "1")], dtype=object)
        beyond = self._beyond(points) > 0
        marks = np.array(["", "outside the tested combinations"], dtype=object)[1 * (self.excess(x) > 0)]
        rows = np.flatnonzero(beyond.any(axis=1))
        _, firsts, kinds = np.unique(
            equal_rows(np.packbits(beyond[rows], axis=1)), return_index=True, return_inverse=True
        )
        texts = [f"outside the tested range of {', '.join(owners[beyond[row]])}" for row in rows[firsts]]
        marks[rows] = np.array(texts, dtype=object)[kinds]
        return marks

    def place(self, x: Array) -> Array:
        """Coordinates in which each factor's range, or a change of category, is a distance of 1."""
        blocks = [np.zeros((len(x), 0 if self._factors else 1))]
        for factor, fill, column in zip(self._factors, self._fill, x.T[self._columns], strict=True):
            if isinstance(factor, CategoryFactor):
                blocks.append((column[:, None] == np.arange(len(factor.levels))) * np.sqrt(0.5))
            else:
                blocks.append((np.where(np.isnan(column), fill, column)[:, None] - factor.low) / factor.span)
        return np.hstack(blocks)

    def _oddness(self, points: Array) -> Array:
        return np.linalg.norm((points - self._centre) @ self._whiten, axis=1)

    @staticmethod
    def _beyond(points: Array) -> Array:
        return np.maximum(np.abs(points - 0.5) - (0.5 + 1e-9), 0)


def usual_range(values: Array) -> tuple[float, float]:
    """The range of the other values if one lies far beyond them, and otherwise no limits."""
    ranked = np.sort(values)
    for lone, rest in ((ranked[0], ranked[1:]), (ranked[-1], ranked[:-1])):
        if len(np.unique(rest)) > 1 and np.abs(rest - lone).min() > _LONE_GAP * np.ptp(rest):
            return rest[0], rest[-1]
    return -np.inf, np.inf


def nearest_distance(points: Array, runs: Array) -> Array:
    rows, doubled, lengths = max(16, _CHUNK // len(runs)), -2 * runs.T, (runs**2).sum(axis=1)
    least = [(points[i : i + rows] @ doubled + lengths).min(axis=1) for i in range(0, len(points), rows)]
    return np.sqrt(np.maximum(np.concatenate(least) + (points**2).sum(axis=1), 0))


def _squared_distances(points: Array, runs: Array) -> Array:
    return np.maximum((points**2).sum(axis=1)[:, None] + (runs**2).sum(axis=1) - 2 * points @ runs.T, 0)
