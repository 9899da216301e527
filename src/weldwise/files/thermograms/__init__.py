"""Infrared recordings, read a frame at a time."""

import os
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from importlib import import_module
from pathlib import Path

import numpy as np

from weldwise.errors import InputError
from weldwise.files.atomic import PathLike
from weldwise.files.opening import open_binary, parsing
from weldwise.files.thermograms.formats import format_of, frame_suffixes
from weldwise.files.thermograms.frames import Camera, Frames, Thermogram, array_frames, in_counting_order

__all__ = ["Camera", "FrameSource", "Thermogram", "holds_frames", "open_thermogram"]

FrameSource = PathLike | np.ndarray | Thermogram

_KIND = "an infrared recording"


def holds_frames(source: object) -> bool:
    """Whether `source` can only be a recording. A single text file is taken for a table."""
    if isinstance(source, str | os.PathLike):
        return Path(source).is_dir() or format_of(source) not in (None, "text")
    return isinstance(source, np.ndarray | Thermogram)


@contextmanager
def open_thermogram(source: FrameSource, camera: Camera | None = None) -> Iterator[Thermogram]:
    """A file, a folder with a file per frame, or an array of (frames, rows, columns)."""
    camera = camera or Camera()
    if isinstance(source, Thermogram):
        yield source
    elif isinstance(source, np.ndarray):
        yield Thermogram.of("frames", array_frames("frames", source, camera.frame_axis or 0), camera)
    else:
        path = Path(source)
        with ExitStack() as files:
            frames = _folder_frames(path, camera) if path.is_dir() else _file_frames(path, camera, files)
            yield Thermogram.of(path.resolve().name if path.is_dir() else path.stem, frames, camera)


def _file_frames(path: Path, camera: Camera, files: ExitStack) -> Frames:
    open_binary(path).close()
    if (name := format_of(path)) is None:
        raise InputError(
            f"{path} is no known infrared format. Export it as one of: {', '.join(frame_suffixes())}."
        )
    with parsing(path, _KIND):
        frames = import_module(f"{__name__}.formats.{name}").read(path, camera, files)

    def read(index: int) -> np.ndarray:
        with parsing(path, _KIND):
            return frames.read(index)

    return frames._replace(read=read)


def _folder_frames(folder: Path, camera: Camera) -> Frames:
    names = [path.name for path in folder.iterdir() if format_of(path)]
    paths = [folder / name for name in in_counting_order(str(folder), [n for n in names if n[0] != "."])]
    if not paths:
        raise InputError(f"{folder} holds no frames. Put one CSV or TIFF file in it for each frame.")

    def only_frame(index: int, files: ExitStack) -> Frames:
        frames = _file_frames(paths[index], camera, files)
        if frames.length != 1:
            raise InputError(f"{paths[index]} holds {frames.length} frames. Give that file, not its folder.")
        return frames

    def read(index: int) -> np.ndarray:
        with ExitStack() as files:
            return only_frame(index, files).read(0)

    with ExitStack() as files:
        return only_frame(0, files)._replace(length=len(paths), read=read, times=None)
