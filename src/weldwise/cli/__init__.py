"""The `weldwise` command. Each module has an `app`, and imports `api` only inside its commands."""

import atexit
import gc
import io
import os
import re
import shlex
import sys
from collections.abc import Sequence
from importlib import import_module
from typing import Annotated

import typer

from weldwise.cli.flags import option
from weldwise.cli.terminal import Terminal
from weldwise.errors import UnclearRolesError, WeldwiseError
from weldwise.feedback import listening

# Each command with its module, in the order of the help page.
COMMANDS = {
    "analyze": "study.fitting",
    "fit": "study.fitting",
    "predict": "study.fitting",
    "explain": "study.fitting",
    "inspect": "inspection",
    "design": "study.planning",
    "optimize": "study.optimization",
    "window": "study.optimization",
    "confirm": "study.confirmation",
    "suggest": "study.suggestion",
    "compare": "study.comparison",
    "surface": "study.comparison",
    "export": "study.exporting",
    "spot": "spot",
    "thermal": "thermal",
    "serve": "serving",
    "verdicts": "serving",
    "app": "app",
}


def main(arguments: Sequence[str] | None = None) -> None:
    if arguments is None:
        _prepare_process()
        arguments = sys.argv[1:]
    arguments = list(arguments)
    try:
        with Terminal() as terminal, listening(terminal):
            _build_app(arguments[0] if arguments else "")(arguments, prog_name="weldwise")
    except WeldwiseError as error:
        print(f"Error: {error}", file=sys.stderr)
        if isinstance(error, UnclearRolesError):
            flags = [part for factor in error.factors for part in ("-f", factor)]
            print(f"  weldwise {_command_line([*arguments, *flags])}", file=sys.stderr)
        raise SystemExit(2) from None


def _prepare_process() -> None:
    # Or the collector walks all that was imported, again and again, and once more at the exit.
    gc.set_threshold(50_000)
    atexit.register(gc.freeze)
    # On Windows, a pipe or file would get the local code page, which lacks most Greek letters.
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(encoding="utf-8", errors="backslashreplace")


def _command_line(arguments: Sequence[str]) -> str:
    """Quoted for pasting. Windows' shells have no quoting that they share for a few signs, so those are masked."""
    if os.name != "nt":
        return shlex.join(arguments)
    masked = (re.sub(r'["`$“”„\r\n]|%(?=\w+[%:])', "?", argument) for argument in arguments)
    return " ".join(text if re.fullmatch(r"[-\w.]+", text) else f'"{text}"' for text in masked)


def _build_app(command: str) -> typer.Typer:
    """The whole command line, or only the part that holds `command`, which starts faster."""
    app = typer.Typer(
        no_args_is_help=True, add_completion=False, pretty_exceptions_enable=False, rich_markup_mode=None
    )
    app.callback()(_root)
    for module in [COMMANDS[command]] if command in COMMANDS else dict.fromkeys(COMMANDS.values()):
        app.add_typer(import_module(f"{__name__}.{module}").app)
    return app


def _show_version(wanted: bool) -> None:
    if wanted:
        from importlib.metadata import version

        print(f"weldwise {version('weldwise')}")
        raise typer.Exit


def _root(
    _: Annotated[bool, option("--version", "", "Print the version.", callback=_show_version)] = False,
) -> None:
    """Settings from trial welds, verdicts from spot-weld signals, hardness from infrared frames."""
