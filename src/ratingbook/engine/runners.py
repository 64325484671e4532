"""Two ways to run a rulebook's arithmetic: as it stands, or compiled by Numba where that is installed."""

import hashlib
import threading
from collections.abc import Callable
from contextlib import suppress
from functools import cache
from importlib.util import find_spec
from pathlib import Path
from pickle import UnpicklingError
from types import FunctionType
from typing import Any

import numpy as np

from ratingbook import model, rulebooks
from ratingbook.rulebooks.kernel import RULES

_registered: set[Callable[..., Any]] = set()
_compiled: dict[Callable[..., Any], Any] = {}
_lock = threading.Lock()


def interpreted(kernel: Callable[..., Any], *columns: Any) -> Callable[[int, int], Any]:
    views = [_viewed(column) for column in columns]
    return lambda first, stop: kernel(first, stop, *views)


def compiled(kernel: Callable[..., Any], *columns: Any) -> Callable[[int, int], Any]:
    if not _has_numba():
        return interpreted(kernel, *columns)
    with _lock:
        if kernel not in _compiled:
            _compiled[kernel] = _compile(kernel)
    dispatcher = _compiled[kernel]

    def run(first: int, stop: int) -> Any:
        try:
            return dispatcher(first, stop, *columns)
        except (EOFError, UnpicklingError, OSError):
            # The cache on disk is damaged or could not be saved. A rule never raises, so nothing has run yet.
            with suppress(OSError):
                dispatcher.recompile()
            return dispatcher(first, stop, *columns)

    return run


def warm_up() -> None:
    """Start the compiler on another thread, while a large file is being read."""
    if not _compiled:
        threading.Thread(target=lambda: compiled(_nothing)(0, 0)).start()


@cache
def _has_numba() -> bool:
    return find_spec("numba") is not None


def _nothing(first: int, stop: int) -> int:
    return stop - first


def _viewed(value: Any) -> Any:
    """Python indexes a memoryview several times faster than an array, and gets plain numbers from it."""
    if isinstance(value, np.ndarray):
        return value.data
    return value._make(map(_viewed, value)) if hasattr(value, "_make") else value


def _compile(kernel: Callable[..., Any]) -> Any:
    import numba
    from numba.extending import register_jitable

    # Rules never allocate, so reference counting is left out; it would cost more than the arithmetic.
    options = {"_nrt": False, "error_model": "numpy"}
    for function in set(RULES) - _registered:
        register_jitable(forceinline=True, **options)(function)
        _registered.add(function)
    # Numba's cache notices a change only in the kernel's own file. The name carries the rest.
    keyed = FunctionType(kernel.__code__, kernel.__globals__, kernel.__name__)
    keyed.__qualname__ = f"{kernel.__name__}_{source_digest()}"
    dispatcher = numba.njit(nogil=True, **options)(keyed)
    with suppress(RuntimeError):  # no folder can be written to, so it is compiled for this run only
        dispatcher.enable_caching()
    return dispatcher


@cache
def source_digest() -> str:
    """Changes with the source of any rulebook, or of the model, whose constants Numba freezes into compiled rules."""
    files = [file for part in (model, rulebooks) for file in sorted(Path(part.__path__[0]).rglob("*.py"))]
    return hashlib.sha256(b"".join(file.read_bytes() for file in files)).hexdigest()[:16]
