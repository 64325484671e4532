"""A rulebook: what it declares, the order in which it rates games, and the pool that rates them."""

from collections.abc import Callable, Sequence
from typing import ClassVar, NamedTuple

import numpy as np

from ratingbook.model.arrays import Floats, Ints, in_order, look_up, stable_order
from ratingbook.model.dates import period_ends
from ratingbook.model.record import Record
from ratingbook.rulebooks.declarations import Declarations
from ratingbook.rulebooks.pool import Pool
from ratingbook.rulebooks.procedures import ByPeriod
from ratingbook.rulebooks.season import Games, Season

HeldOn = Callable[[str, Ints, Ints], Floats]
"""Takes a list's name, players and days, and returns the ratings held at the close of those days; NaN for none."""


class Order(NamedTuple):
    due: Ints
    """The day on which each game takes effect."""
    keys: Sequence[Ints]
    """Games are rated in order of these, then of entry. `due` never falls in that order."""
    by_time: bool = False
    """The time of day comes straight after the first key, which is then the day."""


class Rulebook(Declarations):
    """The base class of every rulebook. Its name, steps, lists, settings and the like are in `Declarations`."""

    performance_counts_first_ratings: ClassVar[bool] = False
    """In a performance, an opponent who was unrated counts at the first rating that they earned in that event."""

    def order(self, games: Games, record: Record, as_of: int | None) -> Order:
        """Return the day on which each game takes effect, and the keys that sort the games.

        They come in order of entry.
        """
        if self.rates_by_event():
            return event_by_event(games, record)
        if isinstance(self.steps, ByPeriod):
            # A period is rated whole, when it closes, so that nothing dated inside it can split it.
            return Order(period_ends(games.day, self.steps.period), [games.day, games.event, games.round])
        return game_by_game(games, games.event, games.round)

    def pool(self, season: Season) -> Pool:
        """The players as the roster leaves them, ready to be rated."""
        return Pool(self, season)

    def performance(self, opponents: Ints, half_points: Ints, games: Ints) -> Ints:
        """Return each player's performance, from the sum of their opponents' ratings and their score against them.

        It is the opponents' mean, plus 400 times wins less losses over games, with halves rounded up.
        """
        return (2 * (opponents + 400 * (half_points - games)) + games) // (2 * games)

    def performance_by_games(self, players: Ints, opponents: Floats, half_points: Ints, count: int) -> Floats | None:
        """Return the performances of `count` players, for rules that need each opponent. None means `performance`.

        The columns have a row for each side of each game. An opponent is NaN if the game is not to be counted.
        """
        return None

    def ratings_played_at(
        self, games: Games, record: Record, players: Ints, list_name: str, held_on: HeldOn
    ) -> Floats | None:
        """Return the rating at which one player of each game played it. None means the one held when it is rated."""
        return None


def game_by_game(games: Games, *keys: Ints) -> Order:
    """Order the games by date, then time of day, then these keys, then order of entry."""
    return Order(games.day, [games.day, *keys], by_time=True)


def event_by_event(games: Games, record: Record) -> Order:
    """Order the games by their event's end date, then its start date, then its order of entry."""
    start, end = (record.events[name].to_numpy() for name in ("start", "end"))
    if in_order(end, start):  # the usual case, in which an event's number is its rank
        return Order(look_up(end, games.event), [games.event])
    rank = np.empty(len(end), dtype=np.int32)
    rank[stable_order(end, start)] = np.arange(len(end))
    return Order(look_up(end, games.event), [look_up(rank, games.event)])
