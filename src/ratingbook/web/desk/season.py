"""The season table with full names, and its downloads."""

from datetime import date
from typing import Any
from urllib.parse import urlencode

from ratingbook.model.problems import Refused
from ratingbook.views.season import COLUMNS, SeasonTable
from ratingbook.web.desk.member_filters import MEMBER_FILTERS, member_filters, offered
from ratingbook.web.desk.printouts import download_printout, with_points_first
from ratingbook.web.desk.routes import Answer, Call, desk_page, shows
from ratingbook.web.forms import WebForm
from ratingbook.web.render import Page, Pages

_TEXTS = ("from_date", "to_date", "event", "sort", "points", "list")
_NUMBERS = {"min_games": "the fewest games", "top": "the number of rows"}


def _season(call: Call, terms: WebForm) -> SeasonTable:
    given: dict[str, Any] = terms.given(_TEXTS)
    given |= {name: terms.number(name, meaning) for name, meaning in _NUMBERS.items()}
    return call.book.season(public=bool(terms["public"]), **given | member_filters(terms))


def _usual_terms(call: Call) -> WebForm:
    """The page opens with the year of the latest game."""
    latest = call.book.events()["end"].max()
    year = latest.year if isinstance(latest, date) else date.today().year
    return WebForm([("from_date", f"{year}-01-01")])


@shows("/desk/season")
def season_page(call: Call) -> Page:
    terms = call.form if call.form.fields else _usual_terms(call)
    sorts = [(name, name.capitalize()) for name in COLUMNS]
    shown = {"form": terms, "sorts": sorts, "lists": call.book.rulebook.lists, "offered": offered(call.book)}
    try:
        season = _season(call, terms)
    except Refused as refusal:
        return desk_page("season", "Season", problems=refusal.problems, **shown)
    pages = Pages.of(terms.number("page"), len(season.table), terms.page_link)
    printout = season.printout()._replace(parts=[(season.title, season.table.slice(pages.offset, pages.size))])
    query = urlencode(terms.chosen((*_TEXTS, *_NUMBERS, *MEMBER_FILTERS)), doseq=True)
    shown["highlights"] = season.highlights.printout()
    return desk_page("season", "Season", printout=with_points_first(printout), pages=pages, query=query, **shown)


@shows("/desk/season/export")
def export_season(call: Call) -> Answer:
    season = _season(call, call.form)
    stem, view = ("highlights", season.highlights) if call.form["highlights"] else ("season", season)
    return download_printout(stem, view.printout(), call.form["format"])
