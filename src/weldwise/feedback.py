"""Notes and progress, sent from any layer to whoever is showing them."""

import logging
from collections.abc import Iterable, Iterator, Sized
from contextlib import contextmanager
from contextvars import ContextVar
from typing import TypeVar

T = TypeVar("T")


class Listener:
    """Logs notes and ignores progress. The command line and the app subclass it; raising cancels the work."""

    def note(self, text: str) -> None:
        logging.getLogger("weldwise").warning(text)

    def progress(self, task: str, done: int, total: int | None) -> None:
        """`done` equals `total` once the task has ended."""


class Silent(Listener):
    def note(self, text: str) -> None:
        """Dropped: for a trial run whose notes will be sent again."""


_DEFAULT = Listener()
_listener: ContextVar[Listener] = ContextVar("listener", default=_DEFAULT)


@contextmanager
def listening(listener: Listener) -> Iterator[None]:
    token = _listener.set(listener)
    try:
        yield
    finally:
        _listener.reset(token)


def note(*texts: str) -> None:
    """Tell the user something that they should know about their data or result."""
    for text in texts:
        _listener.get().note(text)


def track(items: Iterable[T], task: str, total: int | None = None) -> Iterator[T]:
    """Yield `items`, reporting progress after each."""
    listener = _listener.get()
    if total is None and isinstance(items, Sized):
        total = len(items)
    listener.progress(task, 0, total)
    done = 0
    for done, item in enumerate(items, start=1):
        yield item
        listener.progress(task, done, total)
    if done != total:
        listener.progress(task, done, done)
