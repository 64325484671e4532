"""The games that have no result yet, where the officer enters each result with one choice."""

import re
from functools import partial
from typing import Any

from ratingbook.model.dates import option_day
from ratingbook.model.problems import Refused
from ratingbook.model.results import WRITTEN, Result
from ratingbook.office.results import GameResult, enter_results
from ratingbook.views.changes import Change
from ratingbook.web.desk.changes import decide, just_done
from ratingbook.web.desk.games import event_labels
from ratingbook.web.desk.routes import Answer, Call, desk_page, shows, takes
from ratingbook.web.desk.typed_names import player_meant
from ratingbook.web.forms import WebForm
from ratingbook.web.render import Page, Pages


def _filters(form: WebForm) -> WebForm:
    """The form of results carries these too, so that it returns to the same games."""
    return WebForm(form.given(("player", "event", "overdue", "page")).items())


@shows("/desk/open-games")
def open_games(call: Call) -> Page:
    book, filters, problems = call.book, _filters(call.form), []
    games = every = book.open_games()
    try:
        player = player_meant(filters["player"]) or None
        games = book.open_games(player, event=filters.number("event"), overdue=bool(filters["overdue"]))
    except Refused as refusal:
        games, problems = every.clear(), refusal.problems
    events = every.select(id="event_id", event="event", section="section", end=None).unique(maintain_order=True)
    pages = Pages.of(filters.number("page"), len(games), filters.page_link)
    return desk_page(
        "open_games",
        "Open games",
        rows=games.slice(pages.offset, pages.size).rows(named=True),
        pages=pages,
        filters=filters,
        events=list(event_labels(events).items()),
        overdue=(games["days_overdue"] > 0).sum(),
        claimed={each.id: each.status for each in call.site.claims.waiting(call.book)},
        done=just_done(call),
        problems=problems,
    )


@takes("/desk/open-games")
def enter_chosen_results(call: Call) -> Answer:
    form = call.form
    chosen = {
        int(found[1]): value
        for name, value in form.fields
        if (found := re.fullmatch("result:([0-9]{1,9})", name)) and value in WRITTEN[: Result.PENDING]
    }

    def act(**how: Any) -> Change:
        day = option_day(form["date"], "date")
        results = [GameResult(game, Result(WRITTEN.index(result)), day) for game, result in sorted(chosen.items())]
        return enter_results(call.book, results, **how)

    games = call.book.open_games().select("id", "white", "black").iter_rows()
    typed = [(white, black, chosen[key]) for key, white, black in games if key in chosen]
    then = call.path + _filters(form).page_link(form.number("page") or 1)
    return decide(call, act, partial(open_games, call), then=then, typed=typed)
