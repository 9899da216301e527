"""The options that say how to read and slice infrared frames."""

import functools
from collections.abc import Callable
from typing import Annotated, Any

from weldwise.cli.flags import option, with_flags

# By the name of the field that each sets: its type, flag, placeholder and help.
_SLICING: dict[str, tuple[Any, str, str, str]] = {
    "pixel": (float, "--pixel", "MM", "The size of a pixel on the plate. A recording needs it."),
    "slices": (int, "--slices", "COUNT", "How many slices: 3 unless given."),
    "offsets": (list[float], "--offset", "PIXELS", "From slice to slice: 50 unless given. May repeat."),
    "behind": (float, "--behind", "MM", "From the hottest point to the first slice: 5 unless given."),
    "line": (int, "--line", "PIXEL", "The first slice's pixel row or column, in place of --behind."),
    "travel": (str, "--travel", "up|down|left|right", "The torch's way in the picture: found unless given."),
    "width": (float, "--width", "MM", "The length of each profile: 30 unless given."),
}
_CAMERA: dict[str, tuple[Any, str, str, str]] = {
    "rate": (float, "--rate", "FPS", "Frames a second, for a file without times."),
    "emissivity": (float, "--emissivity", "0..1", "Replaces that of a radiometric file."),
    "reflected": (float, "--reflected", "°C", "The reflected temperature, for a radiometric file."),
    "scale": (float, "--scale", "FACTOR", "Degrees per stored count."),
    "unit": (str, "--unit", "C|K|F", "The unit of the stored temperatures: C unless given."),
    "saturation": (float, "--saturation", "°C", "The top of the camera's range."),
    "dataset": (str, "--dataset", "NAME", "The array of frames in a file that has several."),
    "frame_axis": (int, "--frame-axis", "0|1|2", "The axis of the frames: 0, or 2 in MATLAB."),
}


def frame_options(command: Callable[..., None]) -> Callable[..., None]:
    """Turn a command's `slicing` and `camera` parameters into flags. Without --pixel, `slicing` is None."""

    @functools.wraps(command)
    def run(**arguments: Any) -> None:
        from weldwise.api.thermal import Camera, Slicing

        slicing, camera = (
            {name: value for name in flags if (value := arguments.pop(name)) is not None}
            for flags in (_SLICING, _CAMERA)
        )
        command(
            **arguments, slicing=Slicing(**slicing) if "pixel" in slicing else None, camera=Camera(**camera)
        )

    flags = {
        name: Annotated[kind | None, option(*flag)] for name, (kind, *flag) in (_SLICING | _CAMERA).items()
    }
    return with_flags(run, flags, instead_of=("slicing", "camera"))
