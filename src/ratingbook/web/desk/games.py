"""Finding, correcting and voiding games and events."""

from functools import partial
from typing import Any

import polars as pl

from ratingbook.model.problems import Refused
from ratingbook.model.results import WRITTEN
from ratingbook.office.book import Book
from ratingbook.views.public.public_book import Missing
from ratingbook.views.search import matching, searchable
from ratingbook.web.desk.changes import decide, edited, player_meant, with_names
from ratingbook.web.desk.paging import for_each_version, paged
from ratingbook.web.desk.routes import Answer, Call, desk_page, shows, takes
from ratingbook.web.render import Page

_RESULTS = (
    "Black won",
    "draw",
    "White won",
    "White won by forfeit",
    "Black won by forfeit",
    "double forfeit",
    "no result yet",
)
_OF_EVENT = ("event", "section", "time_control", "kind")


@for_each_version
def _events(book: Book) -> pl.DataFrame:
    events = book.events().reverse()
    return searchable(events, events["event"] + " " + events["section"])


@shows("/desk/games")
def find_games(call: Call) -> Page:
    form = call.form
    try:
        if form["player"] or form["pending"]:
            games = call.book.games(player_meant(form["player"]) or None, pending=bool(form["pending"]))
            return desk_page("games", "Games", of_games=True, **paged(call, games.sort("date", "id", descending=True)))
    except Refused as refusal:
        return desk_page("games", "Games", problems=refusal.problems)
    return desk_page("games", "Games", **paged(call, matching(_events(call.book), form["q"])))


def _games_beside(call: Call, number: int) -> pl.DataFrame:
    try:
        return call.book.games(event=number)
    except Refused:
        raise Missing from None


@shows("/desk/events/{number:int}")
def event_form(call: Call, number: int) -> Page:
    games = _games_beside(call, number)
    event = games.row(0, named=True)
    event |= {"kind": event["kind"] or "tournament"}
    title = ", ".join(filter(None, (event["event"], event["section"]))) or f"Games of {event['date'] or 'no date'}"
    return desk_page("event", title, was=event, **paged(call, games))


@takes("/desk/events/{number:int}")
def change_event(call: Call, number: int) -> Answer:
    if call.form["do"] == "void":
        return decide(call, partial(call.book.void, event=number))
    fields: dict[str, Any] = edited(call.form, *_OF_EVENT, "date")
    return decide(call, partial(call.book.correct_event, number, **fields), partial(event_form, call, number))


@shows("/desk/games/{number:int}")
def game_form(call: Call, number: int) -> Page:
    found = _games_beside(call, number).filter(pl.col("id") == number)
    if found.is_empty():
        raise Missing
    game = found.row(0, named=True)
    results = [(written, f"{written}  {words}") for written, words in zip(WRITTEN, _RESULTS, strict=True)]
    return desk_page(
        "game", f"Game {number}", was=game | {"rated": game["rated"] or "yes"}, results=results[2::-1] + results[3:]
    )


@takes("/desk/games/{number:int}")
def change_game(call: Call, number: int) -> Answer:
    form, again = call.form, partial(game_form, call, number)
    if form["do"] == "void":
        return decide(call, partial(call.book.void, number), again)
    fields: dict[str, Any] = edited(form, "result", "date", "round", "event", "section", "time_control", "rated")
    fields |= {side: player_meant(name) for side, name in edited(form, "white", "black").items()}
    if (side := form["new_player"]) in ("white", "black"):
        fields |= {side: form[side], "new_player": True}
    return decide(call, with_names(form, partial(call.book.correct, number, **fields)), again)
