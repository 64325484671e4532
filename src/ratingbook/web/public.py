"""The addresses of the public pages and downloads. None of them reads a cookie or changes anything."""

from collections.abc import Callable
from typing import Any

import polars as pl
from litestar import Response, route
from litestar.concurrency import sync_to_thread
from litestar.handlers import HTTPRouteHandler

from ratingbook.views.downloads import csv_bytes
from ratingbook.views.public.crosstable import Crosstable, event_games
from ratingbook.views.public.list_filters import FILTERS, filtered, list_sorting, list_table, lists_in_use
from ratingbook.views.public.player_history import history_table
from ratingbook.views.public.public_book import Missing, PublicBook, downloadable
from ratingbook.web.forms import Visit, WebForm
from ratingbook.web.pages import events, lists, players, rules
from ratingbook.web.render import Page, page
from ratingbook.web.served import ServedVersion
from ratingbook.web.site import download_headers, html_response, site_of

HANDLERS: list[HTTPRouteHandler] = []
_QUICK_GAMES, _QUICK_EVENTS = 300, 100_000  # the most for a page that is made without a thread
View = Callable[..., Any]


def public(*paths: str, slow: Callable[..., bool] | bool = False) -> Callable[[View], View]:
    """Register a function that takes the served version, the query and the path's parts, and returns a page or a table.

    Most pages take less time than handing them to a thread would; `slow` says which do not.
    """

    def register(view: View) -> View:
        @route(list(paths), http_method=["GET", "HEAD"], include_in_schema=False, name=view.__name__)
        async def handler(request: Visit) -> Response[Any]:
            served = await site_of(request).versions.current()
            path, parts = request.scope["path"], request.path_params
            is_table = path.startswith("/csv/")
            key = path.encode() + b"?" + request.scope["query_string"]
            if (body := served.cache.get(key)) is None:
                query, cache = WebForm.of_query(request), served.cache

                def make() -> bytes:
                    made = view(served, query, **parts)
                    return csv_bytes(made) if is_table else made.html(served.book.club).encode()

                in_thread = slow if isinstance(slow, bool) else slow(served.book, query, **parts)
                body = await sync_to_thread(make) if in_thread else make()
                cache.put(key, body)
            if is_table:
                return Response(body, media_type="text/csv", headers=download_headers(path[5:].replace("/", "-")))
            return html_response(body)

        HANDLERS.append(handler)
        return view

    return register


def _long_list(_: PublicBook, query: WebForm, name: str = "", day: str = "") -> bool:
    return bool(query["all"] or query["sort"] or day)


def _long_career(book: PublicBook, _: WebForm, key: int) -> bool:
    return len(book.sides[book.player_number(key)]) > _QUICK_GAMES


def _many_events(book: PublicBook, query: WebForm) -> bool:
    return bool(query["q"] or query["sort"]) and len(book.events) > _QUICK_EVENTS


def _large_event(book: PublicBook, _: WebForm, key: int) -> bool:
    return key not in book.event_numbers or len(book.event_games[book.event_numbers[key]]) > _QUICK_GAMES


@public("/", "/lists/{name:str}", "/published/{day:str}", "/published/{day:str}/{name:str}", slow=_long_list)
def rating_list(served: ServedVersion, query: WebForm, name: str = "", day: str = "") -> Page:
    return lists.list_page(served.book, name or lists_in_use(served.book, day)[0], query, day)


@public("/published")
def published_lists(served: ServedVersion, _: WebForm) -> Page:
    return lists.published_page(served.book)


@public("/players/{key:int}", slow=_long_career)
def player(served: ServedVersion, query: WebForm, key: int) -> Page:
    # A large book has too many players for their pages to stay cached, so earlier workings come when they are opened.
    latest = None if served.quick or query["all"] else 1
    return players.player_page(served.book, key, served.band(key), latest, query)


@public("/events", slow=_many_events)
def event_list(served: ServedVersion, query: WebForm) -> Page:
    return events.events_page(served.book, query)


@public("/events/{key:int}", slow=_large_event)
def event(served: ServedVersion, query: WebForm, key: int) -> Page:
    book = served.book
    return events.event_page(book, Crosstable(book, book.event_number(key)), query)


@public("/rules")
def rules_in_force(served: ServedVersion, _: WebForm) -> Page:
    return rules.rules_page(served.book)


@public("/data")
def about_the_api(served: ServedVersion, _: WebForm) -> Page:
    return page("api", "Data and API", first=lists_in_use(served.book)[0])


def _stem(file: str) -> str:
    if not file.endswith(".csv"):
        raise Missing
    return file.removesuffix(".csv")


def _id(file: str) -> int:
    if not ((stem := _stem(file)).isascii() and stem.isdigit() and len(stem) < 16):
        raise Missing
    return int(stem)


@public("/csv/lists/{file:str}", "/csv/published/{day:str}/{file:str}", slow=True)
def list_file(served: ServedVersion, query: WebForm, file: str, day: str = "") -> pl.DataFrame:
    table = list_table(served.book, _stem(file), day)
    return downloadable(list_sorting(table, query["sort"]).applied(filtered(table, query.given(FILTERS))))


@public("/csv/players/{file:str}", slow=True)
def player_file(served: ServedVersion, _: WebForm, file: str) -> pl.DataFrame:
    return history_table(served.book, _id(file))


@public("/csv/events/{file:str}", slow=True)
def event_file(served: ServedVersion, _: WebForm, file: str) -> pl.DataFrame:
    return event_games(served.book, served.book.event_number(_id(file)))
