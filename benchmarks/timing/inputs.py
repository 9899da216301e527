"""The inputs of the cases, each made when it is first needed. All are simulated."""

import re
import shutil
import sqlite3
from contextlib import closing
from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np
import pandas as pd
import tifffile
from line_rig import message
from peers import spot as plain_spot

import weldwise
from weldwise import line, spot, thermal
from weldwise.jobs.spot.simulator import Simulation

# Each small input's size. The large one is ten times that.
RUNS = 36, "runs"
SETTINGS = 2000, "rows"
LOG = 20_000, "rows"
WORKBOOK = 2000, "rows"
WELDS = 200, "welds"
FEW_WELDS = 60, "welds"
CSV_WELDS = 25, "welds"
FILES = 80, "files"
STORED = 10_000, "stored welds"
SEAMS = 6, "seams"
FRAMES = 360, "frames"

FACTORS = {"power (kW)": (2, 5), "speed (m/min)": (1, 4), "focus (mm)": (-3, 3), "wire (m/min)": (2, 6)}
GASES = {"Ar": 0.0, "ArHe": 0.06, "He": 0.15}
RESPONSES = ["depth (mm)", "UTS (MPa)"]
PROGRAM = {"current": 8.2, "wear": 0.4}
GUNS = 20

_MAKERS = {}
_ALWAYS_SMALL = "spot.weld", "spot.cbm", "seam.weld"


@dataclass(frozen=True)
class Inputs:
    """`inputs[name]` is the path of that input, whose size is `scale` times the small one's."""

    root: Path
    scale: int
    seed: int

    @property
    def folder(self):
        return self.root / f"{self.seed}-{self.scale}"

    def __getitem__(self, name):
        if not (path := self.folder / name).exists():
            self.folder.mkdir(parents=True, exist_ok=True)
            if name in _ALWAYS_SMALL and self.scale > 1:
                shutil.copy(replace(self, scale=1)[name], path)
            else:
                _MAKERS[name](self, path)
        return path

    def make_for(self, text):
        return [self[name] for name in re.findall(r"[\w.-]+", text) if name in _MAKERS]

    def count(self, size):
        return size[0] * self.scale


def _makes(*names):
    return lambda maker: _MAKERS.update(dict.fromkeys(names, maker))


def laser_trials(rows, seed):
    """A made-up laser weld with filler wire. A tenth of the runs repeat another."""
    random = np.random.default_rng(seed)
    table = pd.DataFrame({name: random.uniform(*ends, rows).round(1) for name, ends in FACTORS.items()})
    table["gas"] = random.choice(list(GASES), rows)
    table = table.iloc[np.arange(rows) % round(0.9 * rows)].reset_index(drop=True)
    power, speed, focus, wire = table[list(FACTORS)].to_numpy().T
    depth = 1.6 * power / speed**0.6 * np.exp(-(((focus + 0.7) / 5) ** 2)) * (1 + table["gas"].map(GASES))
    strength = 420 + 110 * np.tanh(depth - 2.5) - 25 * np.log(wire / speed / 1.7) ** 2 - 3 * depth
    table[RESPONSES] = (np.c_[depth, strength] + random.normal(0, [0.12, 7], (rows, 2))).round(2)
    return table


def raw_welds(inputs, rate, count=50):
    recordings, _ = Simulation(count=count, rate=rate, seed=inputs.seed + 1, **PROGRAM).run()
    return [{name: values.astype(np.float32) for name, values in one.channels.items()} for one in recordings]


@_makes("trials.csv", "settings.csv", "new-trials.csv", "log.csv", "german-log.csv", "log.xlsx")
def _table(inputs, path):
    sizes = {"trials": RUNS, "settings": SETTINGS, "new-trials": (4,), "log": LOG, "german-log": LOG}
    rows = inputs.count(WORKBOOK if path.suffix == ".xlsx" else sizes[path.stem])
    table = laser_trials(rows, [inputs.seed, rows])
    if path.suffix == ".xlsx":
        table.to_excel(path, index=False)
    else:
        german = {"sep": ";", "decimal": ","} if "german" in path.stem else {}
        table.drop(columns=RESPONSES if path.stem == "settings" else []).to_csv(path, index=False, **german)


@_makes("study.weld", "quadratic.weld")
def _study(inputs, path):
    model = "auto" if path.stem == "study" else path.stem
    weldwise.fit(inputs["trials.csv"], RESPONSES, model=model, output=path)


@_makes("study.joblib")
def _plain_study(inputs, path):
    from peers.study import fit

    fit(inputs["trials.csv"], path)


@_makes("signals.parquet", "labels.csv", "few-signals.parquet", "few-labels.csv")
def _signals(inputs, path):
    prefix, size = ("few-", FEW_WELDS) if path.name.startswith("few-") else ("", WELDS)
    signals, labels = (path.with_name(prefix + name) for name in ("signals.parquet", "labels.csv"))
    spot.simulate(signals, labels=labels, count=inputs.count(size), rate=25_000, seed=inputs.seed, **PROGRAM)


@_makes("signals.csv")
def _signals_as_text(inputs, path):
    spot.simulate(path, count=inputs.count(CSV_WELDS), rate=25_000, seed=inputs.seed + 2, **PROGRAM)


@_makes("spot.weld")
def _spot_model(inputs, path):
    spot.train(inputs["signals.parquet"], inputs["labels.csv"], output=path)


@_makes("spot.cbm")
def _plain_spot_model(inputs, path):
    """A fifth of CatBoost's usual trees, which makes the peer faster."""
    plain_spot.train(inputs["signals.parquet"], inputs["labels.csv"], path, iterations=200)


@_makes("weld-files")
def _archive(inputs, folder):
    """A CSV file per weld at 100 kHz. Most are hard links to the first 50, so the disk is not measured."""
    folder.mkdir()
    welds = raw_welds(inputs, 100_000)
    for number in range(inputs.count(FILES)):
        path, weld = folder / f"{number}.csv", pd.DataFrame(welds[number % len(welds)])
        if number < len(welds):
            weld.round(3).set_axis(weld.index / 100).to_csv(path, index_label="time (ms)")
        else:
            path.hardlink_to(folder / f"{number % len(welds)}.csv")


@_makes("store.db")
def _store(inputs, path, sent=400):
    """The first welds come through a service, and a tenth get a label. The others are copies, made in SQL."""
    welds = raw_welds(inputs, 5000, sent)
    with line.start(inputs["spot.weld"], db=path, port=0) as service, line.Client(service.url) as client:
        for number in range(sent):
            verdict = client.send("welds", message(welds, number, rate=5000, guns=GUNS))
            if number % 10 == 0:
                client.label(verdict["weld"], verdict["likeliest"])
    with closing(sqlite3.connect(path)) as store, store:
        for table, serial in (("welds", "seq"), ("parts", "rowid")):
            (originals,) = store.execute(f"SELECT count(*) FROM {table}").fetchone()
            names = [row[1] for row in store.execute(f"PRAGMA table_info({table})") if row[1] != "seq"]
            changed = {
                "weld": "weld || '-' || :copy",
                "part": "part || '-' || :copy",
                "time": "strftime('%Y-%m-%d %H:%M:%f000', time, -:copy || ' minutes')",
            }
            store.executemany(
                f"INSERT INTO {table} ({', '.join(names)}) SELECT "
                f"{', '.join(changed.get(name, name) for name in names)} FROM {table} WHERE {serial} <= {originals}",
                [{"copy": copy} for copy in range(1, inputs.count(STORED) // sent)],
            )


@_makes("profiles.csv", "hardness.csv", "new-profiles.csv", "new-hardness.csv")
def _seams(inputs, path):
    prefix = "new-" * path.name.startswith("new-")
    seed = inputs.seed + bool(prefix)
    trial = thermal.simulate("steel", welds=inputs.count(SEAMS), sections=5, seed=seed)
    trial.profiles.to_csv(path.with_name(f"{prefix}profiles.csv"), index=False)
    trial.hardness.to_csv(path.with_name(f"{prefix}hardness.csv"), index=False)


@_makes("seam.weld")
def _thermal_model(inputs, path):
    thermal.train(inputs["profiles.csv"], inputs["hardness.csv"], maximum=440, output=path)


@_makes("frames.tif")
def _frames(inputs, path):
    """640 × 480, in tenths of a degree. The same 30 frames come again and again."""
    weld = thermal.simulate("steel", welds=1, sections=1, seed=inputs.seed + 2).welds[0]
    recording = weld.recording(rate=2, shape=(480, 640), pixel=0.08)
    frames = [(recording.frame(index) * 10).astype(np.uint16) for index in range(30)]
    with tifffile.TiffWriter(path, bigtiff=True) as stack:
        for index in range(inputs.count(FRAMES)):
            stack.write(frames[index % len(frames)], contiguous=True)


@_makes("tig.weld")
def _example_model(inputs, path):
    weldwise.fit(Path(__file__).parents[2] / "examples" / "tig-distortion.csv", "distortion", output=path)
