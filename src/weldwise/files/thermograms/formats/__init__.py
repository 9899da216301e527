"""One module per infrared format, whose `read(path, camera, files)` returns `Frames`.

A reader enters what it keeps open into `files`, an `ExitStack`.
"""

from pathlib import Path

from weldwise.files.atomic import PathLike

FORMATS = {
    "flir": (".seq", ".fff"),
    "tiff": (".tif", ".tiff"),
    "npy": (".npy", ".npz"),
    "hdf5": (".h5", ".hdf5"),
    "matlab": (".mat",),
    "text": (".csv", ".txt"),
}


def format_of(path: PathLike) -> str | None:
    return next((name for name, own in FORMATS.items() if Path(path).suffix.lower() in own), None)


def frame_suffixes() -> list[str]:
    return [suffix for own in FORMATS.values() for suffix in own]
