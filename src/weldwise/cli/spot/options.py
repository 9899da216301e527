"""The options that several `spot` commands share, named as the API names them."""

from typing import Annotated, Any

import typer

from weldwise.cli.flags import option
from weldwise.errors import InputError

MAX_MISS = option("--max-miss", "RATE", "The share of defects that may pass as good.")

Signals = Annotated[str, typer.Argument(metavar="SIGNALS", help="A file or folder of recordings.")]
Windows = Annotated[
    str | None,
    option("--windows", "MS", "DIMD's fine width, switch time and coarse width (5,100,10), or one width."),
]
Gap = Annotated[
    float | None,
    option("--gap", "MS", "The time without current that ends a weld: 150 or more unless given."),
]


def arguments(options: dict[str, Any], *left_out: str) -> dict[str, Any]:
    """A command's `locals()` as the keywords of its function, which has its own defaults."""
    given = {
        name: value
        for name, value in options.items()
        if value is not None and name not in ("as_json", *left_out)
    }
    if text := given.get("windows"):
        try:
            given["windows"] = [float(part) for part in text.split(",")]
        except ValueError:
            raise InputError(f"--windows is {text!r}. Give numbers of ms, such as 5,100,10 or 10.") from None
    return given
