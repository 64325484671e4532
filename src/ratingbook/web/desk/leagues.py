"""Team leagues at the desk: each league's table, fixtures and players."""

from functools import partial
from typing import Any

import polars as pl

from ratingbook.model.problems import Refused
from ratingbook.office.book import Book
from ratingbook.views.changes import Change
from ratingbook.views.leagues import LeagueTable
from ratingbook.views.public.public_book import Missing
from ratingbook.web.desk.changes import decide_edit, just_done
from ratingbook.web.desk.edits import Field, Fields
from ratingbook.web.desk.paging import for_each_version, paged
from ratingbook.web.desk.printouts import download_printout, with_points_first
from ratingbook.web.desk.routes import Answer, Call, desk_page, shows, takes
from ratingbook.web.render import Page


@for_each_version
def all_fixtures(book: Book) -> pl.DataFrame:
    """Return every fixture, the latest first."""
    return book.fixtures().reverse()


@shows("/desk/leagues")
def find_leagues(call: Call) -> Page:
    leagues = all_fixtures(call.book).group_by("event_id", maintain_order=True)
    table = leagues.agg(pl.first("event"), fixtures=pl.len(), latest=pl.max("date"))
    return desk_page("leagues", "Leagues", done=just_done(call), **paged(call, table))


def _table(call: Call, number: int) -> LeagueTable:
    try:
        return call.book.league_table(number)
    except Refused:
        raise Missing from None


def _rules(table: LeagueTable) -> Fields:
    return {"match_points": Field("Match points for a win, a draw and a loss", str(table.match_points))}


@shows("/desk/leagues/{number:int}")
def league_page(call: Call, number: int) -> Page:
    table = _table(call, number)
    return desk_page(
        "league",
        table.event or "League",
        key=number,
        fields=_rules(table),
        done=just_done(call),
        printout=with_points_first(table.printout()._replace(parts=[("", table.table)])),
        players=call.book.team_players(number).drop("player_id"),
        **paged(call, call.book.fixtures(number).reverse()),
    )


@takes("/desk/leagues/{number:int}")
def set_match_points(call: Call, number: int) -> Answer:
    def act(changed: dict[str, str], **how: Any) -> Change:
        return call.book.configure_league(number, match_points=changed["match_points"], **how)

    return decide_edit(call, _rules(_table(call, number)), act, partial(league_page, call, number), then=call.path)


@shows("/desk/leagues/{number:int}/export")
def export_league_table(call: Call, number: int) -> Answer:
    return download_printout("league-table", call.book.league_table(number).printout(), call.form["format"])
