"""`confirm`."""

from pathlib import Path
from typing import Annotated

import typer

import weldwise
from weldwise.cli.flags import ModelFile, option
from weldwise.cli.output import AsJson, note_written, show
from weldwise.cli.reading import TableOptions, reading_options
from weldwise.cli.study import options

app = typer.Typer()


@app.command()
@reading_options
def confirm(
    model: ModelFile,
    table: Annotated[str, typer.Argument(metavar="TABLE", help="The new welds: settings and results.")],
    output: Annotated[Path | None, option("-o --output", "MODEL", "Save a model refitted with them.")] = None,
    goal: options.Goals = None,
    given: options.Given = None,
    level: options.Level = 0.9,
    as_json: AsJson = False,
    table_options: TableOptions | None = None,
) -> None:
    """Set new measurements against the predictions."""
    show(
        weldwise.confirm(
            model,
            table,
            goals=goal or (),
            given=given or (),
            level=level,
            output=output,
            table_options=table_options,
        ),
        as_json,
    )
    note_written(output)
