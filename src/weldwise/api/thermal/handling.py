"""What every thermal workflow does with its files."""

import os
from pathlib import Path

from weldwise.api.outputs import check_outputs
from weldwise.errors import InputError
from weldwise.feedback import note
from weldwise.files.atomic import PathLike
from weldwise.files.tables import Table, TableOptions, TableSource, read_table


def read(source: TableSource, options: TableOptions | None) -> Table:
    table = read_table(source, options)
    note(*(f"{table.source}: {text}" for text in table.notes))
    return table


def check_clear_of_frames(*inputs: object, table: PathLike | None, report: PathLike | None) -> None:
    """As `check_outputs`. A table that was written into a folder of frames would be read as one next time."""
    check_outputs(*inputs, table=table, report=report)
    for source in inputs:
        if (
            table
            and isinstance(source, str | os.PathLike)
            and Path(source).resolve() == Path(table).resolve().parent
        ):
            raise InputError(f"{table} would lie among the frames in {source}. Choose another place.")
