"""What every workflow does about the files that it is asked to write."""

import os
from pathlib import Path
from typing import TYPE_CHECKING

from weldwise.errors import InputError
from weldwise.files.atomic import PathLike, protect_inputs, protect_other_kinds
from weldwise.files.writing import table_suffix, write_table

if TYPE_CHECKING:
    import pandas as pd


def check_outputs(
    *inputs: object,
    model: PathLike | None = None,
    report: PathLike | None = None,
    table: PathLike | None = None,
    second_table: PathLike | None = None,
) -> None:
    """Before the work starts, refuse outputs that would replace an input, each other or another kind of file.

    `inputs` are files or folders; those that are not paths are ignored.
    """
    tables = [path for path in (table, second_table) if path is not None]
    outputs = [path for path in (model, report, *tables) if path is not None]
    places = [os.path.realpath(path) for path in outputs]
    for output, place in zip(outputs, places, strict=True):
        if places.count(place) > 1:
            raise InputError(f"{output} is given for two outputs. Give each its own file.")
        protect_inputs(output, *inputs)
    protect_other_kinds(model, ".weld")
    protect_other_kinds(report, ".html")
    folders = [Path(source) for source in inputs if isinstance(source, str | os.PathLike)]
    for path in map(Path, tables):
        if path.exists() and any(folder.resolve() in path.resolve().parents for folder in folders):
            raise InputError(f"{path} is an input, and would be overwritten. Choose another output.")
        table_suffix(path)


def written(table: "pd.DataFrame", output: PathLike | None) -> "pd.DataFrame":
    """`table`, which is also written if `output` is given."""
    if output is not None:
        write_table(table, output)
    return table
