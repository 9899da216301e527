import os
import shutil

import numpy as np
import pandas as pd
import psutil
import pytest
from line_rig import Scheduler

from weldwise import line, spot
from weldwise.errors import InputError
from weldwise.feedback import Listener, listening
from weldwise.jobs.spot.tables import signal_tables
from weldwise.line import batches


class Midway(Listener):
    """Does something once, when the second batch is done."""

    def __init__(self, action):
        self.actions, self.notes = [action], []

    def note(self, text):
        self.notes.append(text)

    def progress(self, task, done, total):
        if task.startswith("Batches") and done == 2 and self.actions:
            self.actions.pop()()


def interrupt():
    raise KeyboardInterrupt


@pytest.fixture(autouse=True)
def small_batches(monkeypatch):
    monkeypatch.setattr(batches, "BATCH_FILES", 3)


@pytest.fixture(scope="module")
def archive(welds, tmp_path_factory):
    """Two days' folders, whose files have the same names."""
    folder = tmp_path_factory.mktemp("archive")
    for number, table in enumerate(signal_tables(welds)):
        (day := folder / f"day {number // 12}").mkdir(exist_ok=True)
        table.drop(columns="weld").to_csv(day / f"{number % 12}.csv", index=False)
    return folder


@pytest.fixture(scope="module")
def expected(model, archive):
    table = spot.classify(model, archive)
    return table.assign(file=table["weld"] + ".csv")


@pytest.fixture(scope="module")
def cluster(tmp_path_factory):
    pytest.importorskip("distributed")
    with Scheduler(tmp_path_factory.mktemp("dask")) as scheduler, scheduler.worker():
        yield scheduler


@pytest.mark.parametrize("kind", ["dimd", "multimodal", "measures", "curve"])
def test_a_folders_features_are_those_of_the_plain_function(archive, tmp_path, kind):
    line.features(archive, kind=kind, workers=1, output=tmp_path / "features.parquet")
    table = pd.read_parquet(tmp_path / "features.parquet")
    assert (table.pop("file") == table["weld"] + ".csv").all()
    pd.testing.assert_frame_equal(table, spot.features(archive, kind=kind), check_dtype=False)


def test_unreadable_files_are_listed_and_stop_nothing(cli, model, archive, expected, tmp_path):
    folder = shutil.copytree(archive, tmp_path / "archive")
    spoilt = {"empty.csv": b"", "cut.parquet": b"PAR1", "other.csv": b"time (ms),force (N)\n0,1\n1,2\n2,4\n"}
    for name, content in spoilt.items():
        (folder / name).write_bytes(content)
    outcome = cli("spot", "classify", model, folder, "--workers", 1, "-o", tmp_path / "out.csv")
    assert (outcome.code, "3 of the files could not be read" in outcome.err) == (0, True)
    pd.testing.assert_frame_equal(pd.read_csv(tmp_path / "out.csv"), expected)
    assert set(pd.read_csv(tmp_path / "out-unreadable.csv")["file"]) == spoilt.keys()
    piped = cli("spot", "features", folder, "--workers", 1)
    assert (len(piped.table), piped.err.count("Unreadable")) == (24, 3)
    for day in folder.glob("day*"):
        shutil.rmtree(day)
    with pytest.raises(InputError, match="No file of the folder could be used"):
        line.classify(model, folder)


def test_an_interrupted_run_reads_again_only_what_is_left_or_has_changed(
    model, archive, expected, tmp_path, monkeypatch
):
    folder, output, read, run = (
        shutil.copytree(archive, tmp_path / "archive"),
        tmp_path / "out.parquet",
        [],
        batches._run,
    )
    monkeypatch.setattr(batches, "_run", lambda batch: read.append(batch.files[0].name) or run(batch))
    for options, again in (({"max_miss": 0.3}, 8), ({}, 7)):
        with listening(Midway(interrupt)), pytest.raises(KeyboardInterrupt):
            line.classify(model, folder, output=output, workers=1, **options)
        os.utime(folder / "day 0" / "4.csv", (again, again))
        read.clear()
        line.classify(model, folder, output=output, workers=1)
        assert len(read) == again
        pd.testing.assert_frame_equal(pd.read_parquet(output), expected)
        assert sorted(path.name for path in tmp_path.iterdir()) == ["archive", "out.parquet"]
    assert read[0] == "day 0/3.csv"


def test_an_input_is_never_the_output(model, archive):
    with pytest.raises(InputError, match="is an input"):
        line.classify(model, archive, output=archive / "day 0" / "0.csv")


def test_a_lost_local_worker_changes_nothing(model, archive, expected, monkeypatch):
    monkeypatch.setattr(batches, "_MOST_UNDER_WAY", 2)
    others = psutil.Process().children()

    def kill_a_worker():
        new = [one for one in psutil.Process().children() if one not in others]
        next(one for one in new if "popen_loky" in str(one.cmdline())).kill()

    with listening(listener := Midway(kill_a_worker)):
        pd.testing.assert_frame_equal(line.classify(model, archive, workers=2), expected)
    assert not listener.actions


def test_a_lost_dask_worker_changes_nothing(cluster, model, archive, expected, monkeypatch):
    monkeypatch.setattr(batches, "_MOST_UNDER_WAY", 4)
    with cluster.worker() as second, listening(listener := Midway(second.kill)):
        pd.testing.assert_frame_equal(line.classify(model, archive, scheduler=cluster.url), expected)
    assert not listener.actions


def test_the_commands_give_the_same_on_a_cluster(cluster, cli, archive, tmp_path):
    import distributed

    current = np.arange(100.0, 116)
    trials = pd.DataFrame(
        {"current (A)": current, "UTS": 2 * current + np.random.default_rng(0).normal(size=16)}
    )
    trials.to_csv(table := tmp_path / "trials.csv", index=False)
    spot.simulate(signals := tmp_path / "s.parquet", count=40, rate=2000)
    study, labels = [table, "-r", "UTS", "-f", "current"], ["--labels", tmp_path / "s-labels.csv"]
    commands = {
        ("compare", *study, "--model", "linear", "--model", "ridge"): "rmse",
        ("fit", *study, "--model", "ridge", "-o", tmp_path / "study.weld"): "rmse",
        ("spot", "train", signals, *labels, "-o", tmp_path / "spot.weld"): "accuracy",
        ("spot", "features", archive, "--kind", "measures", "--workers", 1): "energy (J)",
    }
    with distributed.Client(cluster.url, set_as_default=False) as observer:
        for command, column in commands.items():
            before = observer.run_on_scheduler(lambda dask_scheduler: dask_scheduler.n_tasks)
            there = cli(*command, "--scheduler", cluster.url).table
            assert observer.run_on_scheduler(lambda dask_scheduler: dask_scheduler.n_tasks) > before
            np.testing.assert_allclose(there[column], cli(*command).table[column])
