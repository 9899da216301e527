"""What an installed copy needs, and a checkout would not miss."""

import ast
import re
import sys
import tomllib
import zipfile
from importlib.metadata import packages_distributions
from pathlib import Path

from hatchling.build import build_wheel

ROOT = Path(__file__).parents[1]
PACKAGE = ROOT / "src" / "weldwise"


def files_in(folder):
    return {
        path.relative_to(folder).as_posix()
        for path in folder.rglob("[!.]*")
        if path.is_file() and "__pycache__" not in path.parts
    }


def test_the_wheel_holds_the_templates_static_files_migrations_and_examples(tmp_path, monkeypatch):
    monkeypatch.chdir(ROOT)
    with zipfile.ZipFile(tmp_path / build_wheel(str(tmp_path))) as wheel:
        packed = {name.removeprefix("weldwise/") for name in wheel.namelist() if name.startswith("weldwise/")}
    assert packed == files_in(PACKAGE) | {f"examples/{name}" for name in files_in(ROOT / "examples")}
    for part in ("report.html", "static/app.css", "migrations/env.py", "examples/tig-distortion.csv"):
        assert any(name.endswith(part) for name in packed), part


def imported_by(path):
    for node in ast.walk(ast.parse(path.read_bytes())):
        if isinstance(node, ast.Import):
            yield from (alias.name.partition(".")[0] for alias in node.names)
        elif isinstance(node, ast.ImportFrom) and not node.level:
            yield node.module.partition(".")[0]


def test_every_imported_library_is_declared():
    project = tomllib.loads((ROOT / "pyproject.toml").read_text(encoding="utf-8"))["project"]
    extras = [text for name, own in project["optional-dependencies"].items() if name != "dev" for text in own]
    declared = {re.match(r"[\w-]+", text)[0] for text in project["dependencies"] + extras}
    providers = packages_distributions()
    libraries = {name for path in PACKAGE.rglob("*.py") for name in imported_by(path)}
    undeclared = [
        library
        for library in libraries - sys.stdlib_module_names - {"weldwise"}
        if not declared & {name.lower().replace("_", "-") for name in providers.get(library, ())}
    ]
    assert not undeclared
