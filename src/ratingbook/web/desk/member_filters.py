"""The boxes for club, grade and field that the desk's lists share."""

from typing import Any, NamedTuple

from ratingbook.office.book import Book
from ratingbook.web.desk.paging import for_each_version
from ratingbook.web.desk.typed_names import members
from ratingbook.web.forms import WebForm

MEMBER_FILTERS = ("club", "grade", "field", "value")
_MOST_CLUBS = 1000


class Offered(NamedTuple):
    clubs: list[str]
    fields: list[str]


@for_each_version
def offered(book: Book) -> Offered:
    clubs = members(book)["club"].drop_nulls().unique().sort().head(_MOST_CLUBS)
    return Offered(clubs.to_list(), book.snapshot().people.fields.own_names)


def member_filters(form: WebForm) -> dict[str, Any]:
    """Return the keywords of `Book.ratings` that the boxes ask for. A field with no value finds those who have none."""
    filters: dict[str, Any] = form.chosen(["club"])
    if grades := [each.strip() for text in form.all("grade") for each in text.split(",") if each.strip()]:
        filters["grade"] = grades
    for name, value in zip(form.all("field"), form.all("value") or [""], strict=False):
        if name:
            filters.setdefault("where", {}).setdefault(name, []).append(value)
    return filters
