"""Finding an event by its name or id, and withdrawing its games."""

import numpy as np
import polars as pl

from ratingbook.ledger.snapshot import Snapshot
from ratingbook.model import dates
from ratingbook.model.problems import Refused
from ratingbook.model.wording import quoted, some
from ratingbook.office.bookwork.work import Work
from ratingbook.views.event_lookup import events_called, is_called, known_events


def one_event(snapshot: Snapshot, event: str | int) -> list[int]:
    """The sections of one edition."""
    found = known_events(snapshot, event)
    record = snapshot.record
    rows = record.events[found]
    starts, ends = rows["start"].to_numpy(), rows["end"].to_numpy()
    if rows["section"].is_duplicated().any() or starts.max() > ends.min():
        choices = [f"#{snapshot.event_ids[each]} ({dates.written(end)})" for each, end in zip(found, ends, strict=True)]
        raise Refused(f"{len(found)} events are called {quoted(str(event))}; give one of {some(choices, 12)}")
    return found


def games_of_event(snapshot: Snapshot, event: str | int) -> tuple[str, pl.Series]:
    found, record = one_event(snapshot, event), snapshot.record
    title = record.event_title(found[0]) if len(found) == 1 else record.events["name"][found[0]]
    title = f"{title or 'the games'} of {dates.written(record.events['end'][found[0]]) or 'no date'}"
    return title, pl.Series(np.sort(snapshot.game_ids[np.isin(record.games["event"].to_numpy(), found)]))


def set_aside(work: Work, event: str | int) -> pl.Series:
    """Void an event that a file replaces. Returns its games, with any that were void before."""
    state = work.draft.state
    headings = state["headings"].filter(is_called(str(event)))["id"]
    void = state.live("games").filter("void", pl.col("heading").is_in(headings.implode()))["id"]
    if len(void) and not events_called(work.before, event):
        return void
    _, ids = games_of_event(work.before, event)
    void_games(work, ids)
    work.counts["replaced"] = len(ids)
    return pl.concat([ids, void])


def void_games(work: Work, ids: pl.Series | list[int]) -> None:
    # The game's own form is untouched, so it still stands for its source's report.
    work.draft.put("games", work.draft.state.rows("games", ids).with_columns(void=True))
