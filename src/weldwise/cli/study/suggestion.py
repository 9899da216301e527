"""`weldwise suggest`."""

from pathlib import Path
from typing import Annotated, Any

import typer

import weldwise
from weldwise.cli.flags import ModelFile, Seed, Texts, option
from weldwise.cli.output import AsJson, show
from weldwise.cli.reading import TableOptions, reading_options
from weldwise.cli.study import options

app = typer.Typer()


@app.command()
@reading_options
@options.limit_options
def suggest(
    model: ModelFile,
    goal: options.Goals = None,
    count: Annotated[int, option("-n --count", "COUNT", "How many welds to propose.")] = 3,
    pending: Annotated[
        Texts,
        option("--pending", "TABLE", "Runs planned but not in the model yet. May repeat."),
    ] = None,
    output: Annotated[Path | None, option("-o --output", "FILE", "A run sheet to write as well.")] = None,
    seed: Seed = 0,
    as_json: AsJson = False,
    table_options: TableOptions | None = None,
    **limits: Any,
) -> None:
    """Propose the next trial welds, to reach the goals soonest."""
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
