"""The list of events, and an event's crosstable with the ratings before and after."""

from collections.abc import Callable

from ratingbook.views.public.crosstable import Crosstable
from ratingbook.views.public.public_book import PublicBook
from ratingbook.views.search import matching
from ratingbook.web.forms import WebForm
from ratingbook.web.pages.lists import PAGE
from ratingbook.web.render import Page, Pages, page

MOST_LINES = 500  # on one page of a crosstable
_MOST_COLUMNS = 20


def events_page(book: PublicBook, query: WebForm, link: Callable[[int], str] | None = None) -> Page:
    table = matching(book.events, query["q"])
    pages = Pages.of(query.number("page"), len(table), link or query.page_link, PAGE)
    rows = table.slice(pages.offset, pages.size).select("event", "name", "start", "end", "games").rows()
    return page("events", "Events", "events", rows=rows, pages=pages, query=query)


def event_page(book: PublicBook, table: Crosstable, query: WebForm, link: Callable[[int], str] | None = None) -> Page:
    pages = Pages.of(query.number("page"), len(table.order), link or query.page_link, MOST_LINES)
    lines = table.lines(pages.offset, pages.size)
    columns = sorted({column for line in lines for column in line.cells})
    name, start, end = book.event_rows[table.event]
    return page(
        "event",
        name,
        "events",
        book=book,
        event_id=book.event_ids[table.event],
        start=start,
        end=end,
        control=table.control,
        played=table.played,
        lines=lines,
        pages=pages,
        links=["" if number == pages.number else pages.link(number) for number in range(1, pages.last + 1)],
        places=table.places,
        columns=columns if len(columns) <= _MOST_COLUMNS else None,
        lists=[(number, book.rulebook.lists[number]) for number in table.lists],
        shares_steps=table.event in book.shares_steps,
    )
