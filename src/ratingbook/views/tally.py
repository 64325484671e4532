"""Each player's games, points and performance over some of a record's games, for standings and season tables."""

import numpy as np
import polars as pl

from ratingbook.engine.list_history import ListHistory
from ratingbook.model.arrays import Floats, Ints
from ratingbook.model.points import Points
from ratingbook.model.record import NOBODY, Record
from ratingbook.model.results import HALF_POINT_BYE, SIDES_SWAPPED, Result
from ratingbook.rulebooks.rulebook import Rulebook

# What a row of the record is to one of its players. All but the last are a Result, with that player as White.
LOSS, DRAW, WIN, UNPLAYED_WIN, UNPLAYED_LOSS, DOUBLE_FORFEIT, OPEN, HALF_BYE = range(8)
_SWAPPED = np.array(SIDES_SWAPPED, dtype=np.int8)


class Sides:
    """These rows of the record's games, each taken twice: first all of them for White, and then all for Black."""

    def __init__(self, record: Record, rows: Ints, history: ListHistory) -> None:
        white, black, result = (record.games[name].to_numpy()[rows] for name in ("white", "black", "result"))
        self.rows, self.history, self.players = rows, history, len(record.players)
        self.player, self.opponent = np.r_[white, black], np.r_[black, white]
        self.outcome: Ints = np.r_[result, _SWAPPED[result]]
        if len(byes := np.flatnonzero(self.opponent == NOBODY)):
            is_half = np.array([each == HALF_POINT_BYE for each in record.terminations])
            self.outcome[byes[is_half[record.games["termination"].to_numpy()[rows[byes % len(rows)]]]]] = HALF_BYE
            # A pairing with nobody is no game to come.
            self.outcome[byes[self.outcome[byes] == Result.PENDING]] = UNPLAYED_LOSS

    def ratings(self, first: str = "white", second: str = "black") -> Floats:
        """Return the rating at which each side played."""
        return np.concatenate([self.history.played_at(side, self.rows) for side in (first, second)])

    def opponents_ratings(self) -> Floats:
        return self.ratings("black", "white")


def worth(points: Points) -> Floats:
    """Return the points for each outcome. Only a game that was played earns the points for a loss."""
    return np.array([points.loss, points.draw, points.win, points.win, 0, 0, 0, points.draw], dtype=np.float64)


def tally(sides: Sides, points: Points, rulebook: Rulebook) -> pl.DataFrame:
    """Return a row for each player, in order of `number`.

    It has `games`, `wins`, `draws`, `losses`, `points`, `remaining`, `performance` and `performance_games`, which
    counts the games against opponents who had a rating. Byes and forfeits count in `points` alone.
    """
    seats, kinds = sides.players + 1, HALF_BYE + 1  # the first seat is nobody's
    cell = np.multiply(sides.player, kinds, dtype=np.intp)
    cell += sides.outcome + kinds
    counts = np.bincount(cell, minlength=seats * kinds).reshape(seats, kinds)
    ratings = sides.opponents_ratings()
    left_out = np.flatnonzero(np.isnan(ratings) | (sides.outcome > WIN))
    ratings[left_out] = 0
    present = np.flatnonzero(counts[1:].any(axis=1)) + 1
    rated = (counts - np.bincount(cell[left_out], minlength=seats * kinds).reshape(seats, kinds))[present]
    opponents = np.bincount(cell, ratings, seats * kinds).reshape(seats, kinds)[present].sum(axis=1).astype(np.int64)
    counts = counts[present]
    rated_games = rated.sum(axis=1)
    performance = rulebook.performance(opponents, 2 * rated[:, WIN] + rated[:, DRAW], np.maximum(rated_games, 1))
    table = pl.DataFrame(
        {
            "number": present - 1,
            "games": counts[:, : WIN + 1].sum(axis=1),
            "wins": counts[:, WIN],
            "draws": counts[:, DRAW],
            "losses": counts[:, LOSS],
            # Rounded, so that equal scores in tenths of a point are equal numbers.
            "points": (counts * worth(points)).sum(axis=1).round(2),
            "remaining": counts[:, OPEN],
            "performance": whole_ratings(np.where(rated_games > 0, performance, np.nan)),
            "performance_games": rated_games,
        }
    )
    return table.cast({pl.Int64: pl.Int32})


def whole_ratings(ratings: Floats) -> pl.Series:
    return pl.Series(ratings, nan_to_null=True).cast(pl.Int32)
