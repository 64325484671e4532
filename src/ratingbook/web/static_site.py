"""The public pages as files that work from any folder of any host."""

import json
from collections.abc import Callable, Iterator
from functools import lru_cache, partial
from pathlib import Path

from ratingbook.views import charts_svg
from ratingbook.views.downloads import csv_bytes, json_bytes
from ratingbook.views.public.crosstable import Crosstable
from ratingbook.views.public.list_filters import groupings_in_use, list_table, lists_in_use
from ratingbook.views.public.public_book import PublicBook, downloadable, for_the_api
from ratingbook.views.public.seasons import Seasons
from ratingbook.web.background import BackgroundAnalyses
from ratingbook.web.folder import FolderUpdate, write_folder
from ratingbook.web.forms import WebForm
from ratingbook.web.pages import events, leagues, lists, players, rules, top_lists
from ratingbook.web.pages.seasons import linked_seasons, season_page
from ratingbook.web.printouts import printout_at
from ratingbook.web.render import STATIC, Page, Pages

EVENTS_WITH_FILES = 300  # the latest; a federation's thousands would take minutes to write
Files = Iterator[tuple[str, Callable[[], bytes]]]


def write_site(book: PublicBook, folder: Path) -> FolderUpdate:
    return write_folder(folder, dict(_files(book)))


def _files(book: PublicBook) -> Files:
    def html(path: str, make: Callable[..., Page], *arguments: object) -> tuple[str, Callable[[], bytes]]:
        return path, lambda: make(*arguments).html(book.club, path).encode()

    def paged(stem: str, total: int, make: Callable[..., Page], size: int) -> Files:
        link = partial(_page_link, stem.rpartition("/")[2])
        for number in range(1, Pages.of(1, total, link, size).last + 1):
            form = WebForm([("page", str(number))])
            yield html(_page_link(stem, number), partial(make, query=form, link=link))

    seasons = Seasons(book)
    printout = lru_cache(1)(lambda path: printout_at(book, seasons, path, WebForm()))

    def table_files(path: str) -> Files:
        """The bare page is the HTML download too."""
        for folder, form in (("frame", "html"), ("download", "csv"), ("download", "xlsx")):
            yield f"{folder}/{path}.{form}", partial(lambda form: printout(path).file(form), form)

    for asset in sorted(STATIC.iterdir()):
        yield f"static/{asset.name}", asset.read_bytes
    yield "static/charts.css", charts_svg.STYLE.encode
    for day in ("", *map(str, book.published)):
        first = lists_in_use(book, day)[0]
        front = partial(_page_link, f"{day or 'lists'}/{first}")
        yield html(
            f"published/{day}.html" if day else "index.html", lists.list_page, book, first, WebForm(), day, front
        )
        for name in lists_in_use(book, day):
            stem, table = lists.list_path(name, day), list_table(book, name, day)
            make = partial(lists.list_page, book, name, day=day)
            yield from paged(stem, len(table), make, lists.PAGE)
            yield f"{stem}.csv", partial(csv_bytes, downloadable(table))
            yield from table_files(stem)
            yield f"{stem}.js", partial(_index_script, lists.list_index, book, name, day)
    for name in lists_in_use(book):
        for per in ("", *dict.fromkeys(each for on in lists_in_use(book) for each in groupings_in_use(book, on))):
            stem, make = top_lists.top_path(name, per), partial(top_lists.top_page, book, name, per)
            yield from paged(stem, top_lists.top_rows_in_all(book, name, per), make, top_lists.MOST_ROWS)
            yield from table_files(stem)
    yield "ratings.json", partial(json_bytes, for_the_api(book.table))
    yield html("published.html", lists.published_page, book)
    yield html("rules.html", rules.rules_page, book)
    yield from paged("events", len(book.events), partial(events.events_page, book), lists.PAGE)
    yield "events.js", partial(_index_script, events.events_index, book)
    crosstable = lru_cache(1)(partial(Crosstable, book))  # an event's pages are written one after another

    with_files = set(book.events["event"].head(EVENTS_WITH_FILES)) | book.tables.team_events

    def event_page(event: int, query: WebForm, link: Callable[[int], str]) -> Page:
        made = events.event_page(book, crosstable(event), query, link)
        return made._replace(values=made.values | {"without_files": book.event_ids[event] not in with_files})

    for event, key in enumerate(book.event_ids):
        fits = 2 * len(book.event_games[event]) <= events.MOST_LINES
        players_in, stem = 1 if fits else len(crosstable(event).order), f"events/{key}"
        if key in book.tables.team_events:
            fixtures = len(book.tables.league(key).fixtures)
            yield from paged(stem, fixtures, partial(leagues.league_page, book, event), leagues.MOST_FIXTURES)
            yield from table_files(f"teams/{key}")
            stem = f"standings/{key}"
        yield from paged(stem, players_in, partial(event_page, event), events.MOST_LINES)
        if key in with_files:
            yield from table_files(f"standings/{key}")
    for name in ("", *linked_seasons(seasons)):
        suffix = f"/{name}" if name else ""
        yield html(f"season{suffix}.html", season_page, book, seasons, None, name)
        yield from (*table_files(f"season{suffix}"), *table_files(f"highlights{suffix}"))
    bands = BackgroundAnalyses(book).bands()  # fitted while the other pages are written

    def player_page(player_id: int) -> Page:
        fitted = bands.result()
        return players.player_page(book, player_id, fitted[player_id] if fitted else ())

    for player in book.player_ids:
        yield html(f"players/{player}.html", player_page, player)


def _page_link(stem: str, number: int) -> str:
    return f"{stem}-{number}.html" if number > 1 else f"{stem}.html"


def _index_script(make: Callable[..., object], *arguments: object) -> bytes:
    """Return a whole table as a script, which a browser will load even from a folder on disk."""
    return f"window.ratingbookIndex = {json.dumps(make(*arguments), separators=(',', ':'))};\n".encode()
