"""What a comparison keeps of a replay: the ratings, and which games and adjustments went into them."""

from collections.abc import Sequence
from math import isnan
from typing import NamedTuple

import numpy as np

from ratingbook.engine.replay import Replay, Watch
from ratingbook.ledger.snapshot import Snapshot
from ratingbook.model.arrays import Flags, Ints
from ratingbook.model.record import NOBODY


class ExactRating(NamedTuple):
    value: float | None = None  # None if unrated
    games: int = 0


class Outcome:
    """The result of one replay, by the book's ids, so that it can be compared with a replay of another version."""

    def __init__(self, snapshot: Snapshot, replay: Replay, public: bool = False) -> None:
        """If `public` is true, a rating that would give away a birth date counts as no rating."""
        self.day, self.lists, self._player_ids = replay.as_of, replay.rulebook.lists, snapshot.player_ids
        self.rounds_down = replay.rulebook.rounds_down
        pool, shape = replay.pool, (len(self.lists), len(snapshot.player_ids))
        exact = pool.held.rating[: shape[0] * shape[1]].copy()
        if public:
            exact[pool.private_ratings[: len(exact)]] = np.nan
        self._exact, self._games = exact.reshape(shape), pool.held.games[: len(exact)].copy().reshape(shape)
        self.rated_games = flags_by_id(snapshot, rated_game_ids(snapshot, replay))
        # A prize takes effect with the event in which it was won, whatever its own date.
        adjustments = replay.record.adjustments
        prize_events = [each.event for each in adjustments if each.event is not None]
        rated = set(np.intersect1d(prize_events, replay.season.games.event).tolist()) if prize_events else set()
        applied = [each.day <= self.day if each.event is None else each.event in rated for each in adjustments]
        self.applied_adjustments: Ints = snapshot.adjustments["id"].to_numpy()[np.array(applied, dtype=np.bool_)]

    def ratings(self, player_ids: Sequence[int]) -> dict[str, ExactRating]:
        """Return a rating for each list on which one of these players has one. The first such player's is taken."""
        found: dict[str, ExactRating] = {}
        for player in player_ids:
            number = self._player_ids.searchsorted(np.int32(player))
            if player in self._player_ids[number : number + 1]:
                for name, exact, games in zip(self.lists, self._exact[:, number], self._games[:, number], strict=True):
                    if not isnan(exact):
                        found.setdefault(name, ExactRating(float(exact), int(games)))
        return found


def for_players(snapshot: Snapshot, player_ids: Sequence[int] | None, watched: Sequence[int] = ()) -> Watch:
    """Return the Watch of a replay that need rate only these players. None stands for everyone."""
    if player_ids is None:
        return Watch()
    numbers = [int(snapshot.numbers[each]) for each in player_ids if each < len(snapshot.numbers)]
    return Watch(watched, working=False, only=[each for each in numbers if each != NOBODY])


def rated_game_ids(snapshot: Snapshot, replay: Replay) -> Ints:
    """Return the ids of the games that reached the rulebook, in the order in which they were rated."""
    season = replay.season
    return snapshot.game_ids[: len(season.due)] if season.order is None else snapshot.game_ids[season.order]


def flags_by_id(snapshot: Snapshot, game_ids: Ints) -> Flags:
    """Return an array that is indexed by game id, and is true for these games."""
    flags = np.zeros(len(snapshot.state["games"]) + 1, dtype=np.bool_)
    flags[game_ids] = True
    return flags


def list_now(name: str, lists_then: Sequence[str], lists_now: Sequence[str]) -> str:
    """Return what a list is called after a change of rulebook. The first list stays the first, under any name."""
    return lists_now[0] if name == lists_then[0] else name
