"""Using a spot model, and looking at welds without one."""

from collections.abc import Iterator, Sequence
from typing import TYPE_CHECKING

import numpy as np
import pandas as pd

from weldwise.api.loading import load_as
from weldwise.api.outputs import check_outputs, written
from weldwise.api.spot.sources import Signals, recordings, with_paths
from weldwise.errors import InputError
from weldwise.feedback import note, track
from weldwise.files.atomic import PathLike
from weldwise.files.options import RecordingOptions, as_list
from weldwise.jobs.spot import explanation, scoring
from weldwise.jobs.spot.model import SpotModel
from weldwise.jobs.spot.survey import survey
from weldwise.jobs.spot.tables import check_kind, feature_table
from weldwise.jobs.spot.verdict import Verdict

if TYPE_CHECKING:
    from weldwise.report.page import Report


def classify(
    model: SpotModel | PathLike,
    signals: Signals,
    *,
    max_miss: float | None = None,
    gap_ms: float | None = None,
    output: PathLike | None = None,
    recording_options: RecordingOptions | None = None,
) -> pd.DataFrame:
    """A row for each weld: `weld`, `verdict`, `likeliest`, `confidence` and `reason`."""
    signals, paths = with_paths(signals)
    check_outputs(model, *paths, table=output)
    loaded = _loaded(model).adjusted(max_miss=max_miss, gap_ms=gap_ms)
    rows = [verdict.fields() for verdict in verdicts(loaded, signals, recording_options)]
    if not rows:
        raise InputError("The signals hold no recording.")
    return written(pd.DataFrame(rows).astype({"confidence": float}), output)


def features(
    signals: Signals,
    *,
    kind: str = "dimd",
    windows: Sequence[float] | None = None,
    gap_ms: float | None = None,
    output: PathLike | None = None,
    recording_options: RecordingOptions | None = None,
) -> pd.DataFrame:
    """Each weld's `dimd` or `multimodal` features, its physical `measures`, or its whole `curve`."""
    signals, paths = with_paths(signals)
    check_outputs(*paths, table=output)
    check_kind(kind, windows)
    found = survey(recordings(signals, recording_options), gap_ms=gap_ms)
    return written(feature_table(found.welds, kind, windows), output)


def explain(
    model: SpotModel | PathLike,
    signals: Signals | None = None,
    *,
    weld: str | Sequence[str] = (),
    recording_options: RecordingOptions | None = None,
) -> pd.DataFrame:
    """Which features matter, by mean absolute SHAP value; with `signals`, why each weld got its label."""
    loaded, wanted = _loaded(model), set(as_list(weld))
    if signals is None:
        if wanted:
            raise InputError("--weld needs the signals that hold it. Give them after the model.")
        return explanation.importance(explanation.explain(loaded))
    welds = (one for recording in recordings(signals, recording_options) for one in loaded.welds(recording))
    judged = list(loaded.judge_each(one for one in welds if not wanted or one.name in wanted))
    if missing := wanted - {verdict.weld for verdict in judged}:
        raise InputError(f"The signals have no weld {min(missing)!r}. spot classify lists their names.")
    sound = [
        (verdict, verdict.curve) for verdict in judged if verdict.curve and verdict.confidence is not None
    ]
    if not sound:
        raise InputError("No weld can be explained: each has a sensor fault or no current.")
    found = explanation.explain(loaded, [curve for _, curve in sound])
    rows = []
    for (verdict, _), values in zip(sound, found.values, strict=True):
        output = found.outputs.index(verdict.likeliest) if len(found.outputs) > 1 else 0
        known = {"weld": verdict.weld, "explains": found.outputs[output], "base": found.base[output]}
        order = np.argsort(-np.abs(values[:, output]), kind="stable")
        rows += [known | {"feature": found.topics[topic], "shap": values[topic, output]} for topic in order]
    return pd.DataFrame(rows)


def scores(model: SpotModel | PathLike) -> pd.DataFrame:
    """The model's scores on welds that it did not see, the headline first."""
    return scoring.scores(load_as(SpotModel, model))


def report(model: SpotModel | PathLike, output: PathLike | None = None) -> "Report":
    """The model's report, which is also written as HTML if `output` is given."""
    from weldwise.report.spot import spot_report

    check_outputs(model, report=output)
    page = spot_report(load_as(SpotModel, model))
    if output is not None:
        page.save(output)
    return page


def verdicts(model: SpotModel, signals: Signals, options: RecordingOptions | None) -> Iterator[Verdict]:
    """The verdicts of `classify`, each with its curve."""
    read = track(recordings(signals, options), "Judging welds")
    return model.judge_each(weld for recording in read for weld in model.welds(recording))


def _loaded(model: SpotModel | PathLike) -> SpotModel:
    loaded = load_as(SpotModel, model)
    if loaded.simulated and loaded is not model:
        note(f"{model} was trained on simulated welds. Do not judge real parts with it.")
    return loaded
