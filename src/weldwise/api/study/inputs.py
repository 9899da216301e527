"""What the study's workflows are given."""

from collections.abc import Mapping, Sequence
from typing import Any

from weldwise.errors import InputError
from weldwise.feedback import note
from weldwise.files.atomic import PathLike
from weldwise.files.options import TableOptions
from weldwise.files.tables import Table, TableSource, read_table
from weldwise.jobs.study.settings import read_settings, settings_frame
from weldwise.jobs.study.study import Study
from weldwise.learn.frozen import Array

Names = str | Sequence[str]
StudySource = Study | PathLike


def settings_from(
    study: Study, table: TableSource | Mapping[str, Any], table_options: TableOptions | None
) -> tuple[Table, Array]:
    """The table as read, and its settings as (rows, factors)."""
    if isinstance(table, Mapping):
        table = settings_frame(study.trials.factors, table)
    given = read_table(table, table_options)
    note(*given.notes)
    if given.frame.empty:
        raise InputError(f"{given.source} has no rows under its headers.")
    return given, read_settings(given, study.trials.factors)
