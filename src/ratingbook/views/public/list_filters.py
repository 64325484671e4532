"""Chooses the rows of a public rating list: by date, by list, and by a visitor's filters."""

from collections.abc import Iterable, Mapping, Sequence
from datetime import date
from typing import Any, NamedTuple
from weakref import WeakKeyDictionary

import polars as pl

from ratingbook.model.fields import field_name
from ratingbook.model.problems import Misused
from ratingbook.model.wording import quoted
from ratingbook.rulebooks.rulebook import Rulebook
from ratingbook.views.filters import is_any
from ratingbook.views.public.public_book import Missing, PublicBook
from ratingbook.views.public.public_fields import FIELD, fields_in
from ratingbook.views.public.sorting import BY_SURNAME, Column, Sorting, alphabetical
from ratingbook.views.public.top_lists import AGE_BANDS, AGE_GROUP, GRADE_RANGE, GRADE_RANGES, groupings
from ratingbook.views.search import matching

FILTERS = ("q", "list", "class", "club", "grade", "age", "show", "where")
MOST_VALUES = 60  # of one filter
Chosen = Mapping[str, Sequence[str]]
"""The values of some FILTERS. `q` holds words of a name, and `where` a public field and its value, as in `gender=F`."""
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
    Column("player", "Player", BY_SURNAME),
    Column("rating", "Rating", pl.col("rating"), True, "n strong"),
)
_COLUMNS_IF_FILLED = (
    Column("change", "Change", pl.col("change"), True, "n"),
    Column("class", "Class", pl.when(pl.col("class").is_not_null()).then("rating"), True, "roomy"),
    Column("games", "Games", pl.col("games"), True, "n roomy"),
    Column("peak", "Peak", pl.col("peak"), True, "n roomy"),
    Column("grade", "Grade", None, style="roomy"),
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
    grade: str | None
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


def groupings_in_use(book: PublicBook, name: str, day: str = "") -> list[str]:
    """Return what a list's top lists may go by, without those for which nobody has a value."""
    table = list_table(book, name, day)
    columns = {GRADE_RANGE: "grade", AGE_GROUP: "age", **{each: FIELD + each for each in fields_in(table)}}
    filled = {column.name for column in table if column.count()}
    return [each for each in groupings(table, book.public_ages) if columns.get(each, each) in filled]


def filtered(table: pl.DataFrame, filters: Chosen) -> pl.DataFrame:
    """Return the rows that have one of the values of each filter. Raise Misused for a field that is not public."""
    if any(len(values) > MOST_VALUES for values in filters.values()):
        raise Misused(f"a filter takes at most {MOST_VALUES} values")
    for name in ("list", "class", "club", "grade"):
        if (values := filters.get(name)) and name in table.columns:
            table = table.filter(
                table[name].is_in(values) if name in ("list", "class") else is_any(table[name], values)
            )
    for name, bands in BANDS.items():
        if values := filters.get(name):
            table = table.filter(pl.any_horizontal(bands.get(value, False) for value in values))
    for name, values in wanted_fields(filters.get("where", ())).items():
        if name not in fields_in(table):
            raise Misused(f"{quoted(name)} is not a public field", code="private-field")
        table = table.filter(is_any(table[FIELD + name], values))
    if len(texts := filters.get("q") or [""]) == 1:
        return matching(table, texts[0])
    numbered = table.with_row_index("row")
    return table[pl.concat(matching(numbered, text)["row"] for text in texts).unique().sort()]


def wanted_fields(conditions: Iterable[str]) -> dict[str, list[str]]:
    """Return the values that texts such as `gender=F` ask for, by the name of the field."""
    wanted: dict[str, list[str]] = {}
    for condition in conditions:
        name, equals, value = condition.partition("=")
        if not equals:
            raise Misused(f"{quoted(condition)} is not a field and its value, such as gender=F")
        wanted.setdefault(field_name(name), []).append(value.strip())
    return wanted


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


def choices_by_row(table: pl.DataFrame) -> list[dict[str, list[str]]]:
    """Return, for each row, the choices of each filter that it passes. The static site's script goes by these."""

    def passed(tests: Mapping[str, pl.Expr]) -> list[pl.Expr]:
        return [pl.when(test).then(pl.lit(name)) for name, test in tests.items()]

    choices = {name: [pl.col(name)] for name in table.columns if name in ("class", "club", "grade")}
    choices |= {name: passed(bands) for name, bands in BANDS.items()}
    if "grade" in choices:
        choices["grade"] += passed({name: pl.lit(is_any(table["grade"], [name])) for name in GRADE_RANGES})
    if fields := fields_in(table):
        choices["where"] = [pl.lit(f"{name}=") + pl.col(FIELD + name) for name in fields]
    rows = table.select(pl.concat_list(each).list.drop_nulls().alias(name) for name, each in choices.items())
    return [{name: values for name, values in row.items() if values} for row in rows.iter_rows(named=True)]


def list_rows(table: pl.DataFrame) -> list[ListRow]:
    def cells(name: str) -> list[Any]:
        return table[name].to_list() if name in present else [None] * len(table)

    present = set(table.columns)
    columns = ("rank", "player", "page", "rating", "change", "games", "status", "class", "peak", "grade", "club")
    marks = [list(filter(None, each)) if any(each) else [] for each in zip(*map(cells, _MARKS), strict=True)]
    return list(map(ListRow._make, zip(*map(cells, columns), marks, strict=True)))
