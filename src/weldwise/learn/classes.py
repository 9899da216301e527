"""A categorical response: a Gaussian process on the probit of each class's chance."""

from dataclasses import replace
from itertools import product

import numpy as np
from scipy.special import ndtr, ndtri

from weldwise.learn.frozen import Array, Form, Frozen
from weldwise.learn.gp.inputs import Inputs
from weldwise.learn.gp.kernel import Kernel, blocks
from weldwise.learn.gp.probit import observed_near, propagated
from weldwise.learn.gp.process import Process
from weldwise.learn.gp.response import fit_process
from weldwise.learn.gp.sites import Sites, distinct_sites
from weldwise.learn.gp.solving import conditioned
from weldwise.learn.samples import Samples
from weldwise.learn.threads import one_thread

# The variances of the probit that are tried: over the settings, and between groups at one setting.
_SIGNALS = (0.02, 0.15, 0.8, 3.0, 12.0, 50.0)
_GROUPS = (0.02, 0.25, 1.2)
_MOST_FOR_CHOOSING = 200
_MOST_PROPAGATED = 600


class _Odds(Frozen):
    offset: float
    process: Process

    def chance(self, x: Array) -> Array:
        """Averaged over what is unknown of the latent value."""
        variance = self.process.variance(x) + self.process.kernel.group
        return ndtr((self.offset + self.process.mean(x)) / np.sqrt(1 + variance))


class ClassPredictor(Form):
    """`odds` holds each class against the rest or, of two classes, only the second."""

    form = "gaussian-process-classes"

    inputs: Inputs
    odds: tuple[_Odds, ...]

    def probabilities(self, x: Array) -> Array:
        """(rows, classes) for one new weld, from rows like `Samples.x`."""
        chances = np.empty((len(x), len(self.odds)))
        with one_thread():
            for rows in blocks(len(x), 4096):
                columns = self.inputs.bounded(self.inputs.columns_of(x[rows]))
                chances[rows] = np.column_stack([odds.chance(columns) for odds in self.odds])
        return np.c_[1 - chances, chances] if len(self.odds) == 1 else chances / chances.sum(axis=1)[:, None]


def train_classes(samples: Samples, response_index: int, class_count: int, seed: int = 0) -> ClassPredictor:
    """That response holds class numbers from 0, or NaN. There are two classes or more; any may be absent."""
    samples = samples.take(~np.isnan(samples.y[:, response_index]))
    members = (samples.y[:, [response_index]] == np.arange(class_count == 2, class_count)).astype(float)
    with one_thread():
        inputs = Inputs.fit(replace(samples, y=members))
        x = inputs.columns_of(samples.x)
        odds = tuple(_fit_odds(x, member, samples.groups, inputs.owners, seed) for member in members.T)
    return ClassPredictor(inputs=inputs, odds=odds)


def _fit_odds(x: Array, member: Array, groups: Array, owners: Array, seed: int) -> _Odds:
    """Regression on membership gives the kernel its shape; the binomial evidence gives it its size."""
    sites = Sites.collapse(x, member, groups)
    shape = fit_process(sites, owners, seed).kernel
    _, site, counts = distinct_sites(x, groups)
    shares = replace(sites, y=np.bincount(site, member) / counts, counts=counts)
    offset = float(ndtri((member.sum() + 0.5) / (len(member) + 1)))
    few = shares.thinned(_MOST_FOR_CHOOSING)
    grouped = len(np.unique(groups)) < len(groups)

    def plausibility(sizes: tuple[float, float]) -> float:
        return (
            propagated(_sized(shape, few.x, *sizes), few, offset)[1] - 0.5 * (np.log(sizes[0] / 1.5) / 2) ** 2
        )

    kernel = _sized(shape, few.x, *max(product(_SIGNALS, _GROUPS if grouped else (0.0,)), key=plausibility))
    process = conditioned(kernel, propagated(kernel, shares.thinned(_MOST_PROPAGATED), offset)[0])
    for _ in range(2 if len(shares) > _MOST_PROPAGATED else 0):
        mean, variance = process.mean(shares.x), process.variance(shares.x) + kernel.group
        process = conditioned(kernel, observed_near(shares, mean, variance, offset))
    return _Odds(offset=offset, process=process)


def _sized(shape: Kernel, x: Array, signal: float, group: float) -> Kernel:
    gain = signal / (shape.diagonal(x).mean() - shape.variances[0])
    variances = np.r_[0.5 + signal / 2, gain * shape.variances[1:]]
    return shape.replace(variances=variances, amplitude=gain * shape.amplitude, group=group, noise=1)
