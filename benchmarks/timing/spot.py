"""Spot welds of 240 ms: at 25 kHz in one Parquet file, or at 100 kHz with a CSV file each."""

from dataclasses import replace
from tempfile import TemporaryDirectory

from line_rig import Scheduler

from timing.cases import feature, in_python
from timing.inputs import FEW_WELDS, FILES, WELDS

PEER = "SciPy, DIMD and CatBoost"
ONE_WELD = """
from weldwise.jobs.spot.simulator import Simulation
rate = 4 * {size}
(weld,) = Simulation(count=1, rate=rate, seed=73).run()[0]
"""


def cases():
    yield from feature(
        "simulate",
        (100, "welds"),
        command="spot simulate -n {size} -o out/s.parquet",
        python="weldwise.spot.simulate(count={size})",
    )
    yield from feature(
        "features",
        WELDS,
        command="spot features signals.parquet -o out/f.csv",
        python="weldwise.spot.features('signals.parquet', output='out/f.csv')",
        peer=("pandas and SciPy", "peers.spot.feature_table('signals.parquet').to_csv('out/f.csv')"),
    )
    yield from feature(
        "train",
        WELDS,
        command="spot train signals.parquet --labels labels.csv -o out/m.weld",
        python="weldwise.spot.train('signals.parquet', 'labels.csv')",
        peer=(PEER, "peers.spot.train('signals.parquet', 'labels.csv', 'out/m.cbm')"),
        peer_in_python=False,
    )
    yield from feature(
        "compare two methods",
        FEW_WELDS,
        command="spot compare few-signals.parquet --labels few-labels.csv --model auto --model dimd-xgboost",
    )
    yield from feature(
        "classify",
        WELDS,
        command="spot classify spot.weld signals.parquet -o out/v.csv",
        python="weldwise.spot.classify('spot.weld', 'signals.parquet', output='out/v.csv')",
        peer=(PEER, "peers.spot.classify('spot.cbm', 'signals.parquet').to_csv('out/v.csv')"),
    )
    yield from in_python(
        "one verdict, from memory",
        (2500, "samples"),
        (f"{ONE_WELD}model = weldwise.load('spot.weld')", "model.classify(weld)[0].fields()"),
        PEER,
        (
            f"{ONE_WELD}model = peers.spot.load('spot.cbm')",
            "model.predict_proba(peers.spot.features(weld.channels, rate, smooth=True), thread_count=1)",
        ),
    )
    yield from feature(
        "explain",
        FEW_WELDS,
        command="spot explain spot.weld few-signals.parquet",
        python="weldwise.spot.explain('spot.weld', 'few-signals.parquet')",
        peer=(PEER, "peers.spot.explain('spot.cbm', 'few-signals.parquet')"),
    )
    yield from feature(
        "report",
        None,
        command="spot report spot.weld -o out/r.html",
        python="weldwise.spot.report('spot.weld', 'out/r.html')",
    )
    yield from _folders()


def _folders():
    def on_dask(sizes):
        with (
            TemporaryDirectory() as folder,
            Scheduler(folder) as scheduler,
            scheduler.worker(),
            scheduler.worker(),
        ):
            (case,) = feature("", FILES, command=f"{command} --scheduler {scheduler.url}")
            yield from case.ours(sizes)

    command = "spot classify spot.weld weld-files -o out/v.csv"
    peer = f"{PEER}, with joblib", "peers.spot.classify_folder('spot.cbm', 'weld-files').to_csv('out/v.csv')"
    (local,) = feature("classify a folder", FILES, command=command, peer=peer)
    yield local
    yield from feature("classify a folder, one worker", FILES, command=f"{command} --workers 1")
    yield replace(local, name="classify a folder, two Dask workers", ours=on_dask, peer=None)
