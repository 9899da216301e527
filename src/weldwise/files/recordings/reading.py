"""From a file, folder or DataFrame to recordings."""

import re
from collections import Counter
from collections.abc import Callable, Iterator
from importlib import import_module
from pathlib import Path
from typing import TypeAlias

import pandas as pd

from weldwise.errors import InputError
from weldwise.feedback import note
from weldwise.files.atomic import PathLike
from weldwise.files.options import RecordingOptions
from weldwise.files.recordings.assembly import Assembly
from weldwise.files.recordings.capture import Capture
from weldwise.files.recordings.formats import format_of, recording_suffixes
from weldwise.files.recordings.recording import Recording

RecordingSource: TypeAlias = PathLike | pd.DataFrame

_NOT_SIGNALS = re.compile(r"(?i)(?:.*[\W_])?labels|labels?|read_?me.*|licen[cs]e|notes")
_MOST_NOTES = 20


def recording_files(folder: PathLike) -> list[Path]:
    """The files of signals in a folder and its subfolders, with `2` before `10`."""
    suffixes = recording_suffixes()
    files = [
        path
        for path in Path(folder).rglob("*")
        if path.suffix.lower() in suffixes
        and not _NOT_SIGNALS.fullmatch(path.stem)
        and not any(part.startswith((".", "~$", "__MACOSX")) for part in path.relative_to(folder).parts)
        and path.is_file()
    ]
    return sorted(files, key=lambda path: re.sub(r"\d+", lambda digits: digits[0].zfill(20), path.as_posix()))


def read_recordings(
    source: RecordingSource, options: RecordingOptions | None = None, *, stem: str | None = None
) -> Iterator[Recording]:
    """One recording at a time, so that memory holds only a few. `stem` is a file's from `named_files`."""
    options = options or RecordingOptions()
    notes: set[str] = set()
    files_of_welds: dict[str, str] = {}
    for file, label, own_stem in _sources(source):
        base = stem or own_stem
        tell = _teller(label, notes)
        reader = import_module(f"{__package__}.formats.{format_of(label)}")
        count = len(files_of_welds)
        for capture in reader.read(file, options):
            name = _weld_name(capture, base)
            if name in files_of_welds:
                raise InputError(
                    f"{label} holds a weld {name!r}, and so does {files_of_welds[name]}. Name each weld once."
                )
            files_of_welds[name] = label
            for text in capture.notes:
                tell(text)
            place = label if name == base else f"{label}, weld {name!r}"
            yield Assembly(place, options, tell).recording(capture, name)
        if len(files_of_welds) == count:
            raise InputError(f"{label} holds no signals. Check that it is the right file.")


def _sources(source: RecordingSource) -> list[tuple[RecordingSource, str, str]]:
    """Each file, with its name for messages and the name that it gives a weld."""
    if isinstance(source, pd.DataFrame) or str(source) == "-":
        return [(source, "the table" if isinstance(source, pd.DataFrame) else "standard input", "1")]
    if not Path(source).is_dir():
        return [(source, str(source), Path(source).stem)]
    return [(path, str(path), stem) for path, stem in named_files(source)]


def named_files(source: PathLike) -> list[tuple[Path, str]]:
    """Each file of signals in a folder, with the name that it gives a weld."""
    files = recording_files(source)
    if not files:
        raise InputError(f"The folder {source} holds no file of signals ({', '.join(recording_suffixes())}).")
    stems = Counter(path.stem for path in files)
    return [
        (
            path,
            path.stem if stems[path.stem] == 1 else path.relative_to(source).with_suffix("").as_posix(),
        )
        for path in files
    ]


def _weld_name(capture: Capture, stem: str) -> str:
    if capture.name is not None:
        return capture.name
    return stem if capture.part is None else f"{stem}-{capture.part}"


def _teller(label: str, told: set[str]) -> Callable[[str], None]:
    """Says each thing once, since a folder's files are much alike."""

    def tell(text: str) -> None:
        if text not in told and len(told) < _MOST_NOTES:
            told.add(text)
            note(f"{label}: {text}")

    return tell
