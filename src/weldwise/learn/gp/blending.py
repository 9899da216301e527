"""Larger tables: held-out groups decide whether trees help, and how wide the intervals must be."""

from itertools import product

import numpy as np
from scipy.special import gammaln

from weldwise.learn.frozen import Array, Frozen
from weldwise.learn.gp.kernel import Kernel
from weldwise.learn.gp.sites import Sites
from weldwise.learn.gp.solving import MOST_EXACT, conditioned
from weldwise.learn.gp.stepped import Stepped
from weldwise.learn.groups import grouped_folds
from weldwise.learn.trees import Trees

_FOLDS = 5
_MOST_HELD_OUT = 4000
# Trees make effect curves ragged and predictions slow, so they must earn this share to be used at all.
_LEAST_SHARE, _MOST_SHARE = 0.15, 0.9


class Blend(Frozen):
    """What surrounds a process: `trees` on top of `slopes` take `share` of the mean, which is bounded.

    A new weld is Student's t with `dof` and a squared scale of `doubt` times the process's variance, plus `noise`.
    """

    trees: tuple[Trees, ...] = ()
    slopes: Array | None = None
    share: float = 0.0
    low: float
    high: float
    doubt: float
    noise: float
    dof: float

    def mix(self, smooth: Array, x: Array) -> Array:
        if self.trees:
            stepped = sum(each.predict(x)[:, 0] for each in self.trees) / len(self.trees)
            trend = 0 if self.slopes is None else x @ self.slopes
            smooth = smooth + self.share * (trend + stepped - smooth)
        return np.clip(smooth, self.low, self.high)


def checked_blend(plain: Blend, kernel: Kernel, sites: Sites, seed: int) -> Blend:
    """`plain` stands where there are too few groups to check it."""
    splits = grouped_folds(sites.groups, _FOLDS, seed=seed)
    if len(splits) < 3:
        return plain
    checks = [
        _held_out(kernel, sites.take(training), sites.take(held).thinned(_MOST_HELD_OUT), seed)
        for training, held in splits[: _FOLDS if len(sites) <= MOST_EXACT else 1]
    ]
    errors, shifts, variances, counts = np.hstack(checks)
    # The kernel was chosen on the held-out rows too, which flatters it the more, the more columns it has.
    flattery = sites.x.shape[1] / len(sites)
    share = _share(errors, shifts, flattery)
    moved = share * shifts
    doubt, noise, dof = _calibrated(errors - moved, variances + kernel.group, kernel.noise / counts, moved**2)
    caution = 1 + 1.5 * flattery
    if share:
        stepped = Stepped.fit(sites, seed)
        plain = plain.replace(trees=(Trees.averaging(stepped.trees),), slopes=stepped.slopes, share=share)
    return plain.replace(
        doubt=caution * doubt,
        noise=caution * (noise * kernel.noise + doubt * kernel.group),
        dof=dof,
    )


def _held_out(kernel: Kernel, training: Sites, held: Sites, seed: int) -> Array:
    """(4, held sites): the process's error, the trees' departure from it, its variance, and the counts."""
    process = conditioned(kernel, training)
    smooth, stepped = process.mean(held.x), Stepped.fit(training, seed).predict(held.x)
    return np.array([held.y - smooth, stepped - smooth, process.variance(held.x), held.counts])


def _share(errors: Array, shifts: Array, flattery: float) -> float:
    """Least squares, drawn towards a half by the weight of twenty rows."""
    pull = 20 * np.mean(errors**2) + 1e-30
    share = (shifts @ errors + 0.5 * pull) / (shifts @ shifts + pull) + flattery
    return min(share, _MOST_SHARE) if share >= _LEAST_SHARE else 0.0


def _calibrated(errors: Array, doubts: Array, noises: Array, rest: Array) -> tuple[float, float, float]:
    """The likeliest factors on the two parts of the variance, each expected near 1, and degrees of freedom."""
    by_doubt, by_noise = np.array(list(product(np.linspace(-3.5, 2.5, 19), np.linspace(-1.5, 1.5, 16)))).T
    squares = np.outer(np.exp(by_doubt), doubts) + np.outer(np.exp(by_noise), noises) + rest
    common = -0.5 * (np.log(squares).sum(axis=1) + ((by_doubt - 0.4) / 0.7) ** 2 + (by_noise / 0.4) ** 2)
    surprise, dofs = errors**2 / squares, np.array([4, 6, 10, 30])
    constants = len(errors) * (gammaln((dofs + 1) / 2) - gammaln(dofs / 2) - 0.5 * np.log(dofs))
    tails = np.column_stack([(dof + 1) / 2 * np.log1p(surprise / dof).sum(axis=1) for dof in dofs])
    factors, dof = divmod(int((common[:, None] + constants - tails).argmax()), len(dofs))
    return np.exp(by_doubt[factors]), np.exp(by_noise[factors]), dofs[dof]
