"""HDF5 files: a dataset per channel, in the file itself or in a group per weld."""

from collections.abc import Iterator
from typing import Any

import h5py

from weldwise.files.atomic import PathLike
from weldwise.files.containers import hdf5_datasets
from weldwise.files.opening import open_binary, parsing
from weldwise.files.options import RecordingOptions
from weldwise.files.recordings.arrays import captures_in
from weldwise.files.recordings.capture import Capture, headed


def read(path: PathLike, options: RecordingOptions) -> Iterator[Capture]:
    with open_binary(path) as stream, parsing(path, "an HDF5 file"), h5py.File(stream) as file:
        tree: dict[str, Any] = dict(file.attrs)
        for place, dataset in hdf5_datasets(file, path).items():
            *groups, name = place.split("/")
            branch = tree
            for depth, group in enumerate(groups, start=1):
                if not isinstance(branch.get(group), dict):
                    branch[group] = dict(file["/".join(groups[:depth])].attrs)
                branch = branch[group]
            attributes = {key.lower(): value for key, value in dataset.attrs.items()}
            unit = attributes.pop("unit", None) or attributes.pop("units", None)
            branch[headed(name, unit.decode() if isinstance(unit, bytes) else unit)] = dataset
            branch |= {key: value for key, value in attributes.items() if key not in branch}
        yield from captures_in(tree, path, options)
