"""What is inside a zip, NumPy or HDF5 file, found without unpacking it."""

from typing import IO, TYPE_CHECKING
from zipfile import ZipFile

import numpy as np

from weldwise.errors import InputError

if TYPE_CHECKING:
    import h5py


def unpacked_bytes(archive: ZipFile) -> int:
    return sum(entry.file_size for entry in archive.filelist)


def plain_array(file: IO[bytes]) -> np.ndarray:
    """The array of a `.npy` file. Nothing is unpickled."""
    return np.lib.format.read_array(file, allow_pickle=False)


def hdf5_datasets(file: "h5py.File", source: object) -> dict[str, "h5py.Dataset"]:
    """Each dataset once, unread, by its path. Links are not followed."""
    import h5py

    found = {}

    def collect(name: str, item: object) -> None:
        if isinstance(item, h5py.Dataset) and item.shape is not None:
            # Values that lie in other files could pull in any file of the machine.
            if item.external or item.is_virtual:
                raise InputError(f"{source} keeps {name!r} in another file. Save all its data in one file.")
            found[name] = item

    file.visititems(collect)
    return found
