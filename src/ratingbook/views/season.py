"""Each player's results and ratings between two dates. docs/standings.md states the rules."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from functools import cached_property, reduce
from typing import NamedTuple

import numpy as np
import polars as pl

from ratingbook.engine.rating_table import classes_of
from ratingbook.model.arrays import Ints
from ratingbook.model.dates import LONG_AGO
from ratingbook.model.erased import without_erased
from ratingbook.model.name_order import in_one_order
from ratingbook.model.names import EXACT
from ratingbook.model.points import Points
from ratingbook.model.problems import Misused
from ratingbook.model.record import IS_PLAYED, Record
from ratingbook.model.wording import count, quoted
from ratingbook.views import highlights
from ratingbook.views.days import Days
from ratingbook.views.highlights import Highlights
from ratingbook.views.printout import Printout
from ratingbook.views.rated_record import RatedRecord
from ratingbook.views.tally import Sides, ratings_column, tally

COLUMNS = ("player", "games", "wins", "draws", "losses", "points", "percent", "performance", "start", "end", "change")
PlayerFilter = Callable[[pl.DataFrame], pl.DataFrame]
"""Returns the wanted rows of a table that has the columns `number`, `list` and `class`."""


class SeasonTerms(NamedTuple):
    """Which games count, and how the table is laid out."""

    days: Days = Days()
    events: Sequence[int] | None = None  # by number in the record
    lists: Sequence[str] = ()  # only the games that these take; the ratings are the first one's
    points: Points = Points()
    min_games: int | None = None
    sort: str = "points"
    top: int | None = None


@dataclass(frozen=True)
class SeasonTable:
    """What `Book.season` returns."""

    title: str
    rows: pl.DataFrame
    """The season's columns, and `number`, the player's number in the record."""
    list_name: str
    """The list that the ratings are from."""
    find_highlights: Callable[[], Highlights] = field(repr=False)

    @cached_property
    def table(self) -> pl.DataFrame:
        """One row a player."""
        return self.rows.select(COLUMNS)

    @cached_property
    def highlights(self) -> Highlights:
        """They are chosen from all who pass the filters, and not only from the top rows that were asked for."""
        return self.find_highlights()

    def printout(self) -> Printout:
        return Printout(self.title, [(self.title, self.table)], [], self.table, "Season")

    def __str__(self) -> str:
        return self.printout().text() if len(self.rows) else f"{self.title}\nNobody is in this table."

    def __repr__(self) -> str:
        return f"{self.title}\n{self.table!r}"

    def _repr_html_(self) -> str:
        return self.table._repr_html_()


def season_table(rated: RatedRecord, terms: SeasonTerms, among: PlayerFilter | None = None) -> SeasonTable:
    """Return the table of those who played a game. Byes and forfeits play no part in it."""
    record, sort = rated.record, _checked_sort(terms)
    rows = _played(rated, terms)
    list_name = rated.list_for(rows, next(iter(terms.lists), None))
    taken = [rated.taken_by(rated.list_for(rows, name), rows) for name in terms.lists if name]
    sides = Sides(record, reduce(np.union1d, taken) if taken else rows, rated.history(list_name))
    table = tally(sides, terms.points, rated.rulebook).table()
    eve, last_day = max(terms.days.first - 1, LONG_AGO), terms.days.last
    start, end = (ratings_column(sides.history.held_on(table["number"].to_numpy(), day)) for day in (eve, last_day))
    tenths = 1000 * pl.col("points") / (pl.col("games") * terms.points.win)
    table = table.with_columns(
        player=_names(record).gather(table["number"]),
        percent=pl.Series(np.floor(table.select(tenths).to_series().to_numpy() + 0.5) / 10),
        start=start,
        end=end,
        change=end - start,
    )
    table = without_erased(table)
    if among:
        classes = classes_of(table["end"], rated.rulebook).alias("class")
        table = among(table.with_columns(classes, list=pl.lit(list_name)))

    def find_highlights() -> Highlights:
        ends = highlights.SeasonEnds(rated, list_name, eve, last_day)
        titles = highlights.new_titles(ends, among)
        if terms.events is not None:
            titles = titles.filter(pl.col("number").is_in(table["number"].implode()))
        return highlights.of_season(record, table, sides, ends, titles, terms.min_games)

    shown = _sorted(table.filter(pl.col("games") >= min(terms.min_games or 0, len(rows) + 1)), sort)
    shown = shown.select(*COLUMNS, "number").head(min(terms.top or len(shown), len(shown)))
    return SeasonTable(_title(rated, terms, list_name), shown, list_name, find_highlights)


def _names(record: Record) -> pl.Series:
    exact = record.aliases.filter(pl.col("key").str.starts_with(EXACT))["player"].to_numpy()
    return in_one_order(record.players["name"], np.isin(np.arange(len(record.players)), exact))


def _checked_sort(terms: SeasonTerms) -> str:
    """Refuse terms that make no sense, and return the column to sort by."""
    if (terms.top is not None and terms.top < 1) or (terms.min_games or 0) < 0:
        raise Misused("a table has at least one row, and its minimum of games is not below 0", code="bad-number")
    if (sort := terms.sort.strip().lower()) not in COLUMNS:
        raise Misused(f"a season has no column {quoted(terms.sort)}; it has {', '.join(COLUMNS)}", code="no-column")
    return sort


def _played(rated: RatedRecord, terms: SeasonTerms) -> Ints:
    wanted = IS_PLAYED & terms.days.holds(pl.col("day"))
    if terms.events is not None:
        wanted &= pl.col("event").is_in(terms.events)
    return np.flatnonzero(rated.record.games.select(wanted).to_series().to_numpy())


def _sorted(table: pl.DataFrame, column: str) -> pl.DataFrame:
    """Names go from A to Z, and figures from the highest down. Ties go by points, then percentage, then name."""
    if column == "player":
        return table.sort(pl.col("player").str.to_lowercase(), "number")
    figures = list(dict.fromkeys([column, "points", "percent"]))
    return table.sort(*figures, "player", "number", descending=[*[True] * len(figures), False, False], nulls_last=True)


def _title(rated: RatedRecord, terms: SeasonTerms, list_name: str) -> str:
    events = rated.record.events["name"].gather(list(terms.events or ())).unique(maintain_order=True)
    facts = [
        f"Season {terms.days}" if terms.days != Days() else "All games",
        ", ".join(filter(None, events)),
        f"at least {count(terms.min_games, 'game')}" if terms.min_games else "",
        f"points {terms.points}" if terms.points != Points() else "",
        f"{list_name} ratings" if len(rated.rulebook.lists) > 1 else "",
    ]
    return "; ".join(filter(None, facts))
