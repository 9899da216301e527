"""Raw samples made fit to measure: blanks filled, times made even, and spikes passed over."""

import numpy as np

from weldwise.errors import LimitError
from weldwise.learn.frozen import Array

OVERRANGE = 1e12  # instruments mark a sample beyond their range with a huge number

_MOST_SAMPLES = 50_000_000
_SPIKE_SECONDS = 0.001


def is_whole(values: Array) -> bool:
    """Whether no sample is blank or beyond the range, in one pass."""
    return bool(np.vdot(values, values) < OVERRANGE**2)


def filled(time: Array, values: Array, known: Array, current: Array | None) -> Array:
    """A blank voltage follows the `current`: a straight line to the idle 0 V would look like expulsion."""
    if current is not None:
        strong = known & (np.abs(current) > 0.5 * np.abs(current).max())
        if strong.any():
            resistance = np.interp(time, time[strong], values[strong] / current[strong])
            return np.where(known, values, current * resistance)
    return np.asarray(np.interp(time, time[known], values[known]))


def peak_current(size: Array, interval: float, highest: float | None = None) -> float:
    """The highest of the absolute currents, unless that is a spike of interference."""
    highest = float(size.max()) if highest is None else highest
    spike = min(max(round(_SPIKE_SECONDS / interval), 1), len(size) // 2)
    if np.count_nonzero(size > highest / 2) > spike:
        return highest
    return float(np.partition(size, -spike - 1)[-spike - 1])


def evenly_spaced(name: str, time: Array, raw: dict[str, Array]) -> tuple[dict[str, Array], float]:
    # Rounded, so that a weld gets the same curve wherever its clock starts.
    interval = float(f"{(time[-1] - time[0]) / (len(time) - 1):.9g}")
    stride = len(time) // 64 + 1
    probes = time[::stride]
    if np.abs(probes - time[0] - np.arange(len(probes)) * (stride * interval)).max() < 0.2 * interval:
        return raw, interval
    usual = float(np.median(np.diff(time)))
    if usual <= 0:  # a clock that ticks more slowly than the samples come
        return raw, interval
    count = round((time[-1] - time[0]) / usual) + 1
    if count > _MOST_SAMPLES:
        raise LimitError(
            f"Weld {name} spans {time[-1] - time[0]:g} s at {1 / usual:g} Hz, more than "
            f"{_MOST_SAMPLES:,} samples. Check its time column for a wrong value."
        )
    even = time[0] + np.arange(count) * usual
    return {header: np.interp(even, time, values) for header, values in raw.items()}, usual
