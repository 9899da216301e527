"""FLIR `.seq` and `.fff`: a run of FFF blocks, each with a record of raw counts and one of calibration.

The offsets are those that ExifTool documents for its FLIR tags.
"""

import struct
from collections.abc import Iterator
from contextlib import ExitStack
from functools import lru_cache
from pathlib import Path
from typing import BinaryIO, NamedTuple

import numpy as np

from weldwise.errors import InputError
from weldwise.feedback import note
from weldwise.files.thermograms.frames import ZERO_CELSIUS, Camera, Frames, check_frames

_MAGIC = b"FFF\0"
_HEADER_BYTES, _ENTRY_BYTES, _PICTURE_HEADER_BYTES, _CALIBRATION_BYTES = 64, 32, 32, 0x390
_PICTURE, _CALIBRATION = 0x01, 0x20
_MAX_RECORDS, _MAX_PADDING = 256, 65536


class _Calibration(NamedTuple):
    """Temperatures are in kelvin, and the distance is in metres."""

    emissivity: float
    distance: float
    reflected: float
    air: float
    window: float
    window_transmission: float
    humidity: float
    r1: float
    b: float
    f: float
    alpha1: float
    alpha2: float
    beta1: float
    beta2: float
    x: float
    clip: float
    offset: float
    r2: float

    def signal(self, kelvin: float) -> float:
        """What a black body at that temperature adds to the counts."""
        return self.r1 / (self.r2 * (np.exp(self.b / kelvin) - self.f))


class _Block(NamedTuple):
    pixels_at: int
    shape: tuple[int, int]
    order: str
    calibration_at: int


def read(path: Path, camera: Camera, files: ExitStack) -> Frames:
    file = files.enter_context(path.open("rb"))
    blocks, stamps = [], []
    for block in _blocks(file, path):
        blocks.append(block)
        stamps.append(_calibration(file, block)[1])
        check_frames(path.name, len(blocks), block.shape)
    if not blocks:
        raise ValueError("no whole frame was found")

    def table(block: _Block) -> np.ndarray:
        return _temperatures(_calibration(file, block)[0], camera.emissivity, camera.reflected)

    def frame(index: int) -> np.ndarray:
        block = blocks[index]
        content = _bytes(file, block.pixels_at, 2 * block.shape[0] * block.shape[1])
        return table(block).take(np.frombuffer(content, f"{block.order}u2")).reshape(block.shape)

    times = (np.array(stamps) - stamps[0]) / 1000
    ascending = (np.diff(times) > 0).all()
    ceiling = float(np.nanmax(table(blocks[0])))
    return Frames(len(blocks), blocks[0].shape, frame, times if ascending else None, ceiling, True)


def _blocks(file: BinaryIO, path: Path) -> Iterator[_Block]:
    size, start = path.stat().st_size, 0
    while start < size:
        skipped = 0 if _bytes(file, start, 4) == _MAGIC else _bytes(file, start, _MAX_PADDING).find(_MAGIC)
        if skipped < 0:
            if size - start > _MAX_PADDING:
                raise ValueError(f"no frame starts at byte {start}")
            return
        start += skipped
        records = _records(file, start)
        end = max((at + length for at, length in records.values()), default=size + 1)
        if end > size:
            note(f"{path.name} is cut short. Its last, incomplete frame is left out.")
            return
        picture_at, length = records[_PICTURE]
        header = _bytes(file, picture_at, _PICTURE_HEADER_BYTES)
        columns, rows = struct.unpack_from(f"{_order(header)}HH", header, 2)
        if length < _PICTURE_HEADER_BYTES + 2 * rows * columns:
            raise InputError(f"{path} holds compressed frames. Save it uncompressed, or export a TIFF stack.")
        yield _Block(picture_at + len(header), (rows, columns), _order(header), records[_CALIBRATION][0])
        start = end


def _records(file: BinaryIO, start: int) -> dict[int, tuple[int, int]]:
    """The (offset in the file, length) of each kind of record; none if the directory is cut short."""
    header = _bytes(file, start, _HEADER_BYTES)
    if len(header) < _HEADER_BYTES:
        return {}
    order = "<" if 100 <= struct.unpack_from("<I", header, 20)[0] < 200 else ">"
    directory_at, count = struct.unpack_from(f"{order}II", header, 24)
    if count > _MAX_RECORDS:
        raise ValueError(f"a frame claims {count} records")
    directory = _bytes(file, start + directory_at, count * _ENTRY_BYTES)
    if len(directory) < count * _ENTRY_BYTES:
        return {}
    entries = struct.iter_unpack(f"{order}H10xII12x", directory)
    return {kind: (start + at, length) for kind, at, length in entries if kind}


def _calibration(file: BinaryIO, block: _Block) -> tuple[_Calibration, int]:
    """With the frame's time in milliseconds."""
    record = _bytes(file, block.calibration_at, _CALIBRATION_BYTES)
    order = _order(record)
    values = struct.unpack_from(f"{order}32x6f4xf24x3f12x5f20xf620xif", record)
    seconds, milliseconds = struct.unpack_from(f"{order}II", record, 0x384)
    return _Calibration(*values), 1000 * seconds + (milliseconds & 0xFFFF)


@lru_cache(maxsize=8)
def _temperatures(c: _Calibration, emissivity: float | None, reflected: float | None) -> np.ndarray:
    """°C for each of the 65,536 counts, less what the surroundings, the air and a window add."""
    emissivity = emissivity or c.emissivity
    surroundings = c.reflected if reflected is None else reflected + ZERO_CELSIUS
    with np.errstate(all="ignore"):
        air = _half_path_transmission(c)
        seen = np.arange(65536.0) + c.offset
        if c.clip > ZERO_CELSIUS and c.signal(c.clip) > 0:
            seen = np.minimum(seen, c.signal(c.clip))
        for transmission, kelvin in ((air, c.air), (c.window_transmission, c.window), (air, c.air)):
            seen = (seen - (1 - transmission) * c.signal(kelvin)) / transmission
        emitted = (seen - (1 - emissivity) * c.signal(surroundings)) / emissivity
        kelvins = c.b / np.log(c.r1 / (c.r2 * emitted) + c.f)
        valid = (emitted > 0) & (kelvins > 0) & (kelvins < 1e5)
    if not valid.any():
        raise ValueError("its calibration gives no temperatures")
    return np.where(valid, kelvins - ZERO_CELSIUS, np.nan).astype(np.float32)


def _half_path_transmission(c: _Calibration) -> float:
    """A window is taken to stand halfway to the object."""
    humidity = c.humidity / 100 if c.humidity > 2 else c.humidity
    water = humidity * np.exp(np.polyval([6.8455e-7, -2.7816e-4, 6.939e-2, 1.5587], c.air - ZERO_CELSIUS))
    damping = np.array([c.alpha1, c.alpha2]) + np.array([c.beta1, c.beta2]) * np.sqrt(water)
    return float(np.exp(-np.sqrt(c.distance / 2) * damping) @ [c.x, 1 - c.x])


def _order(record: bytes) -> str:
    """A record starts with a small number, which shows its byte order."""
    return "<" if record[1] == 0 else ">"


def _bytes(file: BinaryIO, at: int, count: int) -> bytes:
    file.seek(at)
    return file.read(count)
