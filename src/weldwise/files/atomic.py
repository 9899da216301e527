"""Writing that loses nothing: a file is whole or untouched, and an input is never replaced."""

import os
import re
import secrets
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from weldwise.errors import InputError

PathLike = str | os.PathLike[str]

# A model file is a zip archive, known by the name of its first entry.
_SIGNATURES = {".weld": rb"PK.{28}(parts/|model\.json)", ".html": b"<!doctype html>"}


def protect_inputs(output: PathLike, *inputs: object) -> None:
    """Refuse an `output` that is one of `inputs`. Inputs that are not paths are ignored."""
    for source in inputs:
        with suppress(OSError):
            if isinstance(source, str | os.PathLike) and Path(output).samefile(source):
                raise InputError(f"{output} is an input, and would be overwritten. Choose another output.")


def protect_other_kinds(path: PathLike | None, suffix: str) -> None:
    """Refuse to replace a file, such as a table of trials, that has neither this suffix nor its start."""
    if path is None:
        return
    with suppress(OSError), Path(path).open("rb") as existing:
        start = existing.read(64)
        if (
            start
            and Path(path).suffix.lower() != suffix
            and not re.match(_SIGNATURES[suffix], start, re.DOTALL)
        ):
            raise InputError(
                f"{path} exists, and is not a {suffix} file. Choose another name, or delete it first."
            )


@contextmanager
def replacing(path: PathLike) -> Iterator[Path]:
    """Yield a scratch path beside `path`, and move it into place if the block succeeds."""
    target = Path(path)
    scratch = target.parent / f".{secrets.token_hex(6)}{target.suffix}"
    try:
        target.parent.mkdir(parents=True, exist_ok=True)
        yield scratch
        with scratch.open("rb+") as written:
            os.fsync(written.fileno())
        _move(scratch, target)
    except OSError as error:
        raise InputError(
            f"Cannot write {target}: {error.strerror}. Close it if it is open, or choose another place."
        ) from error
    finally:
        with suppress(OSError):
            scratch.unlink()


def _move(scratch: Path, target: Path) -> None:
    """Windows refuses while anyone has either file open, as a reader or a virus scanner has for a moment."""
    for pause in (0.01, 0.03, 0.1, 0.3, 0.5):
        with suppress(PermissionError):
            scratch.replace(target)
            return
        time.sleep(pause)
    scratch.replace(target)


def write_text(path: PathLike, text: str) -> None:
    with replacing(path) as scratch:
        scratch.write_text(text, encoding="utf-8")
