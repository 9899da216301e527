"""Predictions as a table: the settings, each response with its interval, and any doubt."""

from collections.abc import Iterator
from itertools import compress

import numpy as np
import pandas as pd

from weldwise.feedback import track
from weldwise.jobs.study.predictions.outlook import Outlook, Variation
from weldwise.jobs.study.study import Study
from weldwise.jobs.study.trials import decode, level_names
from weldwise.learn.frozen import Array
from weldwise.learn.groups import equal_rows
from weldwise.wording import listed

DOUBT = "caution"
_CHUNK = 4000


def prediction_table(
    study: Study, x: Array, *, level: float = 0.9, variation: Variation | None = None
) -> pd.DataFrame:
    """A row per row of `x` (rows, factors)."""
    variation = variation or Variation.of(study.trials)
    affected = variation.affects(x)
    chunks = [
        rows[first : first + _CHUNK]
        for rows in (np.flatnonzero(affected), np.flatnonzero(~affected))
        for first in range(0, len(rows), _CHUNK)
    ]
    parts = [
        dict(_columns(Outlook(study, x[rows], variation), level)) for rows in track(chunks, "Predicting")
    ]
    places = np.concatenate(chunks).argsort()
    results = {header: np.concatenate([part[header] for part in parts])[places] for header in parts[0]}
    return pd.DataFrame(decode(study.trials.factors, x) | results | {DOUBT: _doubts(study, x, variation)})


def _columns(outlook: Outlook, level: float) -> Iterator[tuple[str, Array]]:
    trials = outlook.study.trials
    low, high = outlook.interval(level)
    for index, header in enumerate(trials.responses):
        # A mean that the model holds at 0 comes out a rounding error away from it.
        mean = outlook.means[..., index].mean(axis=1)
        yield f"{header} predicted", np.where(np.abs(mean) < 1e-12 * np.abs(high[:, index]), 0.0, mean)
        yield f"{header} low", low[:, index]
        yield f"{header} high", high[:, index]
    for response, by_case in zip(trials.classes, outlook.probabilities, strict=True):
        chances = by_case.mean(axis=1)
        yield f"{response.header} predicted", level_names(response.levels, chances.argmax(axis=1))
        for name, chance in zip(response.levels, chances.T, strict=True):
            yield f"{response.header} chance of {name}", chance


def _doubts(study: Study, x: Array, variation: Variation) -> list[str]:
    trials = study.trials
    unlearned = [header for header, grade in study.grades.items() if grade == "nothing"]
    always = f"nothing was learned about {listed(unlearned)}" if unlearned else ""
    varied, doubts = variation.filled(x), np.empty(len(x), dtype=object)
    patterns = equal_rows(varied) if varied.any() else np.zeros(len(x), dtype=int)
    for pattern in range(patterns.max() + 1):
        rows = patterns == pattern
        blank = varied[rows.argmax()]
        lacking = [header for header in compress(trials.headers, blank) if header not in trials.conditions]
        shared = (f"no value for {listed(lacking, 3)}" if lacking else "", always)
        marks = study.support(~blank).marks(x[rows])
        texts = {mark: "; ".join(filter(None, (mark, *shared))) for mark in set(marks)}
        doubts[rows] = [texts[mark] for mark in marks]
    return doubts.tolist()
