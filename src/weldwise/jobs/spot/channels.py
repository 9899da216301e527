"""Which channel of a recording is which, and in what unit."""

import re
from functools import lru_cache

import numpy as np

from weldwise.errors import InputError
from weldwise.files.columns import name_key
from weldwise.files.recordings import Recording
from weldwise.learn.frozen import Array
from weldwise.welding.units import convert, quantity_of, split_header
from weldwise.wording import listed

CURRENT, VOLTAGE, RESISTANCE = "current (kA)", "voltage (V)", "resistance (µΩ)"

_ROLES = {
    CURRENT: ("current", r"current|strom|^amps?$|^i\d?$"),
    VOLTAGE: ("voltage", r"volt|spannung|^[uv]\d?$"),
    RESISTANCE: ("resistance", r"resistance|widerstand"),
}
_NOT_THE_WELD = re.compile(r"primary|mains|line|bus|set|target|nominal|motor|servo")


def channel_name(header: str) -> str:
    return split_header(header)[0]


def channels_of(recording: Recording) -> tuple[str, ...]:
    """The headers under which a model knows the channels: current and voltage first, in kA and V."""
    headers = tuple(recording.channels)
    roles = {role: found for role in _ROLES if (found := _playing(role, headers))}
    others = sorted(header for header in headers if header not in roles.values())
    if CURRENT in roles and VOLTAGE in roles:
        roles.pop(RESISTANCE, None)
    return (*roles, *others)


def signals(recording: Recording, wanted: tuple[str, ...]) -> list[Array]:
    """(samples,) of each wanted channel, in that header's unit."""
    try:
        sources = _sources(wanted, tuple(recording.channels))
    except InputError as error:
        raise InputError(f"Weld {recording.name}: {error}") from None
    return [
        convert(np.asarray(recording.channels[header], dtype=float), given, unit)
        for header, given, unit in sources
    ]


@lru_cache(maxsize=256)
def _sources(wanted: tuple[str, ...], headers: tuple[str, ...]) -> list[tuple[str, str | None, str | None]]:
    sources = []
    for header in wanted:
        name, unit = split_header(header)
        found = _playing(header, headers) if header in _ROLES else _named(header, headers)
        if found is None:
            raise InputError(
                f"the model needs the channel {header!r}, but there is only {listed(map(repr, headers))}. "
                f"Record it, or name it with --channel '{header}=NAME'."
            )
        given = split_header(found)[1]
        if unit and not given:
            raise InputError(
                f"the channel {found!r} has no unit. Put one in its header, such as '{name} ({unit})', "
                f"or give --channel '{header}={found}'."
            )
        convert(1.0, given, unit)
        sources.append((found, given, unit))
    return sources


def _playing(role: str, headers: tuple[str, ...]) -> str | None:
    quantity, pattern = _ROLES[role]
    names = {header: name_key(channel_name(header)) for header in headers}
    named = [header for header in headers if re.search(pattern, names[header])]
    # A recorder gives every input in volts, so that unit alone marks a voltage only beside a current.
    by_unit = role != VOLTAGE or _playing(CURRENT, headers)
    measured = [
        header
        for header in headers
        if by_unit
        and quantity_of(split_header(header)[1]) == quantity
        and not re.search("force|displacement|travel", names[header])
    ]
    found = [header for header in named if header in measured] or named or measured
    if len(found) > 1:
        found = [header for header in found if not _NOT_THE_WELD.search(names[header])] or found
        found = [header for header in found if names[header] == quantity] or found
    if len(found) > 1:
        raise InputError(
            f"Each of {listed(map(repr, found))} may be the welding {quantity}. Choose with --channel '{role}=NAME'."
        )
    return found[0] if found else None


def _named(wanted: str, headers: tuple[str, ...]) -> str | None:
    if wanted in headers:
        return wanted
    key = name_key(channel_name(wanted))
    return next((header for header in headers if name_key(channel_name(header)) == key), None)
