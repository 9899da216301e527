"""New welds set against what the model predicted for them."""

from collections.abc import Iterator
from dataclasses import replace

import numpy as np
import pandas as pd
from scipy.special import bdtr

from weldwise.errors import InputError
from weldwise.files.columns import labels, matching_header
from weldwise.files.tables import Table
from weldwise.jobs.study.goals.kinds import Goals
from weldwise.jobs.study.goals.quantities import Classes
from weldwise.jobs.study.intake.reading import read_trials
from weldwise.jobs.study.intake.roles import plain_header
from weldwise.jobs.study.predictions.table import DOUBT, prediction_table
from weldwise.jobs.study.settings import read_column
from weldwise.jobs.study.study import Study
from weldwise.jobs.study.trials import Trials, decode, level_names
from weldwise.learn.frozen import Array
from weldwise.learn.groups import equal_rows, join_groups
from weldwise.wording import listed

DEVIATION, INSIDE, IN_SPEC = "deviation (%)", "inside", "meets spec"
_OLD = "already in the model"
# A new weld may repeat an old one's result by chance, but not this many of them.
_FEWEST_OLD = 4


def new_results(trials: Trials, table: Table) -> dict[str, Array]:
    """The table's values of each response that it has: numbers, or class names."""
    table = replace(table, frame=table.frame.rename(columns=plain_header))
    levels = dict.fromkeys(trials.responses, ()) | {each.header: each.levels for each in trials.classes}
    found = {h: read_column(table, h, levels[h]) for h in levels if matching_header(table, h)}
    if all(np.isnan(values).all() for values in found.values()):
        raise InputError(f"{table.source} has no measured results. Fill in a column for {listed(levels)}.")
    return {h: level_names(levels[h], values) if levels[h] else values for h, values in found.items()}


def weld_numbers(table: Table) -> dict[str, Array]:
    """The column that names the new welds: a run sheet's own, or the rows of the file."""
    run = matching_header(table, "run")
    return {"run": labels(table, run).to_numpy()} if run else {"row": table.frame.index.to_numpy()}


def already_known(trials: Trials, x: Array, results: dict[str, Array]) -> Array:
    """(rows,) the welds that the model was fitted on, as when new ones are typed below the old."""
    new = pd.DataFrame(decode(trials.factors, x) | results)
    old = trials.frame().iloc[trials.welded][new.columns]
    both = pd.concat([old, new], ignore_index=True).round(9)
    welds = both.groupby(list(both.columns), dropna=False).ngroup()
    copies = np.bincount(welds[: len(old)], minlength=len(both))
    typed = welds[len(old) :]
    known = typed.groupby(typed).cumcount().to_numpy() < copies[typed]
    # Classes and coarse readings repeat often, so it takes most of the old table to show that it is there.
    return known & (known.sum() >= max(_FEWEST_OLD, 0.75 * len(old)))


def compare_results(
    study: Study, x: Array, results: dict[str, Array], numbers: dict[str, Array], level: float
) -> pd.DataFrame:
    """A row per measurement, indexed by its row of `x`. A class is `inside` if its chance was `1 - level` or more."""
    predictions, parts = prediction_table(study, x, level=level), []
    for header, measured in results.items():
        predicted = predictions[f"{header} predicted"].to_numpy()
        columns = {**numbers, **decode(study.trials.factors, x), "response": header}
        part = pd.DataFrame(columns | {"measured": measured, "predicted": predicted})
        if header in study.trials.responses:
            part["low"], part["high"] = predictions[f"{header} low"], predictions[f"{header} high"]
            part[DEVIATION] = (
                100 * (measured - predicted) / np.where(predicted == 0, np.nan, np.abs(predicted))
            )
            part[INSIDE] = (part["low"] <= measured) & (measured <= part["high"])
        else:
            chances = [
                predictions[f"{header} chance of {m}"][i] if m else np.nan for i, m in enumerate(measured)
            ]
            part["chance"], part[INSIDE] = chances, np.array(chances) >= 1 - level
        parts.append(part.assign(**{DOUBT: predictions[DOUBT]})[pd.notna(measured)])
    table = pd.concat(parts).sort_index(kind="stable")
    return table[[*table.columns.drop([INSIDE, DOUBT]), INSIDE, DOUBT]]


def with_spec_verdicts(comparison: pd.DataFrame, goals: Goals, x: Array) -> pd.DataFrame:
    if goals.aims:
        raise InputError(f"A weld is checked against specs, such as 'UTS>=220', not {goals.aims[0].text!r}.")
    verdicts = np.full(len(comparison), None)
    for spec in goals.specs:
        rows = (comparison["response"] == spec.quantity.header).to_numpy()
        if not rows.any():
            raise InputError(f"The new welds have no measurement for the spec {spec.text!r}.")
        measured = comparison["measured"].to_numpy()[rows]
        if isinstance(spec.quantity, Classes):
            verdicts[rows] = np.isin(measured, [spec.quantity.levels[code] for code in spec.accepted])
        else:
            low, high = spec.limits(x[comparison.index[rows]])
            verdicts[rows] = (low <= measured) & (measured <= high)
    checked = comparison.copy()
    checked.insert(len(checked.columns) - 1, IN_SPEC, verdicts)
    return checked


def with_old_marked(comparison: pd.DataFrame, known: Array) -> pd.DataFrame:
    return comparison.assign(**{DOUBT: comparison[DOUBT].mask(known[comparison.index], _OLD)})


def conclusions(comparison: pd.DataFrame, level: float) -> Iterator[str]:
    is_old = comparison[DOUBT] == _OLD
    if is_old.any():
        yield f"{comparison.index[is_old].nunique()} of these welds are {_OLD}. They confirm nothing, and count once."
    for header, part in comparison[~is_old].groupby("response", sort=False):
        if IN_SPEC in part and part[IN_SPEC].notna().any():
            yield f"{header}: {int(part[IN_SPEC].sum())} of {len(part)} new welds meet the spec."
        count, inside = len(part), int(part[INSIDE].sum())
        tally = f"{header}: {inside} of {count} new welds lie inside the {level:.0%} interval"
        if inside == count:
            yield f"{tally}. They agree with the model."
        elif 2 * inside > count and bdtr(inside, count, level) > 0.05:
            yield f"{tally}, which chance can explain."
        else:
            yield f"{tally}. The prediction is not confirmed. Check those welds, then refit with them (-o)."


def with_new_welds(trials: Trials, x: Array, results: dict[str, Array], source: str) -> Trials:
    """The trials and the new welds as one table, whose new rows are numbered on from the last."""
    new = pd.DataFrame(decode(trials.factors, x) | results)
    new = new[new[list(results)].notna().any(axis=1)]
    new.index = trials.rows.max() + 1 + np.arange(len(new))
    table = Table(source=f"{trials.source} and {source}", frame=pd.concat([trials.frame(), new]), notes=())
    joined = read_trials(table, responses=trials.response_headers, factors=trials.headers)
    old, added = len(trials.rows), len(joined.rows) - len(trials.rows)

    def continued(numbers: Array) -> Array:
        return np.r_[numbers, numbers.max() + 1 + np.arange(added)]

    replicates = join_groups(continued(trials.replicates), joined.replicates)
    # A planned weld that has now been made is no longer a blank.
    settings = equal_rows(joined.x)
    made = np.isin(settings[:old], settings[old:]) & ~np.isin(np.arange(old), trials.welded)
    return joined.replace(
        conditions=trials.conditions,
        steps=trials.steps,
        run_order=continued(trials.run_order),
        replicates=replicates,
        groups=join_groups(continued(trials.groups), replicates),
        blank=np.r_[trials.blank & ~made, joined.blank[old:]],
    )
