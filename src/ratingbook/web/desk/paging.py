"""The desk's long tables: a page at a time, and made once for each version of the book."""

from collections.abc import Callable
from typing import Any, TypeVar
from weakref import WeakKeyDictionary

import polars as pl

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
    """Cache what `make` returns for as long as the book keeps the snapshot of that version."""
    made = WeakKeyDictionary[object, Made]()

    def cached(book: Book) -> Made:
        if (version := book.snapshot()) not in made:
            made[version] = make(book)
        return made[version]

    return cached
