"""The top of a rating list: overall, or in each grade, age group, club or value of a public field."""

from collections.abc import Callable
from typing import NamedTuple

import polars as pl

from ratingbook.model.wording import count
from ratingbook.views.printout import Printout
from ratingbook.views.public.list_filters import (
    FILTERS,
    filtered,
    groupings_in_use,
    list_table,
    lists_in_use,
    published_date,
)
from ratingbook.views.public.list_printout import top_printout
from ratingbook.views.public.public_book import PublicBook
from ratingbook.views.public.public_fields import field_label, fields_in
from ratingbook.views.public.top_lists import group_title, grouping_meant, public_top
from ratingbook.web.forms import WebForm
from ratingbook.web.pages.filter_menus import filter_menus, filters_in_words
from ratingbook.web.pages.lists import list_title
from ratingbook.web.render import Page, Pages, page, with_query

USUAL_TOP, MOST_ROWS = 10, 1000  # places in a group, and rows on a page
_FILTERS = tuple(name for name in FILTERS if name not in ("q", "list"))


class _TopList(NamedTuple):
    top: int
    per: str | None
    rows: pl.DataFrame

    @property
    def title(self) -> str:
        return f"Top {self.top:,}" + (f" by {_label(self.per).lower()}" if self.per else "")


def _label(per: str) -> str:
    return field_label(per).replace("-", " ")


def _in_address(per: str) -> str:
    """A field's name becomes a file's on the static site, and not every host can store letters beyond ASCII."""
    return per if per.isascii() else "xn--" + per.encode("punycode").decode()


def _top_list(book: PublicBook, name: str, per: str, query: WebForm) -> _TopList:
    table, top = list_table(book, name, query["published"]), query.number("top", "the number of places")
    per = next((each for each in fields_in(table) if _in_address(each) == per), per)
    meant, top = grouping_meant(table, book.public_ages, per) if per else None, USUAL_TOP if top is None else top
    return _TopList(top, meant, public_top(filtered(table, query.chosen(_FILTERS)), top, meant))


def top_path(name: str, per: str | None = None) -> str:
    return f"top/{name}/{_in_address(per)}" if per else f"top/{name}"


def top_rows_in_all(book: PublicBook, name: str, per: str) -> int:
    return len(_top_list(book, name, per, WebForm()).rows)


def top_page(book: PublicBook, name: str, per: str, query: WebForm, link: Callable[[int], str] | None = None) -> Page:
    """Return a page of a top list. `per` is blank for the overall top. The static site gives `link`, as for a list."""
    found, day, chosen = _top_list(book, name, per, query), query["published"], query.chosen(_FILTERS)
    pages = Pages.of(query.number("page"), len(found.rows), link or query.page_link, MOST_ROWS)
    rows, when = found.rows.slice(pages.offset, pages.size), published_date(book, day) if day else None
    groups = [("", rows)] * bool(len(rows))
    if found.per:
        groups = [(group_title(found.per, each["group"][0]), each) for each in rows.partition_by("group")]
    return page(
        "top",
        found.title,
        "published" if day else "ratings",
        book=book,
        name=name,
        published=when,
        per=found.per,
        top=found.top,
        tabs=[(each, top_path(each, found.per)) for each in lists_in_use(book, day)],
        groupings=[(each, _label(each), top_path(name, each)) for each in groupings_in_use(book, name, day)],
        path=top_path(name, found.per),
        groups=[(title, each.to_dicts()) for title, each in groups],
        counted=count(found.rows["group"].n_unique(), "group") if found.per else count(len(found.rows), "player"),
        pages=pages,
        menus=filter_menus(book, when, chosen),
        filters=filters_in_words(chosen),
        address=with_query(chosen | query.chosen(["top", "published"])),
    )


def top_list_printout(book: PublicBook, name: str, per: str, query: WebForm) -> Printout:
    found = _top_list(book, name, per, query)
    about = [found.title, *filters_in_words(query.chosen(_FILTERS)), list_title(book, name, query["published"])]
    return top_printout(" · ".join(about), found.rows, found.per)
