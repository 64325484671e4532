"""What the arithmetic of every rulebook works on.

A function marked @rule runs as it stands on a small job, over memoryviews, and compiled on a large one. So it may
only index columns, do arithmetic, use `math` and call other rules. It may not allocate, slice, or raise.
"""

import math
from collections.abc import Callable, Sequence
from typing import Any, NamedTuple, Protocol, TypeVar

import numpy as np

from ratingbook.model.arrays import Floats
from ratingbook.model.dates import LONG_AGO
from ratingbook.model.record import Record

Function = TypeVar("Function", bound=Callable[..., Any])
CACHE_LINE, CACHED_ROWS, AHEAD = 64, 100_000, 64
RULES: list[Callable[..., Any]] = []
Column = Any
"""A one-dimensional NumPy array, which a rule sees as a memoryview when it is not compiled."""


def rule(function: Function) -> Function:
    RULES.append(function)
    return function


class Runner(Protocol):
    def __call__(self, kernel: Callable[..., Any], *columns: Any) -> Callable[[int, int], Any]:
        """Return a function of `first` and `stop` that calls `kernel(first, stop, *columns)`."""


def side_by_side(size: int, kinds: Sequence[type]) -> list[Column]:
    """Return columns of zeros that are stored row by row, so that looking a row up costs one cache miss."""
    record = np.dtype([(f"f{at}", kind) for at, kind in enumerate(kinds)], align=True)
    room = np.zeros(max(size, 2) * record.itemsize + CACHE_LINE, np.uint8)  # one row would be compiled as contiguous
    skip = -room.ctypes.data % CACHE_LINE
    table = room[skip : skip - CACHE_LINE].view(record)
    return [table[name] for name in record.names or ()]


class Games(NamedTuple):
    """Played games that count, as read-only columns."""

    white: Column
    black: Column
    score: Column  # White's, in half points
    day: Column
    event: Column
    round: Column
    control: Column

    @classmethod
    def of(cls, record: Record) -> "Games":
        """Every row of the record, in order of entry."""
        return cls(*(record.games["result" if name == "score" else name].to_numpy() for name in cls._fields))


class Held(NamedTuple):
    """What each player holds on each list. The slot of a player on a list is list * players + player."""

    rating: Column  # NaN if unrated
    games: Column
    frozen: Column  # games up to this day do not move the player
    peak: Column  # -inf if none
    floor: Column  # -inf if none
    ceiling: Column  # inf if none

    @classmethod
    def empty(cls, slots: int) -> "Held":
        # One record a slot, so that looking a player up costs one cache miss and not six.
        kinds = [np.float64, np.int32, np.int32, np.float64, np.float64, np.float64]
        blank = np.array(
            (np.nan, 0, LONG_AGO, -np.inf, -np.inf, np.inf), dtype=list(zip(cls._fields, kinds, strict=True))
        )
        table = np.tile(blank.reshape(1).view(np.int64), max(slots, 2)).view(blank.dtype)
        return cls(*(table[name] for name in cls._fields))


NOTE_WIDTH = 9
STEP, ADJUSTED = 0, 1
"""Codes of the notes that close a step, with a, b, c = rating before, rating after, games after.

Their e and f are not 0 if the rating before and the rating after would give away a birth date.
A STEP whose d is not 0 is one that the rules took on that day of their own accord, and its game means nothing.
A rulebook's own codes start at FIRST_CODE, and its notes for a step come before the step's closing note.
"""
FIRST_CODE = 2


class Trace(NamedTuple):
    """The intermediate values of watched players, noted by the same run that gives the ratings."""

    on: bool
    working: bool  # False keeps the steps only
    watched: Column  # by player
    notes: Column  # NOTE_WIDTH numbers a note
    used: Column  # one number: how many notes there are, even past the room for them


class Note(NamedTuple):
    code: int
    slot: int
    game: int  # position in rating order; for ADJUSTED, the adjustment's number
    a: float
    b: float
    c: float
    d: float
    e: float
    f: float


CODE, SLOT, _, A, B, C, D, E, F = range(NOTE_WIDTH)
"""The columns of a table of notes."""


def read_notes(rows: Floats) -> list[Note]:
    return list(map(Note, *rows[:, :A].astype(np.int64).T.tolist(), *rows[:, A:].T.tolist()))


@rule
def note(
    trace: Trace,
    code: int,
    slot: int,
    game: int,
    a: float = 0.0,
    b: float = 0.0,
    c: float = 0.0,
    d: float = 0.0,
    e: float = 0.0,
    f: float = 0.0,
) -> None:
    if trace.on and (trace.working or code < FIRST_CODE) and trace.watched[slot % len(trace.watched)]:
        notes, at = trace.notes, trace.used[0] * NOTE_WIDTH
        trace.used[0] += 1
        if at + NOTE_WIDTH <= len(notes):
            notes[at], notes[at + 1], notes[at + 2] = code, slot, game
            notes[at + 3], notes[at + 4], notes[at + 5] = a, b, c
            notes[at + 6], notes[at + 7], notes[at + 8] = d, e, f


@rule
def trace_of(first: int, stop: int, games: Games, trace: Trace) -> Trace:
    """Return the trace, switched off unless a watched player is in these games. That spares the others' working."""
    on = False
    for game in range(first, stop if trace.on else first):
        on |= trace.watched[games.white[game]] | trace.watched[games.black[game]]
    return Trace(on, trace.working, trace.watched, trace.notes, trace.used)


@rule
def batch_end(batch: Column, first: int, stop: int) -> int:
    """The end of the run of games that share `first`'s event or period."""
    end = first + 1
    while end < stop and batch[end] == batch[first]:
        end += 1
    return end


@rule
def read_ahead(column: Column, offset: int, rows: Column, first: int, stop: int, spare: Column) -> None:
    """Bring some rows of a long column into the processor's cache. Their sum goes into `spare`, which nothing uses.

    A processor waits for many reads at once in a loop this short, but for one at a time in the rules' long ones.
    """
    if len(column) > CACHED_ROWS:
        total = 0.0
        for at in range(first, stop):
            total += column[offset + rows[at]]
        spare[0] += total


LN_10 = math.log(10)


@rule
def logistic(difference: float, scale: float) -> float:
    """1 / (1 + 10^(-difference / scale)). Through exp, which gives the same bits compiled or not; pow does not."""
    power = -difference * LN_10 / scale
    return 1.0 / (1.0 + math.exp(700.0 if power > 700.0 else power))


@rule
def nearest(numerator: int, denominator: int) -> int:
    """The nearest whole number to a fraction, halves away from zero."""
    size = (2 * abs(numerator) + denominator) // (2 * denominator)
    return size if numerator >= 0 else -size
