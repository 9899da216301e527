"""`weldwise export`."""

from pathlib import Path
from typing import Annotated

import typer

import weldwise
from weldwise.cli.flags import ModelFile, option
from weldwise.cli.output import AsJson, show

app = typer.Typer()


@app.command()
def export(
    model: ModelFile,
    output: Annotated[Path, option("-o --output", "FILE", "An .xlsx or .onnx file.")],
    as_json: AsJson = False,
) -> None:
    """Write a model as an Excel workbook, or as ONNX."""
    show(weldwise.export(model, output), as_json)
