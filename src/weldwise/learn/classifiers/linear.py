"""Multinomial logistic regression on standardised features."""

import numpy as np

from weldwise.learn.classifiers.base import Classifier, Labelled, Learner, softmax
from weldwise.learn.frozen import Array, Frozen

_FURTHEST = 6.0
# Each feature's penalty leans this far on the others', so that none is dropped on thin evidence.
_POOLING = 0.2
_PENALTY_RANGE = (0.05, 1e4)


class Scaling(Frozen):
    """Standard scores, capped so that one wild feature cannot outvote the rest."""

    centre: Array
    gain: Array

    @classmethod
    def fit(cls, x: Array, floor: Array | float = 0.0) -> "Scaling":
        """`floor` is added to each spread, so that a feature that barely varies counts for little."""
        spread = x.std(axis=0) + floor
        varies = spread > 1e-9 * np.abs(x).max(axis=0)
        return cls(centre=x.mean(axis=0), gain=np.divide(1, spread, out=np.zeros(len(spread)), where=varies))

    def __call__(self, x: Array) -> Array:
        return np.minimum(np.maximum((x - self.centre) * self.gain, -_FURTHEST), _FURTHEST)


class Linear(Classifier):
    form = "linear-classifier"

    scaling: Scaling
    weights: Array
    bias: Array

    def probabilities(self, x: Array) -> Array:
        return softmax(self.scaling(x) @ self.weights + self.bias)


class Logistic(Learner):
    """Minimises the summed log loss plus `penalty` / 2 times the squared weights.

    `features` picks the columns to use, if not all. With `reweighings`, `penalty` is only a start, and each
    feature's own is then found from the data by MacKay's evidence rule: strong where classes overlap or the
    feature tells nothing, and weak where it parts them cleanly. `repeats` rows count as one there.
    """

    penalty: float = 1.0
    floor: float = 0.0
    features: tuple[int, ...] | None = None
    iterations: int = 200
    reweighings: int = 0
    repeats: float = 1.0

    def _train(self, data: Labelled, seed: int) -> Linear:
        scaling = Scaling.fit(data.x, self.floor)
        used = list(self.features or range(data.x.shape[1]))
        weights = np.zeros((data.x.shape[1], data.classes))
        z, targets = scaling(data.x)[:, used], np.eye(data.classes)[data.y]
        penalties = np.full(len(used), self.penalty)
        for _ in range(self.reweighings):
            penalties = self._reweighed(z, penalties, *self._solve(z, targets, penalties))
        weights[used], bias = self._solve(z, targets, penalties)
        return Linear(scaling=scaling, weights=weights, bias=bias)

    def _reweighed(self, z: Array, penalties: Array, weights: Array, bias: Array) -> Array:
        chances, free = softmax(z @ weights + bias), len(bias) - 1
        # One curvature for all classes keeps the matrix small.
        curvature = (chances * (1 - chances)).sum(axis=1) / free + 1e-12
        centred = z - curvature @ z / curvature.sum()
        spreads = np.linalg.inv((centred.T * curvature) @ centred + np.diag(penalties)).diagonal()
        determined, sizes = free * (1 - penalties * spreads), (weights**2).sum(axis=1) + 1e-12
        found = (determined + _POOLING * determined.mean()) / (sizes + _POOLING * sizes.mean())
        return np.asarray(self.repeats * found).clip(*_PENALTY_RANGE)

    def _solve(self, z: Array, targets: Array, penalties: Array) -> tuple[Array, Array]:
        from scipy.optimize import minimize

        # Features of one curve are strongly correlated. Whitened, they need a tenth of the iterations.
        stretch = 1 / np.sqrt(penalties)
        variances, axes = np.linalg.eigh(z.T @ z * np.outer(stretch, stretch))
        shrink = 1 / (0.05 * variances.clip(0) + 1)
        basis = stretch[:, None] * axes * np.sqrt(shrink)
        design = np.asfortranarray(np.c_[z @ basis, np.full(len(z), 1 / np.sqrt(0.05 * len(z)))])
        ridge = np.r_[shrink, 0][None]

        def loss(flat: Array) -> tuple[float, Array]:
            weights = flat.reshape(targets.shape[1], -1)
            scores = weights @ design.T
            scores -= scores.max(axis=0)
            odds = np.exp(scores)
            total = odds.sum(axis=0)
            value = np.log(total).sum() - (scores * targets.T).sum() + (ridge * weights**2).sum() / 2
            return value, ((odds / total - targets.T) @ design + ridge * weights).ravel()

        start = np.zeros(design.shape[1] * targets.shape[1])
        options = {"maxiter": self.iterations, "ftol": 1e-7}
        best = minimize(loss, start, jac=True, method="L-BFGS-B", options=options).x
        weights = best.reshape(targets.shape[1], -1).T
        return basis @ weights[:-1], weights[-1] * design[0, -1]
