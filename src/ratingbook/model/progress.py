"""Lets whoever started a long job hear how many of its files have been read, and why it has to wait."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from contextvars import ContextVar
from typing import TypeVar

T = TypeVar("T")
Listener = Callable[[int, int], None]
"""Takes the number of files that are read, and the number of all."""
_listener: ContextVar[Listener | None] = ContextVar("listener", default=None)
_hearer: ContextVar[Callable[[str], None] | None] = ContextVar("hearer", default=None)


@contextmanager
def listening(listener: Listener) -> Iterator[None]:
    token = _listener.set(listener)
    try:
        yield
    finally:
        _listener.reset(token)


@contextmanager
def hearing(hearer: Callable[[str], None]) -> Iterator[None]:
    """Hand `hearer` each sentence that is announced while the block runs."""
    token = _hearer.set(hearer)
    try:
        yield
    finally:
        _hearer.reset(token)


def announce(sentence: str) -> None:
    if hearer := _hearer.get():
        hearer(sentence)


def counted(files: Sequence[T]) -> Iterator[T]:
    """Yield the files, and tell the listener when each is done with."""
    listener = _listener.get()
    for done, file in enumerate(files, 1):
        yield file
        if listener:
            listener(done, len(files))
