"""The season tables that visitors ask for: which dates they mean, and the few that were last worked out."""

from collections.abc import Sequence
from datetime import date
from typing import NamedTuple

import numpy as np
import polars as pl

from ratingbook.model.arrays import Ints
from ratingbook.model.dates import NO_DAY, date_of, day_number
from ratingbook.model.points import Points, read_points
from ratingbook.model.problems import Misused
from ratingbook.model.record import IS_PLAYED
from ratingbook.views.book_list import known_label
from ratingbook.views.days import Days
from ratingbook.views.printout import Printout
from ratingbook.views.public.public_book import Missing, PublicBook
from ratingbook.views.public.sorting import BY_SURNAME, Column, Sorting
from ratingbook.views.season import COLUMNS, SeasonTerms, season_table

FIRST_MONTH = 9
MOST_EVENTS = 60  # in one question, and offered on a page
HIGHLIGHTS = ("most_improved", "best_performance", "most_active", "biggest_upset", "new_titles")
_KEPT = 8
_COLUMNS = (
    Column("player", "Player", BY_SURNAME),
    Column("games", "Games", pl.col("games"), True, "n"),
    Column("wins", "Won", pl.col("wins"), True, "n roomy"),
    Column("draws", "Drawn", pl.col("draws"), True, "n roomy"),
    Column("losses", "Lost", pl.col("losses"), True, "n roomy"),
    Column("points", "Points", pl.col("points"), True, "n strong"),
    Column("percent", "%", pl.col("percent"), True, "n roomy"),
    Column("performance", "Perf.", pl.col("performance"), True, "n"),
    Column("start", "Start", pl.col("start"), True, "n roomy"),
    Column("end", "End", pl.col("end"), True, "n roomy"),
    Column("change", "Change", pl.col("change"), True, "n"),
)


class SeasonQuestion(NamedTuple):
    """What a visitor asks for. With no name, dates or events, it is the present season."""

    name: str = ""
    from_date: str = ""
    to_date: str = ""
    events: Sequence[int] = ()  # by id
    list_name: str = ""
    min_games: int | None = None
    points: str = ""


def season_sorting(asked: str) -> Sorting:
    return Sorting.of(_COLUMNS, asked, "-points")


class PublicSeason:
    """One season's table and highlights. It keeps nothing as large as the season's games."""

    def __init__(self, book: PublicBook, terms: SeasonTerms) -> None:
        season = season_table(book.tables.rated, terms)
        self.terms, self.title, self.list_name = terms, season.title, season.list_name
        self.highlights = season.highlights
        self.table = _with_pages(book, season.rows).rechunk()
        """The season's columns, and `page`, the player's id."""
        first, last = terms.days
        during = book.events.filter(pl.col("start").to_physical() <= last, pl.col("end").to_physical() >= first)
        self.events = during.select("event", "name", "end").rows() if len(during) <= MOST_EVENTS else []
        """The events between its dates, if they are few enough to choose from."""
        self.orders: dict[str, Ints] = {"": np.arange(len(self.table))}

    def rows(self, sorting: Sorting, offset: int = 0, size: int | None = None) -> pl.DataFrame:
        if sorting.asked not in self.orders:
            self.orders[sorting.asked] = sorting.applied(self.table.with_row_index())["index"].to_numpy()
        return self.table[self.orders[sorting.asked][offset:][:size]]

    def printout(self, sorting: Sorting, top: int | None) -> Printout:
        table = self.rows(sorting, 0, top).select(COLUMNS)
        return Printout(self.title, [(self.title, table)], [], table, "Season")


def _with_pages(book: PublicBook, table: pl.DataFrame) -> pl.DataFrame:
    return table.with_columns(page=pl.Series(book.player_ids, dtype=pl.Int64).gather(table["number"])).drop("number")


class Seasons:
    """A season runs from September to August, and has a name such as "2025-26". "2025" is a calendar year."""

    def __init__(self, book: PublicBook) -> None:
        self._book = book
        days = book.record.games.select(pl.col("day").filter(IS_PLAYED).unique()).to_series()
        played = [date_of(day) for day in days if day != NO_DAY]
        self.present = _season_of(max((day for day in played if day <= date.today()), default=date.today()))[0]
        """The season of the latest game."""
        seasons = dict(map(_season_of, [*played, date.today()]))
        years = {day.year for day in played}
        self.named = {name: seasons[name] for name in sorted({self.present, *(_season_of(day)[0] for day in played)})}
        """The seasons and then the years that have games, each from the earliest."""
        self.named |= {str(year): _days(date(year, 1, 1), date(year, 12, 31)) for year in sorted(years)}
        self._kept: dict[SeasonTerms, PublicSeason] = {}

    def terms(self, asked: SeasonQuestion) -> SeasonTerms:
        """Raises Missing for an unknown name or event, and Misused for anything else that is wrong."""
        if len(asked.events) > MOST_EVENTS:
            raise Misused(f"choose at most {MOST_EVENTS} events", code="too-many-events")
        if asked.name and asked.name not in self.named:
            raise Missing
        days = Days.between(asked.from_date or None, asked.to_date or None)
        if days == Days() and (asked.name or not asked.events):
            days = self.named[asked.name or self.present]
        return SeasonTerms(
            days,
            tuple(sorted(set(map(self._book.event_number, asked.events)))) or None,
            (known_label("list", asked.list_name, self._book.rulebook.lists),) if asked.list_name else (),
            read_points(asked.points) if asked.points else Points(),
            asked.min_games,
        )

    def is_ready(self, terms: SeasonTerms, sorting: Sorting) -> bool:
        """Return whether `season` and its rows in this order can be had at once."""
        return (season := self._kept.get(terms)) is not None and sorting.asked in season.orders

    def season(self, terms: SeasonTerms) -> PublicSeason:
        if (season := self._kept.get(terms)) is None:
            season = PublicSeason(self._book, terms)
            self._kept = dict([*self._kept.items(), (terms, season)][-_KEPT:])
        return season


def _season_of(day: date) -> tuple[str, Days]:
    year = day.year - (day.month < FIRST_MONTH)
    first, following = (day_number(date(each, FIRST_MONTH, 1)) for each in (year, year + 1))
    return f"{year}-{(year + 1) % 100:02}", Days(first, following - 1)


def _days(first: date, last: date) -> Days:
    return Days(day_number(first), day_number(last))
