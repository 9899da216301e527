import re
from pathlib import Path

import typer

import weldwise
import weldwise.line
from weldwise.api import PUBLIC
from weldwise.cli import _build_app

PAGE = (Path(__file__).parents[1] / "docs" / "reference.md").read_text(encoding="utf-8")
TABLES = "\n".join(line for line in PAGE.splitlines() if line.startswith("|"))


def commands(command, path):
    parts = getattr(command, "commands", {})
    return {name for part in parts for name in commands(parts[part], f"{path} {part}")} or {path}


def test_it_lists_exactly_the_commands():
    whole = typer.main.get_command(_build_app(""))
    assert set(re.findall(r"`(weldwise [a-z ]+)`", TABLES)) == commands(whole, "weldwise")


def test_it_lists_exactly_the_public_names():
    jobs = [name for name, module in PUBLIC.items() if module is None]
    names = {*dir(weldwise), *(f"line.{name}" for name in dir(weldwise.line))} - set(jobs)
    names |= {f"{job}.{name}" for job in jobs for name in getattr(weldwise, job).__all__}
    assert set(re.findall(r"`weldwise\.([\w.]+)`", TABLES)) == names
