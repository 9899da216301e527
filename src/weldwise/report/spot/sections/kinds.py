"""The curves of each kind of weld, their wavelet energies and the PCA map."""

from collections.abc import Iterator

import numpy as np

from weldwise.jobs.spot.channels import channel_name
from weldwise.jobs.spot.curve import Curve
from weldwise.jobs.spot.features.dimd import Dimd
from weldwise.jobs.spot.features.multimodal import SUB_BANDS, Multimodal, wavelet_energies
from weldwise.jobs.spot.judges.labels import LabelJudge
from weldwise.jobs.spot.model import SpotModel
from weldwise.learn.classifiers.ensembles import Components
from weldwise.report.figure import Figure, Trace, line, points
from weldwise.report.page import Section
from weldwise.report.spot.curves import TIME, colours

_FAINT_CURVES = 8
_SYMBOLS = ("circle", "square", "diamond", "cross", "triangle-up", "x", "star")


def sections(model: SpotModel) -> Iterator[Section]:
    curves, labels = model.examples.curves, np.array(model.examples.labels)
    learnt = model.decider.labeller.features if isinstance(model.decider, LabelJudge) else None
    dimd = learnt if isinstance(learnt, Dimd) else Dimd.fit(curves)
    features = Multimodal(channels=model.examples.headers).rows(curves)
    # A second column of zeros stands in where the features have fewer than two directions.
    places = np.pad(Components.fit(features)(features), [(0, 0), (0, 2)])
    steps, energies, dots = [], [], []
    for number, (label, colour) in enumerate(colours(model).items()):
        rows = np.flatnonzero(labels == label)
        own = [curves[row] for row in rows]
        steps += _class_traces(own, dimd, label, colour)
        energy = np.array([wavelet_energies(curve.values[curve.main]) for curve in own])
        share = np.median(100 * energy / energy.sum(axis=1, keepdims=True).clip(1e-30), axis=0)
        energies.append(
            {"type": "bar", "x": SUB_BANDS, "y": share, "name": label, "marker": {"color": colour}}
        )
        dots.append(
            points(places[rows, 0], places[rows, 1], label, colour, symbol=_SYMBOLS[number % len(_SYMBOLS)])
        )
    name = channel_name(dimd.channel)
    by_class = Figure(
        f"The {name} of each kind of weld",
        steps,
        TIME,
        dimd.channel,
        wide=True,
        height=420,
        caption="Thin lines are single welds. The steps are each kind's median in the DIMD windows.",
    )
    wavelets = Figure(
        f"Wavelet energies of {name}",
        energies,
        "db4 band",
        "median share (%)",
        {"yaxis": {"type": "log", "dtick": 1}},
        caption="A3 is the slow trend, and D1 the fastest detail. A sudden drop raises the detail bands.",
    )
    pca = Figure(
        "PCA map",
        dots,
        "first component",
        "second component",
        caption="The multimodal features, after the Pearson filter. Welds that lie close look alike.",
    )
    yield Section("Curves", [[by_class], [wavelets, pca]])


def _class_traces(curves: list[Curve], dimd: Dimd, label: str, colour: str) -> list[Trace]:
    faint = [
        line(curve.ms, curve.values[dimd.channel], "", colour, width=0.7)
        | {"opacity": 0.35, "hoverinfo": "skip"}
        for curve in curves[:_FAINT_CURVES]
    ]
    count = int(np.count_nonzero(dimd.edges[:-1] < 1000 * np.median([curve.duration for curve in curves])))
    medians = np.median(dimd.rows(curves), axis=0)[:count]
    steps = line(dimd.edges[: count + 1], np.r_[medians, medians[-1]], label, colour, shape="hv", width=2.5)
    return [trace | {"legendgroup": label} for trace in (*faint, steps)]
