"""Tables for the default model's benchmark, each with the splits that it is scored on."""

import json
from dataclasses import dataclass
from itertools import product
from pathlib import Path

import numpy as np
import pandas as pd
import pydoe

from weldwise.learn.groups import equal_rows, grouped_folds

SHARED = Path(__file__).parents[2] / "shared"


@dataclass
class Table:
    name: str
    x: pd.DataFrame
    y: np.ndarray
    groups: np.ndarray
    splits: list


def welding():
    for path in sorted(SHARED.glob("tables/*/about.json")):
        about = json.loads(path.read_text(encoding="utf-8"))
        rows = pd.read_csv(path.parent / "table.csv", dtype=dict.fromkeys(about["categorical"], str))
        groups, folds = pd.read_csv(path.parent / "folds.csv")[["group", "fold"]].to_numpy().T
        splits = [(np.flatnonzero(folds != fold), np.flatnonzero(folds == fold)) for fold in np.unique(folds)]
        yield Table(
            path.parent.name, rows[about["factors"]], rows[about["responses"]].to_numpy(float), groups, splits
        )


def other():
    textbook, files = SHARED / "textbook", SHARED / "files/tables"
    excel = {"engine": "calamine"}
    german = pd.read_csv(files / "german-numbers.csv", decimal=",", thousands=".")
    for name, rows, factors, responses in [
        ("chemreact", pd.read_csv(textbook / "chemreact.csv"), [0, 1, 2], [3]),
        ("derringer-suich", pd.read_csv(textbook / "derringer-suich.csv"), [0, 1, 2], [3, 4, 5, 6]),
        ("nist-ceramic", pd.read_csv(textbook / "nist-ceramic.csv"), [0, 1, 2, 3, 4], [5]),
        ("nist-cvd", pd.read_csv(textbook / "nist-cvd.csv"), [1, 2], [3, 4]),
        ("waam-bead", pd.read_excel(files / "minitab-export.xlsx", **excel), [4, 5, 6], [7, 8, 9]),
        ("waam-roughness", pd.read_excel(files / "readings-beside-mean.xlsx", **excel), [1, 2, 3], [7]),
        ("melting-zone", german, [3, 4, 11], [2]),
    ]:
        rows = rows.dropna(subset=rows.columns[responses])
        x = rows.iloc[:, factors]
        groups = equal_rows(pd.get_dummies(x).to_numpy(float))
        yield Table(name, x, rows.iloc[:, responses].to_numpy(float), groups, grouped_folds(groups, 8))


def _array(levels, *columns):
    """An orthogonal array, from each column's multiples of the two base columns."""
    return (
        2 * (np.array(list(product(range(levels), repeat=2))) @ np.array(columns).T % levels) / (levels - 1)
        - 1
    )


def _designs(rng):
    composite = pydoe.ccdesign(4, center=(3, 3), alpha="r")
    return {
        "Taguchi L9": _array(3, (1, 0), (0, 1), (1, 1)),
        "Box-Behnken, 15": pydoe.bbdesign(3, center=3),
        "half factorial, 16": pydoe.fracfact("a b c d abcd"),
        "Taguchi L25": _array(5, (1, 0), (0, 1), (1, 1), (1, 2)),
        "factorial, 27": np.array(list(product([-1.0, 0, 1], repeat=3))),
        "composite, 30": composite / composite.max(),
        "shop log, 40": np.tanh(0.6 * (rng.normal(size=(40, 6)) + rng.normal(size=(40, 1)))),
    }


def _process(coded, rng):
    """A power law, saturation, a peak, interactions or a threshold, with inert factors and at times outliers."""
    count = coded.shape[1]
    exponents = rng.normal(size=count) * (rng.random(count) < 0.75) + np.eye(count)[rng.integers(count)]
    heat = np.log1p(rng.uniform(0.1, 0.5, count) * coded) @ exponents
    heat = (heat - heat.mean()) / heat.std()
    side = 0.15 * coded @ rng.normal(size=count)
    couplings = rng.normal(size=(count, count)) * (rng.random((count, count)) < 0.35)
    y = [
        np.exp(0.4 * heat),
        np.tanh(heat + 0.7) + side,
        np.exp(-0.4 * (heat - 0.5) ** 2) + side,
        heat + 0.5 * (coded @ couplings * coded).sum(axis=1),
        np.logaddexp(0, 3 * heat) / 3 + side,
    ][rng.integers(5)]
    noise = 0.7 * rng.standard_t(3, len(y)) if rng.random() < 0.3 else rng.normal(size=len(y))
    return y / y.std() + rng.choice([0.05, 0.15, 0.3, 0.5]) * noise


def simulated(repeats=8):
    """Each design is trained on once and scored on 200 new welds at other mixes of its levels."""
    rng = np.random.default_rng(2027)
    for _ in range(repeats):
        for name, design in _designs(rng).items():
            coded = np.r_[design, np.column_stack([rng.choice(column, 200) for column in design.T])]
            x, y = pd.DataFrame(coded), _process(coded, rng)
            if name.startswith("shop"):
                x = x.mask(rng.random(x.shape) < 0.03)
            elif len(np.unique(coded[:, 1])) <= 3 and rng.random() < 0.3:
                x[1] = x[1].astype(str)
            split = np.arange(len(design)), np.arange(len(design), len(y))
            yield Table(name, x, y[:, None], equal_rows(coded), [split])


def between_levels(repeats=20):
    """Two-level designs, scored on 200 new welds anywhere between the levels."""
    rng = np.random.default_rng(2028)
    for name, generators in {"factorial, 8": "a b c", "half factorial, 16": "a b c d abcd"}.items():
        design = pydoe.fracfact(generators)
        for _ in range(repeats):
            coded = np.r_[design, rng.uniform(-1, 1, (200, design.shape[1]))]
            split = np.arange(len(design)), np.arange(len(design), len(coded))
            yield Table(name, pd.DataFrame(coded), _process(coded, rng)[:, None], equal_rows(coded), [split])
