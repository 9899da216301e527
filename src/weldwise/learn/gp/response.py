"""One response's model in its own units, and how it is fitted."""

import numpy as np

from weldwise.learn.frozen import Array, Frozen
from weldwise.learn.gp.averaging import averaged_process
from weldwise.learn.gp.blending import Blend, checked_blend
from weldwise.learn.gp.inputs import REACH
from weldwise.learn.gp.mode import likeliest_kernel
from weldwise.learn.gp.process import Process
from weldwise.learn.gp.sites import Sites
from weldwise.learn.gp.solving import conditioned

MOST_AVERAGED = 64
# One typical kernel is surer than the many that it stands for, and most so where chance patterns abound.
_DOUBT, _DOUBT_IF_ALL_NOISE = 1.2, 3.6


class Response(Frozen):
    """The mean is `centre + spread * blend.mix(process.mean(x), x)`."""

    centre: float
    spread: float
    process: Process
    blend: Blend

    def mean(self, x: Array) -> Array:
        return self.centre + self.spread * self.blend.mix(self.process.mean(x), x)

    def mean_and_scale(self, x: Array, unbounded: Array) -> tuple[Array, Array]:
        """`unbounded` holds the rows of `x` as they were before being brought within reach of the runs."""
        smooth = self.process.mean(x)
        mean = self.blend.mix(smooth, x)
        beyond = (x != unbounded).any(axis=1)
        if beyond.any():
            smooth[beyond] = self.process.mean(unbounded[beyond])
        # Wherever the mean departs from the process's own, either could be right.
        variance = self.blend.doubt * self.process.variance(unbounded) + (mean - smooth) ** 2
        return self.centre + self.spread * mean, self.spread * np.sqrt(variance + self.blend.noise)

    @property
    def noise(self) -> float:
        return self.spread * self.blend.noise**0.5


def fit_response(sites: Sites, owners: Array, seed: int) -> Response:
    process = fit_process(sites, owners, seed)
    margin, noise = REACH * np.ptp(sites.y), process.kernel.noise + process.kernel.group
    # A width, depth or strength that was never negative will not become so.
    zero, lowest = -sites.centre / sites.spread, sites.y.min()
    blend = Blend(
        low=max(lowest - margin, zero if lowest >= zero else -np.inf),
        high=sites.y.max() + margin,
        doubt=np.interp(noise, [0, 1], [_DOUBT, _DOUBT_IF_ALL_NOISE]),
        noise=noise,
        dof=2 + len(sites) / 2,
    )
    if len(sites) > MOST_AVERAGED:
        blend = checked_blend(blend, process.kernel, sites, seed)
    return Response(centre=sites.centre, spread=sites.spread, process=process, blend=blend)


def fit_process(sites: Sites, owners: Array, seed: int) -> Process:
    if len(sites) <= MOST_AVERAGED:
        return averaged_process(sites, owners, np.random.default_rng(seed))
    return conditioned(likeliest_kernel(sites, owners), sites)
