"""MATLAB files, before and since version 7.3."""

import math
import warnings
from collections.abc import Iterator

from weldwise.errors import MissingExtraError
from weldwise.files import limits
from weldwise.files.atomic import PathLike
from weldwise.files.containers import hdf5_datasets
from weldwise.files.opening import open_binary, parsing
from weldwise.files.options import RecordingOptions
from weldwise.files.recordings.arrays import captures_in
from weldwise.files.recordings.capture import Capture


def read(path: PathLike, options: RecordingOptions) -> Iterator[Capture]:
    from scipy.io import loadmat, whosmat

    with open_binary(path) as stream, parsing(path, "a MATLAB file"), warnings.catch_warnings():
        warnings.simplefilter("ignore")  # about objects, which hold no signals
        if stream.read(10) == b"MATLAB 7.3":
            variables = _new_variables(path)
        else:
            samples = sum(math.prod(shape) for _, shape, _ in whosmat(stream))
            limits.check_limit(path, samples, limits.RECORDER_SAMPLES, "samples")
            variables = loadmat(stream, simplify_cells=True)
    yield from captures_in(
        {name: value for name, value in variables.items() if name[:1].isalpha()}, path, options
    )


def _new_variables(path: PathLike) -> dict[str, object]:
    try:
        from pymatreader import read_mat
    except ImportError as error:
        raise MissingExtraError("Reading MATLAB 7.3 files", "formats") from error
    import h5py

    with h5py.File(path) as file:
        samples = sum(dataset.size or 0 for dataset in hdf5_datasets(file, path).values())
    limits.check_limit(path, samples, limits.RECORDER_SAMPLES, "samples")
    return read_mat(str(path))
