"""What drives each response: Shapley values per factor, in the response's own unit."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from weldwise.jobs.study.study import Study
from weldwise.jobs.study.wording import value_text
from weldwise.learn.frozen import Array
from weldwise.learn.groups import equal_rows
from weldwise.learn.shapley import Shapley, shapley_values

_MOST_EXPLAINED, _MOST_BACKGROUND = 100, 100
# Predictions that one explanation may cost.
_BUDGET = 60_000


@dataclass(frozen=True)
class Explanation:
    """Shapley values at the settings `x`, for each of the study's outputs."""

    study: Study
    x: Array
    shapley: Shapley

    @property
    def importance(self) -> Array:
        """(factors, outputs): the mean size of each factor's contribution."""
        return np.abs(self.shapley.values).mean(axis=0)

    def importance_table(self) -> pd.DataFrame:
        parts = []
        for output, sizes in zip(self.study.outputs, self.importance.T, strict=True):
            columns = {"response": output, "factor": self.study.trials.headers, "importance": sizes}
            part = pd.DataFrame(columns | {"share (%)": 100 * sizes / (sizes.sum() or 1)})
            parts.append(part.sort_values("importance", ascending=False, kind="stable"))
        return pd.concat(parts, ignore_index=True)

    def contribution_table(self, rows: Array) -> pd.DataFrame:
        """For each setting, numbered by `rows`: the average plus the contributions is the prediction."""
        factors, records = self.study.trials.factors, []
        for row, setting, by_output in zip(rows, self.x, self.shapley.values, strict=True):
            for output, base, values in zip(self.study.outputs, self.shapley.base, by_output.T, strict=True):
                for index in np.argsort(-np.abs(values), kind="stable"):
                    factor, value = factors[index], values[index]
                    shown = value_text(factor, setting[index])
                    records.append(
                        (row, output, factor.header, shown, abs(value), value, base, base + values.sum())
                    )
        headers = ["row", "response", "factor", "value", "importance", "contribution", "average", "predicted"]
        return pd.DataFrame(records, columns=headers)


def explain_study(study: Study, x: Array | None = None) -> Explanation:
    """At `x`, or at the trials themselves. A categorical response is explained as each class's chance."""
    trials, rng = study.trials, np.random.default_rng(study.seed)
    runs = trials.x[trials.welded]
    runs = rng.permutation(runs[equal_rows(runs).argsort()])
    explained = runs[:_MOST_EXPLAINED] if x is None else x
    # With many factors each pair of rows costs a walk through all of them, so fewer pairs are taken.
    affordable = max(8, _BUDGET // (2 * len(explained) * len(trials.factors)))
    background = runs[: min(_MOST_BACKGROUND, affordable)]
    found = shapley_values(study.predict_outputs, explained, background, budget=3 * _BUDGET, seed=study.seed)
    return Explanation(study, explained, found)
