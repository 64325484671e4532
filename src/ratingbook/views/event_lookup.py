"""Finds a book's events by name or id."""

import re
from contextlib import suppress

import polars as pl

from ratingbook.ledger.snapshot import Snapshot
from ratingbook.model import dates, names
from ratingbook.model.names import one_line
from ratingbook.model.problems import Refused
from ratingbook.model.state import State
from ratingbook.model.wording import quoted, some


def is_event_id(text: str) -> bool:
    return bool(re.fullmatch(r"#[0-9]{1,9}", text.strip()))


def events_called(snapshot: Snapshot, event: str | int) -> list[int]:
    """Return the record's numbers of the events with this name, with or without a section, or with this `#` id."""
    if isinstance(event, int) or is_event_id(event):
        return [snapshot.event_number(int(str(event).strip().removeprefix("#")))]
    events = snapshot.record.events.with_row_index("number")
    found = events.filter(_is_called(event))["number"].to_list()
    if not found and event.strip().isdecimal():
        return events_called(snapshot, int(event))
    return found


def _is_called(text: str) -> pl.Expr:
    wanted, name = names.plain_key(pl.lit(one_line(text))), pl.col("name")
    return (wanted != "") & ((names.plain_key(name) == wanted) | (names.plain_key(name + pl.col("section")) == wanted))


def known_events(snapshot: Snapshot, event: str | int) -> list[int]:
    """Return what `events_called` does, or raise Refused if the book has no such event."""
    if found := events_called(snapshot, event):
        return found
    raise Refused(f"the book has no event called {quoted(str(event))}", code="no-event")


def one_event(snapshot: Snapshot, event: str | int, with_sections: bool = True) -> list[int]:
    """Return the number of the one event that is meant or, `with_sections`, those of one tournament's sections."""
    found = known_events(snapshot, event)
    rows = snapshot.record.events[found]
    starts, ends = rows["start"].to_numpy(), rows["end"].to_numpy()
    if len(found) > 1 and (not with_sections or rows["section"].is_duplicated().any() or starts.max() > ends.min()):
        choices = [f"#{snapshot.event_ids[each]} ({_day_of(snapshot, each)})" for each in found]
        message = f"{len(found)} events are called {quoted(str(event))}; give one of {some(choices, 12)}"
        raise Refused(message, code="several-events")
    return found


def event_of_game(snapshot: Snapshot, game_id: int) -> int:
    """Return the id of the event that a game is in. A void game is in none."""
    for number in snapshot.record.games["event"].filter(pl.Series(snapshot.game_ids) == min(game_id, 2**31 - 1)):
        return int(snapshot.event_ids[number])
    raise Refused(f"the book has no game {game_id}", code="no-game")


def event_words(snapshot: Snapshot, sections: list[int]) -> str:
    record = snapshot.record
    title = record.event_title(sections[0]) if len(sections) == 1 else record.events["name"][sections[0]]
    return f"{title or 'the games'} of {_day_of(snapshot, sections[0])}"


def _day_of(snapshot: Snapshot, number: int) -> str:
    """Return an event's last day or, while it has no result, its first."""
    events = snapshot.record.events
    return dates.written(events["end"][number]) or dates.written(events["start"][number]) or "no date"


def games_of_event(snapshot: Snapshot, event: str | int, with_void: bool = False) -> tuple[str, pl.DataFrame]:
    """Return an event in words, and its rows of the table `games`. `with_void` finds a wholly void event too."""
    games = snapshot.state.live("games")
    if with_void and not _has_event(snapshot, event):
        snapshot = void_games(snapshot)
    sections = one_event(snapshot, event)
    theirs = games.filter(pl.col("event").is_in(snapshot.events["id"].gather(sections).implode()))
    return event_words(snapshot, sections), theirs if with_void else theirs.filter(~pl.col("void"))


def _has_event(snapshot: Snapshot, event: str | int) -> bool:
    with suppress(Refused):
        return bool(events_called(snapshot, event))
    return False


def void_games(snapshot: Snapshot) -> Snapshot:
    """Return a book that has the void games in place of the others."""
    state = snapshot.state
    flipped = {"games": state["games"].with_columns(~pl.col("void")), "adjustments": state["adjustments"].clear()}
    return Snapshot(snapshot.file, State(state.version, {**state.tables, **flipped}, state.past))
