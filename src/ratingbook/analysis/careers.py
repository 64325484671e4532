"""The unknowns of the fit: one strength for each player and month in which they played, called a knot."""

from typing import NamedTuple

import numpy as np

from ratingbook.model.arrays import Flags, Floats, Ints, run_starts, stable_order


class CareerMonths(NamedTuple):
    """The months in which each player played. Each is a knot, and knots are in order of player, then time."""

    player: Ints
    time: Ints
    debut: Flags
    games: Ints  # played at this knot
    white: Ints  # by game: a knot
    black: Ints
    sides: Ints  # in order of knot: a game's number for White's side of it, and that plus the games for Black's

    @classmethod
    def of(cls, white: Ints, black: Ints, time: Ints) -> "CareerMonths":
        player, time = np.concatenate([white, black]), np.tile(time, 2)
        order = stable_order(player, time)
        edges = run_starts(player[order], time[order])
        games = np.diff(edges, append=len(order))
        knot = np.empty(len(order), dtype=np.int32)
        knot[order] = np.repeat(np.arange(len(edges), dtype=np.int32), games)
        player, time = player[order[edges]], time[order[edges]]
        debut = np.diff(player, prepend=-1) != 0
        return cls(player, time, debut, games, knot[: len(white)], knot[len(white) :], order)

    @property
    def knots(self) -> int:
        return len(self.player)

    def firsts(self) -> Ints:
        """Return, for each knot, the first knot of the same player."""
        return np.maximum.accumulate(np.where(self.debut, np.arange(self.knots), 0))

    def lasts(self) -> Ints:
        """The last knot of each career."""
        return np.flatnonzero(np.roll(self.debut, -1))

    def pauses(self) -> Ints:
        """The time since the knot before; 0 at a debut."""
        return np.where(self.debut, 0, np.diff(self.time, prepend=0))

    def experience(self) -> Ints:
        """The games that the player had played before each knot."""
        before = np.cumsum(self.games) - self.games
        experience: Ints = before - before[self.firsts()]
        return experience

    def carried_over(self, earlier: "CareerMonths", values: Floats, otherwise: Floats) -> Floats:
        """For each knot, the value at the same player's latest knot so far in an earlier fit."""
        if not earlier.knots:
            return otherwise
        ours, theirs = ((each.player.astype(np.int64) << 32) + each.time for each in (self, earlier))
        at = np.maximum(np.searchsorted(theirs, ours, side="right") - 1, 0)
        return np.where(earlier.player[at] == self.player, values[at], otherwise)
