"""The read-only JSON API. Its OpenAPI description is made from the types here."""

import datetime
from typing import Annotated, Any

import msgspec
import polars as pl
from litestar import Response, get
from litestar.concurrency import sync_to_thread
from litestar.params import FromPath, FromQuery, QueryParameter

from ratingbook.views.downloads import json_bytes
from ratingbook.views.public.crosstable import event_games
from ratingbook.views.public.list_filters import FILTERS, filtered, published_date
from ratingbook.views.public.player_history import opponents, public_steps, ratings_by_list
from ratingbook.views.public.public_book import PublicBook, for_the_api
from ratingbook.views.public.top_lists import AGE_BANDS, grouping_meant, public_top
from ratingbook.views.search import SEARCH_COLUMNS, matching
from ratingbook.web.forms import Visit, WebForm
from ratingbook.web.site import site_of


class ApiRating(msgspec.Struct, rename={"rating_class": "class"}):
    """One player on one list. `page` is the player's number in /api/players and /players."""

    page: int
    player: str
    list: str
    rating: int | None
    status: str
    exact: float | None = None
    games: int | None = None
    rating_class: str | None = None
    peak: int | None = None
    floor: int | None = None
    rank: int | None = None
    change: int | None = None
    title: str | None = None
    norm_title: str | None = None
    honours: str | None = None
    rd: float | None = None
    id: str | None = None
    club: str | None = None
    grade: str | None = None
    group: str | None = None
    fields: dict[str, str | None] | None = None


class ApiStep(msgspec.Struct):
    list: str
    date: datetime.date
    title: str
    before: int | None
    after: int | None
    games: int
    event: int | None
    working: tuple[str, ...]
    columns: tuple[str, ...]
    rows: tuple[tuple[str, ...], ...]


class ApiOpponent(msgspec.Struct):
    player: str
    page: int
    lost: int
    drawn: int
    won: int


class ApiPlayer(msgspec.Struct):
    page: int
    player: str
    ratings: list[ApiRating]
    history: list[ApiStep]
    opponents: list[ApiOpponent]


class ApiEvent(msgspec.Struct):
    event: int
    name: str
    start: datetime.date | None
    end: datetime.date | None
    games: int


class ApiGame(msgspec.Struct):
    date: str
    event: str
    round: str
    white: str
    black: str
    result: str


Search = Annotated[str, QueryParameter(description="Words of the name")]
Values = list[str] | None
_PER = "Ranks in each `group` of club, class, a public field or, if ages are public, grade, grade-range or age-group"
Offset = Annotated[int, QueryParameter(ge=0, le=2**31, description="Rows to skip")]
Limit = Annotated[int | None, QueryParameter(ge=0, le=2**31, description="The most rows to give; all if left out")]


async def public_book(request: Visit) -> PublicBook:
    return (await site_of(request).versions.current()).book


async def json_rows(table: pl.DataFrame, offset: int = 0, limit: int | None = None) -> Response[Any]:
    """Return some rows as JSON. Polars writes it, as a federation's list is too long to make an object for each row."""
    body = await sync_to_thread(json_bytes, table.slice(offset, limit))
    return Response(body, media_type="application/json", headers={"x-total-count": str(len(table))})


@get("/ratings", summary="The rating list, by list and then rating. A repeated filter means either value.")
async def ratings(
    request: Visit,
    q: Annotated[Values, QueryParameter(description="Words of the name")] = None,
    on_list: Annotated[Values, QueryParameter(name="list", description="These lists only")] = None,
    in_class: Annotated[Values, QueryParameter(name="class")] = None,
    club: FromQuery[Values] = None,
    grade: Annotated[
        Values, QueryParameter(description="A grade, or a range such as K-3, if grades are public")
    ] = None,
    age: Annotated[Values, QueryParameter(description=f"If ages are public: {', '.join(AGE_BANDS)}")] = None,
    where: Annotated[Values, QueryParameter(description="A public field and its value, such as gender=F")] = None,
    top: Annotated[int | None, QueryParameter(ge=1, le=2**31, description="Only this rank or better")] = None,
    per: Annotated[str, QueryParameter(description=_PER)] = "",
    published: Annotated[str, QueryParameter(description="A published list's date, in place of today's ratings")] = "",
    offset: Offset = 0,
    limit: Limit = None,
) -> Response[list[ApiRating]]:
    book, query = await public_book(request), WebForm.of_query(request)

    def rows() -> pl.DataFrame:
        table = book.published_table(published_date(book, published)) if published else book.table
        grouping = grouping_meant(table, book.public_ages, per) if per else None
        table = filtered(table, query.chosen(FILTERS))
        return for_the_api(public_top(table, top, grouping) if top or grouping else table)

    return await json_rows(await sync_to_thread(rows), offset, limit)


@get("/published", summary="The dates of the published lists")
async def published_lists(request: Visit) -> list[datetime.date]:
    return list((await public_book(request)).published)


@get("/players/{page:int}", summary="A player's ratings, history with working, and opponents")
async def player(request: Visit, page: FromPath[int]) -> ApiPlayer:
    return await sync_to_thread(_player, await public_book(request), page)


def _player(book: PublicBook, page: int) -> ApiPlayer:
    number = book.player_number(page)
    history = [
        ApiStep(
            each.list, step.date, step.title, step.before, step.after, step.games, step.event,
            tuple(step.working.lines), tuple(step.working.columns), tuple(map(tuple, step.working.rows)),
        )
        for each in book.explainer.explain(number).histories
        for step in public_steps(book, each.steps)
        if step.working
    ]  # fmt: skip
    held = msgspec.convert(list(ratings_by_list(book, number).values()), list[ApiRating])
    return ApiPlayer(page, book.names[number], held, history, [ApiOpponent(*each) for each in opponents(book, number)])


@get("/events", summary="The events, newest first")
async def event_list(
    request: Visit, q: Search = "", offset: Offset = 0, limit: Limit = None
) -> Response[list[ApiEvent]]:
    found = await sync_to_thread(matching, (await public_book(request)).events, q)
    return await json_rows(found.drop(SEARCH_COLUMNS), offset, limit)


@get("/events/{event:int}", summary="An event's games")
async def games_of_event(request: Visit, event: FromPath[int]) -> Response[list[ApiGame]]:
    book = await public_book(request)
    return await json_rows(await sync_to_thread(event_games, book, book.event_number(event)))


HANDLERS = [ratings, published_lists, player, event_list, games_of_event]
