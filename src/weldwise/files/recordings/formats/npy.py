"""NumPy's .npy and .npz files."""

import zipfile
from collections.abc import Iterator

import numpy as np

from weldwise.files import limits
from weldwise.files.atomic import PathLike
from weldwise.files.containers import plain_array, unpacked_bytes
from weldwise.files.opening import open_binary, parsing
from weldwise.files.options import RecordingOptions
from weldwise.files.recordings.arrays import captures_in
from weldwise.files.recordings.capture import Capture


def read(path: PathLike, options: RecordingOptions) -> Iterator[Capture]:
    with open_binary(path) as stream, parsing(path, "a NumPy file of plain numbers"):
        if stream.read(2) == b"PK":
            with zipfile.ZipFile(stream) as archive:
                limits.check_limit(path, unpacked_bytes(archive), limits.TABLE_BYTES, "bytes when unpacked")
                arrays = {
                    name.removesuffix(".npy"): plain_array(archive.open(name)) for name in archive.namelist()
                }
        else:
            arrays = {"data": np.lib.format.open_memmap(path, mode="r")}
    yield from captures_in(arrays, path, options)
