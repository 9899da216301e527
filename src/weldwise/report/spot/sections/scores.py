"""The confusion matrix, the scores of each label, and missed defects against false alarms."""

from collections.abc import Iterator

import numpy as np
import pandas as pd

from weldwise.jobs.spot.judges.labels import LabelJudge, Trial
from weldwise.jobs.spot.model import SpotModel
from weldwise.jobs.spot.scoring import TEST_SET
from weldwise.learn.classifiers.scores import confusion, precision_recall_f1
from weldwise.report.figure import BLUE, RED, Figure, Trace, line, points
from weldwise.report.page import Section


def sections(model: SpotModel) -> Iterator[Section]:
    if isinstance(judge := model.decider, LabelJudge):
        for trial in judge.trials:
            if trial is judge.trials[0] or trial.name == TEST_SET:
                yield _class_section(judge, trial)


def _class_section(judge: LabelJudge, trial: Trial) -> Section:
    counts = confusion(trial.truth, trial.chances.argmax(axis=1), len(judge.labels))
    precision, recall, f1 = (values.round(3) for values in precision_recall_f1(counts))
    reviewed = np.bincount(trial.truth[~judge.is_sure(trial.chances) | trial.novel], minlength=len(counts))
    table = pd.DataFrame(
        {
            "label": judge.labels,
            "welds": counts.sum(axis=1),
            "precision": precision,
            "recall": recall,
            "F1": f1,
        }
        | {"sent to review": reviewed}
    )
    cells: Trace = {
        "type": "heatmap",
        "x": judge.labels,
        "y": judge.labels,
        "z": counts,
        "texttemplate": "%{z}",
    }
    cells |= {"colorscale": [[0, "#ffffff"], [1, BLUE]], "showscale": False}
    axes = {"xaxis": {"type": "category"}, "yaxis": {"type": "category", "autorange": "reversed"}}
    figures = [Figure("Confusion matrix", [cells], "likeliest label", "true label", axes)]
    if judge.good is not None and 0 < np.count_nonzero(trial.truth == judge.good) < len(trial.truth):
        figures.append(_trade_off(judge, trial))
    return Section(f"Scores: {trial.name}", [figures, table])


def _trade_off(judge: LabelJudge, trial: Trial) -> Figure:
    chance, is_good = np.where(trial.novel, 0, trial.chances[:, judge.good]), trial.truth == judge.good
    levels = np.r_[np.quantile(chance, np.linspace(0, 1, 400)), judge.good_above]
    passed = chance > levels[:, None]
    missed, stopped = 100 * passed[:, ~is_good].mean(axis=1), 100 * (~passed[:, is_good]).mean(axis=1)
    traces = [line(missed[:-1], stopped[:-1]), points(missed[-1:], stopped[-1:], "this model", RED, size=11)]
    return Figure(
        "Missed defects against false alarms",
        traces,
        "defects that pass (%)",
        "good welds that do not pass (%)",
        {"xaxis": {"range": [-0.5, max(20, 2 * missed[-1])]}},
        caption=f"A good verdict needs a confidence above {judge.good_above:.1%}. "
        "The allowed miss rate moves the point along the line. Good welds that do not pass are reviewed or rejected.",
    )
