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
from ratingbook.rulebooks.arithmetic import rule
from ratingbook.rulebooks.pool import Pool
from ratingbook.rulebooks.storage import Column, Table, state

WIDEST_GAP = 400
MATCH_LIMIT = 50
THREE_YEAR_LIMIT = 200


@state
class PastMatch:
    total_before: float = 0.0  # the net change from all the player's earlier matches
    total: float = 0.0
    day: int = 0
    later: int = 0  # the player's next match


@state
class MatchChain:
    """A player's latest match on one list, and the first that is still inside each span of time."""

    latest: int = 0
    in_three_years: int = 0
    in_half_a_year: int = 0


class MatchLog(NamedTuple):
    """Each slot's matches, as a chain from the earliest on. Match 0 is none."""

    chains: Table[MatchChain]  # by slot
    matches: Table[PastMatch]
    used: Column[int]  # one number

    @classmethod
    def room_for(cls, pool: Pool, lists_a_game: int) -> "MatchLog":
        events = pool.events
        sides = 2 * lists_a_game * int((events.stop_game - events.first_game)[events.is_match].sum())
        return cls(Table(MatchChain, len(pool.held)), Table(PastMatch, sides + 1), np.zeros(1, dtype=np.int32))


@rule
def log_match(log: MatchLog, slot: int, day: int, change: float) -> None:
    log.used[0] += 1
    number, chain = log.used[0], log.chains[slot]
    match, last = log.matches[number], log.matches[chain.latest]
    match.day, match.total_before, match.total = day, last.total, last.total + change
    last.later = chain.latest = number
    chain.in_three_years = chain.in_three_years or number
    chain.in_half_a_year = chain.in_half_a_year or number


@rule
def net_in_three_years(log: MatchLog, slot: int, since: int) -> float:
    """Return the net change from matches that ended after the day, which must never go back for one slot."""
    chain = log.chains[slot]
    chain.in_three_years, net = _net_since(log, chain.in_three_years, chain.latest, since)
    return net


@rule
def net_in_half_a_year(log: MatchLog, slot: int, since: int) -> float:
    chain = log.chains[slot]
    chain.in_half_a_year, net = _net_since(log, chain.in_half_a_year, chain.latest, since)
    return net


@rule
def _net_since(log: MatchLog, first: int, latest: int, since: int) -> tuple[int, float]:
    """Return the first match in the chain that ended after the day, and the net change from it on."""
    while first and log.matches[first].day <= since:
        first = log.matches[first].later
    return first, log.matches[latest].total - log.matches[first].total_before if first else 0.0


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

    def __init__(self, pool: Pool, fit: Callable[[int, int], float], needed: Callable[[int], Needed]) -> None:
        self.pool, self.fit, self.needed = pool, fit, needed
        self.waiting: defaultdict[int, list[MatchPair]] = defaultdict(list)
        self._listed: dict[tuple[int, int, bool], dict[int, float]] = {}
        record, games, lists = pool.record, pool.season.games, pool.lists_by_game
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
                "list_number": pool.first_lists()[rows],  # a dual-rated match is judged on its first list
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
        for game, event, list_number in pairs.select("game", "event", "list_number").iter_rows():
            start, pair = int(starts[event]), MatchPair(game, event, list_number)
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
