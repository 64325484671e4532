"""The desk's long tables: a page at a time, and made once for each version of the book."""

from collections.abc import Callable
from typing import Any, TypeVar
from weakref import WeakKeyDictionary

import polars as pl

from ratingbook.model.dates import today
from ratingbook.office.book import Book
from ratingbook.web.desk.routes import Call
from ratingbook.web.forms import WebForm
from ratingbook.web.render import Pages

Made = TypeVar("Made")


def paged(call: Call, table: pl.DataFrame) -> dict[str, Any]:
    query = WebForm() if call.posted else call.form
    pages = Pages.of(query.number("page"), len(table), query.page_link)
    return {"pages": pages, "rows": table.slice(pages.offset, pages.size).rows(named=True)}


def for_each_version(make: Callable[[Book], Made]) -> Callable[[Book], Made]:
    """Cache what `make` returns for as long as the book keeps that version's snapshot, and the day lasts."""
    made = WeakKeyDictionary[object, tuple[int, Made]]()

    def cached(book: Book) -> Made:
        version, day = book.snapshot(), today()
        if version not in made or made[version][0] != day:
            made[version] = day, make(book)
        return made[version][1]

    return cached
