"""Who has left. A player who plays a game after the day of leaving is back from the day of that game."""

import numpy as np
import polars as pl

from ratingbook.model.arrays import Ints
from ratingbook.model.dates import LONG_AGO
from ratingbook.model.fields import LEFT, YES
from ratingbook.model.people import People
from ratingbook.model.record import IS_PLAYED


def last_games(people: People, games: pl.DataFrame) -> Ints:
    """Return, by player id, the day of the last of these games that they played, or LONG_AGO."""
    played, last = games.filter(IS_PLAYED), np.full(len(people.kept), LONG_AGO, dtype=np.int32)
    for side in ("white", "black"):
        np.maximum.at(last, people.of_alias[played[side].to_numpy()], played["day"].to_numpy())
    return last


def days_of_leaving(people: People, games: pl.DataFrame, players: Ints, day: int) -> pl.Series:
    """Return the day on which each player left, or null for those who are members on `day`."""
    found = people.fields.in_force(LEFT, players, day)
    left = found.select(pl.when(pl.col("value") == YES).then("day").alias(LEFT)).to_series()
    if not left.count():
        return left
    since = games.filter(pl.col("day").is_between(left.min(), day))
    return pl.select(pl.when(left >= pl.Series(last_games(people, since)[players])).then(left)).to_series()
