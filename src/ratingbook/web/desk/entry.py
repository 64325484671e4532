"""A club night, typed at the desk."""

from collections.abc import Mapping
from functools import partial
from typing import Any

from ratingbook.model.problems import Refused
from ratingbook.office.importing import MOST_TYPED_GAMES
from ratingbook.views.changes import Change
from ratingbook.web.desk.changes import decide
from ratingbook.web.desk.imports import OF_ALL_TYPED_GAMES, typed_games, typed_rows
from ratingbook.web.desk.routes import Answer, Call, desk_page, shows, takes
from ratingbook.web.desk.typed_names import with_players
from ratingbook.web.questions import OF_GAMES
from ratingbook.web.render import Page


@shows("/desk/enter")
def entry_form(call: Call) -> Page:
    return desk_page("enter", "Enter games", rows=typed_rows(call.form))


@takes("/desk/enter")
def enter(call: Call) -> Answer:
    rows = typed_rows(call.form)

    def add(meant: Mapping[str, str], **how: Any) -> Change:
        games = [(meant[white], meant[black], result) for white, black, result in rows]
        fields: dict[str, Any] = call.form.given(OF_ALL_TYPED_GAMES)
        return call.book.add_games(games, **fields | how)

    def act(**how: Any) -> Change:
        if len(typed_games(call.form)) > MOST_TYPED_GAMES:
            raise Refused(f"enter at most {MOST_TYPED_GAMES} games at a time")
        return with_players(call.book, (name for row in rows for name in row[:2]), add, how)

    return decide(call, act, partial(entry_form, call), OF_GAMES, typed=rows)
