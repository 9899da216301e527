"""One frame as a grid of numbers in text, as camera software exports it, with any notes above it."""

import re
from contextlib import ExitStack
from pathlib import Path

import numpy as np

from weldwise.errors import InputError
from weldwise.files.text import decoded
from weldwise.files.thermograms.frames import Camera, Frames, check_whole_load

_UNIT_NOTE = re.compile(r"(?i)\bunits?\b\W*(?:temp\w*\W*)?(?:deg\w*\W*)?([CKF])(?:elsius|elvin|ahrenheit)?\b")
_NUMBER = re.compile(r"\s*[-+]?(?:[\d.,]+(?:e[-+]?\d+)?|nan)\s*", re.IGNORECASE)
_SHORTEST_ROW = 5


def read(path: Path, camera: Camera, files: ExitStack) -> Frames:
    check_whole_load(path.name, (path.stat().st_size,), 4, "Export each frame to a file of its own")
    with path.open("rb") as stream, decoded(stream, str(path), None) as file:
        text = file.read()
    lines = text.replace('"', "").replace("−", "-").rstrip(" \t\r\n;,").splitlines() or [""]
    separator = next((sign for sign in ";\t," if sign in lines[-1]), " ")
    first = next((number for number, line in enumerate(lines) if _is_row(line, separator)), None)
    if first is None:
        raise InputError(
            f"{path} holds no grid of temperatures. Export the frame's values, one for each pixel."
        )
    notes = "\n".join(lines[:first])
    rows = [line.rstrip(separator + " ") for line in lines[first:]]
    values = _grid(
        path, [row if separator == "," else row.replace(",", ".") for row in rows], separator, first
    )
    if re.search(r"(?i)\bunits?\b.*\b(counts|radiance)", notes) and camera.scale is None:
        raise InputError(f"{path} holds counts or radiance. Export temperatures.")
    whole = (values == values.round()).all() and not re.search(r"\d\.\d", rows[0])
    stated = _UNIT_NOTE.search(notes)
    frame = values.astype(int) if whole and not stated else values
    return Frames(1, frame.shape, lambda _: frame, unit=stated[1] if stated else None)


def _is_row(line: str, separator: str) -> bool:
    cells = [cell for cell in line.split(separator) if cell]
    return sum(map(bool, map(_NUMBER.fullmatch, cells))) >= max(_SHORTEST_ROW, 0.7 * len(cells))


def _grid(path: Path, rows: list[str], separator: str, first: int) -> np.ndarray:
    delimiter = separator.strip(" ") or None
    # A label such as `Frame 1` may stand in a column before the numbers.
    if delimiter and not any(_NUMBER.fullmatch(row.partition(separator)[0]) for row in rows):
        rows = [row.partition(separator)[2] for row in rows]
    try:
        values = np.loadtxt(rows, delimiter=delimiter, ndmin=2, dtype=np.float32, comments=None)
    except ValueError as error:
        raise InputError(
            f"{path} is not one grid of numbers from line {first + 1} on: {str(error).partition(';')[0]} "
            "Export each frame to a file of its own."
        ) from error
    # Some programs number the columns and rows.
    if min(values.shape) > 2 and (np.diff(values[0, 1:]) == 1).all():
        values = values[1:]
    return values[:, 1:] if len(values) > 2 and (np.diff(values[:, 0]) == 1).all() else values
