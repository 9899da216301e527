"""How long a command takes to start."""

import shlex

from timing.cases import BENCHMARKS, feature


def cases():
    example = shlex.quote(str(BENCHMARKS.parent / "examples" / "tig-distortion.csv"))
    pandas = "importing pandas", "pandas.NA"
    yield from feature("--help", None, command="--help", peer=pandas)
    yield from feature(
        "predict, the example", None, command=f"predict tig.weld {example}", peer=pandas, seconds=4
    )
