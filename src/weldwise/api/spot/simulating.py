"""Simulated spot welds, in memory or in files."""

from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path
from typing import Any, NamedTuple

import pandas as pd

from weldwise.api.outputs import check_outputs
from weldwise.errors import InputError
from weldwise.feedback import note, track
from weldwise.files.atomic import PathLike
from weldwise.files.tables import read_table
from weldwise.files.writing import write_batches, write_table
from weldwise.jobs.spot.simulator import Simulation
from weldwise.jobs.spot.tables import signal_tables
from weldwise.wording import counted

_SECONDS_BETWEEN_WELDS = 0.5
_ROWS_AT_ONCE = 500_000


class Simulated(NamedTuple):
    """`signals` is a table, or the file that it was written to."""

    signals: pd.DataFrame | Path
    labels: pd.DataFrame


def simulate(
    output: PathLike | None = None,
    *,
    labels: PathLike | None = None,
    continuous: bool = False,
    **settings: Any,
) -> Simulated:
    """Simulated welds. `settings` are count, current, duration, pulses, wear, rate, ac, defects and seed.

    The labels are written to `labels`, or beside `output`. `continuous` gives one unbroken recording.
    """
    path = None if output is None else Path(output)
    if path is not None and path.suffix.lower() not in (".csv", ".parquet"):
        raise InputError(f"Cannot write signals to {path}. End its name in .parquet or .csv.")
    if labels is None and path is not None:
        labels = path.with_name(f"{path.stem}-labels.csv")
        if labels.is_file() and not _is_simulated(labels):
            raise InputError(
                f"{labels} exists, and holds no simulated labels. Choose another output, or name one with --labels."
            )
    # Measured signals have the same headers, and an unbroken recording has no names to know it by.
    if path is not None and path.is_file() and path.stat().st_size and not _is_simulated(labels):
        raise InputError(
            f"{path} exists, and may hold measured welds. Choose another name, or delete it first."
        )
    check_outputs(table=path, second_table=labels)
    recordings, truth = Simulation(**settings).run()
    if continuous:
        stem = "the table" if path is None else path.stem
        truth["weld"] = (
            [f"{stem}#{number}" for number in range(1, len(truth) + 1)] if len(truth) > 1 else stem
        )
    tables = signal_tables(
        track(recordings, "Simulating", len(truth)), _SECONDS_BETWEEN_WELDS if continuous else None
    )
    if labels is not None:
        write_table(truth, labels)
    if path is None:
        return Simulated(pd.concat(tables, ignore_index=True), truth)
    write_batches(_batches(tables), path)
    note(f"Wrote {counted(len(truth), 'simulated weld')} to {path}, and their labels to {labels}.")
    return Simulated(path, truth)


def _is_simulated(labels: PathLike | None) -> bool:
    """Whether an earlier simulation wrote these labels."""
    with suppress(InputError):
        return labels is not None and set(read_table(labels).frame.get("source", ())) == {"simulated"}
    return False


def _batches(tables: Iterator[pd.DataFrame]) -> Iterator[pd.DataFrame]:
    for first in tables:
        others = (table for _, table in zip(range(_ROWS_AT_ONCE // len(first)), tables, strict=False))
        yield pd.concat([first, *others], ignore_index=True)
