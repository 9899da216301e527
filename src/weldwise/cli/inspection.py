"""`weldwise inspect`: how a file is understood."""

import json
from typing import Annotated

import typer

from weldwise.cli.flags import option
from weldwise.cli.output import AsJson, show
from weldwise.cli.reading import RecordingOptions, reading_options
from weldwise.cli.study.options import Factors, Groups, Responses
from weldwise.feedback import note

app = typer.Typer()


@app.command()
@reading_options
def inspect(
    file: Annotated[
        str, typer.Argument(metavar="FILE", help="A table, signals, infrared frames or a model.")
    ],
    kind: Annotated[
        str | None, option("--as", "KIND", "table, signals, frames or model. Found unasked.")
    ] = None,
    response: Responses = None,
    factor: Factors = None,
    group: Groups = None,
    scale: Annotated[
        float | None, option("--scale", "FACTOR", "Degrees per count, for infrared frames.")
    ] = None,
    as_json: AsJson = False,
    recording_options: RecordingOptions | None = None,
) -> None:
    """Show how a file is understood, before anything is fitted."""
    from weldwise.api import inspection

    found = inspection.inspect(
        file,
        kind=kind,
        responses=response or (),
        factors=factor or (),
        groups=group or (),
        recording_options=recording_options,
        camera=inspection.Camera(scale=scale),
    )
    if as_json:
        rows = json.loads(found.table.to_json(orient="records"))
        print(json.dumps({"kind": found.kind, **found.facts, "notes": found.notes, "table": rows}))
    else:
        note(found.summary)
        show(found.table)
