import sys
from pathlib import Path

import pytest

sys.path.insert(0, str(Path(__file__).parents[2] / "benchmarks"))

import speed
from timing import tables
from timing.cases import BENCHMARKS, feature
from timing.inputs import Inputs
from timing.meter import Figure

from weldwise.cli import COMMANDS


@pytest.fixture
def sizes(tmp_path, monkeypatch):
    monkeypatch.setenv("PYTHONPATH", str(BENCHMARKS))
    return tuple(Inputs(tmp_path, scale, 0) for scale in (1, 10))


def test_every_command_has_a_case():
    names = " ".join(speed.chosen([]))
    assert [command for command in COMMANDS if command not in names] == ["serve"]  # a step of the endpoints


def test_memory_is_that_of_the_work(sizes):
    (case,) = feature("hold", (20, "MB"), python="held = b'x' * {size} * 10**6")
    steps, error = speed.run(case.ours, sizes)
    small, large = steps[""]
    assert error is None and large.megabytes - small.megabytes > 100


def test_a_failure_is_reported_with_its_cause(sizes):
    for case in feature("broken", None, command="predict absent.weld x.csv", python="open('absent.weld')"):
        _, error = speed.run(case.ours, sizes[:1])
        assert "absent.weld" in tables.failure(case, "weldwise", error)


def test_a_row_gives_growth_and_the_ratio_to_the_peer():
    (case,) = feature("fit", (36, "runs"), python="ours", peer=("plain", "theirs"))
    ours, peer = ({"": [Figure(time, 0, 100) for time in times]} for times in ((0.05, 0.4), (0.2, 2)))
    assert list(tables.rows(case, ours, peer, "seconds")) == [
        "| fit | Python | 36 runs | 50 ms | 400 ms | 8.0 | 100 / 100 | plain | 200 ms | 2.0 s | 100 / 100 | 4.0 / 5.0 |"
    ]


def test_the_page_has_a_place_for_each_table(tmp_path):
    page = tmp_path / "speed.md"
    page.write_bytes(speed.PAGE.read_bytes())
    for text in ("earlier figures", "later figures"):
        tables.write(page, dict.fromkeys([*speed.AREAS, "machine"], text))
    written = page.read_text(encoding="utf-8")
    assert written.count("later figures") == len(speed.AREAS) + 1 and "earlier figures" not in written
