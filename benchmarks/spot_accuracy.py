"""Errors of the default spot model against DIMD with default CatBoost.

Run: python benchmarks/spot_accuracy.py [physics] [templates] [mixed] [screws]
"""

import sys
import time
from pathlib import Path

import numpy as np
import pandas as pd
from catboost import CatBoostClassifier
from sklearn.metrics import f1_score
from spot_templates import template_welds

from weldwise.files.recordings import read_recordings
from weldwise.jobs.spot.features.dimd import Dimd
from weldwise.jobs.spot.methods import METHODS
from weldwise.jobs.spot.methods.base import Welds
from weldwise.jobs.spot.simulator import NUGGET, Simulation
from weldwise.jobs.spot.survey import survey

CURVES = Path(__file__).parents[2] / "shared" / "curves"
# The current's factor, the extra wear, and the weld time in ms.
SHIFTS = {
    "same": (1, 0, 240),
    "current -8%": (0.92, 0, 240),
    "current +8%": (1.08, 0, 240),
    "worn tips": (1, 0.6, 240),
    "320 ms": (0.96, 0, 320),
    "180 ms": (1.05, 0, 180),
}


def curves_of(recordings):
    return [weld.curve for weld in survey(recordings).welds]


def physics(count, seed, current, wear, duration):
    plan = Simulation(count=count, seed=seed, current=8 * current, wear=0.25 + wear, duration=duration)
    recordings, labels = plan.run()
    return curves_of(recordings), labels["label"].to_numpy(dtype=str)


def templates(count, seed, current, wear, duration):
    recordings, labels = template_welds(count, seed=seed, current=current, wear=wear, duration=duration)
    return curves_of(recordings), labels


def fit(name, curves, labels):
    """A function from curves to labels, and the CPU seconds that the fit took."""
    names, codes = np.unique(labels, return_inverse=True)
    started = time.process_time()
    if name == "default CatBoost":
        dimd = Dimd.fit(curves)
        peer = CatBoostClassifier(thread_count=1, verbose=0, allow_writing_files=False)
        peer.fit(dimd.rows(curves), codes)
        return lambda new: names[peer.predict(dimd.rows(new)).ravel()], time.process_time() - started
    welds = Welds(curves=curves, targets=codes, groups=np.arange(len(codes)))
    ours = METHODS[name]().train(welds, len(names))
    return lambda new: names[ours.probabilities(new).argmax(axis=1)], time.process_time() - started


def shifted(simulator):
    training = simulator(450, 100, *SHIFTS["same"])
    tests = {name: simulator(1000, seed, *shift) for seed, (name, shift) in enumerate(SHIFTS.items(), 101)}
    fit("auto", training[0][:20], training[1][:20])  # leaves the imports out of the time
    rows = {}
    for name in ("default CatBoost", "dimd-catboost", "auto"):
        predict, seconds = fit(name, *training)
        errors = {
            shift: 100 * np.mean(predict(curves) != labels) for shift, (curves, labels) in tests.items()
        }
        rows[name] = errors | {"mean shifted": np.mean(list(errors.values())[1:]), "fit (s)": seconds}
    print(f"\nErrors (%) on simulated welds: {simulator.__name__}")
    print(pd.DataFrame(rows).T.round(2).to_string())


def mixed():
    """Short, coarse logs of 90 programs, with labels that are blurred by day and by weld."""
    random, recordings, labels = np.random.default_rng(100), [], []
    for program in range(90):
        settings = {"current": random.uniform(6, 12), "duration": np.exp(random.uniform(2.3, 6.15)).clip(10)}
        welds, truth = Simulation(
            count=8, seed=program, rate=500, wear=random.uniform(0, 1.5), **settings
        ).run()
        size = truth[NUGGET] + np.random.default_rng(program // 3).normal(0, 0.4) + random.normal(0, 0.7, 8)
        recordings += welds
        labels += np.select([size < 2.5, size > 5.3], ["weak", "burnt"], "good").tolist()
    curves, labels, half = curves_of(recordings), np.array(labels), len(labels) // 2
    print("\nAccuracy on unseen days and programs: simulated, 500 Hz, 10 to 470 ms")
    for name in ("default CatBoost", "dimd-catboost", "auto"):
        predict, _ = fit(name, curves[:half], labels[:half])
        print(f"{name:17}{np.mean(predict(curves[half:]) == labels[half:]):.3f}")


def screws():
    if not CURVES.is_dir():
        print("\nThe measured curves in ../shared are absent.")
        return
    welds = survey(read_recordings(CURVES / "screw-torque.parquet")).welds
    table = pd.read_csv(CURVES / "screw-labels.csv").set_index("weld").loc[[weld.name for weld in welds]]
    curves, labels = pd.Series([weld.curve for weld in welds]), table["label"].to_numpy(dtype=str)
    guesses, seconds = labels.copy(), []
    for fold in table["fold"].unique():
        held = (table["fold"] == fold).to_numpy()
        predict, took = fit("auto", list(curves[~held]), labels[~held])
        guesses[held] = predict(list(curves[held]))
        seconds.append(took)
    print("\nMeasured torque curves, five folds by workpiece")
    score = f1_score(labels, guesses, average="macro")
    print(
        f"auto: accuracy {np.mean(guesses == labels):.4f}, macro F1 {score:.4f}, {np.median(seconds):.2f} s a fit"
    )


if __name__ == "__main__":
    parts = {
        "physics": lambda: shifted(physics),
        "templates": lambda: shifted(templates),
        "mixed": mixed,
        "screws": screws,
    }
    for part in sys.argv[1:] or parts:
        parts[part]()
