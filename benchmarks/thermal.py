"""The default thermal model beside the published LSTM and the mean profile, on simulated seams only.

Each model learns from nine welds, and is scored on 45 others. Times are CPU seconds on one core.
`--lstm NAME...` adds the full-size LSTM on those seams, at several minutes each.
"""

import argparse
import logging
import time

import numpy as np
import pandas as pd
import thermal_seams
from threadpoolctl import threadpool_limits

from weldwise import thermal
from weldwise.files.tables import read_table
from weldwise.jobs.thermal.alignment import align
from weldwise.jobs.thermal.models import METHODS
from weldwise.jobs.thermal.pairing import pair_tables
from weldwise.learn.registry import configured

SEAMS = ("nickel", "steel", "aluminium", "drawn")
TEST_TRIALS = 5


def seams(name, seed):
    """(profiles, hardness with its truth), with names that no other seed gives."""
    if name in ("nickel", "steel"):
        trial = thermal.simulate(name, seed=seed)
        tables = trial.profiles, trial.hardness.join(trial.truth)
    else:
        tables = getattr(thermal_seams, name)(seed)
    return [
        t.assign(**{name: f"{seed}/" + t[name] for name in ("section", "weld") if name in t}) for t in tables
    ]


def joined(name, seeds):
    trials = [seams(name, seed) for seed in seeds]
    return [pd.concat(parts, ignore_index=True) for parts in zip(*trials, strict=True)]


def timed(work):
    start = time.process_time()
    return work(), time.process_time() - start


def at_indents(hardness, curves):
    """`curves` gives each section's (positions, values)."""
    indents = hardness.groupby("section", sort=False)["position (mm)"]
    return np.concatenate([np.interp(places, *curves[section]) for section, places in indents])


def errors(hardness, predicted):
    """`excess` is the error above the scatter of the indents. A model that is blind to local
    changes has a `local error` of at least the `local change`.
    """
    measured, true = hardness["hardness (HV)"], hardness["true"]
    change = true - hardness["undisturbed"]
    local = change.abs() > 2 * (measured - true).std()
    return {
        "rmse": np.sqrt(np.mean((predicted - measured) ** 2)),
        "excess": np.sqrt(np.mean((predicted - true) ** 2)),
        "local error": np.sqrt(np.mean((predicted - true)[local] ** 2)),
        "local change": np.sqrt(np.mean(change[local] ** 2)),
    }


def product(name, training, profiles, hardness):
    """Through the public functions, from tables to tables, with validation included in the training."""
    model, training_time = timed(lambda: thermal.train(*training, model=name))
    highest = hardness.groupby("section", sort=False)["hardness (HV)"].max()
    prediction = thermal.predict(model, profiles)
    _, predicting_time = timed(lambda: [model.estimate(batch) for batch in batches(prediction.profiles)])
    by_section = prediction.table.groupby("section", sort=False)
    predicted, low, high = (
        at_indents(
            hardness, {s: (rows["position (mm)"], rows[f"hardness (HV) {part}"]) for s, rows in by_section}
        )
        for part in ("predicted", "low", "high")
    )
    summary = prediction.summary.set_index("section")
    lowest = hardness.groupby("section", sort=False)["hardness (HV)"].min()
    familiar = summary["unfamiliar"] == ""
    return errors(hardness, predicted) | {
        "band covers": hardness["hardness (HV)"].between(low, high).mean(),
        "over bound": (highest > summary["highest bound"])[familiar].mean(),
        "under bound": (lowest < summary["lowest bound"])[familiar].mean(),
        "unfamiliar": 1 - familiar.mean(),
        "train s": training_time,
        "predict ms": 1000 * predicting_time / len(summary),
    }, prediction.profiles


def lstm(training, profiles, hardness, settings):
    """One training run on all nine welds, without the three more that validation takes."""
    examples = pair_tables(*map(read_table, training)).examples
    (learn,) = configured(METHODS, "lstm", settings).candidates(examples, 0).values()
    sensor, training_time = timed(lambda: learn(examples))

    def predict():
        curves = {}
        for batch in batches(profiles):
            aligned = align(batch, examples.aligned.distances[-1])
            for profile, centre, values in zip(
                batch, aligned.centres, sensor.predict(aligned)[0], strict=True
            ):
                curves[profile.section] = centre + aligned.distances, values
        return curves

    curves, predicting_time = timed(predict)
    times = {"train s": training_time, "predict ms": 1000 * predicting_time / len(curves)}
    return errors(hardness, at_indents(hardness, curves)) | times


def batches(profiles):
    return [profiles[start : start + 64] for start in range(0, len(profiles), 64)]


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--seams", nargs="+", choices=SEAMS, default=SEAMS)
    parser.add_argument("--lstm", nargs="*", choices=SEAMS, default=())
    parser.add_argument("--set", nargs="*", default=(), metavar="NAME=VALUE", help="settings of the LSTM")
    parser.add_argument("--trials", type=int, default=1, help="trials of nine welds to learn from")
    parser.add_argument("--seed", type=int, default=100)
    options = parser.parse_args()
    logging.disable(logging.WARNING)
    rows = {}
    for name in options.seams:
        training = joined(name, [options.seed + 100 * number for number in range(options.trials)])
        profiles, hardness = joined(name, [options.seed + 1 + number for number in range(TEST_TRIALS)])
        for model in ("auto", "mean"):
            rows[name, model], read = product(model, training, profiles, hardness)
        if name in options.lstm:
            rows[name, "lstm"] = lstm(training, read, hardness, dict(item.split("=") for item in options.set))
    print("Simulated seams")
    print(pd.DataFrame(rows).T.to_string(float_format="{:.3f}".format, na_rep=""))


if __name__ == "__main__":
    with threadpool_limits(1):
        main()
