"""A team league: its table, its fixtures with their cards, and each team's players."""

from collections.abc import Callable

import polars as pl

from ratingbook.views.public.public_book import Missing, PublicBook
from ratingbook.views.public.public_league import League
from ratingbook.web.forms import WebForm
from ratingbook.web.render import Page, Pages, page

MOST_FIXTURES = 200  # on one page


def league_of(book: PublicBook, event_id: int) -> League:
    """Return the league that an event is, or is a part of. Raise Missing if it has no teams."""
    present_id = book.event_ids[book.event_number(event_id)]
    if present_id not in book.tables.team_events:
        raise Missing
    return book.tables.league(present_id)


def league_page(book: PublicBook, event: int, query: WebForm, link: Callable[[int], str] | None = None) -> Page:
    league = league_of(book, book.event_ids[event])
    pages = Pages.of(query.number("page"), len(league.fixtures), link or query.page_link, MOST_FIXTURES)
    fixtures = league.fixtures.slice(pages.offset, pages.size)
    boards = league.boards.filter(pl.col("fixture").is_in(fixtures["id"].implode()))
    return page(
        "league",
        league.table.event or "Team league",
        "events",
        event_id=book.event_ids[event],
        league=league.table,
        teams=league.table.table.rows(named=True),
        fixtures=fixtures.rows(named=True),
        cards=boards.rows_by_key("fixture", named=True),
        players=league.players.rows_by_key("team", named=True),
        pages=pages,
    )
