"""Chooses the rows of a public rating list: by date, by list, and by a visitor's filters."""

from collections.abc import Mapping
from datetime import date
from typing import Any, NamedTuple
from weakref import WeakKeyDictionary

import polars as pl

from ratingbook.rulebooks.rulebook import Rulebook
from ratingbook.views.public.public_book import Missing, PublicBook
from ratingbook.views.public.sorting import Column, Sorting, alphabetical
from ratingbook.views.search import matching

FILTERS = ("q", "list", "class", "club", "grade", "age", "show")
# Fixed bands, so that no question about an exact age can be asked.
AGE_BANDS = {
    **{f"Under {limit}": pl.col("age") < limit for limit in (8, 10, 12, 14, 16, 18, 20)},
    **{f"{limit} and over": pl.col("age") >= limit - 1 for limit in (50, 65)},
}
SHOWING = {
    "Active in the last year": pl.col("active"),
    "Established": pl.col("status") == "established",
    "Provisional": pl.col("status") == "provisional",
    "Unrated": pl.col("status") == "unrated",
}
BANDS = {"show": SHOWING, "age": AGE_BANDS}
_MARKS = ("title", "norm_title", "honours")
_COLUMNS = (
    Column("rank", "#", None, style="rank"),
    Column("player", "Player", alphabetical("player")),
    Column("rating", "Rating", pl.col("rating"), True, "n strong"),
)
_COLUMNS_IF_FILLED = (
    Column("change", "Change", pl.col("change"), True, "n"),
    Column("class", "Class", pl.when(pl.col("class").is_not_null()).then("rating"), True, "roomy"),
    Column("games", "Games", pl.col("games"), True, "n roomy"),
    Column("peak", "Peak", pl.col("peak"), True, "n roomy"),
    Column("club", "Club", alphabetical("club").replace("", None), False, "roomy"),
)
_ELSEWHERE: WeakKeyDictionary[PublicBook, dict[tuple[str, str], pl.DataFrame]] = WeakKeyDictionary()
"""What `only_on_other_lists` has found, kept for as long as the book, since every search needs it."""


class ListRow(NamedTuple):
    rank: int | None
    player: str
    page: int | None
    rating: int | None
    change: int | None
    games: int | None
    status: str
    rating_class: str | None
    peak: int | None
    club: str | None
    marks: list[str]


def published_date(book: PublicBook, day: str) -> date:
    """Return the date of the published list that an address gives as YYYY-MM-DD, or raise Missing."""
    for when in book.published:
        if str(when) == day:
            return when
    raise Missing


def list_rulebook(book: PublicBook, day: str) -> Rulebook:
    """Return the rulebook of the list published on `day`, or of today's list if `day` is blank."""
    return book.published[published_date(book, day)].rulebook if day else book.rulebook


def list_table(book: PublicBook, name: str, day: str = "") -> pl.DataFrame:
    """Return the rows of one of the rulebook's lists, as published on `day` or as they are today."""
    if name not in list_rulebook(book, day).lists:
        raise Missing
    if day:
        return book.published_table(published_date(book, day)).filter(pl.col("list") == name)
    return book.lists.get(name, book.table[:0])


def lists_in_use(book: PublicBook, day: str = "") -> list[str]:
    """Return the names of the lists on which somebody has a rating, or that of the first list if nobody has."""
    names = list_rulebook(book, day).lists
    used = [name for name in names if list_table(book, name, day)["rating"].count()]
    return used or list(names[:1])


def filtered(table: pl.DataFrame, filters: Mapping[str, str]) -> pl.DataFrame:
    """Return the rows that pass these FILTERS. `q` holds words of the name, and a blank value passes everyone."""
    for name in ("list", "class", "club", "grade"):
        if filters.get(name) and name in table.columns:
            table = table.filter(table[name] == filters[name])
    for name, bands in BANDS.items():
        if filters.get(name):
            table = table.filter(bands.get(filters[name], False))
    return matching(table, filters.get("q", ""))


def list_sorting(table: pl.DataFrame, asked: str = "") -> Sorting:
    """Return the columns that a whole list shows, and the order that a visitor has asked for."""
    present = set(table.columns)
    filled = (each for each in _COLUMNS_IF_FILLED if each.name in present and table[each.name].count())
    return Sorting.of([*_COLUMNS, *filled], asked, "-rating")


def only_on_other_lists(book: PublicBook, name: str, day: str = "") -> pl.DataFrame:
    """Return the other lists' rows for the players who are not on the named one."""
    known = _ELSEWHERE.setdefault(book, {})
    if (name, day) not in known:
        table = book.published_table(published_date(book, day)) if day else book.table
        is_here = table["page"].is_in(list_table(book, name, day)["page"].implode()).fill_null(False)
        known[name, day] = table.filter((table["list"] != name) & ~is_here)
    return known[name, day]


def bands_by_row(table: pl.DataFrame) -> list[dict[str, list[str]]]:
    """Return, for each row, the choices of the `show` and `age` filters that it passes."""
    fits = {
        name: table.select(test.fill_null(False).alias(band) for band, test in bands.items()).rows(named=True)
        for name, bands in BANDS.items()
    }
    return [
        {name: [band for band, yes in fits[name][row].items() if yes] for name in BANDS} for row in range(len(table))
    ]


def list_rows(table: pl.DataFrame) -> list[ListRow]:
    def cells(name: str) -> list[Any]:
        return table[name].to_list() if name in present else [None] * len(table)

    present = set(table.columns)
    columns = ("rank", "player", "page", "rating", "change", "games", "status", "class", "peak", "club")
    marks = [list(filter(None, each)) if any(each) else [] for each in zip(*map(cells, _MARKS), strict=True)]
    return list(map(ListRow._make, zip(*map(cells, columns), marks, strict=True)))
