"""Running a section or a match: starting it, its standings, withdrawals, and its due date and points."""

from collections.abc import Mapping
from functools import partial
from typing import Any

import polars as pl

from ratingbook.model.problems import Refused
from ratingbook.office.sections import MOST_ENTRANTS, due_and_points
from ratingbook.views.changes import Change
from ratingbook.views.public.public_book import Missing
from ratingbook.views.search import matching
from ratingbook.web.desk.changes import decide, decide_edit, just_done
from ratingbook.web.desk.edits import Field, Fields
from ratingbook.web.desk.games import searchable_events
from ratingbook.web.desk.paging import paged
from ratingbook.web.desk.printouts import download_printout, with_points_first
from ratingbook.web.desk.routes import Answer, Call, desk_page, shows, takes
from ratingbook.web.desk.typed_names import offered_name, with_players
from ratingbook.web.render import Page

_SETTLED_AS = {
    "loss": "Losses, which are rated",
    "forfeit": "Forfeits, which are not rated",
    "void": "Void: nobody scores",
}


@shows("/desk/sections")
def find_sections(call: Call) -> Page:
    events = matching(searchable_events(call.book), call.form["q"])
    under_way_first = events.sort(pl.col("pending") == 0, maintain_order=True)
    return desk_page("sections", "Sections", done=just_done(call), **paged(call, under_way_first))


def _entrants(call: Call) -> list[str]:
    return list(filter(None, call.form.all("player")))


@shows("/desk/sections/new")
def new_section_form(call: Call) -> Page:
    classes = [name for name, _ in call.book.rulebook.classes]
    return desk_page("new_section", "Start a section or match", entrants=_entrants(call), classes=classes)


@takes("/desk/sections/new")
def start_section(call: Call) -> Answer:
    form, entrants = call.form, _entrants(call)

    def start(meant: Mapping[str, str], **how: Any) -> Change:
        terms: dict[str, Any] = form.given(("section", "time_control", "due", "points", "rating_class"))
        cycles = form.number("cycles", "the number of cycles")
        terms |= {"cycles": 1 if cycles is None else cycles, "under": form.number("under", "the rating limit")}
        return call.book.new_event(form["name"], [meant[each] for each in entrants], date=form["date"], **terms | how)

    def act(**how: Any) -> Change:
        if len(entrants) > MOST_ENTRANTS:
            raise Refused(f"an event takes at most {MOST_ENTRANTS} players")
        return with_players(call.book, entrants, start, how)

    return decide(call, act, partial(new_section_form, call), ("answers", "same", "accept_new"), then="/desk/sections")


def _fields(call: Call, number: int) -> Fields:
    try:
        due, points = due_and_points(call.book.snapshot(), number)
    except Refused:
        raise Missing from None
    return {"due": Field("Games are due by", due), "points": Field("Points for a win, a draw and a loss", str(points))}


@shows("/desk/sections/{number:int}")
def section_page(call: Call, number: int) -> Page:
    fields, standings = _fields(call, number), call.book.standings(number)
    games = call.book.open_games(event=number)
    playing = {*games["white_player"], *games["black_player"]}
    return desk_page(
        "section",
        "Standings",
        key=number,
        printout=with_points_first(standings.printout()),
        fields=fields,
        open_games=len(games),
        playing=sorted(((each, offered_name(call.book, each)) for each in playing), key=lambda each: each[1]),
        ways=list(_SETTLED_AS.items()),
        done=just_done(call),
    )


@takes("/desk/sections/{number:int}")
def change_section(call: Call, number: int) -> Answer:
    form, book, again = call.form, call.book, partial(section_page, call, number)
    if form["do"] == "withdraw":
        settle_as: Any = form["settle_as"]
        withdraw = partial(book.withdraw, number, f"#{form['player']}", settle_as, date=form["date"] or None)
        return decide(call, withdraw, again, then=call.path)

    def edit(changed: Mapping[str, str], **how: Any) -> Change:
        if "due" in changed:
            return book.set_event_due(number, changed["due"] or None, **how)
        return book.set_event_points(number, changed["points"], **how)

    return decide_edit(call, _fields(call, number), edit, again, then=call.path)


@shows("/desk/sections/{number:int}/export")
def export_standings(call: Call, number: int) -> Answer:
    standings = call.book.standings(number, public=bool(call.form["public"]))
    return download_printout("standings", standings.printout(), call.form["format"])
