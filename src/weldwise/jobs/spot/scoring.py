"""A model's scores as tables, and its score on an independent test set."""

import math
from collections.abc import Iterable
from typing import Any

import numpy as np
import pandas as pd

from weldwise.errors import InputError
from weldwise.feedback import note, track
from weldwise.files.columns import label_key
from weldwise.files.recordings import Recording
from weldwise.jobs.spot.channels import VOLTAGE
from weldwise.jobs.spot.curve import Curve
from weldwise.jobs.spot.faults import LEAST_PEAK_VOLTS
from weldwise.jobs.spot.judges.labels import LabelJudge, Trial
from weldwise.jobs.spot.judges.numbers import NumberJudge, NumberTrial
from weldwise.jobs.spot.judges.reference import BandJudge
from weldwise.jobs.spot.labels import Labels
from weldwise.jobs.spot.model import SpotModel
from weldwise.jobs.spot.outline import Outline
from weldwise.learn.classifiers.scores import confusion, precision_recall_f1, upper_share
from weldwise.learn.frozen import Array
from weldwise.learn.validation import r_squared
from weldwise.wording import counted, listed

TEST_SET = "test set"
_CLIPPED_SHARE = 0.3
_MOST_REVIEW = 0.5
_LEAST_R2 = 0.1


def scores(model: SpotModel) -> pd.DataFrame:
    """A row for each kind of held-out welds, the headline first."""
    judge = model.decider
    if isinstance(judge, LabelJudge):
        table = pd.DataFrame([label_scores(judge, trial) for trial in judge.trials])
    elif isinstance(judge, NumberJudge):
        table = pd.DataFrame([_number_scores(judge, trial) for trial in judge.trials])
        table = table.dropna(axis="columns", how="all")
    else:
        alarms = np.mean(judge.scores > judge.limit)
        row = {"welds": len(judge.scores), "programs": len(model.bands.programs), "false alarms": alarms}
        table = pd.DataFrame([{"scored on": "held-out good welds", **row}])
    return table.assign(data="simulated") if model.simulated else table


def label_scores(judge: LabelJudge, trial: Trial) -> dict[str, Any]:
    """Accuracy is that of the likeliest label. Misses and false alarms are those of the verdicts."""
    guess = trial.chances.argmax(axis=1)
    decided = judge.is_sure(trial.chances) & ~trial.novel
    row: dict[str, Any] = {
        "scored on": trial.name,
        "welds": len(guess),
        "accuracy": np.mean(guess == trial.truth),
        "macro f1": np.nanmean(precision_recall_f1(confusion(trial.truth, guess, len(judge.labels)))[2]),
        f"always {judge.usual}": np.mean(trial.truth == judge.labels.index(judge.usual)),
        "review": np.mean(~decided),
    }
    if judge.good is not None:
        is_good, passed = trial.truth == judge.good, decided & (guess == judge.good)
        missed, defects = np.count_nonzero(passed & ~is_good), np.count_nonzero(~is_good)
        row["missed defects"] = missed / defects if defects else np.nan
        row["missed at most"] = upper_share(int(missed), int(defects))
        row["false alarms"] = np.mean((decided & ~passed)[is_good]) if is_good.any() else np.nan
    return row


def cautions(model: SpotModel) -> list[str]:
    """What a user must know before trusting this model's verdicts."""
    judge, found = model.decider, []
    if (held := model.sensors.usually_held.get(VOLTAGE, 0)) > _CLIPPED_SHARE:
        found.append(
            f"In many training welds the voltage stays at its highest for {held:.0%} of the weld or more. If it "
            "is clipped, widen its range and record them again."
        )
    if model.sensors.is_faint:
        found.append(
            f"The voltage of the training welds stays under {1000 * LEAST_PEAK_VOLTS:.0f} mV. That may be "
            "right for copper or aluminium. For steel, check the voltage's leads and unit, and record them again."
        )
    if isinstance(judge, NumberJudge) and _number_scores(judge, judge.trials[0])["r2"] < _LEAST_R2:
        found.append(
            f"On unseen welds the signals tell {judge.header} little or no better than its mean does."
        )
    return found + _label_cautions(judge) if isinstance(judge, LabelJudge) else found


def _label_cautions(judge: LabelJudge) -> list[str]:
    trial, found = judge.trials[0], []
    counts = np.bincount(trial.truth)
    if rare := [
        f"{label} ({count})" for label, count in zip(judge.labels, counts, strict=True) if count < 10
    ]:
        found.append(f"Too few welds to learn or score these labels well: {listed(rare)}.")
    if np.mean(trial.chances.argmax(axis=1) == trial.truth) <= counts.max() / counts.sum():
        found.append(
            "On unseen welds the model is right no more often than always naming the commonest label."
        )
    elif (review := label_scores(judge, trial)["review"]) > _MOST_REVIEW:
        found.append(
            f"{review:.0%} of such welds will go to review, because the signals part the labels too poorly. "
            "More labelled defects may help. A higher miss rate (--max-miss) passes more welds and more defects."
        )
    if judge.good is None:
        found.append(
            "No label is known to mean good, so missed defects are not limited. Name the label of good welds (--good)."
        )
    elif (defects := counts.sum() - counts[judge.good]) + 1 < 1 / judge.max_miss:
        found.append(
            f"A miss rate of {judge.max_miss:.1%} can be shown with {math.ceil(1 / judge.max_miss) - 1} "
            f"defective welds, and there are {defects}."
        )
    return found


def tested(model: SpotModel, recordings: Iterable[Recording], labels: Labels, seen: Array) -> SpotModel:
    """`model` with one more trial. `seen` holds the training welds' `Outline.vector`s."""
    judge = model.decider
    if isinstance(judge, BandJudge) or model.novelty is None:
        raise InputError("A test set needs a model trained on labels. Use spot classify to try a band.")
    curves, values = _test_welds(model, recordings, labels)
    vectors, known = [Outline.of(curve).vector for curve in curves], {row.tobytes() for row in seen}
    if repeats := sum(vector.tobytes() in known for vector in vectors):
        raise InputError(f"{repeats} of the test welds are training welds too. Test on other welds.")
    trial: Trial | NumberTrial
    if isinstance(judge, NumberJudge):
        predicted = judge.gauge.predict(judge.gauge.features.rows(curves))
        trial = NumberTrial(name=TEST_SET, truth=np.array(values, dtype=float), predicted=predicted)
    else:
        codes = {label_key(label): code for code, label in enumerate(judge.labels)}
        if unknown := [value for value in values if label_key(str(value)) not in codes]:
            raise InputError(
                f"{labels.table.source} has the label {unknown[0]!r}, and no training weld has. "
                "Train with such welds, or leave their labels empty."
            )
        trial = Trial(
            name=TEST_SET,
            truth=np.array([codes[label_key(str(value))] for value in values]),
            chances=judge.chances(judge.labeller.features.rows(curves)),
            novel=np.array([model.novelty.is_novel(vector) for vector in vectors]),
        )
    return model.replace(decider=judge.replace(trials=(*judge.trials, trial)))


def _test_welds(
    model: SpotModel, recordings: Iterable[Recording], labels: Labels
) -> tuple[list[Curve], list[object]]:
    curves, values, left_out = [], [], 0
    for recording in track(recordings, "Reading test welds"):
        for weld in [recording] if labels.row_of(recording.name) is not None else model.welds(recording):
            row, curve = labels.row_of(weld.name), model.measure(weld)
            if row is None or not isinstance(curve, Curve) or model.sensors.fault(curve):
                left_out += 1
            else:
                curves.append(curve)
                values.append(labels.values[row])
    if not curves:
        raise InputError(f"No sound weld of the test set has a label in {labels.table.source}.")
    if left_out:
        note(f"Left out for no label, no current or a sensor fault: {counted(left_out, 'test weld')}.")
    return curves, values


def _number_scores(judge: NumberJudge, trial: NumberTrial) -> dict[str, Any]:
    errors = trial.truth - trial.predicted
    return {
        "scored on": trial.name,
        "welds": len(errors),
        "rmse": np.sqrt(np.mean(errors**2)),
        "r2": r_squared(trial.truth, trial.predicted),
        "interval ±": judge.half_width,
        # The headline's errors set the width, so they cannot test it.
        "inside interval": np.nan
        if trial is judge.trials[0]
        else np.mean(np.abs(errors) <= judge.half_width),
    }
