"""A rulebook: what it declares, the order in which it rates games, and the pool that rates them."""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from ratingbook.model.arrays import Ints, in_order, look_up, stable_order
from ratingbook.model.record import Record
from ratingbook.rulebooks.declarations import Declarations
from ratingbook.rulebooks.kernel import Games
from ratingbook.rulebooks.pool import Pool, Season


class Order(NamedTuple):
    due: Ints
    """The day on which each game takes effect."""
    keys: Sequence[Ints]
    """Games are rated in order of these, then of entry. `due` never falls in that order."""
    by_time: bool = False
    """The time of day comes straight after the first key, which is then the day."""


class Rulebook(Declarations, ABC):
    """The base class of every rulebook. Its name, lists, settings, classes and the like are in `Declarations`."""

    @abstractmethod
    def order(self, games: Games, record: Record, as_of: int | None) -> Order:
        """Return the day on which each game takes effect, and the keys that sort the games.

        They come in order of entry.
        """

    @abstractmethod
    def pool(self, season: Season) -> Pool:
        """The players as the roster leaves them, ready to be rated."""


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
