"""Predicted hardness: the verdicts, the map of each seam, and single sections."""

from collections.abc import Iterator

import numpy as np
import pandas as pd

from weldwise.jobs.thermal.prediction import Prediction
from weldwise.report.page import Block, Callout, Section
from weldwise.report.thermal import figures, pictures
from weldwise.report.thermal.findings import simulated

_MOST_MAPS = 20
_SECTIONS_FOR_A_MAP = 5


def summary(prediction: Prediction) -> Iterator[Section]:
    yield Section("Summary", [*simulated(prediction.model), *_outcome(prediction), *_maps(prediction)])


def profiles(prediction: Prediction) -> Iterator[Section]:
    """The three most doubtful sections, and others from all along the seam."""
    shown = list(dict.fromkeys([*_doubtful_first(prediction)[:3], *figures.spread(len(prediction.profiles))]))
    reach = (
        f"The training traverses reached {prediction.model.reach:.1f} mm from the centre. Beyond that the "
        "band opens, and no verdict applies."
    )
    yield Section("Profiles", [reach, [figures.predicted_figure(prediction, index) for index in shown[:9]]])
    yield Section(
        "Temperatures", [[figures.slices_figure(prediction.profiles[index]) for index in shown[:3]]]
    )


def listed(prediction: Prediction) -> Iterator[Section]:
    urgent = _doubtful_first(prediction)
    repeated = ["weld", "trained on", *(["unfamiliar"] if prediction.limits else [])]
    rows = prediction.summary.iloc[sorted(urgent[: figures.MOST_ROWS])].drop(
        columns=repeated, errors="ignore"
    )
    text = "A measured traverse stays inside each bound about 19 times in 20."
    if len(urgent) > figures.MOST_ROWS:
        text += f" Only {figures.MOST_ROWS} sections are listed, with the doubtful ones taken first."
    yield Section("Sections", [text, rows])


def _doubtful_first(prediction: Prediction) -> list[int]:
    if prediction.limits:
        ranks = [("fail", "review", "pass").index(verdict) for verdict, _ in prediction.verdicts]
    else:
        ranks = [not reason for reason in prediction.estimate.unfamiliar]
    return np.argsort(ranks, kind="stable").tolist()


def _outcome(prediction: Prediction) -> list[Callout]:
    callouts = [Callout(text) for text in prediction.doubts]
    if prediction.limits:
        given = {verdict for verdict, _ in prediction.verdicts}
        tally = Callout(
            prediction.tally, "bad" if "fail" in given else "caution" if "review" in given else "good"
        )
        callouts.insert(0, tally)
    return callouts


def _maps(prediction: Prediction) -> list[Block]:
    if prediction.along is None or not np.isfinite(prediction.along).all():
        return []
    welds = pd.Series(prediction.welds or [""] * len(prediction.along))
    long = [
        item
        for item in welds.groupby(welds, sort=False).indices.items()
        if len(item[1]) >= _SECTIONS_FOR_A_MAP
    ]
    return [pictures.map_figures(prediction, sections, str(weld)) for weld, sections in long[:_MOST_MAPS]]
