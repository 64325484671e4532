"""Top lists with full names, by anything that the book holds, and their downloads."""

from datetime import date
from typing import Any
from urllib.parse import urlencode

import polars as pl

from ratingbook.model.fields import field_name
from ratingbook.model.problems import Refused
from ratingbook.office.book import Book
from ratingbook.office.export import TABLE_FORMS
from ratingbook.views.book_list import RatingList
from ratingbook.views.printout import Printout
from ratingbook.views.public.public_fields import field_label
from ratingbook.views.public.top_lists import group_title
from ratingbook.web.desk.downloads import check_format, download
from ratingbook.web.desk.member_filters import MEMBER_FILTERS, member_filters, offered
from ratingbook.web.desk.routes import Answer, Call, desk_page, shows
from ratingbook.web.forms import WebForm
from ratingbook.web.pages.top_lists import MOST_ROWS, USUAL_TOP
from ratingbook.web.render import Page, Pages

_TEXTS = ("per", "list", "published", "as_of", "active_since")
_NUMBERS = {"top": "the number of places", "under": "an age", "over": "an age"}
_GROUPS = {"grade": "Grade", "club": "Club or school", "age": "Age", "class": "Class"}
_SHOWN = ("rank", "player", "rating", "grade", "club")


def _asked(call: Call) -> dict[str, Any]:
    """Return the keywords of `Book.ratings` that the form gives."""
    form = call.form
    numbers = {name: form.number(name, meaning) for name, meaning in _NUMBERS.items() if form[name]}
    usual = {"top": USUAL_TOP, "list": call.book.rulebook.lists[0] if not form["published"] else None}
    return usual | form.given(_TEXTS) | numbers | member_filters(form)


def _rests_on_private(form: WebForm, book: Book) -> bool:
    """Return whether being on this list would tell the public something private. An exact age always is."""
    settings, fields = book.settings, offered(book).fields
    private = {"age", *fields, *["grade"] * (not settings.public_ages)} - set(settings.public_fields)
    used = map(field_name, [form["per"], *form.all("field"), *form.chosen(["grade"])])
    return bool(form["under"] or form["over"] or private.intersection(used))


def _printout(ratings: RatingList, pages: Pages) -> Printout:
    rows = ratings.table.with_columns(ratings.readable_names()).slice(pages.offset, pages.size)
    by, parts = ["list", *filter(None, [ratings.per])], list[tuple[str, pl.DataFrame]]()
    for (name, *group), each in rows.partition_by(by, as_dict=True).items():
        about = [f"{name} list".capitalize()] * ratings.several_lists + [group_title(by[1], str(on)) for on in group]
        parts.append((", ".join(about), each.select(column for column in _SHOWN if column not in by)))
    return Printout(ratings.title, parts, [], rows, "Top list")


@shows("/desk/top")
def top_page(call: Call) -> Page:
    book, form = call.book, call.form
    choices = offered(book)
    shown: dict[str, Any] = {
        "offered": choices,
        "groups": list((_GROUPS | {name: field_label(name) for name in choices.fields}).items()),
        "lists": book.rulebook.lists,
        "days": [str(day) for day in reversed(book.published_dates())],
        "usual_top": USUAL_TOP,
    }
    try:
        ratings = book.ratings(**_asked(call))
    except Refused as refusal:
        return desk_page("top", "Top lists", problems=refusal.problems, **shown)
    pages = Pages.of(form.number("page"), len(ratings.rows), form.page_link, MOST_ROWS)
    fields = [(name, value) for name, value in form.fields if name in (*_TEXTS, *_NUMBERS, *MEMBER_FILTERS)]
    return desk_page(
        "top",
        "Top lists",
        printout=_printout(ratings, pages),
        dated=ratings.dated,
        pages=pages,
        query=urlencode(fields),
        is_private=_rests_on_private(form, book),
        **shown,
    )


@shows("/desk/top/export")
def export_top(call: Call) -> Answer:
    book, form = call.book, call.form["format"]
    check_format(form, TABLE_FORMS)
    if form == "html" and _rests_on_private(call.form, book):
        raise Refused("this list goes by something private, so it cannot be a web page", code="private-field")
    return download(f"top-{date.today()}.{form}", lambda path: book.export_list(path, **_asked(call)))
