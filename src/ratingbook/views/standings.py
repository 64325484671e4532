"""The standings of an event, finished or not. docs/standings.md states the rules."""

import json
from collections.abc import Sequence
from dataclasses import dataclass, field
from datetime import date
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np
import polars as pl

from ratingbook.engine.list_history import NO_STEP, ListHistory
from ratingbook.ledger.snapshot import Snapshot
from ratingbook.model.arrays import Floats, Ints, run_starts
from ratingbook.model.dates import NO_DAY, written
from ratingbook.model.points import Points, points_of_event, read_points
from ratingbook.model.record import NOBODY, Record, whole
from ratingbook.model.rounds import PARTS
from ratingbook.model.wording import count
from ratingbook.views import all_play_all
from ratingbook.views.printout import Printout
from ratingbook.views.rated_record import RatedRecord
from ratingbook.views.tally import OPEN, Sides, tally

COLUMNS = (
    "rank", "player", "games", "wins", "draws", "losses", "points", "remaining", "sonneborn_berger", "performance",
    "before", "after",
)  # fmt: skip
_RATINGS = ("performance", "before", "after")


class EventTerms(NamedTuple):
    """What standings need to know of an event that is not in the record, as no rating depends on it."""

    points: Points = Points()
    scheduled_all_play_all: bool = False
    withdrawn: Sequence[int] = ()  # players, by number in the record
    due: date | None = None  # the day by which its open games should be finished


@dataclass(frozen=True)
class SectionStandings:
    """The table of one section, or of an event that has only one."""

    title: str
    section: str
    columns: dict[str, list[Any]] = field(repr=False)
    """The standings' columns, and `number`, the player's number in the record. A page is quicker without a frame."""
    sides: Sides = field(repr=False, compare=False)
    """The games, byes and pairings that were counted, in order of round."""
    is_all_play_all: bool
    points: Points
    list_name: str | None
    """The list that the ratings are from, if the rulebook has several."""
    remaining: int
    """The games that are paired and have no result."""
    withdrawn: Sequence[str]
    """The names of those in the table who have left the event."""

    @cached_property
    def rows(self) -> pl.DataFrame:
        kinds = {"player": pl.String, "points": pl.Float64, "sonneborn_berger": pl.Float64}
        return pl.DataFrame(self.columns, {name: kinds.get(name, pl.Int32) for name in self.columns})

    @cached_property
    def grid(self) -> pl.DataFrame | None:
        """Of an all-play-all: row n has the results of `rows`' nth player, in columns "1", "2" and so on."""
        return all_play_all.grid(self.columns["number"], self.sides) if self.is_all_play_all else None

    @property
    def table(self) -> pl.DataFrame:
        return self.rows.select(COLUMNS)

    @property
    def caption(self) -> str:
        facts = [
            f"{count(self.remaining, 'game')} to play" if self.remaining else "",
            f"points {self.points}" if self.points != Points() else "",
            f"{self.list_name} ratings" if self.list_name else "",
        ]
        return "; ".join(filter(None, [self.title, *facts]))

    def for_reading(self) -> pl.DataFrame:
        """Return the table without the columns that say nothing. A grid takes the place of wins, draws and losses."""
        table = self.table if self.remaining else self.table.drop("remaining")
        if self.grid is None:
            return table.drop("sonneborn_berger")
        first = table.select("rank", pl.int_range(1, pl.len() + 1).alias("no."), "player")
        rest = table.drop("rank", "player", "wins", "draws", "losses").rename({"sonneborn_berger": "SB"})
        return first.hstack(self.grid).hstack(rest)


@dataclass(frozen=True)
class Standings:
    """What `Book.standings` returns."""

    title: str
    sections: Sequence[SectionStandings]

    @cached_property
    def table(self) -> pl.DataFrame:
        """One row a player, in order of rank. An event of several sections has the further column `section`."""
        if len(self.sections) == 1:
            return self.sections[0].table
        return pl.concat(each.table.with_columns(section=pl.lit(each.section)) for each in self.sections)

    def printout(self) -> Printout:
        key = [
            "+ and - are forfeits, and * is a game to play.",
            "Ties are broken by Sonneborn-Berger (SB), and then by the games between those tied.",
        ]
        parts = [(each.caption, each.for_reading()) for each in self.sections]
        has_grid = any(each.grid is not None for each in self.sections)
        left = [f"{name} has withdrawn." for each in self.sections for name in each.withdrawn]
        return Printout(self.title, parts, [*left, *key * has_grid], self.table, "Standings")

    def __str__(self) -> str:
        return self.printout().text()

    def __repr__(self) -> str:
        return f"Standings of {self.title}\n{self.table!r}"

    def _repr_html_(self) -> str:
        return self.table._repr_html_()


def event_terms(snapshot: Snapshot, events: Sequence[int], points: str | None = None) -> dict[int, EventTerms]:
    """Return what the book holds for these events, by their number in the record. `points` overrides their own."""
    rows, of_teams = snapshot.events[list(events)], set(snapshot.state.live("fixtures")["event"])
    left = snapshot.state["entrants"].filter(~pl.col("gone"), pl.col("withdrawn").is_not_null())
    withdrawn = dict(left.group_by("event").agg("player").rows())
    return {
        event: EventTerms(
            points_of_event(options) if points is None else read_points(points),
            bool(scheduled) and key not in of_teams,
            snapshot.numbers[withdrawn[key]].tolist() if key in withdrawn else (),
            date.fromisoformat(due) if (due := json.loads(options or "{}").get("due")) else None,
        )
        for event, (key, scheduled, options) in zip(
            events, rows.select("id", "scheduled", "options").rows(), strict=True
        )
    }


def unusual_terms(snapshot: Snapshot) -> dict[int, EventTerms]:
    """Return the terms of every event whose own may differ from the defaults."""
    left = snapshot.state["entrants"].filter(pl.col("withdrawn").is_not_null())["event"]
    is_unusual = (
        pl.col("options").is_not_null() | pl.col("scheduled").cast(pl.Boolean) | pl.col("id").is_in(left.implode())
    )
    return event_terms(snapshot, snapshot.events.select(is_unusual.arg_true()).to_series().to_list())


def standings(rated: RatedRecord, events: dict[int, EventTerms], list_name: str | None = None) -> Standings:
    """Return the standings of one event, or of several sections of one. Events are by their number in the record."""
    sections = [_section(rated, event, terms, list_name) for event, terms in events.items()]
    return Standings(sections[0].title if len(sections) == 1 else rated.record.events["name"][min(events)], sections)


def _section(rated: RatedRecord, event: int, terms: EventTerms, wanted_list: str | None) -> SectionStandings:
    record, games = rated.record, rated.record.games
    rows = _without_byes_to_come(record, rated.rows_of(event))
    rows = rows[np.lexsort([games[name].to_numpy()[rows] for name in ("time", "day", "round")])]
    list_name, about = rated.list_for(rows, wanted_list), record.events.row(event, named=True)
    sides = Sides(record, rows, rated.history(list_name))
    counted = tally(sides, terms.points, rated.rulebook)
    is_all_play_all = all_play_all.is_all_play_all(sides, terms.scheduled_all_play_all)
    tie_breaks = all_play_all.tie_breaks(counted, sides, terms.points) if is_all_play_all else ()
    names = [record.names[number] for number in counted.number.tolist()]
    order, ranks = _ranked([counted.points, *tie_breaks], names)
    before, after = before_and_after(sides, sides.history, counted.number, about["start"])
    figures = {name: column[order].tolist() for name, column in counted._asdict().items()}
    figures |= {
        "rank": ranks,
        "player": [names[row] for row in order.tolist()],
        "sonneborn_berger": tie_breaks[0][order].tolist() if tie_breaks else [None] * len(order),
        "before": before[order].tolist(),
        "after": after[order].tolist(),
    }
    figures |= {name: list(map(whole, figures[name])) for name in _RATINGS}
    return SectionStandings(
        _title(*(about[name] for name in ("name", "section", "start", "end"))),
        about["section"],
        {name: figures[name] for name in (*COLUMNS, "number")},
        sides,
        is_all_play_all,
        terms.points,
        list_name if len(rated.rulebook.lists) > 1 else None,
        int(np.count_nonzero((sides.outcome == OPEN) & (sides.player != NOBODY))) // 2,
        [name for name, number in zip(figures["player"], figures["number"], strict=True) if number in terms.withdrawn],
    )


def _without_byes_to_come(record: Record, rows: Ints) -> Ints:
    """Leave out the byes that are booked for rounds which are not paired yet."""
    white, black, rounds = (record.games[name].to_numpy()[rows] for name in ("white", "black", "round"))
    paired = rounds[(white != NOBODY) & (black != NOBODY)] // PARTS
    return rows[np.flatnonzero(rounds // PARTS <= paired.max())] if len(paired) and paired.all() else rows


def _title(name: str, section: str, start: int, end: int) -> str:
    days = " to ".join(written(day) for day in sorted({start, end} - {NO_DAY}))
    return ", ".join(filter(None, [name or ("" if section else "Games"), section, days]))


def _ranked(scores: Sequence[Floats], names: list[str]) -> tuple[Ints, list[int]]:
    """Return the order of the rows by these scores, and their places. Those who are level go by name, and share one."""
    keys = list(zip(*((-each).tolist() for each in scores), strict=True))
    order = sorted(range(len(names)), key=lambda row: (keys[row], names[row]))
    places: dict[tuple[float, ...], int] = {}
    return np.array(order, dtype=np.intp), [places.setdefault(keys[row], line) for line, row in enumerate(order, 1)]


def before_and_after(sides: Sides, history: ListHistory, numbers: Ints, start: int) -> tuple[Floats, Floats]:
    """Return the rating at which each player played their first rated game here, and the one after their last.

    A player with no rated game here has, for both, the rating that they held when the event began.
    `numbers` are all the event's players, in order.
    """
    before = history.held_on(numbers, start - 1)
    after = before.copy()
    step = np.concatenate([history.games[name].to_numpy()[sides.rows] for name in ("white_step", "black_step")])
    rated = np.flatnonzero(step != NO_STEP)
    rated = rated[np.lexsort((rated % len(sides.rows), step[rated]))]  # steps go by player, and then in rating order
    if len(rated):
        starts = run_starts(sides.player[rated])
        first, last = rated[starts], rated[np.append(starts[1:], len(rated)) - 1]
        lines = numbers.searchsorted(sides.player[first])
        played_at = np.concatenate([history.played_at(side, sides.rows) for side in ("white", "black")])
        before[lines], after[lines] = played_at[first], history.after(step[last])
    return before, after
