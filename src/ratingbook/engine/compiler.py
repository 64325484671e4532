"""Compiles a loop and its steps with Numba, and keeps the result on disk. Only a large job imports this."""

import hashlib
import re
import threading
from collections.abc import Callable
from contextlib import suppress
from functools import cache
from pathlib import Path
from pickle import UnpicklingError
from types import FunctionType
from typing import Any

import numba
from numba.core import event
from numba.core.errors import NumbaError
from numba.extending import lower_builtin, overload, register_jitable, type_callable

from ratingbook.engine.compiled_arrays import ArrayType, clear_row, fetch_row
from ratingbook.engine.runners import clear, prefetch
from ratingbook.model.problems import Refused
from ratingbook.model.progress import announce
from ratingbook.rulebooks.arithmetic import RULES
from ratingbook.rulebooks.notes import CODES, MOST_VALUES, note, write_note
from ratingbook.rulebooks.sources import source_digest

# Rules never allocate, so reference counting is left out; it would cost more than the arithmetic.
_OPTIONS = {"_nrt": False, "error_model": "numpy", "no_cfunc_wrapper": True}
_INLINED = {**_OPTIONS, "forceinline": True}
_OWN_PACKAGES = ("ratingbook.model", "ratingbook.rulebooks", "ratingbook.engine")
_registered: set[Callable[..., Any]] = set()
_dispatchers: dict[Callable[..., Any], Any] = {}
_lock = threading.Lock()


def compiled(loop: Callable[..., Any], *arguments: Any) -> Callable[[int, int], Any]:
    """Return a function of `first` and `stop` that runs the compiled loop with these further arguments."""
    with _lock:
        if loop not in _dispatchers:
            _dispatchers[loop] = _dispatcher(loop)
    # A replay can call the loop thousands of times, and working out the arguments' types costs more than an event.
    entry = cache(lambda: _entry_point(_dispatchers[loop], tuple(map(numba.typeof, (0, 0, *arguments)))))
    return lambda first, stop: entry()(first, stop, *arguments)


def _entry_point(dispatcher: Any, argument_types: tuple[Any, ...]) -> Any:
    try:
        return dispatcher.compile(argument_types)
    except (EOFError, UnpicklingError, OSError):
        # The cache on disk is damaged or could not be saved.
        with suppress(OSError):
            dispatcher.recompile()
        return dispatcher.compile(argument_types)
    except NumbaError as error:
        raise Refused(_why_not_compiled(str(error)), code="not-compiled") from error


def _why_not_compiled(report: str) -> str:
    """Numba's report runs to pages. Return the place in the rulebook that it points to, and what to do there."""
    places = re.findall(r'(?:File "| at )([^"\n]*\.py)(?:", line | \()(\d+)', report)
    where = next((f" ({Path(file).name}, line {line})" for file, line in places if "numba" not in Path(file).parts), "")
    advice = "a rule may only do arithmetic, use `math` and call other rules; it cannot make a list, a dict or text"
    if name := re.search(r"Untyped global name '(\w+)'", report):
        advice = f"{name[1]} must be a function marked @rule, a number or a tuple of numbers"
    return f"the rulebook cannot be compiled for a large job{where}: {advice}"


def _dispatcher(loop: Any) -> Any:
    for function in set(RULES) - _registered:
        register_jitable(**_INLINED)(function)
        _registered.add(function)
    # Numba's cache notices a change only in the loop's own file. The name carries the steps and the rest of the source.
    steps = [cell.cell_contents for cell in loop.__closure__ or () if callable(cell.cell_contents)]
    others = {step.__module__.partition(".")[0] for step in steps} - {"ratingbook"}
    sources = [source_digest(name) for name in (*_OWN_PACKAGES, *sorted(others))]
    names = [f"{step.__module__}.{step.__qualname__}" for step in steps]
    keyed = FunctionType(loop.__code__, loop.__globals__, loop.__name__, closure=loop.__closure__)
    keyed.__qualname__ = f"{loop.__name__}_{hashlib.sha256(repr((names, sources)).encode()).hexdigest()[:16]}"
    dispatcher = numba.njit(nogil=True, **_OPTIONS)(keyed)
    if all(sources):
        with suppress(RuntimeError):  # no folder can be written to, so it is compiled for this run only
            dispatcher.enable_caching()
    return dispatcher


class _Announcer(event.Listener):  # type: ignore[misc]
    """Numba sends this event only for a function that is not in its cache."""

    def on_start(self, happening: Any) -> None:
        function = happening.data["dispatcher"].py_func
        if function.__module__ == "ratingbook.engine.loops" and function.__name__.startswith("rate_"):
            announce("Compiling the rules for large jobs. This takes some seconds, the first time only.")

    def on_end(self, happening: Any) -> None:
        pass


event.register("numba:compile", _Announcer())


def _note(trace, subject, values):  # type: ignore[no-untyped-def]
    code = CODES[values.instance_class]
    # The last value is repeated to make six floats, so that all kinds of note share one compiled `write_note`.
    at_1, at_2, at_3, at_4, at_5 = (min(at, len(values) - 1) for at in range(1, MOST_VALUES))

    def typed_note(trace, subject, values):  # type: ignore[no-untyped-def]
        if subject.watched:
            head = values[0] * 1.0, values[at_1] * 1.0, values[at_2] * 1.0
            tail = values[at_3] * 1.0, values[at_4] * 1.0, values[at_5] * 1.0
            write_note(trace, code, subject.slot, subject.game_number, head + tail)

    return typed_note


overload(note, jit_options=_INLINED)(_note)
for _function, _emit in ((clear, clear_row), (prefetch, fetch_row)):
    type_callable(_function)(lambda context: lambda rows, at: numba.none)
    lower_builtin(_function, ArrayType, numba.types.Integer)(_emit)
