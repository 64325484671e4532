"""The tables that can be downloaded or put in a frame, by the part of the address that names them."""

import re

from ratingbook.views.printout import Printout
from ratingbook.views.public.list_filters import FILTERS, filtered, list_sorting, list_table
from ratingbook.views.public.list_printout import shown_list_printout
from ratingbook.views.public.public_book import Missing, PublicBook
from ratingbook.views.public.seasons import Seasons, season_sorting
from ratingbook.web.forms import WebForm
from ratingbook.web.pages.leagues import league_of
from ratingbook.web.pages.lists import list_title
from ratingbook.web.pages.seasons import season_question
from ratingbook.web.pages.top_lists import top_list_printout

MEDIA_TYPES = {
    "html": "text/html",
    "csv": "text/csv",
    "xlsx": "application/vnd.openxmlformats-officedocument.spreadsheetml.sheet",
}


def printout_at(book: PublicBook, seasons: Seasons, path: str, query: WebForm) -> Printout:
    """Return the table that a path such as `standings/12` names, or raise Missing."""
    match path.split("/"):
        case ["lists", name]:
            return list_printout(book, name, "", query)
        case ["published", day, name] if day:
            return list_printout(book, name, day, query)
        case ["top", name, *per] if len(per) <= 1:
            return top_list_printout(book, name, "".join(per), query)
        case ["standings", key]:
            return book.tables.standings(book.event_number(id_in(key))).printout()
        case ["teams", key]:
            return league_of(book, id_in(key)).table.printout()
        case ["season", *names] if len(names) <= 1:
            season = seasons.season(seasons.terms(season_question(query, *names)))
            return season.printout(season_sorting(query["sort"]), query.number("top"))
        case ["highlights", *names] if len(names) <= 1:
            return seasons.season(seasons.terms(season_question(query, *names))).highlights.printout()
    raise Missing


def id_in(text: str) -> int:
    if not re.fullmatch(r"[0-9]{1,15}", text):
        raise Missing
    return int(text)


def list_printout(book: PublicBook, name: str, day: str, query: WebForm) -> Printout:
    table = list_table(book, name, day)
    rows = list_sorting(table, query["sort"]).applied(filtered(table, query.chosen(FILTERS)))
    return shown_list_printout(list_title(book, name, day), rows[: query.number("top")])
