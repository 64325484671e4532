"""The rating list, live and as published."""

from collections.abc import Callable, Iterator
from typing import Any

import polars as pl

from ratingbook.views.downloads import csv_bytes
from ratingbook.views.public.list_filters import (
    FILTERS,
    Chosen,
    choices_by_row,
    filtered,
    list_rows,
    list_rulebook,
    list_sorting,
    list_table,
    lists_in_use,
    only_on_other_lists,
    published_date,
)
from ratingbook.views.public.public_book import PublicBook, downloadable
from ratingbook.views.rules import departures
from ratingbook.web.forms import WebForm
from ratingbook.web.pages.filter_menus import filter_menus, filters_in_words
from ratingbook.web.render import FRAGMENTS, Page, Pages, page, with_query

PAGE, LONG_PAGE = 100, 10_000
MOST_ELSEWHERE = 20


def list_path(name: str, day: str = "") -> str:
    return f"published/{day}/{name}" if day else f"lists/{name}"


def list_title(book: PublicBook, name: str, day: str) -> str:
    """Return the heading of a list that is downloaded or framed."""
    which = f"{name} list" if len(list_rulebook(book, day).lists) > 1 else "ratings"
    dated = f"published {day}" if day else f"as of {book.as_of}" if book.event_ids else ""
    return ", ".join(filter(None, [book.club, which, dated]))


def list_page(
    book: PublicBook, name: str, query: WebForm, day: str = "", link: Callable[[int], str] | None = None
) -> Page:
    """Return a page of a list. The static site gives `link`, which returns the address of another page of it."""
    everyone, asked = list_table(book, name, day), query.chosen(each for each in FILTERS if each != "list")
    sorting = list_sorting(everyone, query["sort"])
    table = sorting.applied(filtered(everyone, query.chosen(FILTERS)))
    size = LONG_PAGE if query["all"] else PAGE
    pages = Pages.of(query.number("page"), len(table), link or query.page_link, size)
    when, rulebook = published_date(book, day) if day else None, list_rulebook(book, day)
    # Someone who fills a page with matches has more to type, and needs no more names.
    elsewhere = _found_elsewhere(book, name, day, asked) if query["q"] and len(table) < PAGE else []
    return page(
        "list",
        f"List of {day}" if day else "Ratings",
        "published" if day else "ratings",
        book=book,
        name=name,
        rulebook=rulebook,
        departures=departures(rulebook),
        tabs=[(each, list_path(each, day)) for each in lists_in_use(book, day)],
        path=list_path(name, day),
        published=when,
        since=book.published[when].since if when else book.last_published,
        rows=list_rows(table.slice(pages.offset, size)),
        elsewhere=elsewhere,
        sorting=sorting,
        has={each.name for each in sorting.columns},
        has_honours="honours" in everyone.columns and everyone["honours"].count() > 0,
        pages=pages,
        query=query,
        address=with_query(asked | query.chosen(["all"])),
        filters=filters_in_words(asked),
        menus=filter_menus(book, when, asked),
    )


def list_index(book: PublicBook, name: str, day: str = "") -> dict[str, Any]:
    """Return the whole list in the form in which the static site's script searches, sorts and downloads it."""
    table = list_table(book, name, day)
    has = {each.name for each in list_sorting(table).columns}
    html = FRAGMENTS.list_rows(list_rows(table), has, "", ".html").split("\n")[:-1]
    heading, *lines = (f"{line}\n" for line in csv_bytes(downloadable(table)).decode().split("\n")[:-1])
    others = only_on_other_lists(book, name, day)
    items = FRAGMENTS.elsewhere_items(_elsewhere_rows(others), "", ".html").split("\n")[:-1]
    return {
        "heading": heading,
        "rows": [
            {"html": row, "csv": line, **facts} for row, line, facts in zip(html, lines, _facts(table), strict=True)
        ],
        "elsewhere": [{"html": item, **facts} for item, facts in zip(items, _facts(others), strict=True)],
    }


def _found_elsewhere(book: PublicBook, name: str, day: str, filters: Chosen) -> list[tuple[Any, ...]]:
    others = only_on_other_lists(book, name, day)
    return _elsewhere_rows(filtered(others, filters).head(MOST_ELSEWHERE)) if len(others) else []


def _elsewhere_rows(table: pl.DataFrame) -> list[tuple[Any, ...]]:
    return list(zip(*(table[name].to_list() for name in ("player", "page", "list", "rating")), strict=True))


def _facts(table: pl.DataFrame) -> Iterator[dict[str, object]]:
    """Yield each row's searchable name, and the choices of each filter that it passes."""
    for key, choices in zip(table["key"], choices_by_row(table), strict=True):
        yield {"key": key, **choices}


def published_page(book: PublicBook) -> Page:
    return page("published", "Published lists", "published", days=list(book.published)[::-1])
