"""Libraries whose wheels link to a system library that a bare machine lacks."""

from collections.abc import Iterator
from contextlib import contextmanager

from weldwise.errors import WeldwiseError


@contextmanager
def importing(library: str) -> Iterator[None]:
    try:
        yield
    # XGBoost and Treelite report a library that will not load with errors of their own.
    except Exception as error:
        raise WeldwiseError(
            f"{library} cannot be loaded. It needs the Microsoft Visual C++ Redistributable on Windows, libomp "
            f"on macOS or libgomp1 on Linux: install that, and try again. The cause: {error}"
        ) from error
