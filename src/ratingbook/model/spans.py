"""The days over which each event's games were played."""

from typing import NamedTuple

import numpy as np
import polars as pl

from ratingbook.model.arrays import Flags, Ints, run_starts
from ratingbook.model.dates import LONG_AGO, NO_DAY
from ratingbook.model.results import Result

NO_ROW = np.iinfo(np.int64).max


class Spans(NamedTuple):
    """By event id. An event with no dated game has NO_DAY as `first` and LONG_AGO as `last`."""

    first: Ints
    last: Ints
    first_row: Ints  # of the games; NO_ROW for an event that has none


def spans(games: pl.DataFrame, events: int) -> Spans:
    """An event's days are those of its played games, if it has any, so later pairings do not put off its rating."""
    event, day = games["event"].to_numpy(), games["day"].to_numpy()
    played: Flags = games["result"].to_numpy() <= Result.WHITE_WINS.value
    runs = run_starts(event, day, played.view(np.int8))
    event, day, played = event[runs], day[runs], played[runs]
    has_played = np.zeros(events + 1, dtype=np.bool_)
    has_played[event[played]] = True
    counts = (played | ~has_played[event]) & (day != NO_DAY)
    found = Spans(
        np.full(events + 1, NO_DAY, np.int32), np.full(events + 1, LONG_AGO, np.int32), np.full(events + 1, NO_ROW)
    )
    np.minimum.at(found.first, event[counts], day[counts])
    np.maximum.at(found.last, event[counts], day[counts])
    np.minimum.at(found.first_row, event, runs)
    return found


def with_days(events: pl.DataFrame, found: Spans) -> pl.DataFrame:
    """Return rows of the events table with `start` and `end` widened to take in their games, or else NO_DAY."""
    ids = events["id"].to_numpy()
    last = np.maximum(found.last[ids], events["end"].fill_null(LONG_AGO).to_numpy())
    start = np.minimum(found.first[ids], events["start"].fill_null(NO_DAY).to_numpy())
    return events.with_columns(start=start, end=np.where(last == LONG_AGO, NO_DAY, last))
