"""What the analysis learns from: the rated games by month, and the ratings that players brought with them."""

from typing import NamedTuple

import numpy as np
import polars as pl

from ratingbook.model.arrays import Flags, Floats, Ints, stable_order
from ratingbook.model.dates import NO_DAY, Precision
from ratingbook.model.months import month_of
from ratingbook.model.record import Record

USUAL_START = 1500.0


class Evidence(NamedTuple):
    """Games in order of date. One with a partial date comes at the end of its month or year, when it is surely over."""

    white: Ints
    black: Ints
    score: Floats  # White's
    day: Ints
    month: Ints  # the middle of the year if only that is known
    month_known: Flags
    row: Ints  # in the record
    brought: Floats  # by player: the roster's rating, or NaN
    centre: float  # the rating from which the fit measures: the start, else the mean of the first roster ratings

    @classmethod
    def of(cls, record: Record, list_name: str | None = None, start: float | None = None) -> "Evidence":
        """Gather a record's rated games, and the roster's ratings on the list `list_name`."""
        games = record.games
        day = games["day"].to_numpy()
        rows = np.flatnonzero(record.played_and_rated() & (day != NO_DAY))
        rows = rows[stable_order(day[rows])]
        white, black, result, day, precision, event = (
            games[name].to_numpy()[rows] for name in ("white", "black", "result", "day", "precision", "event")
        )
        month = month_of(day)
        within_month = month_of(record.events["start"].to_numpy())[event] == month
        known = (precision <= Precision.MONTH) | ((precision == Precision.EVENT) & within_month)
        month = np.where(precision == Precision.YEAR, month - month % 12 + 6, month)
        starts = opening_roster(record).filter(pl.col("list") == (list_name or ""))
        brought = np.full(len(record.players), np.nan)
        brought[starts["player"].to_numpy()] = starts["rating"].to_numpy()
        if start is None:
            # Only the first month's players count, as who joins later is not yet known.
            opening = brought[np.union1d(*(side[month == month[:1].sum()] for side in (white, black)))]
            start = USUAL_START if np.isnan(opening).all() else float(np.nanmean(opening))
        return cls(white, black, result / 2, day, month, known, rows, brought, start)

    def before(self, day: int) -> "Evidence":
        stop = int(np.searchsorted(self.day, day))
        return self._replace(**{name: getattr(self, name)[:stop] for name in self._fields[:-2]})

    @property
    def players(self) -> int:
        return len(self.brought)

    def games_each(self) -> Ints:
        return np.bincount(self.white, minlength=self.players) + np.bincount(self.black, minlength=self.players)


def opening_roster(record: Record) -> pl.DataFrame:
    """The roster without the ratings that already include some of the record's games, and so know their results."""
    starts = record.starts
    if starts["as_of"].null_count() == len(starts):
        return starts
    games = record.games.select("white", "black", "day").filter(record.played_and_rated())
    debut = np.full(len(record.players), NO_DAY, dtype=np.int32)
    for side in ("white", "black"):
        np.minimum.at(debut, games[side].to_numpy(), games["day"].to_numpy())
    return starts.filter((pl.col("as_of") < pl.Series(debut[starts["player"].to_numpy()])).fill_null(True))
