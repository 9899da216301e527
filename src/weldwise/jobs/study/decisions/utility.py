"""How good a setting would be, in each of many truths that the model still allows."""

from collections.abc import Callable

import numpy as np
from scipy.special import ndtr, ndtri

from weldwise.jobs.study.goals.kinds import Aim, Goals, Spec
from weldwise.jobs.study.goals.quantities import Classes, Known, Response
from weldwise.jobs.study.predictions.outlook import Outlook
from weldwise.learn.frozen import Array

# For the header of a response, standard normal draws that broadcast to (truths, rows).
Draws = Callable[[str], Array]

# With all of its doubt, the search spends the few welds that a shop can afford on the corners of the ranges.
_DOUBT_USED = 0.7
_LEAST_SCATTER = 0.02


def utility(goals: Goals, outlook: Outlook, draws: Draws) -> Array:
    """(truths, rows): the chance of meeting the specs times the desirability.

    Both have long tails, so that settings rank even where all miss by far. Specs on settings are left out.
    """
    total = np.ones((1, len(outlook.x)))
    for spec in goals.specs:
        if not isinstance(spec.quantity, Known):
            total = total * _chance(spec, outlook, _truths(spec, outlook, draws)) ** spec.importance
    for aim in goals.aims:
        power = aim.weight * aim.importance / sum(other.importance for other in goals.aims)
        total = total * _soft_ramp(aim, _truths(aim, outlook, draws)) ** power
    return np.nan_to_num(total)


def _truths(goal: Spec | Aim, outlook: Outlook, draws: Draws) -> Array:
    """Possible long-run values of the goal's quantity: for a class, its rate."""
    match goal.quantity:
        case Response(header=header, index=index):
            forecast = outlook.forecast
            variance = (forecast.scale[..., index] ** 2 - forecast.noise[..., index] ** 2).mean(axis=1)
            doubt = _DOUBT_USED * np.sqrt(np.maximum(variance, 0))
            return outlook.values(goal).mean(axis=1) + doubt * draws(header)
        case Classes(header=header):
            # Rates scattered on the probit scale, whose mean is the predicted chance.
            chance = np.clip(outlook.values(goal).mean(axis=1), 1e-6, 1 - 1e-6)
            return ndtr(np.sqrt(2) * ndtri(chance) + draws(header))
    return outlook.values(goal).mean(axis=1)


def _chance(spec: Spec, outlook: Outlook, truths: Array) -> Array:
    if not isinstance(spec.quantity, Response):
        return truths
    noise = outlook.forecast.noise[..., spec.quantity.index]
    variance = (noise**2).mean(axis=1) + outlook.values(spec).var(axis=1)
    scatter = np.maximum(np.sqrt(variance), _LEAST_SCATTER * spec.spread)
    low, high = (limit.mean(axis=1) for limit in outlook.limits(spec))
    above, below = (np.clip(margin / scatter, -1e4, 1e4) for margin in (truths - low, high - truths))
    # Student's t with two degrees of freedom.
    return np.maximum(above / np.sqrt(2 + above**2) + below / np.sqrt(2 + below**2), 0) / 2


def _soft_ramp(aim: Aim, truths: Array) -> Array:
    """A ramp that the user did not end goes on rising, since a new weld may beat the best so far."""
    progress = aim.progress(truths)
    if aim.has_limits:
        progress = np.minimum(progress, 1 + 0.01 * (progress - 1))
    return (progress + np.sqrt(progress**2 + 0.01)) / 2
