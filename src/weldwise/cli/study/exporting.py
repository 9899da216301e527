"""`weldwise export`."""

from pathlib import Path
from typing import Annotated

import typer

import weldwise
from weldwise.cli.output import AsJson, show

app = typer.Typer()


@app.command()
def export(
    model: Annotated[Path, typer.Argument(metavar="MODEL", help="A model file from analyze or fit.")],
    output: Annotated[Path, typer.Option("--output", "-o", metavar="FILE", help="An .xlsx or .onnx file.")],
    as_json: AsJson = False,
) -> None:
    """Write a model as an Excel workbook with live formulas, or as ONNX."""
    show(weldwise.export(model, output), as_json)
