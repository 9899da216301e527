"""How well the model does on welds that it did not see, and what to know before trusting it."""

from collections.abc import Iterator

import numpy as np
import pandas as pd

from weldwise.jobs.spot.judges.labels import LabelJudge
from weldwise.jobs.spot.judges.numbers import LEVEL, NumberJudge
from weldwise.jobs.spot.judges.reference import BandJudge
from weldwise.jobs.spot.model import SpotModel
from weldwise.jobs.spot.scoring import TEST_SET, cautions, label_scores, scores
from weldwise.learn.classifiers.scores import upper_share
from weldwise.report.figure import GREY, PALETTE, Figure, line, points
from weldwise.report.page import Block, Callout, Section

_AMOUNTS = ("welds", "programs", "macro f1", "rmse", "r2", "interval ±")


def sections(model: SpotModel) -> Iterator[Section]:
    judge = model.decider
    if isinstance(judge, LabelJudge):
        blocks = _label_blocks(model, judge)
    elif isinstance(judge, NumberJudge):
        blocks = _number_blocks(model, judge)
    else:
        blocks = _band_blocks(judge)
    warnings: list[Block] = [Callout(text) for text in cautions(model)]
    if model.simulated:
        warnings.insert(0, Callout("These welds are simulated. The scores say nothing about a real line."))
    warnings += [
        Callout(f"Left out of training as {problem}: {count} of the recorded welds.")
        for problem, count in model.left_out.items()
    ]
    yield Section("Summary", [*warnings, *blocks])


def _label_blocks(model: SpotModel, judge: LabelJudge) -> list[Block]:
    trial = judge.trials[0]
    row = label_scores(judge, trial)
    baseline = row[f"always {judge.usual}"]
    summary: list[Block] = [
        f"On {row['welds']} welds that it did not see ({trial.name}), the likeliest label is right "
        f"{row['accuracy']:.1%} of the time. Always saying “{judge.usual}” would score {baseline:.1%}."
    ]
    if judge.good is not None:
        is_bounded = row["missed at most"] <= 0.05
        summary.append(
            Callout(
                f"{row['missed defects']:.1%} of the defects passed as {judge.usual}. With 95% confidence, "
                f"at most {row['missed at most']:.1%} of such defects will. {row['review']:.1%} of all welds "
                f"went to review, and {row['false alarms']:.1%} of the good ones were rejected.",
                "good" if is_bounded else "caution",
            )
        )
    summary.append(_percentages(scores(model)))
    if trial.name == "random split":
        summary.append(
            "A random split puts welds of the same day and tips on both sides, which flatters the score. "
            "Name a column of days or tips (--group) to score on unseen ones."
        )
    return summary


def _number_blocks(model: SpotModel, judge: NumberJudge) -> list[Block]:
    trial = judge.trials[0]
    ends = np.array([trial.truth.min(), trial.truth.max()])
    traces = [
        line(ends, ends + side * judge.half_width, "", GREY, dash="dot" if side else "solid")
        for side in (-1, 0, 1)
    ]
    traces += [
        points(one.truth, one.predicted, one.name, colour)
        for one, colour in zip(judge.trials, PALETTE, strict=False)
        if one is trial or one.name == TEST_SET
    ]
    figure = Figure("Predicted against measured", traces, f"measured {judge.header}", "predicted", height=400)
    text = (
        f"On welds that it did not see ({trial.name}), the model predicts {judge.header} to within "
        f"±{judge.half_width:.3g} for {LEVEL:.0%} of them. Each prediction gets that interval."
    )
    return [text, _percentages(scores(model)), [figure]]


def _band_blocks(judge: BandJudge) -> list[Block]:
    alarms, count = int(np.count_nonzero(judge.scores > judge.limit)), len(judge.scores)
    text = (
        f"The bands are set for {judge.false_alarm:.2%} false alarms. Of {count} good welds, each held against "
        f"bands drawn without it, {alarms} fell outside. With 95% confidence, at most "
        f"{upper_share(alarms, count):.1%} of such welds will."
    )
    caution = Callout(
        "No defect was shown to this model, so the share of defects that it misses is not known."
    )
    return [text, caution]


def _percentages(table: pd.DataFrame) -> pd.DataFrame:
    table = table.dropna(axis="columns", how="all")
    shares = [header for header in table.select_dtypes("number") if header not in _AMOUNTS]
    scaled = table.assign(**{header: (100 * table[header]).round(1) for header in shares})
    return scaled.rename(columns={header: f"{header} (%)" for header in shares})
