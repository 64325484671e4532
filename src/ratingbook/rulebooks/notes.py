"""The values of a working. Rules note them in the run that gives the ratings, so words and ratings cannot differ.

All notes lie in one table of numbers. A rulebook's own notes for a rating step come before the one that closes it.
"""

import operator
import struct
import zlib
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import cached_property
from typing import Any, NamedTuple, TypeVar, get_type_hints

from ratingbook.model.arrays import Flags, Floats
from ratingbook.rulebooks.arithmetic import rule
from ratingbook.rulebooks.storage import Column, state

Note = TypeVar("Note", bound=NamedTuple)
MOST_VALUES = 6
FIRST_VALUE = 3
NOTE_WIDTH = FIRST_VALUE + MOST_VALUES
CODE, SLOT, GAME, BEFORE, AFTER, GAMES, DAY, PRIVATE_BEFORE, PRIVATE_AFTER = range(NOTE_WIDTH)
"""The columns of the table. From BEFORE on, they have these meanings in a closing note; see `RatingStep`."""
STEP, ADJUSTED = 0, 1
"""The codes of closing notes. A rulebook's own notes have codes from FIRST_CODE up."""
FIRST_CODE = 2
CODES: dict[type, float] = {}
_PACKERS = [struct.Struct(f"{FIRST_VALUE + size}d").pack_into for size in range(MOST_VALUES + 1)]
_READERS: dict[float, tuple[Any, list[Callable[[float], Any]]]] = {}


class Trace(NamedTuple):
    """Where notes go. A rulebook only hands it to `note`."""

    on: bool
    working: bool  # False keeps the closing notes only
    watched: Flags  # by player
    notes: Column[float]  # NOTE_WIDTH numbers a note
    used: Column[int]  # one number: how many notes there are, even past the room for them


@state
class Subject:
    """The player and list that a note is about."""

    slot: int = 0
    game_number: int = 0  # one of the games in hand, by its place in rating order
    watched: bool = False  # somebody wants this player's working


def noted(cls: type[Note]) -> type[Note]:
    """Declare a kind of note: a NamedTuple of up to six floats, ints and bools."""
    kinds = list(get_type_hints(cls).values())
    if not 0 < len(kinds) <= MOST_VALUES or not {*kinds} <= {float, int, bool}:
        raise TypeError(f"{cls.__name__} must have from 1 to {MOST_VALUES} fields, each a float, an int or a bool")
    # The code is compiled into rules that are kept on disk, so it cannot depend on the order of imports.
    CODES[cls] = code = float(FIRST_CODE + zlib.crc32(f"{cls.__module__}.{cls.__qualname__}".encode()))
    _READERS[code] = cls, kinds
    return cls


def note(trace: Trace, subject: Subject, values: NamedTuple) -> None:
    """Keep these values for the subject's working, if it is watched. `engine/compiler.py` has the compiled form."""
    if subject.watched:
        _, _, _, notes, used = trace
        at = used[0] * NOTE_WIDTH
        used[0] += 1
        if at < len(notes):
            pack = _PACKERS[len(values)]
            pack(notes, 8 * at, CODES[type(values)], subject.slot, subject.game_number, *values)  # type: ignore[arg-type]


@rule
def write_note(trace: Trace, code: float, slot: int, game: int, values: tuple[float, ...]) -> None:
    """Add a note of exactly six values. One past the end of the room is only counted."""
    notes, used = trace.notes, trace.used
    at = used[0] * NOTE_WIDTH
    used[0] += 1
    if at < len(notes):
        notes[at], notes[at + 1], notes[at + 2] = code, slot, game
        notes[at + 3], notes[at + 4], notes[at + 5], notes[at + 6], notes[at + 7], notes[at + 8] = values


def values_of(notes: Floats, kind: type[NamedTuple]) -> dict[str, Floats]:
    """Return each field of the notes of this kind, as a column."""
    return dict(zip(kind._fields, notes[notes[:, CODE] == CODES[kind], FIRST_VALUE:].T, strict=False))


@dataclass
class RatingStep:
    """One move of one player's rating on one list, with the notes that the rules made for it."""

    slot: int
    game_number: int  # one of its games; for an adjustment, the adjustment's number
    before: float  # NaN if unrated, like the next
    after: float
    games: int  # all that the rating then rests on
    day: int  # 0, unless the rules took the step on that day of their own accord, without a game
    private_before: bool
    private_after: bool
    is_adjustment: bool
    rows: list[list[float]]

    @cached_property
    def notes(self) -> list[NamedTuple]:
        """The notes, in the order in which they were made."""
        found = []
        for row in self.rows:
            kind, readers = _READERS[row[CODE]]
            found.append(kind._make(map(operator.call, readers, row[FIRST_VALUE:])))
        return found

    def all(self, kind: type[Note]) -> list[Note]:
        return [each for each in self.notes if isinstance(each, kind)]

    def one(self, kind: type[Note]) -> Note:
        (found,) = self.all(kind)
        return found

    def game_numbers(self) -> set[int]:
        """Return the games that the notes were made in, which include one from each event."""
        return {self.game_number, *(int(row[GAME]) for row in self.rows)}


def read_steps(notes: Floats) -> Iterator[RatingStep]:
    """Yield the steps in the notes of one slot."""
    rows: list[list[float]] = []
    for row in notes.tolist():
        if row[CODE] >= FIRST_CODE:
            rows.append(row)
            continue
        code, slot, game, before, after, games, day, private_before, private_after = row
        marks = bool(private_before), bool(private_after), code == ADJUSTED
        yield RatingStep(int(slot), int(game), before, after, int(games), int(day), *marks, rows)
        rows = []
