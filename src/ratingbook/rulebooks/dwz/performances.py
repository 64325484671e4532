"""The performance Rh for standings and season tables: `steps.performance`, for all the players of a table at once."""

import numpy as np

from ratingbook.rulebooks.dwz.tables import CERTAIN_FROM, HAIR, laid_out
from ratingbook.rulebooks.dwz.variables import FEWEST_GAMES, MOST_ROUNDS
from ratingbook.rulebooks.interface import Floats, Ints


def performances(players: Ints, opponents: Floats, half_points: Ints, count: int) -> Floats:
    """3.6.1 and 3.6.2: return each player's Rh, or NaN with fewer than five games or no points."""
    curve, differences = np.asarray(laid_out().expected), np.asarray(laid_out().difference)

    def difference_for(shares: Floats) -> Ints:
        found: Ints = differences[np.clip(np.floor(1000 * shares + 0.5 + HAIR), 0, 1000).astype(np.intp)]
        return found

    counted = ~np.isnan(opponents)
    players, ratings = players[counted], opponents[counted].astype(np.int64)
    games, score = np.bincount(players, minlength=count), np.bincount(players, half_points[counted], count) / 2
    has_one, perfect = (games >= FEWEST_GAMES) & (score > 0), score == games
    mean = np.floor(np.bincount(players, ratings, count) / np.maximum(games, 1) + 0.5).astype(np.int64)
    # A player who won every game gets an imaginary draw.
    players, ratings = np.r_[players, np.flatnonzero(perfect)], np.r_[ratings, mean[perfect]]
    games, score = games + perfect, score + perfect / 2
    found, moving = mean + difference_for(score / games), has_one
    for _ in range(MOST_ROUNDS):
        if not moving.any():
            break
        players, ratings = players[moving[players]], ratings[moving[players]]
        gaps = np.clip(found[players] - ratings, -CERTAIN_FROM, CERTAIN_FROM)
        steps = moving * difference_for(0.5 + (score - np.bincount(players, curve[gaps + CERTAIN_FROM], count)) / games)
        found, moving = found + steps, steps != 0
    return np.where(has_one, found, np.nan)
