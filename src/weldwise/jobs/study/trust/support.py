"""Where a study's predictions rest on welds: in the tested region, and clear of welds that gave no result."""

from collections.abc import Iterator

import numpy as np

from weldwise.jobs.study.trials import Trials, spread_sample
from weldwise.jobs.study.trust.region import Region, nearest_distance
from weldwise.jobs.study.wording import setting_text
from weldwise.learn.frozen import Array
from weldwise.learn.groups import distinct_rows, equal_rows
from weldwise.wording import counted, listed, rows_text

_COVER_CASES, _ENOUGH_COVER = 8, 0.75


class Support:
    """Judged along the factors marked in `judged`. Responses measured on different rows have own regions.

    `doubted` (rows,) marks runs on which no recommendation may rest.
    """

    def __init__(self, trials: Trials, judged: Array, doubted: Array) -> None:
        measured = np.packbits(~np.isnan(trials.results).T, axis=1)
        row_sets = [
            np.flatnonzero(np.unpackbits(bits)) for bits in {b.tobytes(): b for b in measured}.values()
        ]
        self._regions = [Region(trials.factors, trials.x[rows], judged) for rows in row_sets]
        self._place = self._regions[0].place
        self._conditions = None if judged.all() else _ConditionCover(trials, judged)
        self._blank = self._sides(trials.x, trials.blank_settings)
        self._doubted = self._sides(trials.x, doubted)

    def outside(self, x: Array) -> Array:
        """(rows,) 0 inside the tested region, and growing with the distance from it."""
        excess = np.maximum.reduce([region.excess(x) for region in self._regions])
        return excess + self._uncovered(x) + self._nearer(x, *self._doubted)

    def near_blank(self, x: Array) -> Array:
        """(rows,) above 0 where the nearest trial is a setting whose results are mostly blank."""
        return self._nearer(x, *self._blank)

    def marks(self, x: Array) -> list[str]:
        """Per row, why its prediction is in doubt, or nothing."""
        doubts = {
            "nearest to a setting with blank results": self.near_blank(x),
            "nearest to a run that may be mistyped": self._nearer(x, *self._doubted),
            "tested under only some of the conditions": self._uncovered(x),
        }
        marks = np.maximum.reduce([region.marks(x) for region in self._regions])
        for text, amount in doubts.items():
            marks[(amount > 0) & (marks == "")] = text
        return marks.tolist()

    def _sides(self, x: Array, shunned: Array) -> tuple[Array, Array]:
        """The places of the shunned runs, and of the others if they are needed."""
        return self._place(_distinct(x[shunned])), self._place(_distinct(x[~shunned & shunned.any()]))

    def _nearer(self, x: Array, shunned: Array, others: Array) -> Array:
        """(rows,) how much nearer the nearest shunned run is than any other."""
        if not len(shunned):
            return np.zeros(len(x))
        if not len(others):
            return np.ones(len(x))
        points = self._place(x)
        return np.maximum(nearest_distance(points, others) - nearest_distance(points, shunned), 0)

    def _uncovered(self, x: Array) -> Array:
        return self._conditions.shortfall(x) if self._conditions else np.zeros(len(x))


class _ConditionCover:
    """Under how many of the trials' varying conditions a setting lies in the tested region."""

    def __init__(self, trials: Trials, judged: Array) -> None:
        runs = trials.x[trials.welded]
        self._judged, self._cases = judged, spread_sample(runs, ~judged, _COVER_CASES)
        self._region = Region(trials.factors, runs, np.ones_like(judged))
        # Where conditions and settings changed together, even the best run is covered only in part.
        self._needed = min(_ENOUGH_COVER, self._cover(spread_sample(runs, judged, 100)).max())

    def shortfall(self, x: Array) -> Array:
        return np.maximum(self._needed - self._cover(x), 0)

    def _cover(self, x: Array) -> Array:
        cases = np.where(self._judged, x[:, None], self._cases).reshape(-1, x.shape[1])
        return (self._region.excess(cases) == 0).reshape(len(x), -1).mean(axis=1)


def blank_warning(trials: Trials) -> Iterator[str]:
    rows = np.flatnonzero(trials.blank_settings)
    if not len(rows):
        return
    settings = equal_rows(trials.set_values[rows])
    members = [rows[settings == label] for label in list(dict.fromkeys(settings))[:6]]
    if len(trials.factors) <= 8 and settings.max() < 6:
        named = (
            f"{setting_text(trials.factors, trials.set_values[m[0]])} ({rows_text(trials.rows[m])})"
            for m in members
        )
        where = listed(named, separator="; ")
    else:
        where = rows_text(trials.rows[rows])
    yield (
        f"Results are mostly blank at {counted(settings.max() + 1, 'setting')}: {where}. "
        "Those welds may have failed, so nothing near them is recommended. "
        "Confirm that with --blanks failed, or lift it with --blanks untested."
    )


def _distinct(x: Array) -> Array:
    return x[distinct_rows(x)]
