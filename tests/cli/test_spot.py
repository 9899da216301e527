import json
import shutil
import subprocess
import sys
from contextlib import nullcontext

import pandas as pd
import pytest

import weldwise


@pytest.fixture(autouse=True)
def one_process(monkeypatch):
    monkeypatch.setattr("weldwise.learn.parallel.local_pool", lambda workers=None: nullcontext())


@pytest.fixture(scope="module")
def signals(examples):
    return examples / "spot-simulated.parquet"


@pytest.fixture(scope="module")
def labels(examples):
    return examples / "spot-simulated-labels.csv"


@pytest.fixture(scope="module")
def model(signals, labels, tmp_path_factory):
    path = tmp_path_factory.mktemp("spot") / "m.weld"
    weldwise.spot.train(signals, labels, output=path)
    return path


def test_classify_prints_a_row_per_weld(cli, model, tmp_path):
    assert (
        cli("spot", "simulate", "-o", tmp_path / "new.csv", "-n", 30, "--seed", 5, "--rate", 4000).code == 0
    )
    outcome = cli("spot", "classify", model, tmp_path / "new.csv")
    assert list(outcome.table) == ["weld", "verdict", "likeliest", "confidence", "reason"]
    assert (outcome.table["likeliest"] == pd.read_csv(tmp_path / "new-labels.csv")["label"]).mean() > 0.8
    assert "simulated" in outcome.err
    rows = json.loads(cli("spot", "classify", model, tmp_path / "new.csv", "--json").out)
    assert [row["verdict"] for row in rows] == outcome.table["verdict"].tolist()


def test_a_continuous_recording_is_cut_and_learnt(cli, tmp_path):
    line, truth = tmp_path / "line.parquet", tmp_path / "line-labels.csv"
    cli("spot", "simulate", "-o", line, "-n", 20, "--continuous", "--pulses", 2, "--ac", "--rate", 2000)
    assert cli("spot", "features", line, "--kind", "measures").table["pulses"].tolist() == [2] * 20
    trained = cli("spot", "train", line, "--labels", truth, "--model", "svm", "-o", tmp_path / "m.weld")
    assert trained.table["welds"].tolist() == [20]
    assert cli("spot", "classify", tmp_path / "m.weld", line).table["weld"].equals(pd.read_csv(truth)["weld"])


@pytest.mark.parametrize(
    ("options", "columns"), [([], 34), (["--windows", "10"], 24), (["--kind", "curve"], 4)]
)
def test_features(cli, signals, options, columns):
    assert cli("spot", "features", signals, *options).table.shape[1] == 2 + columns


def test_train_reports_groups_and_a_test_set(cli, signals, labels, tmp_path):
    cli("spot", "simulate", "-o", tmp_path / "test.parquet", "-n", 20, "--seed", 3, "--rate", 2000)
    table = cli(
        *("spot", "train", signals, "--labels", labels, "--group", "day", "--model", "svm"),
        *("--test", tmp_path / "test.parquet", "--test-labels", tmp_path / "test-labels.csv"),
        *("-o", tmp_path / "m.weld", "--report", tmp_path / "r.html"),
    ).table
    assert table["scored on"].tolist() == ["unseen day", "random split", "test set"]
    page = (tmp_path / "r.html").read_text(encoding="utf-8")
    for words in ("Confusion matrix", "Slope of current", "Wavelet", "PCA map", "SHAP", "are simulated"):
        assert words in page


def test_compare_ranks_methods(signals, labels):
    table = weldwise.spot.compare(signals, labels, model=["svm", "forest"])
    assert set(table["model"]) == {"svm", "forest"}
    assert table["accuracy"].is_monotonic_decreasing
    assert table["accuracy"].min() > 0.6


def test_explain_ranks_the_constant_duration_last(cli, model):
    assert cli("spot", "explain", model).table["feature"].iloc[-1] == "duration"


def test_inputs_are_never_overwritten(cli, model, signals, tmp_path):
    copy = shutil.copy(signals, tmp_path)
    for source in (copy, tmp_path):
        outcome = cli("spot", "classify", model, source, "-o", copy)
        assert (outcome.code, "is an input" in outcome.err) == (2, True)


@pytest.mark.parametrize("options", [["--rate", 10], ["-n", 0], ["--duration", "nan"], ["--seed", -1]])
def test_the_simulator_refuses_what_it_cannot_do(cli, tmp_path, options):
    assert cli("spot", "simulate", "-o", tmp_path / "s.csv", *options).code == 2
    assert not list(tmp_path.iterdir())


def test_classifying_imports_no_training_library(model, signals):
    code = (
        "import sys, weldwise; weldwise.spot.classify(*sys.argv[1:]);"
        "print([name for name in ('sklearn', 'scipy.stats', 'jax', 'catboost') if name in sys.modules])"
    )
    done = subprocess.run(
        [sys.executable, "-c", code, model, signals], capture_output=True, text=True, check=True
    )
    assert done.stdout.strip() == "[]"


def test_simulate_keeps_measured_signals_with_the_same_headers(cli, tmp_path):
    path, text = tmp_path / "a.csv", "weld,time (ms),current (kA),voltage (V)\n1,0,8,1\n"
    path.write_text(text, encoding="utf-8-sig")
    assert cli("spot", "simulate", "-o", path, "-n", 2).code == 2
    assert list(tmp_path.iterdir()) == [path] and path.read_text(encoding="utf-8-sig") == text


def test_simulate_keeps_real_labels_beside_its_output(cli, tmp_path):
    command, beside = ["spot", "simulate", "-o", tmp_path / "a.csv", "-n", 2], tmp_path / "a-labels.csv"
    assert [cli(*command).code, cli(*command).code] == [0, 0]
    beside.write_text("weld,label\n1,good\n", encoding="utf-8")
    assert cli(*command).code == 2
    assert beside.read_text(encoding="utf-8") == "weld,label\n1,good\n"


@pytest.mark.parametrize("option", ["-o", "--report"])
@pytest.mark.parametrize(
    "command", [["spot", "train", "none.csv"], ["thermal", "train", "none.csv", "--hardness", "none.csv"]]
)
def test_a_file_of_another_kind_is_refused_before_training(cli, tmp_path, command, option):
    (kept := tmp_path / "kept.csv").write_text("a,b\n", encoding="utf-8")
    outcome = cli(*command, "-o", tmp_path / "m.weld", option, kept)
    assert "kept.csv exists, and is not a" in outcome.err
    assert kept.read_text(encoding="utf-8") == "a,b\n"
