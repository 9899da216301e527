"""How a file is understood, shown before anything is fitted to it."""

from collections.abc import Callable, Sequence
from contextlib import suppress
from pathlib import Path

import pandas as pd

from weldwise.api.loading import load
from weldwise.errors import InputError, LimitError
from weldwise.files.options import RecordingOptions, TableOptions
from weldwise.files.recordings import read_recordings
from weldwise.files.recordings.formats import format_of
from weldwise.files.recordings.formats.tabular import holds_signals
from weldwise.files.tables import Table, TableSource, read_table
from weldwise.files.thermograms import Camera, holds_frames, open_thermogram
from weldwise.files.thermograms.formats import format_of as frame_format
from weldwise.jobs.model import JobModel
from weldwise.report.inspection import Inspection, of_frames, of_model, of_signals, of_table

KINDS = ("table", "signals", "frames", "model")
_SMALLEST_FRAME = 24


def inspect(
    source: TableSource | JobModel,
    *,
    kind: str | None = None,
    responses: Sequence[str] = (),
    factors: Sequence[str] = (),
    groups: Sequence[str] = (),
    table_options: TableOptions | None = None,
    recording_options: RecordingOptions | None = None,
    camera: Camera | None = None,
) -> Inspection:
    """Describe a table, signals, infrared frames or a model. `kind` is one of `KINDS`, and found if left out."""
    if kind not in (None, *KINDS):
        raise InputError(f"--as is {kind!r}. Choose from: {', '.join(KINDS)}.")
    if isinstance(source, JobModel):
        return of_model(source, "the model")
    if isinstance(source, Table):
        return of_table(source, responses, factors, groups)
    recorded = recording_options or RecordingOptions(table=table_options or TableOptions())
    name = "the table" if isinstance(source, pd.DataFrame) else str(source)

    def frames() -> Inspection:
        with open_thermogram(name, camera) as thermogram:
            is_picture = min(thermogram.shape) >= _SMALLEST_FRAME
            if kind is None and not is_picture and frame_format(name) == "text":
                raise InputError(f"{name} is too small for a frame.")
            return of_frames(thermogram, name)

    readers: dict[str, Callable[[], Inspection]] = {
        "table": lambda: of_table(
            read_table(source, table_options or recorded.table), responses, factors, groups
        ),
        "signals": lambda: of_signals(read_recordings(source, recorded), name),
        "frames": frames,
        "model": lambda: of_model(load(name), name),
    }
    kind_meant = kind or ("table" if responses or factors else _likeliest(source, recorded))
    try:
        return readers[kind_meant]()
    except LimitError:
        raise
    except InputError:
        # Cameras and recorders share their formats.
        if kind is None and kind_meant != "frames" and (Path(name).is_dir() or frame_format(name)):
            with suppress(InputError):
                return frames()
        raise


def _likeliest(source: TableSource, options: RecordingOptions) -> str:
    assert not isinstance(source, Table)
    if not isinstance(source, pd.DataFrame):
        if Path(source).suffix.lower() == ".weld":
            return "model"
        if Path(source).is_dir() or format_of(source) != "tabular":
            return "signals"
        if holds_frames(source):
            return "frames"
    if options.channels or options.factors or options.rate_hz or options.weld_column:
        return "signals"
    # A pipe can be read only once.
    can_look = isinstance(source, pd.DataFrame) or Path(source).is_file()
    return "signals" if can_look and holds_signals(source, options) else "table"
