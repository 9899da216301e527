"""What a case is, and how a command or a Python statement is timed.

A side of a case is a function of the small and the large inputs. It yields each step's name with its figure,
for the small input first. Most have one step, without a name.
"""

import json
import re
import shlex
import shutil
import subprocess
import sys
import tempfile
from collections.abc import Callable
from contextlib import contextmanager
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path

from timing.meter import Meter, measure

BENCHMARKS = Path(__file__).resolve().parents[1]


@dataclass(frozen=True)
class Case:
    """`size` is the small input's count and unit, or None where there is only one input."""

    name: str
    way: str
    size: tuple[int, str] | None
    ours: Callable
    peer_name: str = ""
    peer: Callable | None = None


def feature(name, size, *, command="", python="", setup="", peer=("", ""), peer_in_python=True, seconds=0.5):
    """The cases of one feature. `peer` is a name and a statement, which is a whole script beside a command.

    Commands are joined by `&&`. Inputs are made when a text names them, and outputs belong in `out/`.
    `{size}` stands for the input's count.
    """
    peer_name, statement = peer
    if command:
        ours = [["-m", "weldwise", *shlex.split(one)] for one in command.split("&&")]
        script = [["-c", _with_imports(statement)]]
        theirs = (peer_name, partial(_processes, size, script, seconds)) if statement else ()
        yield Case(name, "command", size, partial(_processes, size, ours, seconds), *theirs)
    if python:
        theirs = (
            (peer_name, partial(_statement, size, statement, setup)) if statement and peer_in_python else ()
        )
        yield Case(name, "Python", size, partial(_statement, size, python, setup), *theirs)


def in_python(name, size, ours, peer_name, peer):
    """For sides that each need a setup of their own. Each is a setup and a statement."""
    ours, peer = (partial(_statement, size, statement, setup) for setup, statement in (ours, peer))
    yield Case(name, "Python", size, ours, peer_name, peer)


def with_small_peer(cases):
    """For a peer that would take half a minute on the large input."""
    for case in cases:
        yield replace(case, peer=lambda sizes, peer=case.peer: peer(sizes[:1])) if case.peer else case


def each_size(steps):
    """A side, from a function that yields the steps for one size."""
    return lambda sizes: (step for inputs in sizes for step in steps(inputs))


def _with_imports(code, also=""):
    modules = re.findall(r"\b(peers\.\w+|timing\.\w+|weldwise|pandas)(?=\.)", code + also)
    return "".join(f"import {module}\n" for module in dict.fromkeys(modules)) + code


def _processes(size, commands, seconds, sizes):
    def run(inputs, meter):
        _clear_outputs(inputs)
        for arguments in commands:
            with _python(
                _sized(arguments, size, inputs), cwd=inputs.folder, stdout=subprocess.DEVNULL
            ) as process:
                meter.watch(process.pid)

    for inputs in sizes:
        inputs.make_for(str(commands))
        meter = Meter()
        yield "", measure(partial(run, inputs, meter), meter, seconds=seconds)


def _statement(size, statement, setup, sizes):
    """In one fresh process, after a call that is not timed, which does the imports."""

    def run(inputs):
        _clear_outputs(inputs)
        texts = _sized([_with_imports(setup, statement), statement], size, inputs)
        print(json.dumps([str(inputs.folder), *texts]), file=worker.stdin, flush=True)
        return float(worker.stdout.readline())

    for inputs in sizes:
        inputs.make_for(setup + statement)
    with _python(["-m", "timing.worker"], stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True) as worker:
        run(sizes[0])
        for inputs in sizes:
            yield "", measure(partial(run, inputs), Meter(worker.pid), seconds=0.4)


def _sized(texts, size, inputs):
    return [text.replace("{size}", str(inputs.count(size))) for text in texts] if size else texts


def _clear_outputs(inputs):
    shutil.rmtree(inputs.folder / "out", ignore_errors=True)
    (inputs.folder / "out").mkdir(parents=True, exist_ok=True)


@contextmanager
def _python(arguments, **options):
    """A process that is waited for when the block ends. If it failed, its last words are raised."""
    with tempfile.TemporaryFile() as log:
        process = subprocess.Popen([sys.executable, *arguments], stderr=log, **options)
        try:
            with process:
                yield process
        finally:
            if process.returncode:
                log.seek(0)
                said = log.read().decode(errors="replace").strip().rpartition("\n")[2]
                raise RuntimeError(f"Exit {process.returncode}. {said}")
