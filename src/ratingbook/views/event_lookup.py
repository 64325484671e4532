"""Finds a book's events by name or id."""

import re

import polars as pl

from ratingbook.ledger.rows import one_line
from ratingbook.ledger.snapshot import Snapshot
from ratingbook.model import names
from ratingbook.model.problems import Refused
from ratingbook.model.wording import quoted


def events_called(snapshot: Snapshot, event: str | int) -> list[int]:
    """Return the record's numbers of the events with this name, with or without a section, or with this `#` id."""
    if isinstance(event, int) or re.fullmatch(r"#[0-9]{1,9}", event.strip()):
        return [snapshot.event_number(int(str(event).strip().removeprefix("#")))]
    events = snapshot.record.events.with_row_index("number")
    found = events.filter(is_called(event))["number"].to_list()
    if not found and event.strip().isdecimal():
        return events_called(snapshot, int(event))
    return found


def is_called(text: str) -> pl.Expr:
    wanted, name = names.plain_key(pl.lit(one_line(text))), pl.col("name")
    return (wanted != "") & ((names.plain_key(name) == wanted) | (names.plain_key(name + pl.col("section")) == wanted))


def known_events(snapshot: Snapshot, event: str | int) -> list[int]:
    """Return what `events_called` does, or raise Refused if the book has no such event."""
    if found := events_called(snapshot, event):
        return found
    raise Refused(f"the book has no event called {quoted(str(event))}; `ratingbook events` lists them")
