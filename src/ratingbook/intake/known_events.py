"""The few events that new games may join, as Python objects."""

import json
from bisect import bisect_right, insort
from collections import defaultdict
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np
import polars as pl

from ratingbook.engine.prepared import PreparedRecord
from ratingbook.model.arrays import Index, Ints
from ratingbook.model.dates import LONG_AGO, NO_DAY
from ratingbook.model.results import Result
from ratingbook.model.titles import other_titles

Revised = dict[int, tuple[int, int, int, int, int] | None]
"""By game: its columns of SomeGames as they are now, or None if it is gone."""


class SomeGames(NamedTuple):
    """Games as columns, with players' ids for White and Black."""

    white: Ints
    black: Ints
    result: Ints
    day: Ints
    round: Ints

    def at(self, rows: Ints | slice) -> "SomeGames":
        return SomeGames(*(column[rows] for column in self))

    def played(self) -> "SomeGames":
        is_played = self.result <= Result.WHITE_WINS.value
        return self if is_played.all() else self.at(np.flatnonzero(is_played))

    def seats(self) -> list[int]:
        """Return a number for each player and round: White's in each game, and then Black's."""
        seats: list[int] = ((np.r_[self.white, self.black].astype(np.int64) << 32) + np.tile(self.round, 2)).tolist()
        return seats

    def numbered(self) -> "SomeGames":
        return self if self.round.all() else self.at(np.flatnonzero(self.round))


@dataclass(eq=False)
class KnownEvent:
    id: int
    """A new event has, for now, an id above those of the stored ones."""
    row: dict[str, Any]
    """Its columns of the events table."""
    first: int = NO_DAY
    last: int = LONG_AGO
    """The days of its played games, or of its other rows while it has none."""
    size: int = 0
    played: int = 0
    open_pairings: int = 0
    lowest_round: int = 0
    highest_round: int = 0
    changed: bool = False
    filed: dict[str, int] = field(default_factory=dict)  # by title: the start under which it is sorted
    _members: list[tuple[Ints, SomeGames]] = field(default_factory=list)  # with the games' ids
    _games: list[SomeGames] = field(default_factory=list)  # those that were played
    _days: dict[int, int] = field(default_factory=dict)
    _seated: int = 0

    @property
    def is_fixed(self) -> bool:
        return bool(self.row["crosstable"]) or self.row["end"] is not None

    @property
    def start(self) -> int:
        return self.first if self.row["start"] is None else min(self.first, int(self.row["start"]))

    @property
    def end(self) -> int:
        return self.last if self.row["end"] is None else max(self.last, int(self.row["end"]))

    @property
    def titles(self) -> list[str]:
        return [self.row["title"], *other_titles(self.row["other_titles"])]

    def add(self, games: SomeGames, ids: Ints) -> None:
        self._members.append((ids, games))
        played = games.played()
        if len(played.day) and not self.played:
            self.first, self.last = NO_DAY, LONG_AGO
        days = (played if self.played or len(played.day) else games).day
        if len(days) and (first := int(days.min())) != NO_DAY:
            self.first, self.last = (
                min(self.first, first),
                max(self.last, int(days.max(where=days != NO_DAY, initial=first))),
            )
        if len(played.round) and (highest := int(played.round.max())):
            lowest = int(played.round.min(where=played.round > 0, initial=highest))
            self.lowest_round, self.highest_round = (
                min(self.lowest_round or lowest, lowest),
                max(self.highest_round, highest),
            )
        self.size, self.played = self.size + len(games.day), self.played + len(played.day)
        if played is not games:
            self.open_pairings += int(np.count_nonzero(games.result == Result.PENDING.value))
        self._games.append(played)

    def revise(self, revised: Revised) -> None:
        """Work out its days, rounds and counts afresh, as some of its games have changed or left it."""
        if not self._members:
            return
        ids = np.concatenate([each for each, _ in self._members])
        columns = np.concatenate([np.column_stack(games) for _, games in self._members])
        ids, last = np.unique(ids[::-1], return_index=True)
        columns, stays = columns[::-1][last], np.ones(len(ids), dtype=np.bool_)
        for at in np.flatnonzero(np.isin(ids, list(revised))):
            now = revised[ids[at]]
            columns[at], stays[at] = now or 0, now is not None
        vars(self).update(vars(KnownEvent(self.id, self.row, changed=self.changed, filed=self.filed)))
        self.add(SomeGames(*columns[stays].T), ids[stays])

    def days(self) -> dict[int, int]:
        """Return the day of each seat in its played games that have a round."""
        for games in map(SomeGames.numbered, self._games[self._seated :]):
            self._days.update(zip(games.seats(), games.day.tolist() * 2, strict=True))
        self._seated = len(self._games)
        return self._days

    def opponents(self) -> dict[int, int]:
        """Return the opponent of each seat in its played games that have a round."""
        return {
            seat: opponent
            for games in map(SomeGames.numbered, self._games)
            for seat, opponent in zip(games.seats(), np.r_[games.black, games.white].tolist(), strict=True)
        }

    def has_a_player_of(self, games: SomeGames) -> bool:
        return any(np.isin(np.r_[own.white, own.black], np.r_[games.white, games.black]).any() for own in self._games)

    def set(self, **columns: Any) -> None:
        self.changed |= any(self.row[name] != value for name, value in columns.items())
        self.row |= columns

    def note(self, column: str, *values: str) -> None:
        """Add to one of the columns that hold a JSON list."""
        self.set(**{column: with_listed(self.row[column], *values)})


def with_listed(stored: str | None, *values: str) -> str:
    return json.dumps(list(dict.fromkeys([*json.loads(stored or "[]"), *values])), ensure_ascii=False)


class KnownEvents:
    """The stored events that have games, and those that this import starts, by id and by title."""

    def __init__(self, record: PreparedRecord, titles: pl.Series, also: Ints) -> None:
        """Only the events under these `titles`, and those whose ids are in `also`, are read."""
        self._record, stored = record, record.state["events"]
        wanted = pl.col("title").is_in(titles.implode()) | pl.col("other_titles").is_not_null()
        self._stored = stored.filter(wanted | pl.col("id").is_in(pl.Series(also, dtype=pl.Int32).implode()))
        self.by_id: dict[int, KnownEvent] = {}
        self._by_title: defaultdict[str, list[KnownEvent]] = defaultdict(list)
        self._longest: defaultdict[str, int] = defaultdict(int)
        self.rules: dict[str, str] = {}
        """By title: what the officer last said makes one event of that name."""
        for row in self._stored.iter_rows(named=True):
            event = self.by_id[row["id"]] = KnownEvent(row["id"], row)
            if len(rows := self._rows[event.id]):
                event.add(self._games(rows), record.standing["id"].to_numpy()[rows])
                self.file(event)
            if row["rule"] and not row["gone"]:
                self.rules |= dict.fromkeys(event.titles, row["rule"])

    @cached_property
    def _rows(self) -> Index:
        wanted = np.zeros(len(self._record.state["events"]) + 1, dtype=np.bool_)
        wanted[self._stored["id"].to_numpy()] = True
        return Index(self._record.standing["event"].to_numpy(), among=wanted)

    @cached_property
    def _columns(self) -> SomeGames:
        return SomeGames(*(self._record.standing[name].to_numpy() for name in SomeGames._fields))

    def _games(self, rows: Ints) -> SomeGames:
        games, of_alias = self._columns.at(rows), self._record.people.of_alias
        return games._replace(white=of_alias[games.white], black=of_alias[games.black])

    def file(self, event: KnownEvent) -> None:
        """Make the event findable under its titles while it has games. Only they find an untitled crosstable."""
        self.by_id[event.id] = event
        for title in event.titles:
            if not title and event.row["crosstable"]:
                continue
            events = self._by_title[title]
            if title in event.filed and (event.filed[title] != event.start or not event.size):
                events.remove(event)
                del event.filed[title]
            if title not in event.filed and event.size:
                event.filed[title] = event.start
                insort(events, event, key=lambda each: each.filed[title])
            self._longest[title] = max(self._longest[title], event.end - event.start)

    def near(self, title: str, day: int) -> tuple[list[KnownEvent], list[KnownEvent]]:
        """Return the events of this title that run over the day; and the last before it, the next, and undated ones."""
        events = self._by_title[title]
        dated = bisect_right(events, NO_DAY - 1, key=lambda each: each.start)
        at = min(bisect_right(events, day, key=lambda each: each.start), dated)
        first = (
            bisect_right(events, events[at - 1].start - self._longest[title] - 1, key=lambda each: each.start)
            if at
            else 0
        )
        begun = events[first:at]
        over = [each for each in begun if each.end >= day]
        ended = [each for each in begun if each.end < day]
        # Online games and matches are events beside the others of their name, so each kind has a last one.
        last = {
            (bool(each.row["online"]), each.row["kind"] == "match"): each
            for each in sorted([*events[max(first - 2, 0) : first], *ended], key=lambda each: each.end)
        }
        return over, [*last.values(), *events[at : min(at + 1, dated)], *events[dated:]]
