"""The options that say how to read a file, shared by every command that reads one."""

import functools
import inspect
from collections.abc import Callable
from typing import Annotated, Any

from weldwise.assignments import pairs
from weldwise.cli.flags import Texts, option, with_flags
from weldwise.errors import InputError
from weldwise.files.options import RecordingOptions, TableOptions

__all__ = ["RecordingOptions", "TableOptions", "reading_options"]


_TABLE_FLAGS = {
    "sheet": Annotated[str | None, option("--sheet", "NAME", "The workbook's sheet, by name or number.")],
    "header_row": Annotated[int | None, option("--header-row", "ROW", "The row that holds the headers.")],
    "headers": Annotated[str | None, option("--headers", "A,B,...", "Headers for a table that has none.")],
    "decimal": Annotated[str | None, option("--decimal", "MARK", "The decimal mark: . or ,")],
    "separator": Annotated[
        str | None, option("--separator", "SIGN", "What parts the columns: a character, tab or space.")
    ],
    "encoding": Annotated[str | None, option("--encoding", "NAME", "The text encoding, such as cp1250.")],
    "missing": Annotated[Texts, option("--missing", "VALUE", "A value that stands for a gap. May repeat.")],
}
_RECORDING_FLAGS = {
    "channel": Annotated[
        Texts,
        option("--channel", "HEADER=NAME", "A channel to read, such as 'current (kA)=CH1'. May repeat."),
    ],
    "probe": Annotated[
        Texts,
        option("--probe", "NAME=FACTOR", "A factor to multiply a channel by, such as CH1=10. May repeat."),
    ],
    "rate": Annotated[float | None, option("--rate", "HZ", "Samples per second, for a file without times.")],
    "weld_column": Annotated[
        str | None, option("--weld-column", "COLUMN", "The column of signals that names the weld.")
    ],
}


def reading_options(command: Callable[..., None]) -> Callable[..., None]:
    """Turn a command's `table_options` and `recording_options` parameters into flags.

    @app.command()
    @reading_options
    def fit(table: str, table_options: TableOptions | None = None) -> None: ...
    """
    declared = inspect.signature(command, eval_str=True).parameters
    reads_table, reads_recordings = "table_options" in declared, "recording_options" in declared
    flags = _TABLE_FLAGS | (_RECORDING_FLAGS if reads_recordings else {})

    @functools.wraps(command)
    def run(**arguments: Any) -> None:
        table = _table_options(**{name: arguments.pop(f"reading_{name}") for name in _TABLE_FLAGS})
        if reads_table:
            arguments["table_options"] = table
        if reads_recordings:
            # A sheet or header row cannot be meant for both the signals and their labels.
            layout = TableOptions(decimal=table.decimal) if reads_table else table
            given = {name: arguments.pop(f"reading_{name}") for name in _RECORDING_FLAGS}
            arguments["recording_options"] = _recording_options(layout, **given)
        command(**arguments)

    prefixed = {f"reading_{name}": flag for name, flag in flags.items()}
    return with_flags(run, prefixed, instead_of=("table_options", "recording_options"))


def _table_options(headers: str | None, missing: Texts, **others: Any) -> TableOptions:
    names = tuple(name.strip() for name in headers.split(",")) if headers else ()
    return TableOptions(headers=names, missing=tuple(missing or ()), **others)


def _recording_options(
    table: TableOptions,
    channel: Texts,
    probe: Texts,
    rate: float | None,
    weld_column: str | None,
) -> RecordingOptions:
    channels = pairs(channel, "--channel", "current (kA)=CH1")
    factors = {}
    for name, factor in pairs(probe, "--probe", "CH1=10").items():
        try:
            factors[name] = float(factor)
        except ValueError:
            raise InputError(f"--probe {name}={factor}: the factor must be a number, such as 0.5.") from None
    return RecordingOptions(
        channels=channels, factors=factors, rate_hz=rate, weld_column=weld_column, table=table
    )
