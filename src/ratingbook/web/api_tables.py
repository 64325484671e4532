"""The API's standings, team leagues and seasons."""

import datetime
from typing import Annotated, Any

import msgspec
import polars as pl
from litestar import Response, get
from litestar.concurrency import sync_to_thread
from litestar.params import FromPath, QueryParameter

from ratingbook.views.public.crosstable import Crosstable
from ratingbook.views.public.public_book import PublicBook
from ratingbook.views.public.seasons import HIGHLIGHTS, PublicSeason, SeasonQuestion, season_sorting
from ratingbook.web.api import Limit, Offset, json_rows, public_book
from ratingbook.web.forms import Visit
from ratingbook.web.pages.leagues import league_of
from ratingbook.web.site import site_of
from ratingbook.web.turns import turn


class ApiStanding(msgspec.Struct):
    """In an all-play-all, `grid` has the results against each player of the table, in its order."""

    rank: int
    player: str
    page: int
    games: int
    wins: int
    draws: int
    losses: int
    points: float
    remaining: int
    sonneborn_berger: float | None
    performance: int | None
    before: int | None
    after: int | None
    withdrawn: bool
    grid: tuple[str, ...] | None


class ApiOpenGame(msgspec.Struct):
    round: str
    white: str
    black: str
    white_page: int
    black_page: int


class ApiStandings(msgspec.Struct, rename={"list_name": "list"}):
    event: int
    title: str
    points: str
    list_name: str
    due: datetime.date | None
    has_teams: bool
    players: list[ApiStanding]
    open_games: list[ApiOpenGame]


class ApiTeam(msgspec.Struct):
    rank: int
    team: str
    matches: int
    wins: int
    draws: int
    losses: int
    match_points: float
    game_points: float


class ApiBoard(msgspec.Struct):
    """`result` is the home player's. A player is null where the board was defaulted."""

    board: int
    home_colour: str | None
    home_player: str | None
    home_page: int | None
    result: str
    away_player: str | None
    away_page: int | None


class ApiFixture(msgspec.Struct):
    id: int
    round: int | None
    date: datetime.date | None
    home: str
    home_points: float
    away_points: float
    away: str | None
    finished: bool
    boards: list[ApiBoard]


class ApiTeamPlayer(msgspec.Struct):
    team: str
    player: str
    page: int
    games: int
    wins: int
    draws: int
    losses: int
    won_by_default: int
    points: float
    percent: float | None
    mean_board: float


class ApiLeague(msgspec.Struct):
    name: str
    match_points: str
    teams: list[ApiTeam]
    fixtures: list[ApiFixture]
    players: list[ApiTeamPlayer]


class ApiSeasonRow(msgspec.Struct):
    player: str
    games: int
    wins: int
    draws: int
    losses: int
    points: float
    percent: float
    performance: int | None
    start: int | None
    end: int | None
    change: int | None
    page: int


class ApiHighlights(msgspec.Struct):
    """Each row has `player`, `page`, and the figures that the season's page shows."""

    title: str
    most_improved: list[dict[str, Any]]
    best_performance: list[dict[str, Any]]
    most_active: list[dict[str, Any]]
    biggest_upset: list[dict[str, Any]]
    new_titles: list[dict[str, Any]]


From = Annotated[str, QueryParameter(name="from", description="A day or a month; by default the present season")]
To = Annotated[str, QueryParameter(name="to", description="A day or a month")]
Events = Annotated[list[int] | None, QueryParameter(name="event", description="Count only these events")]
OnList = Annotated[str, QueryParameter(name="list", description="Count only the games that this list takes")]
MinGames = Annotated[int | None, QueryParameter(ge=0, le=2**31)]


@get("/events/{event:int}/standings", summary="An event's standings and open games")
async def standings(request: Visit, event: FromPath[int]) -> ApiStandings:
    book = await public_book(request)
    return await sync_to_thread(_standings, book, book.event_number(event))


def _standings(book: PublicBook, event: int) -> ApiStandings:
    table, terms, ids = Crosstable(book, event), book.tables.terms(event), book.player_ids
    section = table.standings
    grid = [None] * len(table.order) if section.grid is None else section.grid.rows()
    players = [
        row | {"page": ids[row["number"]], "withdrawn": row["number"] in terms.withdrawn, "grid": squares}
        for row, squares in zip(section.rows.rows(named=True), grid, strict=True)
    ]
    return ApiStandings(
        event_id := book.event_ids[event],
        section.title,
        str(section.points),
        section.list_name or book.rulebook.lists[0],
        terms.due,
        event_id in book.tables.team_events,
        msgspec.convert(players, list[ApiStanding]),
        [
            ApiOpenGame(number, book.names[white], book.names[black], ids[white], ids[black])
            for number, white, black in table.open_games()
        ],
    )


@get("/events/{event:int}/teams", summary="A team league's table, fixtures with their cards, and players")
async def teams(request: Visit, event: FromPath[int]) -> ApiLeague:
    return await sync_to_thread(_league, await public_book(request), event)


def _league(book: PublicBook, event_id: int) -> ApiLeague:
    league = league_of(book, event_id)
    cards = league.boards.rename({"home_id": "home_page", "away_id": "away_page"}).rows_by_key("fixture", named=True)
    parts = {
        "name": league.table.event,
        "match_points": str(league.table.match_points),
        "teams": league.table.table.rows(named=True),
        "fixtures": [each | {"boards": cards[each["id"]]} for each in league.fixtures.rows(named=True)],
        "players": league.players.rename({"player_id": "page"}).rows(named=True),
    }
    return msgspec.convert(parts, ApiLeague)


@get("/season", summary="Each player's results and ratings between two dates")
async def season(
    request: Visit,
    from_date: From = "",
    to_date: To = "",
    events: Events = None,
    on_list: OnList = "",
    min_games: MinGames = None,
    points: Annotated[str, QueryParameter(description="For a win, a draw and a loss, such as 3-1-0")] = "",
    sort: Annotated[str, QueryParameter(description="A column; with a minus in front, highest first")] = "",
    offset: Offset = 0,
    limit: Limit = None,
) -> Response[list[ApiSeasonRow]]:
    _, found = await _season(request, SeasonQuestion("", from_date, to_date, events or (), on_list, min_games, points))
    return await json_rows(await sync_to_thread(found.rows, season_sorting(sort)), offset, limit)


@get("/season/highlights", summary="Most improved, best performance, most active, biggest upset and new titles")
async def highlights(
    request: Visit,
    from_date: From = "",
    to_date: To = "",
    events: Events = None,
    on_list: OnList = "",
    min_games: MinGames = None,
) -> ApiHighlights:
    book, found = await _season(request, SeasonQuestion("", from_date, to_date, events or (), on_list, min_games))
    return await sync_to_thread(_highlights, book, found)


def _highlights(book: PublicBook, found: PublicSeason) -> ApiHighlights:
    ids = pl.Series(book.player_ids, dtype=pl.Int64)

    def rows(table: pl.DataFrame) -> list[dict[str, Any]]:
        numbers = [name for name in table.columns if name.endswith("number")]
        pages = (ids.gather(table[name]).alias(name.replace("number", "page")) for name in numbers)
        return table.with_columns(pages).drop(numbers).rows(named=True)

    return ApiHighlights(found.title, *(rows(getattr(found.highlights, name)) for name in HIGHLIGHTS))


async def _season(request: Visit, question: SeasonQuestion) -> tuple[PublicBook, PublicSeason]:
    served = await site_of(request).versions.current()
    terms = served.seasons.terms(question)
    async with turn(request, "seasons"):
        return served.book, await sync_to_thread(served.seasons.season, terms)


HANDLERS = [standings, teams, season, highlights]
