import subprocess
import sys
from pathlib import Path

import pytest

FIXTURES = Path(__file__).parents[1] / "fixtures" / "format-1"
PROGRAM = """
import atexit, sys
from weldwise.cli import main
atexit.register(lambda: print("\\n" + " ".join(sys.modules)))
main()
"""


def imported_by(*arguments):
    done = subprocess.run([sys.executable, "-c", PROGRAM, *arguments], capture_output=True, check=True)
    return set(done.stdout.splitlines()[-1].decode().split())


@pytest.mark.parametrize("arguments", [["--help"], ["analyze", "--help"], ["spot", "train", "--help"]])
def test_help_imports_no_numerical_library(arguments):
    modules = imported_by(*arguments)
    assert "typer" in modules
    assert not modules & {"numpy", "pandas", "scipy"}


def test_predict_imports_nothing_that_only_fitting_or_drawing_needs():
    modules = imported_by("predict", FIXTURES / "study-auto.weld", FIXTURES / "simulated-study-inputs.csv")
    assert "weldwise.jobs.study.study" in modules
    unneeded = {
        "sklearn",
        "scipy.stats",
        "scipy.optimize",
        "jax",
        "rich",
        "jinja2",
        "plotly",
        "weldwise.report",
    }
    unneeded |= {f"weldwise.jobs.study.{part}" for part in ("intake", "fitting", "surfaces", "decisions")}
    assert not modules & unneeded
