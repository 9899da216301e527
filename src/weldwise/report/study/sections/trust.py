"""The scores on unseen welds, and the residuals."""

from collections.abc import Iterator

import numpy as np

from weldwise.jobs.study.study import Study
from weldwise.jobs.study.trust.findings import suspect_runs
from weldwise.report.page import Block, Callout, Section
from weldwise.report.study.analysis import Analysis
from weldwise.report.study.validation import validation_figures

_TITLES = {"r2": "R²", "rmse": "RMSE", "mae": "MAE", "mape": "MAPE (%)", "coverage": "inside 90% interval"}


def sections(analysis: Analysis) -> Iterator[Section]:
    yield Section("Can it be trusted?", list(_blocks(analysis.study)))


def _blocks(study: Study) -> Iterator[Block]:
    yield (
        "Each weld was predicted by a model fitted without it and without its replicates. Errors are in each "
        "response's own unit. No model can do better than the scatter between replicates."
    )
    table = study.scores.dropna(axis=1, how="all")
    if "coverage" in table:
        table["coverage"] = [None if np.isnan(share) else f"{share:.0%}" for share in table["coverage"]]
    yield table.rename(columns=_TITLES)
    if suspects := list(suspect_runs(study)):
        yield Callout("\n".join(suspects))
    for response in range(len(study.trials.responses)):
        yield validation_figures(study, response)
