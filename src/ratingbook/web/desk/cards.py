"""Typing a match card, and correcting one."""

from collections.abc import Callable, Mapping
from functools import partial
from typing import Any

import polars as pl

from ratingbook.model.problems import Place, Problem, Refused
from ratingbook.model.results import Result, read_result
from ratingbook.office.importing import MOST_TYPED_GAMES
from ratingbook.office.leagues import named_players
from ratingbook.views.changes import Change
from ratingbook.views.leagues import MatchCard, card_score
from ratingbook.views.public.public_book import Missing
from ratingbook.web.desk.changes import MOST_SHOWN, decide, decide_edit, just_done
from ratingbook.web.desk.edits import Field, Fields
from ratingbook.web.desk.leagues import all_fixtures
from ratingbook.web.desk.routes import Answer, Call, desk_page, shows, takes
from ratingbook.web.desk.typed_names import offered_name, with_players
from ratingbook.web.forms import WebForm
from ratingbook.web.render import Page, with_query

_OF_A_BOARD = ("home_player", "away_player", "result")
_OF_THE_LEAGUE = ("event", "section", "time_control")
_ABOUT_NAMES = ("answers", "same", "accept_new", "overlap")
_COLOURS = {"": "Usual", "white": "White", "black": "Black"}
Board = tuple[str, ...]


def _typed_boards(form: WebForm) -> list[Board]:
    """Blank rows at the end are dropped. One higher up is kept, so that no board changes its number."""
    rows = form.rows(*_OF_A_BOARD)
    return rows[: max((number for number, row in enumerate(rows, 1) if any(row)), default=0)]


def _with_players(
    call: Call, boards: Mapping[int, Board], act: Callable[..., Change], how: Mapping[str, Any]
) -> Change:
    """Call `act` with the boards, once it is settled whom each name means."""
    if len(boards) > MOST_TYPED_GAMES:
        raise Refused(f"a card has at most {MOST_TYPED_GAMES} boards")
    lacking = "the board lacks a result; write * if it is unfinished, or 0-0 if both sides default"
    if problems := [Problem(lacking, Place("", number, "board")) for number, board in boards.items() if not board[2]]:
        raise Refused(problems)

    def with_names_settled(meant: Mapping[str, str], **how: Any) -> Change:
        settled = {
            at: (meant.get(home, home), meant.get(away, away), *rest) for at, (home, away, *rest) in boards.items()
        }
        return act(settled, **how)

    names = named_players([name for board in boards.values() for name in board[:2]])
    return with_players(call.book, names, with_names_settled, how)


def _offered(call: Call) -> dict[str, list[str]]:
    """Return what the boxes for the league, its section and the teams offer, the most recent first."""
    fixtures = all_fixtures(call.book)
    events = call.book.events().reverse().filter(pl.col("id").is_in(fixtures["event_id"].implode()))
    teams = fixtures.select(pl.concat_list("home", "away")).to_series().explode()
    found = {"event": events["event"], "section": events["section"], "team": teams}
    return {name: list(filter(None, each.unique(maintain_order=True).head(MOST_SHOWN))) for name, each in found.items()}


@shows("/desk/leagues/card")
def card_form(call: Call) -> Page:
    boards = _typed_boards(call.form)
    return desk_page("card", "Enter a match card", boards=boards, offered=_offered(call), done=just_done(call))


@takes("/desk/leagues/card")
def enter_card(call: Call) -> Answer:
    form, boards = call.form, _typed_boards(call.form)

    def add(settled: Mapping[int, Any], **how: Any) -> Change:
        about: dict[str, Any] = form.given(("date", "section", "round", "time_control", "home_white"))
        return call.book.add_card(form["event"], form["home"], form["away"], list(settled.values()), **about | how)

    def act(**how: Any) -> Change:
        return _with_players(call, dict(enumerate(boards, 1)), add, how)

    results = [read_result(result[:200]) for *_, result in boards]
    home_points, away_points = card_score([Result.PENDING if each is None else each for each in results])
    return decide(
        call,
        act,
        partial(card_form, call),
        (*_ABOUT_NAMES, "update", "events", "time_control"),
        then=call.path + with_query(form.given(_OF_THE_LEAGUE))(),
        typed=[(home or "(nobody)", away or "(nobody)", result) for home, away, result in boards],
        typed_columns=(form["home"], form["away"], "Result"),
        typed_heading=f"{form['home']} {home_points:g} – {away_points:g} {form['away']}",
    )


def _card(call: Call, number: int) -> MatchCard:
    try:
        return call.book.card(number)
    except Refused:
        raise Missing from None


def _card_fields(call: Call, card: MatchCard) -> Fields:
    """Each board has a field such as `result:2`. There is one blank board more, for a board that was left off."""
    fields = {"home": Field("Home team", card.home), "away": Field("Away team", card.away)}
    held = {row["board"]: row for row in card.table.iter_rows(named=True)}
    for number in range(1, max(held) + 2):
        row = held.get(number, {})
        for side in ("home", "away"):
            name = offered_name(call.book, row[f"{side}_id"]) if row.get(f"{side}_id") else "default" * bool(row)
            fields[f"{side}_player:{number}"] = Field(f"{side.capitalize()} player, board {number}", name)
        fields[f"result:{number}"] = Field(f"Result, board {number}", row.get("result"))
        fields[f"home_colour:{number}"] = Field(f"Home colour, board {number}", row.get("home_colour"), _COLOURS)
    return fields


@shows("/desk/leagues/fixtures/{number:int}")
def fixture_page(call: Call, number: int) -> Page:
    card = _card(call, number)
    return desk_page(
        "fixture",
        f"{card.home} {card.home_points:g} – {card.away_points:g} {card.away or 'BYE'}",
        card=card,
        fields=_card_fields(call, card),
        games=dict(card.table.select("board", "game").drop_nulls().iter_rows()),
        offered=_offered(call),
        done=just_done(call),
    )


@takes("/desk/leagues/fixtures/{number:int}")
def change_fixture(call: Call, number: int) -> Answer:
    form, book, again = call.form, call.book, partial(fixture_page, call, number)
    if form["do"] == "void":
        return decide(call, partial(book.void_fixture, number), again, then="/desk/leagues")
    if form["do"] == "move":
        return decide(call, partial(book.move_fixture, number, form["date"]), again, then=call.path)
    fields = _card_fields(call, _card(call, number))

    def correct(changed: Mapping[str, str], **how: Any) -> Change:
        now = {name: changed.get(name, field.text) for name, field in fields.items()}
        numbers = sorted({int(name.partition(":")[2]) for name in changed if ":" in name})
        boards = {at: tuple(now[f"{name}:{at}"] for name in (*_OF_A_BOARD, "home_colour")) for at in numbers}
        return _with_players(call, boards, partial(book.correct_card, number, home=now["home"], away=now["away"]), how)

    return decide_edit(call, fields, correct, again, _ABOUT_NAMES, then=call.path)
