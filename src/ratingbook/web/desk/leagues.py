"""Team leagues at the desk: each league's table, fixtures and players."""

import polars as pl

from ratingbook.model.problems import Refused
from ratingbook.office.book import Book
from ratingbook.views.public.public_book import Missing
from ratingbook.web.desk.changes import just_done
from ratingbook.web.desk.paging import for_each_version, paged
from ratingbook.web.desk.printouts import download_printout, with_points_first
from ratingbook.web.desk.routes import Answer, Call, desk_page, shows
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


@shows("/desk/leagues/{number:int}")
def league_page(call: Call, number: int) -> Page:
    try:
        table = call.book.league_table(number)
    except Refused:
        raise Missing from None
    return desk_page(
        "league",
        table.event or "League",
        key=number,
        printout=with_points_first(table.printout()._replace(parts=[("", table.table)])),
        players=call.book.team_players(number).drop("player_id"),
        **paged(call, call.book.fixtures(number).reverse()),
    )


@shows("/desk/leagues/{number:int}/export")
def export_league_table(call: Call, number: int) -> Answer:
    return download_printout("league-table", call.book.league_table(number).printout(), call.form["format"])
