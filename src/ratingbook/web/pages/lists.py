"""The rating list, live and as published."""

from collections.abc import Callable
from urllib.parse import urlencode

import polars as pl

from ratingbook.views.public.list_filters import (
    AGE_BANDS,
    BANDS,
    FILTERS,
    SHOWING,
    bands_by_row,
    filtered,
    list_rows,
    list_rulebook,
    list_table,
    lists_in_use,
    published_date,
)
from ratingbook.views.public.public_book import PublicBook
from ratingbook.web.forms import WebForm
from ratingbook.web.fragments import signed
from ratingbook.web.render import Page, Pages, page

PAGE, LONG_PAGE = 100, 2000
_SOMETIMES = ("class", "club", "peak", "games", "change", "honours")  # shown if anybody has one


def list_path(name: str, day: str = "") -> str:
    return f"published/{day}/{name}" if day else f"lists/{name}"


def list_page(
    book: PublicBook, name: str, query: WebForm, day: str = "", link: Callable[[int], str] | None = None
) -> Page:
    """Return a page of a list. The static site gives `link`, which returns the address of another page of it."""
    everyone = list_table(book, name, day)
    table = filtered(everyone, query.given(FILTERS))
    asked = query.given(each for each in FILTERS if each != "list")
    size = LONG_PAGE if query["all"] else PAGE
    pages = Pages.of(query.number("page"), len(table), link or query.page_link, size)
    when = published_date(book, day) if day else None
    return page(
        "list",
        f"List of {day}" if day else "Ratings",
        "ratings",
        book=book,
        name=name,
        rulebook=list_rulebook(book, day),
        notes=book.published[when].notes if when else book.notes,
        tabs=[(each, list_path(each, day)) for each in lists_in_use(book, day)],
        path=list_path(name, day),
        published=when,
        since=max((each for each in book.published if when is None or each < when), default=None),
        rows=list_rows(table.slice(pages.offset, size)),
        has={
            column: column in table.columns and everyone[column].null_count() < len(everyone) for column in _SOMETIMES
        },
        pages=pages,
        query=query,
        asked=urlencode(asked),
        filters=[
            value if name in BANDS else f"{'Name' if name == 'q' else name.title()}: {value}"
            for name, value in asked.items()
        ],
        showing=list(SHOWING),
        ages=list(AGE_BANDS) if book.public_ages else [],
    )


def search_index(table: pl.DataFrame) -> list[dict[str, object]]:
    """Return the whole list in the form in which the static site's script searches it."""
    return [
        {
            "key": key,
            "page": row.page and f"players/{row.page}.html",
            "marks": row.marks,
            "cells": {
                "rank": row.rank,
                "player": row.player,
                "rating": "–" if row.rating is None else f"{row.rating}{'p' * (row.status == 'provisional')}",
                "change": signed(row.change) if row.change else "",
                "class": row.rating_class,
                "games": row.games,
                "peak": row.peak,
                "club": row.club,
            },
            "class": [row.rating_class],
            "club": [row.club],
            "grade": [grade],
            **bands,
        }
        for row, key, grade, bands in zip(
            list_rows(table), table["key"], table["grade"], bands_by_row(table), strict=True
        )
    ]


def published_page(book: PublicBook) -> Page:
    return page("published", "Published lists", "ratings", days=list(book.published)[::-1])
