"""Time and peak memory of every feature, on a small and a large simulated input, beside its peer.

python benchmarks/speed.py                       every case
python benchmarks/speed.py --write               and put the tables in docs/benchmarks/speed.md
python benchmarks/speed.py spot "study/fit/py"   cases whose AREA/FEATURE/WAY starts with one of these
"""

import argparse
import compileall
import logging
import os
import sys
import tempfile
import time
import warnings
from collections import defaultdict
from functools import cache
from pathlib import Path

from timing import app, files, line, spot, start, study, tables, thermal
from timing.cases import BENCHMARKS
from timing.inputs import Inputs

AREAS = {module.__name__.split(".")[1]: module for module in (start, files, study, spot, thermal, line, app)}
PAGE = BENCHMARKS.parent / "docs" / "benchmarks" / "speed.md"


def options():
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("names", nargs="*", metavar="NAME")
    parser.add_argument("--list", action="store_true", help="only name the cases")
    parser.add_argument(
        "--write", action="store_true", help="replace the page's tables of the areas that are run"
    )
    parser.add_argument("--seed", type=int, default=7302, help="of the inputs; tune on another")
    parser.add_argument("--cpu", action="store_true", help="show CPU time, for a machine that has other work")
    parser.add_argument("--no-peers", action="store_true")
    parser.add_argument(
        "--inputs", type=Path, metavar="FOLDER", help="keep the inputs here, and use them again"
    )
    asked = parser.parse_args()
    if asked.write and (asked.cpu or asked.no_peers or set(asked.names) - set(AREAS)):
        parser.error("--write takes whole areas, by the clock and with their peers")
    return asked


def chosen(names):
    cases = {
        f"{area}/{case.name}/{case.way}".lower(): case
        for area, module in AREAS.items()
        for case in module.cases()
    }
    for name in names:
        if not any(known.startswith(name.lower()) for known in cases):
            raise SystemExit(f"No case starts with {name!r}. --list names them.")
    return {known: case for known, case in cases.items() if known.startswith((*map(str.lower, names),) or "")}


@cache  # several cases may share a side
def run(side, sizes):
    """Each step's figures, and the error that ended the side early."""
    steps = defaultdict(list)
    try:
        for step, figure in side(sizes) if side else ():
            steps[step].append(figure)
    except Exception as error:
        return steps, error
    return steps, None


def prepare(folder):
    """Bytecode is compiled, as pip leaves it. JAX has compiled nothing yet, as on a new computer."""
    for sources in (BENCHMARKS, BENCHMARKS.parent / "src"):
        compileall.compile_dir(sources, quiet=2)
    os.environ.update(
        PYTHONPATH=str(BENCHMARKS), PYTHONUTF8="1", JAX_COMPILATION_CACHE_DIR=str(folder / "jax")
    )
    logging.disable(logging.WARNING)
    warnings.simplefilter("ignore")


def main():
    asked, began = options(), time.perf_counter()
    cases, lines, failures = chosen(asked.names), defaultdict(list), 0
    if asked.list:
        return print(*cases, sep="\n")
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as scratch:
        prepare(folder := Path(asked.inputs or scratch).resolve())
        both = tuple(Inputs(folder, scale, asked.seed) for scale in (1, 10))
        for number, (name, case) in enumerate(cases.items(), start=1):
            print(f"{time.perf_counter() - began:4.0f} s, {number} of {len(cases)}: {name}", file=sys.stderr)
            sizes = both if case.size else both[:1]
            ours, our_error = run(case.ours, sizes)
            peer, peer_error = run(None if asked.no_peers else case.peer, sizes)
            errors = [pair for pair in (("weldwise", our_error), ("peer", peer_error)) if pair[1]]
            new = [*tables.rows(case, ours, peer, "cpu_seconds" if asked.cpu else "seconds")]
            new += [tables.failure(case, *pair) for pair in errors]
            print(*new, sep="\n", file=sys.stderr)
            lines[name.split("/")[0]] += new
            failures += bool(errors)
    blocks = {area: tables.table(rows) for area, rows in lines.items()}
    print(*(f"\n## {area}\n\n{block}" for area, block in blocks.items()), sep="\n")
    print(
        f"\n{tables.machine()}. {failures} of {len(cases)} cases failed in {time.perf_counter() - began:.0f} s."
    )
    if asked.write:
        tables.write(PAGE, blocks | {"machine": f"Measured on {tables.machine()}, with seed {asked.seed}."})
    return 1 if failures else None


if __name__ == "__main__":
    sys.stdout.reconfigure(encoding="utf-8")
    sys.exit(main())
