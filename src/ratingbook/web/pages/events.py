"""The list of events, and an event's crosstable with the ratings before and after."""

from collections.abc import Callable, Sequence
from datetime import date
from typing import Any

import polars as pl

from ratingbook.model.points import Points
from ratingbook.views.public.crosstable import Crosstable
from ratingbook.views.public.public_book import PublicBook
from ratingbook.views.public.sorting import Column, Sorting, alphabetical
from ratingbook.views.search import matching
from ratingbook.web.forms import WebForm
from ratingbook.web.pages.lists import PAGE
from ratingbook.web.render import FRAGMENTS, Page, Pages, page, with_query
from ratingbook.web.template_filters import day

MOST_LINES = 500  # on one page of a crosstable
_MOST_COLUMNS = 20
_COLUMNS = (
    Column("name", "Event", alphabetical("name")),
    Column("start", "Began", pl.col("start"), True, "roomy"),
    Column("end", "Ended", pl.col("end"), True),
    Column("games", "Games", pl.col("games"), True, "n"),
)


def events_page(book: PublicBook, query: WebForm, link: Callable[[int], str] | None = None) -> Page:
    sorting = Sorting.of(_COLUMNS, query["sort"], "-end")
    table = sorting.applied(matching(book.events, query["q"]))
    pages = Pages.of(query.number("page"), len(table), link or query.page_link, PAGE)
    rows, address = _rows(table.slice(pages.offset, pages.size)), with_query(query.given(["q"]))
    return page("events", "Events", "events", rows=rows, pages=pages, query=query, sorting=sorting, address=address)


def events_index(book: PublicBook) -> dict[str, Any]:
    """Return all the events in the form in which the static site's script searches and sorts them."""
    html = FRAGMENTS.event_rows(_rows(book.events), "", ".html").split("\n")[:-1]
    return {"rows": [{"html": row, "key": key} for row, key in zip(html, book.events["key"], strict=True)]}


def _rows(events: pl.DataFrame) -> list[tuple[Any, ...]]:
    rows = events.select("event", "name", "start", "end", "games").rows()
    return [(key, _title(name, end), start, end, games) for key, name, start, end, games in rows]


def _title(name: str, end: date | None) -> str:
    """Events that have no name are all called Games, so the date tells them apart."""
    return f"Games of {day(end)}" if name == "Games" and end else name


def event_page(book: PublicBook, table: Crosstable, query: WebForm, link: Callable[[int], str] | None = None) -> Page:
    pages = Pages.of(query.number("page"), len(table.order), link or query.page_link, MOST_LINES)
    lines, standings, terms = table.lines(pages.offset, pages.size), table.standings, book.tables.terms(table.event)
    columns: Sequence[int] = range(1, pages.total + 1)
    if not standings.is_all_play_all:
        columns = sorted({column for line in lines for column in line.cells})
    name, start, end = book.event_rows[table.event]
    on_page = {line.number for line in lines}
    return page(
        "event",
        _title(name, end),
        "events",
        book=book,
        event_id=book.event_ids[table.event],
        start=start,
        end=end,
        table=table,
        standings=standings,
        terms=terms,
        own_points=terms.points != Points(),
        lines=lines,
        pages=pages,
        links=["" if number == pages.number else pages.link(number) for number in range(1, pages.last + 1)],
        columns=columns if standings.is_all_play_all or len(columns) <= _MOST_COLUMNS else None,
        open_games=[each for each in table.open_games() if each.white in on_page or each.black in on_page],
    )
