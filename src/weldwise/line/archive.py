"""`spot classify` and `spot features` for a folder of any size. A single file goes to `weldwise.spot`."""

import os
from collections import Counter
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import lru_cache
from itertools import islice
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import pandas as pd

from weldwise.api import spot
from weldwise.api.loading import load_as
from weldwise.api.outputs import check_outputs
from weldwise.api.spot.sources import Signals
from weldwise.errors import InputError
from weldwise.feedback import Silent, listening, note
from weldwise.files.atomic import PathLike
from weldwise.files.options import RecordingOptions
from weldwise.files.recordings import Recording, named_files, read_recordings
from weldwise.jobs.spot.channels import channels_of
from weldwise.jobs.spot.model import SpotModel
from weldwise.jobs.spot.survey import Screen, Weld, survey
from weldwise.jobs.spot.tables import check_kind, feature_table
from weldwise.line.batches import run_folder
from weldwise.line.catalog import fingerprint

_SAMPLED_RECORDINGS = 200
_SAMPLED_FILES = 9


def classify(
    model: SpotModel | PathLike,
    signals: Signals,
    *,
    max_miss: float | None = None,
    gap_ms: float | None = None,
    output: PathLike | None = None,
    scheduler: str | None = None,
    workers: int | None = None,
    recording_options: RecordingOptions | None = None,
) -> pd.DataFrame | None:
    """The rows of `weldwise.spot.classify`, with each weld's `file`.

    With `output` they go to that file and are not returned, and a run that was interrupted goes on where it
    stopped. The work runs on the Dask `scheduler`, or else on `workers` local processes.
    """
    options: dict[str, Any] = {"max_miss": max_miss, "gap_ms": gap_ms}
    if (folder := _folder(signals, scheduler)) is None:
        table = spot.classify(model, signals, **options, output=output, recording_options=recording_options)
        return table if output is None else None
    check_outputs(model, table=output)
    loaded = load_as(SpotModel, model).adjusted(**options)
    if loaded.simulated:
        note("The model was trained on simulated welds. Do not judge real parts with it.")
    with TemporaryDirectory() as scratch:
        if isinstance(model, SpotModel):
            model.save(model := Path(scratch, "model.weld"))
        job = _Classify(Path(model).resolve(), fingerprint(model), max_miss, gap_ms)
        return run_folder(job, folder, recording_options, output=output, scheduler=scheduler, count=workers)


def features(
    signals: Signals,
    *,
    kind: str = "dimd",
    windows: Sequence[float] | None = None,
    gap_ms: float | None = None,
    output: PathLike | None = None,
    scheduler: str | None = None,
    workers: int | None = None,
    recording_options: RecordingOptions | None = None,
) -> pd.DataFrame | None:
    """The rows of `weldwise.spot.features`, as `classify` gives them.

    The folder's first 200 recordings show which channels there are, and what a sound signal looks like.
    """
    if (folder := _folder(signals, scheduler)) is None:
        table = spot.features(
            signals,
            kind=kind,
            windows=windows,
            gap_ms=gap_ms,
            output=output,
            recording_options=recording_options,
        )
        return table if output is None else None
    check_kind(kind, windows)
    with listening(Silent()):
        found = survey(_sample(named_files(folder), recording_options), gap_ms=gap_ms)
    longest = max(found.welds, key=lambda weld: weld.curve.duration if weld.curve else 0)
    job = _Features(kind, tuple(windows or ()), found.screen, replace(longest, name=""))
    return run_folder(job, folder, recording_options, output=output, scheduler=scheduler, count=workers)


@dataclass(frozen=True)
class _Classify:
    path: Path
    fingerprint: str
    max_miss: float | None
    gap_ms: float | None

    def identity(self) -> object:
        return self.fingerprint, self.max_miss, self.gap_ms

    def prepare(self) -> None:
        _model(self)

    def welds(self, recording: Recording) -> list[dict[str, Any]]:
        return [verdict.fields() for verdict in _model(self).classify(recording)]

    def table(self, welds: list[dict[str, Any]], files: list[str]) -> pd.DataFrame:
        table = pd.DataFrame(welds)
        numbers = table.columns.difference(["weld", "verdict", "likeliest", "reason"])
        return table.astype(dict.fromkeys(numbers, float)).assign(file=files)


@dataclass(frozen=True)
class _Features:
    """`longest` joins each batch for the time being, so that all get at least its columns."""

    kind: str
    windows: tuple[float, ...]
    screen: Screen
    longest: Weld

    def identity(self) -> object:
        return self.kind, self.windows, self.screen, self.longest.curve and self.longest.curve.duration

    def prepare(self) -> None:
        pass

    def welds(self, recording: Recording) -> list[Weld]:
        return self.screen.welds(recording)

    def table(self, welds: list[Weld], files: list[str]) -> pd.DataFrame:
        numbered = [replace(weld, name=str(place)) for place, weld in enumerate(welds)]
        table = feature_table([*numbered, self.longest], self.kind, self.windows)
        table = table[table["weld"] != ""]
        places = table["weld"].astype(int)
        table = table.astype(dict.fromkeys(table.columns[2:], float))
        return table.assign(
            weld=[welds[place].name for place in places], file=[files[place] for place in places]
        )


@lru_cache(maxsize=2)
def _model(job: _Classify) -> SpotModel:
    """Once per worker."""
    model = load_as(SpotModel, job.path)
    if fingerprint(job.path) != job.fingerprint:
        raise InputError(f"{job.path} has changed since the run began. Run the command again.")
    return model.adjusted(max_miss=job.max_miss, gap_ms=job.gap_ms)


def _folder(signals: Signals, scheduler: str | None) -> Path | None:
    if isinstance(signals, str | os.PathLike) and Path(signals).is_dir():
        return Path(signals)
    if scheduler is not None:
        raise InputError("--scheduler shares out the files of a folder. Give the folder, or leave it out.")
    return None


def _sample(files: list[tuple[Path, str]], options: RecordingOptions | None) -> Iterator[Recording]:
    """The first recordings that have the folder's usual channels."""

    def readable(path: Path) -> Iterator[tuple[tuple[str, ...], Recording]]:
        with suppress(Exception):  # the run itself lists the file
            for recording in read_recordings(path, options):
                yield channels_of(recording), recording

    firsts = (channels for path, _ in files for channels, _ in islice(readable(path), 1))
    usual = Counter(islice(firsts, _SAMPLED_FILES)).most_common(1)
    if not usual:
        return read_recordings(files[0][0], options)  # says what is wrong
    alike = (one for path, _ in files for channels, one in readable(path) if channels == usual[0][0])
    return islice(alike, _SAMPLED_RECORDINGS)
