"""Signals among named arrays, as MATLAB, HDF5 and NumPy files hold them."""

import math
import re
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field, replace
from typing import Any

import numpy as np

from weldwise.errors import InputError
from weldwise.files import limits
from weldwise.files.options import RecordingOptions
from weldwise.files.recordings.capture import Capture, Trace, evenly, headed, is_time_header
from weldwise.files.recordings.groups import welds_among
from weldwise.files.recordings.vocabulary import is_asked_for, is_weld_header, quantity_named, step_among
from weldwise.files.tables.grid import cell_text
from weldwise.wording import counted, listed

_MOST_CHANNELS = 16
_DEEPEST = 8


@dataclass
class _Group:
    """Arrays, which may still be on disk, and the single values beside and above them."""

    arrays: dict[str, Any] = field(default_factory=dict)
    values: dict[str, Any] = field(default_factory=dict)
    names: list[str] = field(default_factory=list)


def captures_in(tree: Mapping[str, Any], source: object, options: RecordingOptions) -> Iterator[Capture]:
    groups = dict(_groups(tree, "", {}, 0))
    shared = {name: array for name, array in groups[""].arrays.items() if is_time_header(name)}
    channels = {
        path: [name for name in group.arrays if path or name not in shared] for path, group in groups.items()
    }
    for name, paths in welds_among(channels):
        weld = _Group(dict(shared))
        for path in paths:
            weld = _Group(
                weld.arrays | groups[path].arrays, weld.values | groups[path].values, groups[path].names
            )
        named = next((cell_text(v) for key, v in weld.values.items() if is_weld_header(key)), None)
        for capture in _captures(weld, source, options):
            if capture.name is None and capture.part is None:
                capture = replace(capture, name=named or (name and name.rpartition("/")[2]))
            yield capture


def _groups(
    tree: Mapping[str, Any], path: str, above: dict[str, Any], depth: int
) -> Iterator[tuple[str, _Group]]:
    group, branches = _Group(values=dict(above)), {}
    for name, item in tree.items():
        if isinstance(item, Mapping):
            branches[name] = item
        elif isinstance(item, list) and item and all(isinstance(member, Mapping) for member in item):
            branches |= {f"{name} {number}": member for number, member in enumerate(item, start=1)}
        elif getattr(getattr(item, "dtype", None), "names", None) and item.ndim == 1:
            branches[name] = {column: item[column] for column in item.dtype.names}
        else:
            _add(group, name, item)
    yield path, group
    for name, branch in branches.items() if depth < _DEEPEST else ():
        yield from _groups(branch, f"{path}/{name}", group.values, depth + 1)


def _add(group: _Group, name: str, item: Any) -> None:
    shape = getattr(item, "shape", None)
    if isinstance(item, str | bytes | int | float) or (shape is not None and math.prod(shape) == 1):
        value = np.asarray(item).ravel()[0]
        value = value.item() if isinstance(value, np.generic) else value
        if isinstance(value, str | bytes | int | float):
            group.values[name] = value.decode(errors="replace") if isinstance(value, bytes) else value
    elif is_weld_header(name.removesuffix("s")) and np.ndim(item) == 1 and len(item) <= limits.TABLE_ROWS:
        group.names = [
            cell_text(v.decode() if isinstance(v, bytes) else v) for v in np.asarray(item).tolist()
        ]
    elif shape and 0 not in shape and item.dtype.kind in "fiub" and not hasattr(item, "nnz"):
        group.arrays[name] = item


def _captures(weld: _Group, source: object, options: RecordingOptions) -> Iterator[Capture]:
    samples = sum(math.prod(array.shape) for array in weld.arrays.values())
    limits.check_limit(source, samples, limits.RECORDER_SAMPLES, "samples")
    arrays = {name: np.squeeze(np.array(array)) for name, array in weld.arrays.items()}
    times = [len(array) for name, array in arrays.items() if is_time_header(name) and array.ndim == 1]
    stacks, notes = dict[str, np.ndarray](), []
    for name, array in arrays.items():
        # Tektronix oscilloscopes save their units under these names.
        header = headed(name, weld.values.get("horizontalUnits" if is_time_header(name) else "verticalUnits"))
        found = _stacks(header, array, times[0] if times else None, len(weld.names), source)
        stacks |= found
        if array.ndim > 1:
            welds, count = next(iter(found.values())).shape
            notes.append(
                f"{name!r} is read as {counted(welds, 'weld')} of {counted(len(found), 'channel')} and "
                f"{counted(count, 'sample')}."
            )
    # Shorter arrays hold something else, such as one result per weld.
    longest = max(stack.shape[1] for stack in stacks.values())
    if short := [
        name
        for name, stack in stacks.items()
        if stack.shape[1] < longest and not quantity_named(name) and not is_asked_for(name, options)
    ]:
        notes.append(f"Left out as shorter than the signals: {listed(map(repr, short))}.")
    stacks = {name: stack for name, stack in stacks.items() if name not in short}
    count = max(map(len, stacks.values()))
    if any(
        len(stack) != count for name, stack in stacks.items() if len(stack) > 1 or not is_time_header(name)
    ):
        raise InputError(f"{source}: its arrays hold different numbers of welds. Save the signals alone.")
    step = step_among(weld.values)
    own = None if step is None or any(map(is_time_header, stacks)) else step
    details = {key: cell_text(value) for key, value in weld.values.items() if _is_detail(key)}
    for at in range(count):
        traces = [
            Trace(header, stack[at % len(stack)], evenly(stack.shape[1], own) if own else None)
            for header, stack in stacks.items()
        ]
        named = weld.names[at] if len(weld.names) == count else None
        yield Capture(traces, named, at + 1 if count > 1 else None, details, tuple(notes))


def _stacks(
    header: str, array: np.ndarray, samples: int | None, welds: int, source: object
) -> dict[str, np.ndarray]:
    """(welds, samples) per channel. A matrix that is named for one quantity holds welds, and others channels."""
    if array.ndim == 1:
        return {header: array[None]}
    if array.ndim > 3 or (array.ndim == 3 and min(array.shape[1:]) > _MOST_CHANNELS):
        raise InputError(f"{source}: {header!r} has the shape {array.shape}, which signals do not have.")
    rows, columns = array.shape[-2:]
    is_upright = rows > columns and min(rows, columns) < 100
    if samples in (rows, columns) or welds in (rows, columns):
        is_upright = samples != columns if samples in (rows, columns) else welds != rows
    array = np.swapaxes(array, -1, -2) if is_upright else array
    if array.ndim == 2 and (quantity_named(header) or is_time_header(header) or len(array) > _MOST_CHANNELS):
        return {header: array}
    array = array.reshape(-1, *array.shape[-2:])
    return {f"{header} {channel + 1}": array[:, channel] for channel in range(array.shape[1])}


def _is_detail(name: str) -> bool:
    return re.fullmatch(r"(?i)gun|program|part|label|date|operator|station|robot", name) is not None
