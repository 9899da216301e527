"""One module per format of signals, whose `read(path, options)` yields `Capture`s."""

from pathlib import Path

from weldwise.files.atomic import PathLike
from weldwise.files.tables.formats import table_suffixes

# Any other file is read as a table, by `tabular`.
FORMATS = {
    "lvm": (".lvm",),
    "tdms": (".tdms",),
    "mdf": (".mf4", ".mdf"),
    "matlab": (".mat",),
    "hdf5": (".h5", ".hdf5"),
    "npy": (".npy", ".npz"),
}


def format_of(path: PathLike) -> str:
    return next((name for name, own in FORMATS.items() if Path(path).suffix.lower() in own), "tabular")


def recording_suffixes() -> list[str]:
    return table_suffixes() + [suffix for own in FORMATS.values() for suffix in own]
