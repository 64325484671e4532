"""Every step of every watched rating, as a table."""

import numpy as np
import polars as pl

from ratingbook.engine.rating_table import published
from ratingbook.engine.replay import Replay
from ratingbook.model.arrays import Floats, Ints
from ratingbook.rulebooks.notes import ADJUSTED, AFTER, BEFORE, CODE, DAY, FIRST_CODE, GAME, GAMES, STEP


def step_days(replay: Replay, steps: Floats) -> Ints:
    """Return the day on which each step took effect. `steps` are the notes that close them."""
    day, at, adjusted = steps[:, DAY].astype(np.int32), steps[:, GAME].astype(np.int64), steps[:, CODE] == ADJUSTED
    rated = (day == 0) & ~adjusted
    day[rated] = replay.season.due[at[rated]]
    day[adjusted] = np.array([each.day for each in replay.record.adjustments], dtype=np.int32)[at[adjusted]]
    return day


def history(replay: Replay) -> pl.DataFrame:
    """One row a player and step, in rating order. `number` is the player's number, and `event_number` the event's."""
    record, season = replay.record, replay.season
    steps = replay.notes[replay.notes[:, CODE] < FIRST_CODE]
    code, slot, at = steps[:, :3].astype(np.int64).T
    list_number, player = np.divmod(slot, max(len(record.players), 1))
    event = np.full(len(steps), -1, dtype=np.int32)
    ruled = steps[:, DAY] != 0  # a change by the rules themselves, on that day
    rated = (code == STEP) & ~ruled
    event[rated] = season.games.event[at[rated]]
    events = pl.Series(event).replace(-1, None)
    table = pl.DataFrame(
        {
            "player": record.players["name"].gather(player),
            "list": pl.Series(replay.rulebook.lists).gather(list_number),
            "date": pl.Series(step_days(replay, steps)).cast(pl.Date),
            "kind": pl.Series(["games", "adjustment", "rules"]).gather(np.where(ruled, 2, code)),
            "event": record.events["name"].gather(events),
            "section": record.events["section"].gather(events),
            "before": steps[:, BEFORE],
            "after": steps[:, AFTER],
            "games": steps[:, GAMES].astype(np.int32),
        },
        nan_to_null=True,
    )
    return table.with_columns(
        change=pl.col("after") - pl.col("before"),
        rating=published(pl.col("after"), replay.rulebook),
        number=player.astype(np.int32),
        event_number=events,
    )
