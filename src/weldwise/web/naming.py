"""Errors that name the app's fields in place of the command line's options."""

import re
from collections.abc import Iterator, Mapping
from contextlib import contextmanager

from weldwise.errors import InputError


@contextmanager
def naming(fields: Mapping[str, str]) -> Iterator[None]:
    """`fields` has each option's label. An example such as `'current=NAME'` after the option goes with it."""
    try:
        yield
    except InputError as error:
        text = re.sub(
            r"(--[a-z-]+)(?: '[^']*=[A-Z]+')?",
            lambda found: f"“{fields[found[1]]}”" if found[1] in fields else found[0],
            str(error),
        )
        raise InputError(text) from error
