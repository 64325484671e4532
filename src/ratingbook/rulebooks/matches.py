"""US Chess's match rules, which both of its rulebooks use: who may play one, and how far it can move a rating."""

import math
from bisect import bisect_left
from collections import defaultdict
from collections.abc import Callable, Iterable
from functools import partial
from typing import NamedTuple

import numpy as np
import polars as pl

from ratingbook.model.arrays import Ints
from ratingbook.model.dates import date_of, written
from ratingbook.model.wording import quoted
from ratingbook.rulebooks.kernel import Column, rule
from ratingbook.rulebooks.pool import Pool

WIDEST_GAP = 400
MATCH_LIMIT = 50
THREE_YEAR_LIMIT = 200
THREE_YEARS, HALF_A_YEAR = 0, 1  # the spans over which matches are added up


class MatchLog(NamedTuple):
    """Each slot's matches, as a chain from the earliest on. Entry 0 is none."""

    latest: Column  # by slot: an entry
    oldest: Column  # two numbers a slot: for each span of time, the first entry that is still inside it
    later: Column  # by entry, like the next three
    day: Column
    total_before: Column  # the net change from all the slot's earlier matches
    total: Column
    used: Column

    @classmethod
    def room_for(cls, slots: int, entries: int) -> "MatchLog":
        whole = [np.zeros(size, dtype=np.int32) for size in (slots, 2 * slots, entries + 1, entries + 1)]
        return cls._make([*whole, np.zeros(entries + 1), np.zeros(entries + 1), np.zeros(1, dtype=np.int32)])


@rule
def log_match(log: MatchLog, slot: int, day: int, change: float) -> None:
    log.used[0] += 1
    entry, last = log.used[0], log.latest[slot]
    log.day[entry], log.total_before[entry], log.total[entry] = day, log.total[last], log.total[last] + change
    log.later[last] = log.latest[slot] = entry
    for span in (THREE_YEARS, HALF_A_YEAR):
        if not log.oldest[2 * slot + span]:
            log.oldest[2 * slot + span] = entry


@rule
def net_since(log: MatchLog, slot: int, span: int, day: int) -> float:
    """The net change from matches that ended after the day. For one slot and span, the day must never go back."""
    entry = log.oldest[2 * slot + span]
    while entry and log.day[entry] <= day:
        entry = log.later[entry]
    log.oldest[2 * slot + span] = entry
    net: float = log.total[log.latest[slot]] - log.total_before[entry] if entry else 0.0
    return net


@rule
def within_limit(change: float, net: float, limit: int) -> float:
    """As much of the change as keeps the net within the limit. A limit never forces a move."""
    return max(min(0.0, -limit - net), min(max(0.0, limit - net), change))


def three_years_before(days: Ints) -> Ints:
    return pl.Series(days, dtype=pl.Int32).cast(pl.Date).dt.offset_by("-3y").to_physical().to_numpy(writable=True)


class MatchPair(NamedTuple):
    game: int
    event: int
    list_number: int


class Needed(NamedTuple):
    """The rating that entitles a player to a match."""

    words: str
    established: bool = False
    or_regular: bool = False  # with none on the match's list, the Regular rating from which it would start


class Eligibility:
    """Checks each match against the last list published before it, or else the ratings at the end of the month before.

    `fit(slot, event)` is a slot's rating as a list would show it now, or NaN if that does not entitle it to a match.
    `needed(event)` says what does.
    """

    def __init__(
        self, pool: Pool, lists: Column, fit: Callable[[int, int], float], needed: Callable[[int], Needed]
    ) -> None:
        self.pool, self.fit, self.needed = pool, fit, needed
        self.waiting: defaultdict[int, list[MatchPair]] = defaultdict(list)
        self._listed: dict[tuple[int, int, bool], dict[int, float]] = {}
        record, games = pool.record, pool.season.games
        unsettled = (record.events["match"] & ~record.events["cleared"]).to_numpy()
        if not unsettled.any():
            return
        rows = np.flatnonzero(unsettled[games.event] & (lists > 0))
        white, black = games.white[rows], games.black[rows]
        table = pl.DataFrame(
            {
                "game": rows,
                "event": games.event[rows],
                "lists": lists[rows],
                "low": np.minimum(white, black),
                "high": np.maximum(white, black),
            }
        )
        pairs = table.unique(["event", "low", "high", "lists"], keep="first", maintain_order=True)
        sides = pl.concat(
            [pairs.select("game", "event", player=a, opponent=b) for a, b in (("low", "high"), ("high", "low"))]
        )
        crowded = (
            sides.filter(pl.col("opponent").n_unique().over("event", "player") > 1)
            .group_by("event")
            .agg(pl.max("game"))
            .sort("game")
        )
        self._refuse(
            crowded["game"],
            "in a match each player has one opponent; give each match its own event name, or make the kind tournament",
        )
        self._refuse(
            pairs.filter(~record.events["validated"].gather(pairs["event"]))["game"],
            "the match is not validated; it needs a certified director, or the players' notarised affidavit",
        )
        self.published = [each.day for each in record.published if each.day <= pool.season.today]
        starts = record.events["start"].to_numpy()
        for game, event, bits in pairs.select("game", "event", "lists").iter_rows():
            # A dual-rated match is judged on its first list.
            start, pair = int(starts[event]), MatchPair(game, event, (bits & -bits).bit_length() - 1)
            if before := bisect_left(self.published, start):
                when = f"on the list of {written(self.published[before - 1])}"
                self._judge(pair, partial(self._as_published, before - 1), when)
            else:
                self.waiting[start - date_of(start).day].append(pair)

    def pause(self, day: int) -> None:
        for pair in self.waiting.get(day, ()):
            self._judge(pair, self._as_held, f"at the end of the month before, {written(day)}")

    def _as_held(self, list_number: int, player: int, event: int) -> float:
        return self.fit(list_number * self.pool.players + player, event)

    def _as_published(self, issue: int, list_number: int, player: int, event: int) -> float:
        established = self.needed(event).established
        if (key := (issue, list_number, established)) not in self._listed:
            rows = self.pool.record.published[issue].ratings.filter(list=self.pool.rulebook.lists[list_number])
            rows = rows.filter(status="established") if established else rows
            self._listed[key] = dict(rows.select("player", "rating").drop_nulls().iter_rows())
        return self._listed[key].get(player, math.nan)

    def _judge(self, pair: MatchPair, rating_on: Callable[[int, int, int], float], when: str) -> None:
        (game, event, list_number), games = pair, self.pool.season.games
        needed, names, ratings = self.needed(event), [], []
        for player in (int(games.white[game]), int(games.black[game])):
            rating = rating_on(list_number, player, event)
            ratings.append(rating_on(0, player, event) if needed.or_regular and math.isnan(rating) else rating)
            names.append(quoted(self.pool.record.name(player)))
        if lacking := [name for name, rating in zip(names, ratings, strict=True) if math.isnan(rating)]:
            who = " and ".join(lacking)
            self._refuse([game], f"a match needs {needed.words} for both players, and {who} had none {when}")
        elif abs(ratings[0] - ratings[1]) > WIDEST_GAP:
            held = f"{names[0]} had {ratings[0]:.0f} and {names[1]} {ratings[1]:.0f}"
            self._refuse([game], f"players in a match may be at most {WIDEST_GAP} points apart, and {when}, {held}")

    def _refuse(self, games: Iterable[int], why: str) -> None:
        self.pool.refuse_events(games, why, code="ineligible-match", unnamed="The match")
