"""Predicted beside measured hardness, and what validation says of a trained model."""

from collections.abc import Iterator

import numpy as np
import pandas as pd

from weldwise.jobs.thermal.scores import SIMULATED_SCORES, Scores
from weldwise.report.page import Block, Callout, Section
from weldwise.report.thermal import figures
from weldwise.report.thermal.findings import findings


def summary(scores: Scores) -> Iterator[Section]:
    if model := scores.trained:
        text = (
            f"Held-out verdicts on a hardness of {model.limits}. A pass that was measured outside is false."
        )
        verdicts: list[Block] = [text, model.validation.verdicts(model.limits)] if model.limits else []
        yield Section("Summary", [*findings(model), model.scores, *verdicts])
    else:
        yield Section("Summary", [*[Callout(SIMULATED_SCORES)] * scores.simulated, scores.summary])


def profiles(scores: Scores) -> Iterator[Section]:
    shown = _best_to_worst(scores)
    if scores.trained:
        order = "From the best section to the worst, each predicted with its 90% band while its weld was held out."
        drawn = [figures.held_out_figure(scores.trained, index) for index in shown]
    else:
        order = "From the first model's best section to its worst."
        drawn = [figures.compared_figure(scores, index) for index in shown]
    yield Section("Measured and predicted", [order, drawn])


def temperatures(scores: Scores) -> Iterator[Section]:
    """Of the best, the middle and the worst section."""
    if by_name := {profile.section: profile for profile in scores.profiles}:
        shown = _best_to_worst(scores)
        names = [scores.traverses[shown[place]].section for place in figures.spread(len(shown), 3)]
        yield Section("Temperatures", [[figures.slices_figure(by_name[name]) for name in names]])


def measures(scores: Scores) -> Iterator[Section]:
    explained = (
        f"lcss counts the indents that match in order within {scores.tolerance:g}. "
        "dtw lets the profiles slide along each other; dtw 1 and dtw 5 by at most that many indents."
    )
    shown = _best_to_worst(scores)
    charts = [figures.measure_figure(scores, name, shown) for name in scores.summary.select_dtypes("number")]
    means: list[Block] = ["Means over all sections:", scores.summary] if scores.trained else []
    rows = scores.table.groupby("model", sort=False).head(figures.MOST_ROWS // len(scores.predicted))
    yield Section("Measures", [explained, *means, charts, rows])


def candidates(scores: Scores) -> Iterator[Section]:
    if model := scores.trained:
        rows = [(name, error, model.weights[name]) for name, error in model.validation.errors.items()]
        table = pd.DataFrame(rows, columns=["candidate", "held-out rmse", "weight"])
        yield Section("Candidates", ["Held-out welds decide how much each candidate counts.", table])


def _best_to_worst(scores: Scores) -> list[int]:
    errors = scores.table["mean error"].to_numpy()[: len(scores.traverses)]
    return np.argsort(errors)[figures.spread(len(errors))].tolist()
