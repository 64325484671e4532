"""What every rulebook says of itself. Code outside a rulebook asks here, and never branches on its name."""

import math
from collections.abc import Mapping, Sequence
from datetime import date
from itertools import pairwise
from typing import Any, ClassVar, NamedTuple

import numpy as np
import polars as pl

from ratingbook.model.arrays import Ints, group, look_up
from ratingbook.model.dates import NO_DAY
from ratingbook.model.problems import Blank, Choice, Misused, Problem
from ratingbook.model.record import HIGHEST_RATING, LOWEST_RATING, STARTS, Record
from ratingbook.rulebooks.procedures import ByEvent, ByPeriod, Procedure
from ratingbook.rulebooks.season import Games
from ratingbook.rulebooks.settings import Setting

GIVE_START = Choice("Set the starting rating", {"start": Blank("RATING")})
GIVE_ROSTER = Choice("Take ratings from a roster", {"roster": Blank("FILE")})
NAME_RULEBOOK = Choice("Name a rulebook", {"rules": Blank("NAME")})
LATER_EDITION = Choice("Rate by the rules of a later day", {"settings": {"edition": Blank("DATE")}})


class RosterColumn(NamedTuple):
    low: float = LOWEST_RATING
    high: float = HIGHEST_RATING
    is_date: bool = False
    label: str = ""
    """What a page calls it, if its name is not plain enough."""


class RuleTable(NamedTuple):
    """Part of the rules, laid out for showing."""

    title: str
    columns: Sequence[str]
    rows: Sequence[Sequence[str]]


class Declarations:
    name: ClassVar[str]
    title: ClassVar[str]
    summary: ClassVar[str]
    steps: Procedure
    lists: tuple[str, ...] = ("main",)
    """If the settings decide these two, set them in `__init__`."""
    default_start: ClassVar[float | None] = None
    """A newcomer's rating, unless the officer sets another."""
    known_settings: ClassVar[tuple[Setting, ...]] = ()
    roster_columns: ClassVar[Mapping[str, RosterColumn]] = {}
    adjustment_kinds: ClassVar[tuple[str, ...]] = ("rating", "delta", "title")
    classes: ClassVar[Sequence[tuple[str, int]]] = ()
    """Each class with its lowest rating, highest class first; the last class has no lower limit."""
    official: ClassVar[bool] = True
    """A body owns these rules, so a changed setting departs from them."""
    body: ClassVar[str | None] = None
    """The id scheme of the body whose printed ratings these rules give: "uschess", "fide", or None."""
    id_pattern: ClassVar[str | None] = None
    """A regular expression. A plain id that fits it is taken for one of the body's, so it must not fit a club's own."""
    in_force: ClassVar[tuple[date, date]] = (date.min, date.max)
    """The first and last day on which the body rated by these rules."""
    whole_numbers: ClassVar[bool] = False
    rounds_down: ClassVar[bool] = False
    """A rating is shown with its fraction cut off, and not as the nearest whole number."""
    starts_by_age: ClassVar[bool] = False
    """A newcomer's rating can follow from their birth date."""
    junior_ages: ClassVar[tuple[int, ...]] = ()
    """The last age of each band that has a K of its own, lowest first. Erasing a player keeps them in their band."""
    needs_end_dates: ClassVar[bool] = False
    slow_games: ClassVar[bool] = False
    """The games of one event may end months apart, as in correspondence chess."""
    rates_events_apart: ClassVar[bool] = False
    """Each event is rated in one piece, and reads and changes only its own players' figures."""
    compile_from: ClassVar[int] = 200_000
    """The number of games from which starting the compiler pays."""

    def __init__(self, start: float | None, chosen: Mapping[str, object]) -> None:
        if start is not None and not LOWEST_RATING <= start <= HIGHEST_RATING:
            raise Misused(
                f"the starting rating must lie from {LOWEST_RATING} to {HIGHEST_RATING}, not at {start:g}",
                code="bad-start",
            )
        self.start = None if start is None else float(math.floor(start + 0.5) if self.whole_numbers else start)
        known = {setting.name: setting for setting in self.known_settings}
        self.settings: dict[str, Any] = {name: setting.read(setting.default) for name, setting in known.items()}
        self.changed: dict[str, str] = {}
        """The settings that differ from their defaults, as written."""
        problems = []
        for written, value in chosen.items():
            name, text = written.strip().lower().replace("-", "_"), str(value).strip()
            try:
                self.settings[name] = known[name].read(text)
                if self.settings[name] != known[name].read(known[name].default):
                    self.changed[name] = text
            except KeyError:
                others = ", ".join(each.in_message for each in known.values())
                message = f"{self.name} has no setting {written!r}; it has {others or 'none'}"
                problems.append(Problem(message, code="unknown-setting", choices=(GIVE_START,) * (name == "start")))
            except ValueError as error:
                message = f"the setting {known[name].in_message} takes {error}, not {text!r}"
                problems.append(Problem(message, code="bad-setting"))
        if problems:
            raise Misused(problems)

    def setting(self, name: str) -> Setting:
        return next(each for each in self.known_settings if each.name == name)

    def rates_by_event(self) -> bool:
        """Return whether an event is rated as a whole, so that its boundaries can change a rating."""
        return isinstance(self.steps, ByEvent) or (isinstance(self.steps, ByPeriod) and self.steps.period == "event")

    def lists_for(self, control: str, day: int, online: bool = False) -> list[str]:
        """The lists that take this time control, in an event that ends on the day. NO_DAY means the latest rules."""
        taking = self.lists_taking(control, day, day, online)
        return [name for name in self.lists if name in taking]

    def lists_taking(self, control: str, start: int, end: int, online: bool) -> Sequence[str]:
        """Return the lists that take the time control, in an event with these days. Only `ByEvent` allows several.

        A rulebook with more than one list overrides this. If the event matters, it overrides `list_keys` too.
        """
        return self.lists[:1]

    def list_keys(self, events: pl.DataFrame) -> Sequence[Ints]:
        """Return columns by event, such that events which agree in all of them put a time control on the same lists."""
        return ()

    def lists_by_game(self, games: Games, record: Record) -> Ints:
        """Return the lists of each game, as one bit for each."""
        kinds, samples = None, [(NO_DAY, NO_DAY, False)]
        if len(record.events) and (keys := self.list_keys(record.events)):
            kinds, firsts = group(*keys)
            samples = record.events.select("start", "end", "online")[firsts].rows()
        bits = [[self._bits(self.lists_taking(control, *each)) for each in samples] for control in record.controls]
        table: Ints = np.array(bits, dtype=np.int8 if len(self.lists) < 8 else np.int32)
        if kinds is None or len(samples) == 1:
            return look_up(table[:, 0], games.control)
        if len(record.controls) == 1:
            return look_up(table[0][kinds], games.event)
        lists: Ints = table[games.control, look_up(kinds, games.event)]
        return lists

    def _bits(self, lists: Sequence[str]) -> int:
        if len(lists) > 1 and not isinstance(self.steps, ByEvent):
            raise ValueError(f"{self.name} does not rate by event, so it can put a game on only one list")
        return sum(1 << self.lists.index(name) for name in lists)

    def starts_schema(self) -> pl.Schema:
        """STARTS, and the roster columns that this rulebook adds."""
        own = {name: pl.Int32() if kind.is_date else pl.Float64() for name, kind in self.roster_columns.items()}
        return pl.Schema({**STARTS, **own})

    def departures(self) -> list[str]:
        """How the rules as set differ from the official ones."""
        return [f"{name}={value}" for name, value in self.changed.items()] if self.official else []

    def listed(self) -> pl.Expr:
        """Which rows of the ratings table go on a published list."""
        return pl.col("rating").is_not_null()

    def tables(self) -> list[RuleTable]:
        if not self.classes:
            return []
        lows = [low for _, low in self.classes]
        spans = [
            f"{lows[0]} and up",
            *(f"{low}–{above - 1}" for above, low in pairwise(lows[:-1])),
            f"under {lows[-2]}",
        ]
        return [
            RuleTable(
                "Classes",
                ("Class", "Rating"),
                [(name, span) for (name, _), span in zip(self.classes, spans, strict=True)],
            )
        ]
