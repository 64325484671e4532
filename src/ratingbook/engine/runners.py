"""Two ways to run a loop over a rulebook's steps: as it stands, or compiled by Numba where that is installed."""

import threading
from collections.abc import Callable
from functools import cache
from importlib.util import find_spec
from operator import attrgetter
from typing import Any, Protocol

import numpy as np

from ratingbook.rulebooks.storage import Row, Table


class Runner(Protocol):
    def __call__(self, loop: Callable[..., Any], *arguments: Any) -> Callable[[int, int], Any]:
        """Return a function of `first` and `stop` that calls `loop(first, stop, *arguments)`."""


class Scratch(Table[Row]):
    """A table that only its loop ever reads. Its last row is left blank, for `clear`."""

    def __init__(self, row_type: type[Row], size: int) -> None:
        super().__init__(row_type, size + 1)


def clear(rows: Any, at: int) -> None:
    """Give a row of a Scratch its first values again. `compiled_arrays.py` has the compiled form."""
    rows[at].__init__()


def prefetch(rows: Any, at: int) -> None:
    """Have the processor fetch a row into its cache. Only the compiled form does anything."""


class _LoadedRows(dict[int, Any]):
    """The rows of a table that one call has used, as objects, which Python reads far quicker than NumPy's rows."""

    def __init__(self, table: Table[Any]) -> None:
        self._row_type, self._array = table.row_type, table.array
        self._values_of = attrgetter(*table.array.dtype.names or ())

    def __missing__(self, at: int) -> Any:
        self[at] = row = self._row_type(*self._array.item(at))
        return row

    def __len__(self) -> int:
        return len(self._array)

    def save(self) -> None:
        if rows := list(map(self._values_of, self.values())):
            self._array[list(self.keys())] = np.array(rows, dtype=self._array.dtype)
            self.clear()


def interpreted(loop: Callable[..., Any], *arguments: Any) -> Callable[[int, int], Any]:
    loaded: dict[int, _LoadedRows] = {}

    def view(value: Any) -> Any:
        if isinstance(value, Scratch):
            return [value.row_type() for _ in range(len(value))]
        if isinstance(value, Table):
            return loaded.setdefault(id(value), _LoadedRows(value))
        # Python indexes a memoryview several times faster than an array, and gets plain numbers from it.
        return value.data if isinstance(value, np.ndarray) else value

    views = _converted(arguments, view)

    def run(first: int, stop: int) -> Any:
        result = loop(first, stop, *views)
        for rows in loaded.values():
            rows.save()
        return result

    return run


def compiled(loop: Callable[..., Any], *arguments: Any) -> Callable[[int, int], Any]:
    if not has_numba():
        return interpreted(loop, *arguments)
    from ratingbook.engine import compiler
    from ratingbook.engine.compiled_arrays import LightArray

    def light(value: Any) -> Any:
        array = value.array if isinstance(value, Table) else value
        return (
            LightArray(array)
            if isinstance(array, np.ndarray) and array.ndim == 1 and array.flags.c_contiguous
            else array
        )

    return compiler.compiled(loop, *_converted(arguments, light))


def _converted(value: Any, convert: Callable[[Any], Any]) -> Any:
    if not isinstance(value, tuple):
        return convert(value)
    return getattr(value, "_make", tuple)(_converted(each, convert) for each in value)


@cache
def warm_up() -> None:
    """Start the compiler on another thread, while a large file is being read."""
    threading.Thread(target=lambda: compiled(_nothing)(0, 0)).start()


@cache
def has_numba() -> bool:
    return find_spec("numba") is not None


def _nothing(first: int, stop: int) -> int:
    return stop - first
