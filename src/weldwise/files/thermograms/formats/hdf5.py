"""HDF5, with one array of frames or an array for each frame."""

from contextlib import ExitStack
from pathlib import Path

import h5py
import numpy as np

from weldwise.files.containers import hdf5_datasets
from weldwise.files.thermograms.frames import (
    Camera,
    Frames,
    array_frames,
    check_frames,
    check_whole_load,
    choose_arrays,
)

# Holds a whole layer of the chunks that h5py picks, so that none is unpacked once for every frame in it.
_CACHE_BYTES = 200 * 1024**2


def read(path: Path, camera: Camera, files: ExitStack) -> Frames:
    file = files.enter_context(h5py.File(path, "r", rdcc_nbytes=_CACHE_BYTES, rdcc_nslots=10007))
    shapes = {name: dataset.shape for name, dataset in hdf5_datasets(file, path).items()}
    names = choose_arrays(path.name, shapes, camera.dataset)
    if len(names) == 1:
        array = file[names[0]]
        check_whole_load(f"A chunk of {path.name}", array.chunks or (), 8, "Save it in smaller chunks")
        return array_frames(path.name, array, camera.frame_axis or 0)

    def frame(index: int) -> np.ndarray:
        check_frames(path.name, len(names), shapes[names[index]])
        return file[names[index]][:]

    return Frames(len(names), shapes[names[0]], frame)
