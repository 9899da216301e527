"""A study's validation in plain sentences."""

from collections.abc import Iterator

import numpy as np

from weldwise.jobs.study.factors import CategoryFactor
from weldwise.jobs.study.study import Study
from weldwise.jobs.study.trials import Trials
from weldwise.jobs.study.trust.grades import ClassTrust, Trust
from weldwise.jobs.study.trust.region import usual_range
from weldwise.welding.units import split_header

_MOST_SUSPECTS = 6
_NOTHING = "Nothing was learned about {header}: on unseen welds the model does not clearly beat {baseline} ({score})."


def findings(study: Study) -> list[str]:
    """All that a user must hear about a newly fitted study."""
    return [*verdicts(study).values(), *suspect_runs(study)]


def verdicts(study: Study) -> dict[str, str]:
    """Each response's header with a sentence or two on whether its predictions can be trusted."""
    trials = study.trials
    numeric = {h: _verdict(h, trust) for h, trust in zip(trials.responses, study.trust, strict=True)}
    classes = zip(trials.classes, study.class_trust, strict=True)
    return numeric | {each.header: _class_verdict(each.header, trust) for each, trust in classes}


def suspect_runs(study: Study) -> Iterator[str]:
    trials = study.trials
    for header, trust, measured in zip(trials.responses, study.trust, trials.samples.y.T, strict=True):
        for index in trust.suspects[:_MOST_SUSPECTS]:
            yield (
                f"Check row {trials.rows[trials.measured[index]]}: {header} is {measured[index]:.10g}, where the "
                f"other welds suggest {_rounded(trust.low[index])} to {_rounded(trust.high[index])}. Mistyped?"
            )
        if (more := len(trust.suspects) - _MOST_SUSPECTS) > 0:
            yield f"{more} more rows of {header} are far from their prediction."
    yield from _lone_settings(trials)


def _lone_settings(trials: Trials) -> Iterator[str]:
    rows = trials.rows[trials.welded]
    for factor, values in zip(trials.factors, trials.x[trials.welded].T, strict=True):
        if np.isnan(values).all() or isinstance(factor, CategoryFactor):
            continue
        low, high = usual_range(values[~np.isnan(values)])
        for index in np.flatnonzero((values < low) | (values > high)):
            yield (
                f"Check row {rows[index]}: {factor.header} is {values[index]:.10g}, where the other welds have "
                f"{low:.10g} to {high:.10g}. Mistyped?"
            )


def _verdict(header: str, trust: Trust) -> str:
    scores, unit = trust.scores, split_header(header)[1]
    if trust.grade == "nothing":
        luck = ", which luck can give with so few settings" if scores.r2 > 0.1 else ""
        return _NOTHING.format(header=header, baseline="the average", score=f"R² {scores.r2:.2f}{luck}")
    in_unit = f" {unit}" if unit else ""
    opening = "can be trusted inside the tested region" if trust.grade == "good" else "is a rough guide only"
    text = (
        f"The model of {header} {opening}: on unseen welds it explains {min(scores.r2, 0.99):.0%} of the variation, "
        f"with a typical error of {_rounded(scores.rmse, 2)}{in_unit}."
    )
    if trust.scatter > 0:
        text += f" Welds at one setting scatter by {_rounded(trust.scatter, 2)}{in_unit}."
    if trust.widening > 1:
        text += f" Its intervals held only {scores.coverage:.0%}, so they were made {trust.widening:.1f} times as wide."
    return text


def _class_verdict(header: str, trust: ClassTrust) -> str:
    if trust.grade == "nothing":
        return _NOTHING.format(header=header, baseline="the overall rates", score=f"skill {trust.skill:.2f}")
    opening = "can be trusted inside the tested region" if trust.grade == "good" else "are a rough guide only"
    return (
        f"The chances of {header} {opening}: the likeliest class is right for {trust.accuracy:.0%} of unseen welds, "
        f"against {trust.baseline:.0%} for always naming the commonest."
    )


def _rounded(value: float, digits: int = 4) -> str:
    return np.format_float_positional(value, digits, fractional=False, trim="-")
