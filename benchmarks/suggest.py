"""Welds needed to reach a spec: `suggest`, BoTorch's qLogNoisyExpectedImprovement, and a composite design.

python benchmarks/suggest.py [--seeds 10] [--peer-seeds 1] [--cache FILE]
"""

import argparse
import json
import logging
import os
import sys
import warnings
from itertools import combinations_with_replacement
from pathlib import Path

os.environ.setdefault("OMP_NUM_THREADS", "1")

import numpy as np
import pandas as pd
from peers.study import next_runs
from suggest_processes import processes

import weldwise
from weldwise.jobs.study.factors import CategoryFactor

FIRST, BATCH, MOST = 8, 2, 32


def campaign(process, propose, seed):
    """Welds until one meets the spec both as measured and in truth."""
    rng = np.random.default_rng(seed)
    first = weldwise.design("space-filling", factors=process.factor_texts, runs=FIRST, seed=seed)
    trials = process.weld(first, rng)
    while True:
        truth, measured = process.truth(trials[process.headers]), trials[process.responses].to_numpy()
        reached = bool((process.in_spec(truth) & process.in_spec(measured)).any())
        if reached or len(trials) >= MOST:
            return {"welds": len(trials), "reached": reached}
        batch = propose(process, trials, seed)
        trials = pd.concat([trials, process.weld(batch[process.headers], rng)], ignore_index=True)


def by_weldwise(process, trials, seed):
    study = weldwise.fit(trials, process.responses, factors=process.headers)
    return weldwise.suggest(study, process.goals, count=BATCH, ranges=process.factor_texts, seed=seed)


def unit_scale(process, settings):
    """The numeric factors from 0 to 1, then a column per category."""
    numeric = [(settings[f.header] - f.low) / f.span for f in process.factors if hasattr(f, "span")]
    levels = [settings[f.header] == name for f in process.factors for name in getattr(f, "levels", ())]
    return np.column_stack(numeric + levels).astype(float)


def by_botorch(process, trials, seed):
    numeric = [f for f in process.factors if not isinstance(f, CategoryFactor)]
    x, y = unit_scale(process, trials), trials[process.responses].to_numpy()
    unit = next_runs(x, y, process.limits, numeric=len(numeric), count=BATCH, seed=seed)
    chosen = {f.header: f.snap(f.low + f.span * unit[:, i]) for i, f in enumerate(numeric)}
    for category in process.factors[len(numeric) :]:
        chosen[category.header] = np.take(category.levels, unit[:, len(numeric) :].argmax(axis=1))
    return pd.DataFrame(chosen)


def composite(process, seed):
    """A face-centred design, a quadratic, and one confirmation weld where its smallest margin is largest."""

    def terms(settings):
        unit = np.column_stack([np.ones(len(settings)), unit_scale(process, settings)])
        return np.column_stack([a * b for a, b in combinations_with_replacement(unit.T, 2)])

    rng = np.random.default_rng(seed)
    trials = process.weld(weldwise.design("ccd", factors=process.factor_texts, seed=seed), rng)
    y = trials[process.responses].to_numpy()
    predicted = terms(process.settings) @ np.linalg.lstsq(terms(trials), y)[0]
    margins = np.minimum(predicted - process.limits[0], process.limits[1] - predicted) / y.std(axis=0)
    best = process.settings.iloc[[margins.min(axis=1).argmax()]]
    measured = process.weld(best, rng)[process.responses].to_numpy()
    return {
        "welds": len(trials) + 1,
        "reached": (process.in_spec(process.truth(best)) & process.in_spec(measured))[0],
    }


def peer_campaign(process, seed, cache):
    known = json.loads(cache.read_text()) if cache and cache.exists() else {}
    key = f"{process.name} {seed}"
    if key not in known:
        with warnings.catch_warnings(action="ignore"):
            known[key] = campaign(process, by_botorch, seed)
        if cache:
            cache.write_text(json.dumps(known))
    return known[key]


def compare(process, options):
    ours = pd.DataFrame(campaign(process, by_weldwise, seed) for seed in range(options.seeds))
    peer = pd.DataFrame(peer_campaign(process, seed, options.cache) for seed in range(options.peer_seeds))
    classic = pd.DataFrame(composite(process, seed) for seed in range(options.seeds))
    return {
        "suggest": ours.welds.mean(),
        "reached": ours.reached.mean(),
        "composite": classic.welds.mean(),
        "confirmed": classic.reached.mean(),
        "share": ours.welds.mean() / classic.welds.mean(),
        "suggest, peer's seeds": ours.welds[: len(peer)].mean(),
        "BoTorch": peer.welds.mean(),
        "BoTorch reached": peer.reached.mean(),
    }


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--seeds", type=int, default=4)
    parser.add_argument("--peer-seeds", type=int, default=1)
    parser.add_argument("--cache", type=Path, help="keeps BoTorch's results between runs")
    options = parser.parse_args()
    logging.disable(logging.WARNING)
    rows = {}
    for process in processes():
        rows[process.name] = compare(process, options)
        print(process.name, np.round(list(rows[process.name].values()), 2).tolist(), file=sys.stderr)
    table = pd.DataFrame(rows).T
    table.loc["mean"] = table.mean()
    print("Simulated welds until the spec is reached\n" + table.round(2).to_string())


if __name__ == "__main__":
    main()
