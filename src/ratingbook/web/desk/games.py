"""Finding, correcting and voiding games and events."""

from functools import partial
from typing import Any

import polars as pl

from ratingbook.model.problems import Refused
from ratingbook.model.results import WRITTEN
from ratingbook.office.book import Book
from ratingbook.views.event_lookup import event_of_game
from ratingbook.views.public.public_book import Missing
from ratingbook.views.search import matching, searchable
from ratingbook.web.desk.changes import MOST_SHOWN, decide, edited, player_meant
from ratingbook.web.desk.paging import for_each_version, paged
from ratingbook.web.desk.routes import Answer, Call, desk_page, shows, takes
from ratingbook.web.questions import OF_DATES, OF_GAMES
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
_OF_EVENT = ("event", "section", "time_control", "kind", "event_end", "date")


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


def _games_of(call: Call, event: int) -> pl.DataFrame:
    try:
        return call.book.games(event=event)
    except Refused:
        raise Missing from None


def _others_to_join(call: Call, event_id: int) -> list[tuple[int, str]]:
    """Return the id and the words of the likeliest events: those of the same name, and then the nearest in time."""
    events = _events(call.book)
    own = events.row(by_predicate=pl.col("id") == event_id, named=True)
    distance = (pl.col("end") - pl.lit(own["end"], pl.Date)).abs()
    others = events.filter(pl.col("id") != event_id).sort(pl.col("event") != own["event"], distance, nulls_last=True)
    return list(event_labels(others.head(MOST_SHOWN)).items())


def event_labels(events: pl.DataFrame) -> dict[int, str]:
    """Return, by id, the words that tell each of these rows of `Book.events` from others of its name."""
    rows = events.select("id", "event", "section", "end").rows()
    return {key: f"{', '.join(str(part) for part in parts if part)} (#{key})" for key, *parts in rows}


@shows("/desk/events/{number:int}")
def event_form(call: Call, number: int) -> Page:
    games = _games_of(call, number)
    event = games.row(0, named=True)
    event |= {"kind": event["kind"] or "tournament"}
    title = ", ".join(filter(None, (event["event"], event["section"]))) or f"Games of {event['date'] or 'no date'}"
    return desk_page("event", title, was=event, others=_others_to_join(call, event["event_id"]), **paged(call, games))


@takes("/desk/events/{number:int}")
def change_event(call: Call, number: int) -> Answer:
    form, book, again = call.form, call.book, partial(event_form, call, number)
    match form["do"]:
        case "void":
            return decide(call, partial(book.void, event=number), again)
        case "split":
            return decide(call, partial(book.split_event, number, form["from_date"]), again)
        case "join":
            return decide(call, partial(book.join_events, number, f"#{form['other']}"), again)
    fields: dict[str, Any] = edited(form, *_OF_EVENT)
    return decide(call, partial(book.correct_event, number, **fields), again, OF_DATES)


@shows("/desk/games/{number:int}")
def game_form(call: Call, number: int) -> Page:
    try:
        found = _games_of(call, event_of_game(call.book.snapshot(), number)).filter(pl.col("id") == number)
    except Refused:
        raise Missing from None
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
    return decide(call, partial(call.book.correct, number, **fields), again, OF_GAMES)
