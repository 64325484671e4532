"""Each player's games, points and performance over some of a record's games, for standings and season tables."""

from typing import NamedTuple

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
        self.player, self.opponent = np.concatenate([white, black]), np.concatenate([black, white])
        self.outcome: Ints = np.concatenate([result, _SWAPPED[result]])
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

    def opponents_new_ratings(self) -> Floats:
        steps = (self.history.games[name].to_numpy()[self.rows] for name in ("black_step", "white_step"))
        return self.history.after(np.concatenate(list(steps)))


def worth(points: Points) -> Floats:
    """Return the points for each outcome. Only a game that was played earns the points for a loss."""
    return np.array([points.loss, points.draw, points.win, points.win, 0, 0, 0, points.draw], dtype=np.float64)


class Tally(NamedTuple):
    """Columns with a row for each player, in order of `number`. Byes and forfeits count in `points` alone."""

    number: Ints
    games: Ints
    wins: Ints
    draws: Ints
    losses: Ints
    points: Floats
    remaining: Ints
    performance: Floats
    """NaN for one who met no rated opponent."""
    performance_games: Ints
    """The games against opponents who had a rating."""

    def table(self) -> pl.DataFrame:
        return pl.DataFrame(self._asdict() | {"performance": ratings_column(self.performance)})


def tally(sides: Sides, points: Points, rulebook: Rulebook) -> Tally:
    # One event has few of a large book's players, and a season has too many games to sort.
    if len(sides.player) < sides.players:
        numbers, seat = np.unique(sides.player, return_inverse=True)
    else:
        numbers, seat = np.arange(NOBODY, sides.players), sides.player - NOBODY
    kinds = HALF_BYE + 1
    cell = np.multiply(seat, kinds, dtype=np.intp)
    cell += sides.outcome

    def by_outcome(cells: Ints, weights: Floats | None = None) -> np.ndarray:
        return np.bincount(cells, weights, len(numbers) * kinds).reshape(-1, kinds)

    counts, ratings = by_outcome(cell), sides.opponents_ratings()
    if rulebook.performance_counts_first_ratings:
        ratings = np.where(np.isnan(ratings), sides.opponents_new_ratings(), ratings)
    left_out = np.flatnonzero(np.isnan(ratings) | (sides.outcome > WIN))
    ratings[left_out] = np.nan
    by_games = rulebook.performance_by_games(seat, ratings, sides.outcome, len(numbers))
    ratings[left_out] = 0
    present = np.flatnonzero(counts.any(axis=1) & (numbers != NOBODY))
    rated = (counts - by_outcome(cell[left_out]))[present]
    opponents = by_outcome(cell, ratings)[present].sum(axis=1).astype(np.int64)
    counts, rated_games = counts[present].astype(np.int32), rated.sum(axis=1)
    performance = rulebook.performance(opponents, 2 * rated[:, WIN] + rated[:, DRAW], np.maximum(rated_games, 1))
    return Tally(
        number=numbers[present].astype(np.int32),
        games=counts[:, : WIN + 1].sum(axis=1, dtype=np.int32),
        wins=counts[:, WIN],
        draws=counts[:, DRAW],
        losses=counts[:, LOSS],
        # Rounded, so that equal scores in tenths of a point are equal numbers.
        points=(counts * worth(points)).sum(axis=1).round(2),
        remaining=counts[:, OPEN],
        performance=np.where(rated_games > 0, performance, np.nan) if by_games is None else by_games[present],
        performance_games=rated_games.astype(np.int32),
    )


def ratings_column(ratings: Floats) -> pl.Series:
    return pl.Series(ratings, nan_to_null=True).cast(pl.Int32)
