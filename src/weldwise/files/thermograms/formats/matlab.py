"""MATLAB files, with an array of (rows, columns, frames) or a variable for each frame."""

from contextlib import ExitStack
from dataclasses import replace
from pathlib import Path

import h5py
import numpy as np

from weldwise.files.thermograms.formats import hdf5
from weldwise.files.thermograms.frames import Camera, Frames, array_frames, check_whole_load, choose_arrays


def read(path: Path, camera: Camera, files: ExitStack) -> Frames:
    axis = 2 if camera.frame_axis is None else camera.frame_axis
    if h5py.is_hdf5(path):
        # Version 7.3 is HDF5 with the axes reversed.
        stored = hdf5.read(path, replace(camera, frame_axis=2 - axis), files)
        return Frames(stored.length, stored.shape[::-1], lambda index: stored.read(index).T)
    from scipy.io import loadmat, whosmat

    variables = {name: (shape, kind) for name, shape, kind in whosmat(path)}
    names = choose_arrays(path.name, {name: shape for name, (shape, _) in variables.items()}, camera.dataset)

    def load(index: int) -> np.ndarray:
        shape, kind = variables[names[index]]
        check_whole_load(path.name, shape, np.dtype(kind).itemsize, "Save it in MATLAB with -v7.3")
        return loadmat(path, variable_names=[names[index]], mat_dtype=True)[names[index]]

    if len(names) == 1:
        return array_frames(path.name, load(0), axis)
    return Frames(len(names), variables[names[0]][0], load)
