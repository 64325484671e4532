"""The addresses of the public pages and downloads. None of them reads a cookie or changes anything."""

from collections.abc import Callable
from typing import Any, Literal

from litestar import Response, route
from litestar.concurrency import sync_to_thread
from litestar.handlers import HTTPRouteHandler

from ratingbook.views.downloads import csv_bytes
from ratingbook.views.public.crosstable import Crosstable, event_games
from ratingbook.views.public.list_filters import lists_in_use
from ratingbook.views.public.player_history import history_table
from ratingbook.views.public.public_book import Missing
from ratingbook.views.public.seasons import season_sorting
from ratingbook.web.forms import Visit, WebForm
from ratingbook.web.pages import events, leagues, lists, players, rules, seasons, top_lists
from ratingbook.web.printouts import MEDIA_TYPES, id_in, list_printout, printout_at
from ratingbook.web.render import Page, page
from ratingbook.web.served import ServedVersion
from ratingbook.web.site import download_headers, html_response, site_of
from ratingbook.web.turns import turn

HANDLERS: list[HTTPRouteHandler] = []
_QUICK_GAMES, _QUICK_EVENTS = 300, 100_000  # the most for a page that is made without a thread
View = Callable[..., Any]
Slow = bool | Literal["seasons", "files"]
"""Whether a page is made on a thread; or the kind of work with which it takes turns there."""


def public(*paths: str, slow: Callable[..., Slow] | Slow = False) -> Callable[[View], View]:
    """Register a function that takes the served version, the query and the path's parts, and returns a page or a file.

    Most pages take less time than handing them to a thread would; `slow` says which do not.
    """

    def register(view: View) -> View:
        @route(list(paths), http_method=["GET", "HEAD"], include_in_schema=False, name=view.__name__)
        async def handler(request: Visit) -> Response[Any]:
            site = site_of(request)
            served = await site.versions.current()
            path, parts = request.scope["path"], request.path_params
            key = path.encode() + b"?" + request.scope["query_string"]
            if (body := served.cache.get(key)) is None:
                query, cache = WebForm.of_query(request), served.cache

                def make() -> bytes:
                    made: Page | bytes = view(served, query, **parts)
                    return (
                        made
                        if isinstance(made, bytes)
                        else made.html(served.book.club, None, site.address.url).encode()
                    )

                if isinstance(how := slow(served, query, **parts) if callable(slow) else slow, str):
                    async with turn(request, how):
                        body = cache.get(key) or await sync_to_thread(make)
                else:
                    body = await sync_to_thread(make) if how else make()
                cache.put(key, body)
            if path.startswith(("/csv/", "/download/")):
                name = "-".join(path.split("/")[2:])
                return Response(body, media_type=MEDIA_TYPES[name.rpartition(".")[2]], headers=download_headers(name))
            return html_response(body)

        HANDLERS.append(handler)
        return view

    return register


def _long_list(_: ServedVersion, query: WebForm, name: str = "", day: str = "") -> bool:
    return bool(
        query["all"] or query["sort"] or day or query.chosen(("club", "grade", "where")) or len(query.all("q")) > 1
    )


def _long_career(served: ServedVersion, _: WebForm, key: int) -> bool:
    return len(served.book.sides[served.book.player_number(key)]) > _QUICK_GAMES


def _many_events(served: ServedVersion, query: WebForm) -> bool:
    return bool(query["q"] or query["sort"]) and len(served.book.events) > _QUICK_EVENTS


def _large_event(served: ServedVersion, _: WebForm, key: int) -> bool:
    book = served.book
    is_plain = key in book.event_numbers and key not in book.tables.team_events
    return not is_plain or len(book.event_games[book.event_numbers[key]]) > _QUICK_GAMES


def _new_season(served: ServedVersion, query: WebForm, name: str = "") -> Slow:
    terms = served.seasons.terms(seasons.season_question(query, name))
    return False if served.seasons.is_ready(terms, season_sorting(query["sort"])) else "seasons"


def _kind_of_file(_: ServedVersion, __: WebForm, address: str) -> Slow:
    return "seasons" if address.startswith(("/season", "/highlights")) else "files"


@public("/", "/lists/{name:str}", "/published/{day:str}", "/published/{day:str}/{name:str}", slow=_long_list)
def rating_list(served: ServedVersion, query: WebForm, name: str = "", day: str = "") -> Page:
    return lists.list_page(served.book, name or lists_in_use(served.book, day)[0], query, day)


@public("/top", "/top/{name:str}", "/top/{name:str}/{per:str}", slow="files")
def top_list(served: ServedVersion, query: WebForm, name: str = "", per: str = "") -> Page:
    return top_lists.top_page(served.book, name or lists_in_use(served.book, query["published"])[0], per, query)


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
    book, number = served.book, served.book.event_number(key)
    if book.event_ids[number] in book.tables.team_events:
        return leagues.league_page(book, number, query)
    return events.event_page(book, Crosstable(book, number), query)


@public("/standings/{key:int}", slow=_large_event)
def standings(served: ServedVersion, query: WebForm, key: int) -> Page:
    return events.event_page(served.book, Crosstable(served.book, served.book.event_number(key)), query)


@public("/season", "/season/{name:str}", slow=_new_season)
def season(served: ServedVersion, query: WebForm, name: str = "") -> Page:
    return seasons.season_page(served.book, served.seasons, query, name)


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


@public("/csv/lists/{file:str}", "/csv/published/{day:str}/{file:str}", slow=True)
def list_file(served: ServedVersion, query: WebForm, file: str, day: str = "") -> bytes:
    return list_printout(served.book, _stem(file), day, query).file("csv")


@public("/csv/players/{file:str}", slow=True)
def player_file(served: ServedVersion, _: WebForm, file: str) -> bytes:
    return csv_bytes(history_table(served.book, id_in(_stem(file))))


@public("/csv/events/{file:str}", slow=True)
def event_file(served: ServedVersion, _: WebForm, file: str) -> bytes:
    return csv_bytes(event_games(served.book, served.book.event_number(id_in(_stem(file)))))


@public("/download/{address:path}", slow=_kind_of_file)
def download(served: ServedVersion, query: WebForm, address: str) -> bytes:
    path, _, form = address.removeprefix("/").rpartition(".")
    if form not in MEDIA_TYPES:
        raise Missing
    return printout_at(served.book, served.seasons, path, query).file(form)


@public("/frame/{address:path}", slow=_kind_of_file)
def frame(served: ServedVersion, query: WebForm, address: str) -> bytes:
    return printout_at(served.book, served.seasons, address.removeprefix("/"), query).file("html")
