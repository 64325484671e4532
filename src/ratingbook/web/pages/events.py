"""The list of events, and an event's crosstable with the ratings before and after."""

from collections.abc import Callable
from dataclasses import replace

import numpy as np
import polars as pl

from ratingbook.model.problems import Refused
from ratingbook.model.results import Result
from ratingbook.views import games
from ratingbook.web.forms import Form
from ratingbook.web.pages.crosstable import Crosstable
from ratingbook.web.pages.lists import PAGE
from ratingbook.web.render import Missing, Page, Pages, page
from ratingbook.web.search import matching
from ratingbook.web.snapshot import Snapshot

MOST_LINES = 500  # on one page of a crosstable
_MOST_COLUMNS = 20


def events_page(snapshot: Snapshot, query: Form, link: Callable[[int], str] | None = None) -> Page:
    table = matching(snapshot.events, query["q"])
    pages = Pages.of(query.number("page"), len(table), link or query.page_link, PAGE)
    rows = table.slice(pages.offset, pages.size).select("event", "name", "start", "end", "games").rows()
    return page("events", "Events", "events", rows=rows, pages=pages, query=query)


def event_number(snapshot: Snapshot, event_id: int) -> int:
    """An event's id changes if its first game is voided, and the old one still finds it."""
    try:
        return snapshot.event_numbers[event_id] if event_id in snapshot.event_numbers else snapshot.find_event(event_id)
    except Refused:
        raise Missing from None


def event_page(snapshot: Snapshot, table: Crosstable, query: Form, link: Callable[[int], str] | None = None) -> Page:
    pages = Pages.of(query.number("page"), len(table.order), link or query.page_link, MOST_LINES)
    lines, rows = table.lines(pages.offset, pages.size), snapshot.event_games[table.event]
    columns = sorted({column for line in lines for column in line.cells})
    name, start, end = snapshot.event_rows[table.event]
    return page(
        "event",
        name,
        "events",
        snapshot=snapshot,
        event_id=snapshot.event_ids[table.event],
        start=start,
        end=end,
        control=snapshot.record.controls[int(np.bincount(snapshot.games["control"][rows]).argmax())],
        played=int((snapshot.games["result"][rows] <= Result.WHITE_WINS.value).sum()),
        lines=lines,
        pages=pages,
        links=["" if number == pages.number else pages.link(number) for number in range(1, pages.last + 1)],
        places=table.places,
        columns=columns if len(columns) <= _MOST_COLUMNS else None,
        lists=[(number, snapshot.rulebook.lists[number]) for number in table.lists],
        shares_steps=table.event in snapshot.shares_steps,
    )


def games_table(snapshot: Snapshot, event: int) -> pl.DataFrame:
    """The event's games, in the form that `import` reads."""
    record = snapshot.record
    theirs = replace(record, games=record.games[snapshot.event_games[event]], aliases=record.aliases.clear())
    table = games.games_table(theirs).with_columns(event=pl.lit(snapshot.event_rows[event][0]))
    return table.select(pl.col("date", "event", "round", "white", "black", "result").fill_null(""))
