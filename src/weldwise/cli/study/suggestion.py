"""`weldwise suggest`."""

from pathlib import Path
from typing import Annotated, Any

import typer

import weldwise
from weldwise.cli.output import AsJson, show
from weldwise.cli.reading import TableOptions, reading_options
from weldwise.cli.study import options

app = typer.Typer()


@app.command()
@reading_options
@options.limit_options
def suggest(
    model: options.ModelFile,
    goal: options.Goals = None,
    count: Annotated[int, typer.Option("--count", "-n", help="How many welds to propose.")] = 3,
    pending: Annotated[
        options.Texts,
        typer.Option(metavar="TABLE", help="Runs planned but not in the model yet. May repeat."),
    ] = None,
    output: Annotated[
        Path | None, typer.Option("--output", "-o", metavar="FILE", help="A run sheet to write as well.")
    ] = None,
    seed: options.Seed = 0,
    as_json: AsJson = False,
    table_options: TableOptions | None = None,
    **limits: Any,
) -> None:
    """Propose the next trial welds, to reach the goals in as few as possible."""
    runs = weldwise.suggest(
        model,
        goal or (),
        count=count,
        pending=pending or (),
        seed=seed,
        output=output,
        table_options=table_options,
        **limits,
    )
    show(runs, as_json)
