"""What the spot workflows read from."""

from collections.abc import Iterable, Iterator, Mapping
from itertools import chain, islice
from os import PathLike as OsPath
from typing import Any, TypeAlias

import numpy as np
import pandas as pd

from weldwise.errors import InputError
from weldwise.files.options import RecordingOptions, TableOptions
from weldwise.files.recordings import Recording, RecordingSource, read_recordings
from weldwise.files.tables import TableSource, read_table
from weldwise.jobs.spot.labels import Labels

_READABLE = str | OsPath | pd.DataFrame

Signals: TypeAlias = RecordingSource | Recording | Iterable[RecordingSource | Recording]


def recordings(signals: Signals, options: RecordingOptions | None) -> Iterator[Recording]:
    for source in _sources(signals):
        if isinstance(source, Recording):
            yield source
        elif isinstance(source, _READABLE):
            yield from read_recordings(source, options)
        else:
            raise _not_signals(source)


def with_paths(signals: Signals) -> tuple[Signals, list[object]]:
    """`signals`, and the files among them, which no output may replace. A stream of recordings stays lazy."""
    sources = iter(_sources(signals))
    first = list(islice(sources, 1))
    paths = [*first, *sources] if first and isinstance(first[0], str | OsPath) else []
    return paths or chain(first, sources), paths


def _sources(signals: Signals) -> Iterable[Any]:
    if isinstance(signals, Recording | _READABLE):
        return [signals]
    if isinstance(signals, np.ndarray | Mapping | bytes) or not isinstance(signals, Iterable):
        raise _not_signals(signals)
    return signals


def _not_signals(value: object) -> InputError:
    return InputError(
        f"Signals of type {type(value).__name__} do not say their times, channels and units. Give paths, a "
        "DataFrame with columns such as 'time (ms)' and 'current (kA)', or "
        "weldwise.spot.Recording('w1', seconds, {'current (kA)': current, 'voltage (V)': voltage})."
    )


def read_labels(
    source: TableSource,
    label: str | None,
    options: TableOptions | None,
    signal_options: RecordingOptions | None,
) -> Labels:
    return Labels.of(
        read_table(source, options), label, signal_options.weld_column if signal_options else None
    )
