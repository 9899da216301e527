"""The trials themselves: a summary of each column, and their correlations."""

from collections.abc import Iterator

import numpy as np
import pandas as pd

from weldwise.jobs.study.trials import Trials
from weldwise.report.figure import BLUE, ORANGE, Figure
from weldwise.report.page import Section
from weldwise.report.study.analysis import Analysis
from weldwise.wording import listed

_CORRELATION_ROWS = 20_000


def sections(analysis: Analysis) -> Iterator[Section]:
    trials = analysis.study.trials
    yield Section("The data", [*trials.notes, _summary(trials), _correlations(trials)])


def _summary(trials: Trials) -> pd.DataFrame:
    records, roles = (
        [],
        dict.fromkeys(trials.headers, "factor") | dict.fromkeys(trials.conditions, "condition"),
    )
    for header, column in trials.frame().iloc[trials.welded].items():
        role = roles.get(str(header), "response")
        record = {"column": header, "role": role, "rows": column.count(), "distinct": column.nunique()}
        if column.dtype.kind == "f":
            record |= {
                "min": column.min(),
                "mean": column.mean(),
                "max": column.max(),
                "std dev": column.std(),
            }
        else:
            record["categories"] = listed(sorted(column.dropna().unique()), 6)
        records.append(record)
    table = pd.DataFrame(records)
    return table[sorted(table.columns, key=lambda name: name == "categories")]


def _correlations(trials: Trials) -> list[Figure]:
    rows = trials.welded[:: -(-len(trials.welded) // _CORRELATION_ROWS)]
    matrix = trials.frame().iloc[rows].select_dtypes("number").corr(min_periods=5)
    if len(matrix) < 2:
        return []
    few = len(matrix) <= 12
    cells = {
        "type": "heatmap",
        "x": matrix.columns,
        "y": matrix.columns,
        "z": np.round(matrix.to_numpy(), 2) + 0.0,
    }
    cells |= {
        "zmin": -1,
        "zmax": 1,
        "colorscale": [[0, BLUE], [0.5, "white"], [1, ORANGE]],
        "xgap": 1,
        "ygap": 1,
    }
    cells |= {"colorbar": {"thickness": 10, "outlinewidth": 0}, "texttemplate": "%{z:.2f}" if few else None}
    axis = {"type": "category", "showgrid": False, "dtick": 1}
    figure = Figure(
        "Correlations",
        [cells],
        layout={"xaxis": axis, "yaxis": axis | {"autorange": "reversed"}},
        caption="Where two factors are strongly correlated, the trials cannot tell their effects apart.",
        wide=True,
        height=min(160 + (40 if few else 18) * len(matrix), 1200),
    )
    return [figure]
