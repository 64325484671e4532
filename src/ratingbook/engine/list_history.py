"""The past of one rating list: what each player held on any day, and the ratings at which each game was played.

It is all whole numbers in columns, so that a large book can keep it in its cache and need no replay to read it.
"""

from dataclasses import dataclass

import numpy as np
import polars as pl

from ratingbook.engine.history import step_days
from ratingbook.engine.replay import Replay
from ratingbook.model.arrays import Floats, Ints, stable_order
from ratingbook.model.dates import LONG_AGO
from ratingbook.model.record import NOBODY, whole_ratings
from ratingbook.rulebooks.notes import AFTER, BEFORE, CODE, DAY, FIRST_CODE, GAME, SLOT, STEP

NO_STEP = -1
_UNRATED = -(2**15)


@dataclass(frozen=True)
class ListHistory:
    """Players are known by their number in the record, and games by their row. NaN stands for no rating."""

    steps: pl.DataFrame
    """`key` and `rating`, by player and then in rating order. A roster's rating is a step of long ago."""
    games: pl.DataFrame
    """`white` and `black`, the ratings; `white_step` and `black_step`, the rows of `steps` that rated the game."""

    def held_on(self, players: Ints, days: Ints | int) -> Floats:
        """Return the ratings that these players held at the close of these days."""
        keys = self.steps["key"].to_numpy()
        if not len(keys):
            return np.full(len(players), np.nan)
        found = keys.searchsorted(_key(players, days), side="right") - 1
        is_theirs = keys[found] >= _key(players, LONG_AGO)
        return self.after(np.where(is_theirs, found, NO_STEP))

    def after(self, steps: Ints) -> Floats:
        """Return the rating after each of these steps."""
        ratings, taken = np.full(len(steps), np.nan), steps != NO_STEP
        ratings[taken] = _unpacked(self.steps["rating"].to_numpy()[steps[taken]])
        return ratings

    def played_at(self, side: str, rows: Ints) -> Floats:
        """Return the ratings at which "white" or "black" played these games."""
        return _unpacked(self.games[side].to_numpy()[rows])


def list_history(replay: Replay, list_name: str) -> ListHistory:
    """The replay must have watched everybody. A rating that is blank in its notes is blank here."""
    record, season, rulebook = replay.record, replay.season, replay.rulebook
    notes, steps = _steps(replay, list_name)
    history = ListHistory(steps, pl.DataFrame())
    rows = np.arange(len(season.due)) if season.order is None else season.order
    on_list = replay.pool.on_list(rulebook.lists.index(list_name))
    rated = np.flatnonzero(on_list & (replay.pool.skipped == 0))

    def held_on(name: str, players: Ints, days: Ints) -> Floats:
        theirs = history if name == list_name else ListHistory(_steps(replay, name)[1], pl.DataFrame())
        return theirs.held_on(players, days)

    columns: dict[str, pl.Series] = {}
    for side in ("white", "black"):
        players, in_order = record.games[side].to_numpy(), getattr(season.games, side)
        step, rating = np.full(len(players), NO_STEP, dtype=np.int32), np.full(len(players), np.nan)
        step[rows[rated]] = _steps_of_games(replay, notes, in_order[rated], rated)
        taken = np.flatnonzero(step != NO_STEP)
        rating[taken] = notes["before"].to_numpy()[step[taken]]
        if (own := rulebook.ratings_played_at(season.games, record, in_order, list_name, held_on)) is not None:
            rating[rows[rated]] = own[rated]
        rest = np.flatnonzero((step == NO_STEP) & (players != NOBODY))
        rating[rest] = history.held_on(players[rest], record.games["day"].to_numpy()[rest] - 1)
        columns |= {side: _packed(rating, rulebook.rounds_down), f"{side}_step": pl.Series(step)}
    return ListHistory(steps, pl.DataFrame(columns))


def _steps(replay: Replay, list_name: str) -> tuple[pl.DataFrame, pl.DataFrame]:
    """Return two tables with a row for each step: its `player`, `game` and `before`; and `ListHistory.steps`."""
    notes, players = replay.notes, len(replay.record.players)
    first = replay.rulebook.lists.index(list_name) * players
    slots, roster = notes[:, SLOT].astype(np.int32) - first, replay.pool.roster_slots - first
    is_step, listed = (
        (notes[:, CODE] < FIRST_CODE) & (slots >= 0) & (slots < players),
        (roster >= 0) & (roster < players),
    )
    notes, opening = notes if is_step.all() else notes[is_step], replay.opening[listed]
    player = np.r_[roster[listed], slots[is_step]]
    order = stable_order(player)

    def column(of_roster: float | Floats, of_notes: np.ndarray) -> np.ndarray:
        return np.concatenate([np.full(len(opening), of_roster, dtype=of_notes.dtype), of_notes])[order]

    game = np.where((notes[:, CODE] == STEP) & (notes[:, DAY] == 0), notes[:, GAME], -1).astype(np.int32)
    about = {"player": player[order], "game": column(-1, game), "before": column(np.nan, notes[:, BEFORE])}
    key = _key(about["player"], column(LONG_AGO, step_days(replay, notes)))
    rating = _packed(column(opening, notes[:, AFTER]), replay.rulebook.rounds_down)
    return pl.DataFrame(about), pl.DataFrame({"key": key, "rating": rating})


def _steps_of_games(replay: Replay, steps: pl.DataFrame, players: Ints, games: Ints) -> Ints:
    """Return the step in which each of these games was rated for its player. Games are by place in rating order.

    A step names one of its games. So a game's step is the player's next or the one before, whichever is due on the
    game's day. If both are, it is the one for the game's event.
    """
    rows = np.flatnonzero(steps["game"].to_numpy() >= 0)
    found = np.full(len(games), NO_STEP, dtype=np.int32)
    if not len(rows):
        return found
    player, named = (steps[name].to_numpy()[rows] for name in ("player", "game"))
    due, event = replay.season.due, replay.season.games.event
    order = stable_order(players)  # a search is several times quicker when it asks in order
    players, games = players[order], games[order]
    following = _key(player, named).searchsorted(_key(players, games))
    later, earlier = np.minimum(following, len(rows) - 1), np.maximum(following - 1, 0)
    later_fits, earlier_fits = ((player[at] == players) & (due[named[at]] == due[games]) for at in (later, earlier))
    later_fits &= (event[named[later]] == event[games]) | ~(earlier_fits & (event[named[earlier]] == event[games]))
    found[order] = np.where(later_fits, rows[later], np.where(earlier_fits, rows[earlier], NO_STEP))
    return found


def _key(players: Ints, within: Ints | int) -> Ints:
    """Return numbers that sort by player, and then by a day or a game."""
    return (players.astype(np.int64) << 32) + within


def _packed(ratings: Floats, down: bool) -> pl.Series:
    whole = whole_ratings(ratings, down)
    return pl.Series(np.where(np.isnan(whole), _UNRATED, whole).astype(np.int32)).shrink_dtype()


def _unpacked(ratings: Ints) -> Floats:
    unpacked = ratings.astype(np.float64)
    unpacked[unpacked == _UNRATED] = np.nan
    return unpacked
