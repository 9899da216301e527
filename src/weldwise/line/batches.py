"""One job over a folder's files, in batches. Each batch's rows go to the disk as soon as they are known.

A batch's file is named after the job and after its files' names, sizes and times. So a run that is started
again finds what is done, and does again whatever has changed.
"""

import hashlib
import json
import shutil
from collections.abc import Iterator
from concurrent.futures import FIRST_COMPLETED, BrokenExecutor, Executor, wait
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from importlib.metadata import version
from itertools import islice
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any, NamedTuple, Protocol

import pandas as pd
import pyarrow as pa
from pyarrow import parquet

from weldwise.api.outputs import check_outputs
from weldwise.errors import InputError, WeldwiseError
from weldwise.feedback import listening, note, track
from weldwise.files.atomic import PathLike, replacing
from weldwise.files.options import RecordingOptions
from weldwise.files.recordings import Recording, named_files, read_recordings
from weldwise.files.writing import write_batches, write_table
from weldwise.line.cluster import workers
from weldwise.line.errors import UnavailableError
from weldwise.line.notes import Notes

BATCH_FILES = 50
_BATCH_BYTES = 16e6
_FEWEST_BATCHES_FOR_A_POOL = 5
_MOST_UNDER_WAY = 512
_TRIES = 3
_MOST_TOLD = 20


class Job(Protocol):
    """It is sent to the workers with each batch."""

    def identity(self) -> object:
        """Something whose `repr` changes whenever the job's rows would."""

    def prepare(self) -> None:
        """Raise what is no fault of any one file."""

    def welds(self, recording: Recording) -> list[Any]: ...

    def table(self, welds: list[Any], files: list[str]) -> pd.DataFrame: ...


class _File(NamedTuple):
    name: str
    stem: str
    size: int
    changed: int


@dataclass(frozen=True)
class _Batch:
    job: Job
    folder: Path
    files: list[_File]
    options: RecordingOptions | None


def run_folder(
    job: Job,
    folder: Path,
    options: RecordingOptions | None,
    *,
    output: PathLike | None,
    scheduler: str | None,
    count: int | None,
) -> pd.DataFrame | None:
    """The rows in the files' order, unless they are written to `output`. Unreadable files are listed."""
    listing = None if output is None else Path(output).with_name(f"{Path(output).stem}-unreadable.csv")
    check_outputs(folder, table=output, second_table=listing)
    identity = repr((version("weldwise"), job.identity(), options))
    with _workplace(output) as workplace:
        batches = {
            workplace / f"{hashlib.sha256(f'{identity}{files}'.encode()).hexdigest()[:32]}.parquet": _Batch(
                job, folder.resolve(), files, options
            )
            for files in _grouped(folder)
        }
        _complete(batches, scheduler, count)
        columns = _review(list(batches), listing)
        tables = (parquet.read_table(path).to_pandas() for path in batches)
        rows = (table.reindex(columns=columns) for table in tables if len(table))
        if output is None:
            return pd.concat(rows, ignore_index=True)
        write_batches(rows, output)
    return None


@contextmanager
def _workplace(output: PathLike | None) -> Iterator[Path]:
    """The folder for batches' rows. Beside an output, it outlasts a run that fails."""
    if output is None:
        with TemporaryDirectory() as folder:
            yield Path(folder)
    else:
        yield (kept := Path(output).with_name(f".{Path(output).name}.parts"))
        shutil.rmtree(kept, ignore_errors=True)


def _grouped(folder: Path) -> Iterator[list[_File]]:
    files: list[_File] = []
    for path, stem in named_files(folder):
        size = changed = 0
        with suppress(OSError):  # reading it will say what is wrong
            status = path.stat()
            size, changed = status.st_size, status.st_mtime_ns
        if len(files) == BATCH_FILES or sum(file.size for file in files) > _BATCH_BYTES:
            yield files
            files = []
        files.append(_File(path.relative_to(folder).as_posix(), stem, size, changed))
    yield files


def _complete(batches: dict[Path, _Batch], scheduler: str | None, count: int | None) -> None:
    for attempt in range(_TRIES):
        left = {path: batch for path, batch in batches.items() if not path.exists()}
        if attempt == 0 and len(left) < len(batches):
            done = sum(len(batch.files) for path, batch in batches.items() if path not in left)
            note(f"Going on where the last run stopped: {done:,} files are done.")
        size = sum(file.size for batch in left.values() for file in batch.files)
        is_small = len(left) < 2 or (len(left) < _FEWEST_BATCHES_FOR_A_POOL and size < 4 * _BATCH_BYTES)
        try:
            with workers(scheduler, 1 if is_small and count is None else count) as executor:
                for path, table in track(_results(left, executor), "Batches of files", len(left)):
                    with replacing(path) as scratch:
                        parquet.write_table(table, scratch)
            return
        except BrokenExecutor:
            note("A worker was lost. Starting the workers again.")
    raise UnavailableError(
        f"Workers were lost {_TRIES} times, perhaps for lack of memory. Try fewer --workers."
    )


def _results(batches: dict[Path, _Batch], executor: Executor | None) -> Iterator[tuple[Path, pa.Table]]:
    if executor is None:
        yield from ((path, _run(batch)) for path, batch in batches.items())
        return
    coming, under_way = iter(batches.items()), dict[Any, Path]()
    while True:
        for path, batch in islice(coming, _MOST_UNDER_WAY - len(under_way)):
            under_way[executor.submit(_run, batch)] = path
        if not under_way:
            return
        for future in wait(under_way, return_when=FIRST_COMPLETED).done:
            yield under_way.pop(future), future.result()


def _run(batch: _Batch) -> pa.Table:
    """The batch's rows, with its notes and unreadable files as metadata."""
    if not batch.folder.is_dir():
        raise InputError(
            f"A worker cannot see {batch.folder}. Every worker needs the folder under that path."
        )
    batch.job.prepare()
    welds, files, unreadable = list[Any](), list[str](), {}
    with listening(notes := Notes()):
        for file in batch.files:
            try:
                for recording in read_recordings(batch.folder / file.name, batch.options, stem=file.stem):
                    welds += batch.job.welds(recording)
            except Exception as error:  # whatever one file does to a reader must not end a night's run
                problem = (
                    str(error) if isinstance(error, WeldwiseError) else f"{type(error).__name__}: {error}"
                )
                read = len(welds) - len(files)
                unreadable[file.name] = problem + (
                    f" The {read} welds before that were read." if read else ""
                )
            files += [file.name] * (len(welds) - len(files))
    table = batch.job.table(welds, files) if welds else pd.DataFrame()
    told = json.dumps({"unreadable": unreadable, "notes": list(_distinct(notes.texts))})
    return pa.Table.from_pandas(table, preserve_index=False).replace_schema_metadata({"told": told})


def _review(paths: list[Path], listing: Path | None) -> list[str]:
    """Pass on what the batches told, and return the columns of them all."""
    unreadable, notes, columns = dict[str, str](), list[str](), dict[str, None]()
    for path in paths:
        schema = parquet.read_schema(path)
        told = json.loads(schema.metadata[b"told"])
        unreadable |= told["unreadable"]
        notes = list(_distinct(notes + told["notes"]))
        columns |= dict.fromkeys(schema.names)
    if not columns:
        shutil.rmtree(paths[0].parent, ignore_errors=True)
        raise InputError(f"No file of the folder could be used. {next(iter(unreadable.values()))}")
    for text in notes:
        note(text)
    for name, problem in islice(unreadable.items(), None if listing is None else _MOST_TOLD):
        note(f"Unreadable: {name}. {problem}")
    if listing is not None and (unreadable or listing.exists()):
        write_table(pd.DataFrame(unreadable.items(), columns=["file", "problem"]), listing)
    if unreadable:
        note(
            f"{len(unreadable):,} of the files could not be read" + (f": see {listing}." if listing else ".")
        )
    return sorted(columns, key=lambda column: column == "file")


def _distinct(notes: list[str]) -> Iterator[str]:
    """The first few, each once, since a folder's files are much alike. A note starts with its file."""
    firsts: dict[str, str] = {}
    for text in notes:
        firsts.setdefault(text.partition(": ")[2] or text, text)
    return islice(firsts.values(), _MOST_TOLD)
