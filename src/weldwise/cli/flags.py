"""Declaring options, and those that all jobs share. Typer finds a command's options in its signature."""

import inspect
from collections.abc import Callable, Collection, Mapping
from pathlib import Path
from typing import Annotated, Any

import typer

Command = Callable[..., None]
Texts = list[str] | None


def option(flags: str, metavar: str, text: str, **more: Any) -> Any:
    """`flags` are the option's spellings, parted by spaces. A switch has no `metavar`."""
    return typer.Option(*flags.split(), metavar=metavar or None, help=text, **more)


ModelFile = Annotated[Path, typer.Argument(metavar="MODEL", help="A .weld model file.")]
ModelOutput = Annotated[Path, option("-o --output", "MODEL", "The .weld file to write.")]
TableOutput = Annotated[
    Path | None, option("-o --output", "FILE", "Write the table to .csv, .xlsx or .parquet.")
]
ReportFile = Annotated[Path | None, option("--report", "FILE", "Write an HTML report.")]
Seed = Annotated[int, option("--seed", "N", "Seeds what is random.", min=0, max=2**31 - 1)]


def with_flags(wrapper: Command, flags: Mapping[str, Any], *, instead_of: Collection[str]) -> Command:
    """`wrapper`, declaring the annotated `flags` in place of some parameters of the command that it wraps."""
    declared = inspect.signature(wrapper, eval_str=True).parameters
    parameters = [item for name, item in declared.items() if name not in instead_of]
    parameters += [
        inspect.Parameter(name, inspect.Parameter.KEYWORD_ONLY, default=None, annotation=flag)
        for name, flag in flags.items()
    ]
    wrapper.__signature__ = inspect.Signature(parameters)  # type: ignore[attr-defined]
    wrapper.__annotations__ = {item.name: item.annotation for item in parameters}
    return wrapper
