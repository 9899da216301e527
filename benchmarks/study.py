"""The study's optimiser beside pyswarms, and its promises against a known truth.

Usage: study.py [PART...], from: swarm, window, noise.
"""

import contextlib
import runpy
import sys
from itertools import product
from pathlib import Path

import numpy as np
import pandas as pd
from peers import study as plain
from scipy.stats import norm

import weldwise
from weldwise.feedback import Silent, listening
from weldwise.files.tables import read_table
from weldwise.jobs.study.decisions.problem import Problem
from weldwise.jobs.study.settings import read_settings

EXAMPLES = Path(__file__).resolve().parents[1] / "examples"
TIG, STIR = EXAMPLES / "tig-distortion.csv", EXAMPLES / "fsw-simulated.csv"


def swarm():
    tig, stir = weldwise.fit(TIG, "distortion"), weldwise.fit(STIR, ["UTS", "hardness"])
    yield _against_pyswarms("TIG", tig, ["min distortion"])
    yield _against_pyswarms("simulated FSW", stir, ["max UTS"])
    yield _against_pyswarms("simulated FSW", stir, ["max UTS 200..250", "hardness=47..52..58"])


def _against_pyswarms(name, study, goals, seeds=10):
    """Both search the whole ranges on the same steps."""
    problem = Problem.of(study, goals, extrapolate=True)
    aims, axes = problem.goals.aims, len(problem.space.free)

    def merit(x):
        predicted = study.predict(x)
        progress = np.column_stack([aim.progress(predicted[:, aim.quantity.index]) for aim in aims])
        return progress[:, 0] if len(aims) == 1 else problem.goals.desirability(progress)

    def theirs(seed):
        np.random.seed(seed)
        return -plain.swarm(lambda unit: -merit(problem.space.decode(unit)), np.zeros(axes), np.ones(axes))[0]

    def ours(seed):
        best = weldwise.optimize(study, goals, extrapolate=True, seed=seed)
        return merit(read_settings(read_table(best.head(1)), study.trials.factors))[0]

    own, peer = (np.mean([search(seed) for seed in range(seeds)]) for search in (ours, theirs))
    return {"case": f"{name}: {'; '.join(goals)}", "objective": own, "pyswarms' objective": peer}


def window():
    """Simulated friction stir welds: fit fresh trials, draw a 90% window, and weld inside it."""
    process = runpy.run_path(str(EXAMPLES / "simulate_fsw.py"))
    for (kind, runs), least in product([("ccd", None), ("space-filling", 40)], [205, 220]):
        means, worsts = [], []
        for seed in range(15):
            plan = weldwise.design(kind, factors=process["FACTORS"], runs=runs, seed=seed).dropna(
                axis="columns"
            )
            study = weldwise.fit(plan.join(process["weld"](plan, seed)), ["UTS", "hardness"])
            with contextlib.suppress(weldwise.WeldwiseError):
                found = weldwise.window(study, [f"UTS>={least}", "hardness=48..60"]).set_index("factor")
                ranges = found.drop("pin")
                shares = np.r_[np.random.default_rng(seed).random((500, 4)), list(product([0, 1], repeat=4))]
                points = ranges["low"].to_numpy() + shares * (ranges["high"] - ranges["low"]).to_numpy()
                truth = process["true_results"](
                    pd.DataFrame(points, columns=ranges.index).assign(pin=found["window"]["pin"])
                )
                strength, hardness = (norm(truth[header], sd) for header, sd in process["SCATTER"].items())
                chance = strength.sf(least) * (hardness.cdf(60) - hardness.cdf(48))
                means.append(chance[:500].mean())
                worsts.append(chance.min())
        yield {
            "case": f"simulated, {len(plan)} runs ({kind}), UTS>={least}",
            "windows of 15": len(means),
            "welds in spec": np.mean(means),
            "in the worst window": np.min(means),
            "at the worst corner, mean": np.mean(worsts),
            "at the worst corner, least": np.min(worsts),
        }


def noise():
    for rows, factors in [(9, 3), (16, 5), (30, 4)]:
        learned = 0
        for seed in range(100):
            rng = np.random.default_rng(seed)
            table = (
                pd.DataFrame(rng.integers(0, 3, (rows, factors)))
                .add_prefix("x")
                .assign(y=rng.normal(size=rows))
            )
            learned += weldwise.fit(table, "y", factors=list(table.columns[:-1])).grades["y"] != "nothing"
        yield {"case": f"pure noise, {rows} runs, {factors} factors", "called learned, of 100": learned}


if __name__ == "__main__":
    parts = {part.__name__: part for part in (swarm, window, noise)}
    with listening(Silent()):
        for name in sys.argv[1:] or parts:
            print(
                pd.DataFrame(parts[name]()).to_string(index=False, float_format="{:.4g}".format), end="\n\n"
            )
