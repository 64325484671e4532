"""Finding, correcting and voiding games and events."""

from collections.abc import Mapping
from functools import partial
from typing import Any

import polars as pl

from ratingbook.model.problems import Refused
from ratingbook.model.results import WRITTEN
from ratingbook.office.book import Book
from ratingbook.views.changes import Change
from ratingbook.views.event_lookup import event_of_game
from ratingbook.views.public.public_book import Missing
from ratingbook.views.search import matching, searchable
from ratingbook.web.desk.changes import MOST_SHOWN, decide, decide_edit
from ratingbook.web.desk.edits import Field, Fields
from ratingbook.web.desk.paging import for_each_version, paged
from ratingbook.web.desk.routes import Answer, Call, desk_page, shows, takes
from ratingbook.web.desk.typed_names import player_meant, with_players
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
_NEW_PLAYER = {"": "No", "white": "White is a new player", "black": "Black is a new player"}


@for_each_version
def searchable_events(book: Book) -> pl.DataFrame:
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
    return desk_page("games", "Games", **paged(call, matching(searchable_events(call.book), form["q"])))


def _games_of(call: Call, event: int) -> pl.DataFrame:
    try:
        return call.book.games(event=event)
    except Refused:
        raise Missing from None


def _others_to_join(call: Call, event_id: int) -> list[tuple[int, str]]:
    """Return the id and the words of the likeliest events: those of the same name, and then the nearest in time."""
    events = searchable_events(call.book)
    own = events.row(by_predicate=pl.col("id") == event_id, named=True)
    distance = (pl.col("end") - pl.lit(own["end"], pl.Date)).abs()
    others = events.filter(pl.col("id") != event_id).sort(pl.col("event") != own["event"], distance, nulls_last=True)
    return list(event_labels(others.head(MOST_SHOWN)).items())


def event_labels(events: pl.DataFrame) -> dict[int, str]:
    """Return, by id, the words that tell each of these rows of `Book.events` from others of its name."""
    rows = events.select("id", "event", "section", "end").rows()
    return {key: f"{', '.join(str(part) for part in parts if part)} (#{key})" for key, *parts in rows}


def _event_fields(games: pl.DataFrame) -> Fields:
    """A box for what each game has by itself opens with their value if they all agree, and blank if not."""
    first = games.row(0, named=True)
    shared = {name: first[name] for name in ("date", "time_control") if games[name].n_unique() == 1}
    return {
        "event": Field("Name", first["event"]),
        "section": Field("Section", first["section"]),
        "time_control": Field("Time control of every game", shared.get("time_control")),
        "kind": Field("Kind", first["kind"] or "tournament", {"tournament": "Tournament", "match": "Match"}),
        "event_end": Field("Last day", first["event_end"]),
        "date": Field("Date of every game", shared.get("date")),
    }


@shows("/desk/events/{number:int}")
def event_form(call: Call, number: int) -> Page:
    games = _games_of(call, number)
    event = games.row(0, named=True)
    title = ", ".join(filter(None, (event["event"], event["section"]))) or f"Games of {event['date'] or 'no date'}"
    key, fields = event["event_id"], _event_fields(games)
    return desk_page("event", title, key=key, fields=fields, others=_others_to_join(call, key), **paged(call, games))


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
    fields = _event_fields(_games_of(call, number))
    return decide_edit(
        call, fields, lambda changed, **how: book.correct_event(number, **changed, **how), again, OF_DATES
    )


def _game(call: Call, number: int) -> dict[str, Any]:
    try:
        found = _games_of(call, event_of_game(call.book.snapshot(), number)).filter(pl.col("id") == number)
    except Refused:
        raise Missing from None
    return found.row(0, named=True)


def _game_fields(game: Mapping[str, Any]) -> Fields:
    results = [(written, f"{written}  {words}") for written, words in zip(WRITTEN, _RESULTS, strict=True)]
    texts = ("white", "black", "date", "event", "section", "round", "time_control")
    return {
        **{name: Field(name.replace("_", " ").capitalize(), game[name]) for name in texts},
        "result": Field("Result", game["result"], dict(results[2::-1] + results[3:])),
        "rated": Field("Rated", game["rated"] or "yes", {"yes": "Yes", "no": "No"}),
        "new_player": Field("Played by a namesake who is not in the book", "", _NEW_PLAYER),
    }


@shows("/desk/games/{number:int}")
def game_form(call: Call, number: int) -> Page:
    game = _game(call, number)
    return desk_page("game", f"Game {number}", game=game, fields=_game_fields(game))


@takes("/desk/games/{number:int}")
def change_game(call: Call, number: int) -> Answer:
    form, book, again = call.form, call.book, partial(game_form, call, number)
    if form["do"] == "void":
        return decide(call, partial(book.void, number), again)

    def correct(changed: dict[str, Any], **how: Any) -> Change:
        sides = {side: changed.pop(side) for side in ("white", "black") if side in changed}
        if (side := changed.pop("new_player", "")) in ("white", "black"):
            return book.correct(number, new_player=True, **sides | {side: form[side]} | changed | how)

        def act(meant: Mapping[str, Any], **how: Any) -> Change:
            return book.correct(number, **{side: meant[text] for side, text in sides.items()} | changed | how)

        return with_players(book, sides.values(), act, how)

    return decide_edit(call, _game_fields(_game(call, number)), correct, again, OF_GAMES)
