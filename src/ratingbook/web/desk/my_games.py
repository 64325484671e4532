"""A player's own open games. Names come from the public record, so the page shows none that the public may not see."""

from typing import Any

import polars as pl

from ratingbook.model.dates import option_day
from ratingbook.model.problems import Refused
from ratingbook.model.record import Record
from ratingbook.office.book import Book
from ratingbook.views.public.privacy import public_form
from ratingbook.web.claims import HALF_POINTS, tied_player
from ratingbook.web.desk.paging import for_each_version
from ratingbook.web.desk.routes import SIGNED_IN, Answer, Call, desk_page, redirect, shows, takes
from ratingbook.web.render import Page

_MOST_DECIDED = 30


@for_each_version
def _public_names(book: Book) -> tuple[dict[int, str], dict[int, str]]:
    """Return the public names of the players and of the events, by id."""
    snapshot = book.snapshot()
    record: Record = public_form(snapshot)
    players = dict(zip(snapshot.player_ids.tolist(), record.names, strict=True))
    return players, dict(zip(snapshot.event_ids.tolist(), record.titles, strict=True))


@shows("/desk/my-games", to=SIGNED_IN)
def my_games(call: Call, **values: Any) -> Page:
    if not call.account or not (player := tied_player(call.book, call.account)):
        return desk_page("my_games", "My games", **values)
    names, titles = _public_names(call.book)
    has_white = pl.col("white_player") == player
    games = call.book.open_games(player).select(
        "id",
        "round",
        "due",
        "days_overdue",
        "event_id",
        has_white=has_white,
        opponent=pl.when(has_white).then("black_player").otherwise("white_player"),
    )
    claims = call.site.claims.of_account(call.book, call.account)
    return desk_page(
        "my_games",
        "My games",
        player=player,
        games=games.rows(named=True),
        claims={each.game: each for each in claims},
        statuses={each.id: each.status for each in call.site.claims.waiting(call.book)},
        decided=[each for each in reversed(claims) if each.game not in games["id"]][:_MOST_DECIDED],
        names=names,
        titles=titles,
        **values,
    )


@takes("/desk/my-games", sender=SIGNED_IN)
def claim(call: Call) -> Answer:
    form, claims = call.form, call.site.claims
    assert call.account
    try:
        game = form.number("game") or 0
        if form["take_back"]:
            claims.take_back(call.book, call.account, game)
        elif form["result"] in HALF_POINTS:
            claims.send(call.book, call.account, game, HALF_POINTS[form["result"]], option_day(form["date"], "date"))
        else:
            raise Refused("say whether you won, drew or lost")
    except Refused as refusal:
        return my_games(call, problems=refusal.problems)
    return redirect(f"/desk/my-games#game-{game}")
