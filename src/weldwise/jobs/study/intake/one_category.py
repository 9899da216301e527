"""A table whose only factor is a category. No model of it can be tested, but its levels can be compared."""

from collections.abc import Iterator

import numpy as np
from scipy.special import stdtrit

from weldwise.errors import NothingLearnedError
from weldwise.jobs.study.factors import CategoryFactor
from weldwise.jobs.study.trials import Trials, level_names
from weldwise.learn.frozen import Array
from weldwise.learn.significance import one_way_anova
from weldwise.wording import counted, listed

_MOST_LEVELS = 20


def require_more_than_a_category(trials: Trials) -> None:
    """Refuse such a table, with what it does show. Replicates stay together, so each tested level is unseen."""
    factor, *others = trials.factors
    if others or not isinstance(factor, CategoryFactor):
        return
    lines = [
        f"{trials.source}: no model is fitted, because the only factor, {factor.header!r}, is a category. A model "
        "is tested on settings that it has not seen, and one category says nothing of another. For a model, vary "
        "a setting such as the current too, and name it with -f. This is what was measured:"
    ]
    for header, values in zip(trials.responses, trials.y.T, strict=True):
        lines += _averages(header, _by_level(factor, trials, values))
    for response, codes in zip(trials.classes, trials.class_codes.T, strict=True):
        lines.append(f"{response.header}:")
        for level, own in list(_by_level(factor, trials, codes).items())[:_MOST_LEVELS]:
            names, counts = np.unique(level_names(response.levels, own), return_counts=True)
            tally = listed(f"{count} × {name}" for name, count in zip(names, counts, strict=True))
            lines.append(f"  {level}: {tally}")
    raise NothingLearnedError("\n".join(lines))


def _by_level(factor: CategoryFactor, trials: Trials, values: Array) -> dict[str, Array]:
    known = ~np.isnan(values)
    found = {level: values[known & (trials.x[:, 0] == code)] for code, level in enumerate(factor.levels)}
    return {level: own for level, own in found.items() if len(own)}


def _averages(header: str, by_level: dict[str, Array]) -> Iterator[str]:
    yield f"{header}, highest average first, with the 90% range of each average:"
    for level, own in sorted(by_level.items(), key=lambda pair: -pair[1].mean())[:_MOST_LEVELS]:
        text = f"  {level}: {own.mean():.4g}"
        if np.ptp(own):
            half = stdtrit(len(own) - 1, 0.95) * own.std(ddof=1) / np.sqrt(len(own))
            text += f" ({own.mean() - half:.4g} to {own.mean() + half:.4g})"
        yield f"{text}, from {counted(len(own), 'row')}"
    if len(by_level) > _MOST_LEVELS:
        yield f"  and {len(by_level) - _MOST_LEVELS} more"
    p = one_way_anova(sorted(by_level.values(), key=len, reverse=True))
    if not any(map(np.ptp, by_level.values())) or np.isnan(p):
        yield "  The scatter between welds is unknown, so these cannot be ranked. Weld each three times or more."
    elif p < 0.05:
        yield f"  If each row is a weld of its own, they differ by more than scatter explains (ANOVA, p = {p:.1g})."
    else:
        yield f"  Scatter alone could give these differences (ANOVA, p = {p:.2f}). More welds of each would tell."
