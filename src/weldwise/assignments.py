"""Options that are typed as NAME=VALUE."""

import re
from collections.abc import Iterable

from weldwise.errors import InputError

# Parted at the first "=" outside brackets, since a header or a value may hold another.
_PAIR = re.compile(r"((?:\([^()]*\)|\[[^][]*\]|[^=])*+)=(.*)", re.DOTALL)


def pair(text: str, example: str) -> tuple[str, str]:
    match = _PAIR.fullmatch(text)
    name, value = map(str.strip, match.groups()) if match else ("", "")
    if not name or not value:
        raise InputError(f"Cannot read {text!r}. Write it like {example}.")
    return name, value


def pairs(texts: Iterable[str] | None, flag: str, example: str) -> dict[str, str]:
    """The values of a repeated option, by name."""
    found = {}
    for text in texts or ():
        name, value = pair(text, f"{flag} '{example}'")
        if name in found:
            raise InputError(f"{flag} names {name!r} twice. Give it once.")
        found[name] = value
    return found
