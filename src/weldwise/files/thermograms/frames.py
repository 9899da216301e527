"""What a reader returns, and the checked temperatures made from it."""

import math
import re
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from typing import Any, NamedTuple, Self

import numpy as np

from weldwise.errors import InputError
from weldwise.feedback import note
from weldwise.files import limits
from weldwise.wording import listed

ZERO_CELSIUS = 273.15
_NUMBERS_IN_A_TIMESTAMP = 5
# Each unit's (factor, offset) to °C.
_TO_CELSIUS = {"C": (1.0, 0.0), "K": (1.0, -ZERO_CELSIUS), "F": (5 / 9, -160 / 9)}


@dataclass(frozen=True, kw_only=True)
class Camera:
    """What a file may not say about itself.

    rate: frames a second.
    emissivity, reflected (°C): replace the values in a radiometric file.
    scale, unit: a stored value times `scale` is a temperature in `unit` (C, K or F).
    saturation: the highest temperature (°C) that the camera can show.
    dataset, frame_axis: which array of the file holds the frames, and along which axis.
    """

    rate: float | None = None
    emissivity: float | None = None
    reflected: float | None = None
    scale: float | None = None
    unit: str | None = None
    saturation: float | None = None
    dataset: str | None = None
    frame_axis: int | None = None

    def __post_init__(self) -> None:
        for name, low, high in (
            ("rate", 0, 1e6),
            ("emissivity", 0, 1),
            ("reflected", -ZERO_CELSIUS, 5000),
            ("scale", 0, 1e6),
            ("saturation", 0, 1e4),
            ("frame_axis", -1, 2),
        ):
            value = getattr(self, name)
            if value is not None and not low < value <= high:
                raise InputError(f"The {name} must be above {low:g} and at most {high:g}, not {value:g}.")
        if self.unit is not None and _letter(self.unit) not in _TO_CELSIUS:
            raise InputError(f"The temperature unit must be C, K or F, not {self.unit!r}.")


class Frames(NamedTuple):
    """`read(i)` is frame i as stored. A radiometric reader gives °C, and has applied the emissivity."""

    length: int
    shape: tuple[int, ...]
    read: Callable[[int], np.ndarray]
    times: np.ndarray | None = None
    ceiling: float | None = None
    radiometric: bool = False
    unit: str | None = None


@dataclass(frozen=True, kw_only=True)
class Thermogram:
    """`frame(i)` is (rows, columns) in °C. `times` are seconds from the first frame, if known."""

    name: str
    count: int
    shape: tuple[int, ...]
    frame: Callable[[int], np.ndarray]
    times: np.ndarray | None
    ceiling: float | None = None

    @property
    def rate(self) -> float | None:
        """Frames a second."""
        return None if self.times is None or self.count < 2 else (self.count - 1) / float(self.times[-1])

    @classmethod
    def of(cls, name: str, frames: Frames, camera: Camera) -> Self:
        check_frames(name, frames.length, frames.shape)
        _check_options(name, frames, camera)
        factor, offset = _TO_CELSIUS[_letter(camera.unit or frames.unit or "C")]
        factor *= camera.scale or 1.0

        def frame(index: int) -> np.ndarray:
            stored = frames.read(index)
            if stored.shape != frames.shape:
                raise InputError(
                    f"{name}: frame {index + 1} has the size {stored.shape}, and the first {frames.shape}. "
                    "Export all frames at one size."
                )
            if stored.dtype.kind not in "fiu":
                raise InputError(f"{name} holds {stored.dtype} values. Export temperatures.")
            if stored.dtype.kind != "f" and camera.scale is None:
                raise InputError(
                    f"{name} holds whole numbers, which may be raw counts. Give --scale, the degrees per "
                    "count: --scale 1 for whole degrees, or --scale 0.01 --unit K for hundredths of a kelvin."
                )
            values = stored.astype(np.float32, copy=False)
            return values if (factor, offset) == (1, 0) else values * factor + offset

        return cls(
            name=name,
            count=frames.length,
            shape=frames.shape,
            frame=frame,
            times=np.arange(frames.length) / camera.rate if camera.rate else frames.times,
            ceiling=camera.saturation or frames.ceiling,
        )


def check_frames(name: str, count: int, shape: tuple[int, ...]) -> None:
    if len(shape) != 2 or not count or 0 in shape:
        raise InputError(
            f"{name} holds {count} frames of the size {shape}. Export one temperature for each pixel, "
            "not a colour picture."
        )
    limits.check_limit(name, count, limits.FRAMES, "frames")
    limits.check_limit(
        name, shape[0] * shape[1], limits.FRAME_PIXELS, "pixels in a frame", "Crop the frames."
    )


def check_whole_load(name: str, shape: tuple[int, ...], item_bytes: int, remedy: str) -> None:
    """For the few layouts that cannot be read frame by frame."""
    size = math.prod(shape) * item_bytes
    limits.check_limit(name, size, limits.WHOLE_FRAMES_BYTES, "bytes to be read at once", f"{remedy}.")


def array_frames(name: str, array: Any, axis: int) -> Frames:
    """The frames along `axis` of anything sliced like an array. An array of two axes is one frame."""
    shape = tuple(array.shape)
    if len(shape) == 2:
        return Frames(1, shape, lambda _: np.asarray(array[:]))
    if len(shape) != 3:
        raise InputError(f"{name} has the shape {shape}. Save an array of frames, rows and columns.")
    before = (slice(None),) * axis
    return Frames(shape[axis], shape[:axis] + shape[axis + 1 :], lambda i: np.asarray(array[(*before, i)]))


def choose_arrays(name: str, shapes: Mapping[str, tuple[int, ...]], wanted: str | None) -> list[str]:
    """The one array that holds all frames, or the arrays that hold one each, in order."""
    pictures = {key: shape for key, shape in shapes.items() if len(shape) > 1 and sorted(shape)[-2] > 3}
    stacks = [key for key, shape in pictures.items() if len(shape) > 2]
    if wanted is not None:
        if wanted.strip("/") in shapes:
            return [wanted.strip("/")]
    elif len(stacks) == 1:
        return stacks
    elif not stacks and len({re.sub(r"\d+", "", key) for key in pictures}) == 1:
        return in_counting_order(name, list(pictures))
    held = listed(pictures) or "no frames"
    raise InputError(f"{name} holds {held}. Name the array of frames with --dataset.")


def in_counting_order(name: str, names: list[str]) -> list[str]:
    """Frame 2 comes before frame 10. A gap in a count would shift every later cut, so it is refused."""
    numbers = {text: [int(digits) for digits in re.findall(r"\d+", text)] for text in names}
    ordered = sorted(names, key=numbers.__getitem__)
    places = list(zip(*map(numbers.get, ordered), strict=False))
    counters = [place for place in places if len(set(place)) == len(names) > 1]
    patterns = {re.sub(r"\d+", "#", text).lower() for text in names}
    if len(patterns) > 1 or (len(names) > 1 and not counters and len(places) < _NUMBERS_IN_A_TIMESTAMP):
        raise InputError(
            f"{name} mixes {ordered[0]} and {ordered[-1]}. Keep only the numbered frames of one weld."
        )
    steps = np.diff(counters[0]) if len(counters) == 1 else np.ones(1)
    if (gaps := np.flatnonzero(steps > 1.5 * np.median(steps))).size:
        raise InputError(
            f"{name} lacks frames between {ordered[gaps[0]]} and {ordered[gaps[0] + 1]}. Export them all."
        )
    return ordered


def _check_options(name: str, frames: Frames, camera: Camera) -> None:
    if camera.rate and frames.times is not None and frames.length > 1:
        stamped = (frames.length - 1) / frames.times[-1]
        if not math.isclose(stamped, camera.rate, rel_tol=0.02):
            note(
                f"{name}: its own times give {stamped:.3g} frames a second, but --rate {camera.rate:g} is "
                "used."
            )
    if frames.radiometric and (camera.scale or camera.unit):
        raise InputError(f"{name} carries its own calibration. Leave out --scale and --unit.")
    if not frames.radiometric and (camera.emissivity or camera.reflected is not None):
        raise InputError(
            f"{name} holds finished temperatures, so its emissivity and reflected temperature cannot be "
            "changed. Set them in the camera's software before exporting, or give the .seq file."
        )


def _letter(unit: str) -> str:
    return unit.strip("° ").upper()
