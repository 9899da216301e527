"""NumPy's `.npy` and `.npz`."""

import zipfile
from contextlib import ExitStack
from pathlib import Path
from typing import IO

import numpy as np
from numpy.lib import format as npy_format

from weldwise.files.containers import plain_array
from weldwise.files.thermograms.frames import (
    Camera,
    Frames,
    array_frames,
    check_whole_load,
    choose_arrays,
)


def read(path: Path, camera: Camera, files: ExitStack) -> Frames:
    if path.suffix.lower() == ".npy":
        return _frames(path, files.enter_context(path.open("rb")), camera)
    archive = files.enter_context(zipfile.ZipFile(path))
    shapes = {}
    for member in archive.namelist():
        with archive.open(member) as file:
            shapes[member.removesuffix(".npy")] = _header(file)[0]
    names = choose_arrays(path.name, shapes, camera.dataset)
    if len(names) == 1:
        return _frames(path, files.enter_context(archive.open(f"{names[0]}.npy")), camera)

    def member_frame(index: int) -> np.ndarray:
        with archive.open(f"{names[index]}.npy") as file:
            return _whole(path, file)

    return Frames(len(names), shapes[names[0]], member_frame)


def _frames(path: Path, file: IO[bytes], camera: Camera) -> Frames:
    shape, fortran, dtype = _header(file)
    start, axis = file.tell(), camera.frame_axis or 0
    if len(shape) != 3 or axis != (2 if fortran else 0) or dtype.hasobject:
        return array_frames(path.name, _whole(path, file), axis)
    picture = shape[:2] if fortran else shape[1:]
    size = picture[0] * picture[1] * dtype.itemsize

    # A memory map would keep every frame that it had touched in memory.
    def frame(index: int) -> np.ndarray:
        file.seek(start + index * size)
        return np.frombuffer(file.read(size), dtype).reshape(picture, order="F" if fortran else "C")

    return Frames(shape[axis], picture, frame)


def _whole(path: Path, file: IO[bytes]) -> np.ndarray:
    file.seek(0)
    shape, _, dtype = _header(file)
    check_whole_load(path.name, shape, dtype.itemsize, "Save it in C order with the frames first")
    file.seek(0)
    return plain_array(file)


def _header(file: IO[bytes]) -> tuple[tuple[int, ...], bool, np.dtype]:
    old = npy_format.read_magic(file) == (1, 0)
    return npy_format.read_array_header_1_0(file) if old else npy_format.read_array_header_2_0(file)
