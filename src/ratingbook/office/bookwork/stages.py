"""The way from a published list to the book as it stands, in stages, as one player sees it."""

from collections import defaultdict
from collections.abc import Callable, Iterator
from functools import partial
from typing import NamedTuple

import numpy as np
import polars as pl

from ratingbook.engine.replay import Replay
from ratingbook.ledger.snapshot import Snapshot
from ratingbook.ledger.state import State
from ratingbook.model.arrays import Ints, run_starts, stable_order
from ratingbook.model.results import Result
from ratingbook.views.since import ADJUSTMENT, KNOCK_ON, NEW_GAMES, OWN_CORRECTION, RECALCULATION, SETTINGS

_NO_GAMES = np.zeros(0, dtype=np.int32)
_PLAYED = Result.WHITE_WINS.value
_OF_PLAYERS = ("adjustments", "starts", "players")


class Stage(NamedTuple):
    """A change, or the part of one that is of one kind."""

    change: int | None
    kind: str
    state: Callable[[], State]  # the book once this stage is done
    games: Ints | None = None
    """If the stage only enters games or their results: the ids of those, before whose events it moves nothing."""
    day: int | None = None
    """If it only enters one adjustment: the day of that."""


class _Writes(NamedTuple):
    """A table's rows from a run of changes."""

    added: pl.DataFrame
    revised: pl.DataFrame
    was: pl.DataFrame  # the row that each of `revised` replaced


def _writes(state: State, table: str, after: int) -> _Writes:
    now, past, later = state[table], state.past[table], pl.col("change") > after
    recent = now.filter(now["change"] > after)
    if recent.is_empty() or past.is_empty():
        return _Writes(recent, recent.clear(), recent.clear())
    has_past = recent["id"].is_in(past["id"].implode())
    history = pl.concat([past, recent.filter(has_past)]).sort("id", "change")
    follows = pl.col("id") == pl.col("id").shift(1, fill_value=0)
    at = history.select((follows & later).arg_true()).to_series()
    return _Writes(pl.concat([history.filter(later, ~follows), recent.filter(~has_past)]), history[at], history[at - 1])


def _ids_by_change(*tables: pl.DataFrame) -> defaultdict[int, Ints]:
    changes, ids = (np.concatenate([rows[name].to_numpy() for rows in tables]) for name in ("change", "id"))
    order = stable_order(changes)
    starts = run_starts(changes[order])
    parts = zip(changes[order[starts]].tolist(), np.split(ids[order], starts[1:]), strict=False)
    return defaultdict(lambda: _NO_GAMES, parts)


def _changes(rows: pl.DataFrame, which: pl.Series) -> set[int]:
    return set(rows["change"].filter(which).unique())


class Viewpoint:
    """Tells the rows that concern one player from the rest."""

    def __init__(self, now: Snapshot, player: int) -> None:
        self.state = now.state
        is_person, is_alias = now.people.kept == player, now.people.of_alias == player
        self._pointers = {
            "games": (is_alias, ("white", "black")),
            "adjustments": (is_person, ("player",)),
            "starts": (is_person, ("player",)),
            "players": (is_person, ("id", "merged_into")),
        }

    def _theirs(self, table: str, *versions: pl.DataFrame) -> pl.Series:
        """Whether each row concerns the player in any of its versions."""
        flags, columns = self._pointers[table]
        return pl.Series(
            np.any([flags[rows[name].fill_null(0).to_numpy()] for rows in versions for name in columns], 0)
        )

    def waiting(self, then: Snapshot, replay: Replay, day: int) -> Iterator[Stage]:
        """What was in the book when the list was issued, but fell due after its closing day."""
        state, season = then.state, replay.season
        due = np.zeros(len(then.game_ids), dtype=np.bool_)
        due[slice(len(season.due)) if season.order is None else season.order] = True
        games = state.rows("games", then.game_ids[~due & then.record.played_and_rated()])
        # A prize acts on its event, so it waits only if that does.
        acts_later = [
            each.day > day if each.event is None else each.event not in season.games.event
            for each in then.record.adjustments
        ]
        adjustments = then.adjustments.filter(pl.Series(acts_later, dtype=pl.Boolean))

        def up_to(games_by: int, adjustments_by: int) -> State:
            held_back = state
            for table, rows, change in (("games", games, games_by), ("adjustments", adjustments, adjustments_by)):
                held_back = held_back.with_rows(table, rows.filter(pl.col("change") > change).with_columns(gone=True))
            return held_back

        yield Stage(None, RECALCULATION, partial(up_to, 0, 0))
        entered, adjusted = _ids_by_change(games), set(adjustments["change"])
        own = _changes(games, self._theirs("games", games))
        own_adjusted = _changes(adjustments, self._theirs("adjustments", adjustments))
        for change in sorted({*entered, *adjusted}):
            if change in entered:
                kind = NEW_GAMES if change in own else KNOCK_ON
                yield Stage(change, kind, partial(up_to, change, change - 1), entered[change])
            if change in adjusted:
                yield Stage(change, ADJUSTMENT if change in own_adjusted else KNOCK_ON, partial(up_to, change, change))

    def later(self, version: int) -> Iterator[Stage]:
        """Within one change: new games, the player's own games, everyone else's, and the player's adjustments."""
        writes = {table: _writes(self.state, table, version) for table in (*self._pointers, "settings")}
        added, revised, was = writes["games"]
        own, was_pending = self._theirs("games", revised, was), was["result"] == Result.PENDING.value
        arrives = (was_pending | own & (was["result"] > _PLAYED)) & (revised["result"] <= _PLAYED)
        arrivals, corrected = (
            _ids_by_change(added, revised.filter(arrives)),
            _ids_by_change(revised.filter(own & ~arrives)),
        )
        with_new = _changes(added, self._theirs("games", added)) | _changes(revised, own & arrives)
        # Where the player has new games, other people's, and the newcomers, come with those.
        others = _changes(revised, ~own & ~arrives) | (set(arrivals) - with_new)
        adjusted: set[int] = set()
        for table in _OF_PLAYERS:
            new, changed, before = writes[table]
            for rows, theirs, apart in (
                (new, self._theirs(table, new), set() if table == "adjustments" else with_new),
                (changed, self._theirs(table, changed, before), set()),
            ):
                adjusted |= _changes(rows, theirs) - apart
                others |= _changes(rows, ~theirs) - apart
        _, players, before = writes["players"]
        merging = self._theirs("players", players, before) & players["merged_into"].ne_missing(before["merged_into"])
        merged = _changes(players, merging)
        settings = pl.concat(writes["settings"][:2])
        reset = _changes(settings, settings["name"].str.contains(r"^(start|set\.)"))
        far_reaching, touched = self._far_reaching(writes) | reset, _ids_by_change(added, revised)
        rulings = writes["adjustments"].added
        alone = rulings.filter(pl.col("change").is_unique(), pl.col("kind") != "prize")  # a prize acts on its event
        ruled_on = dict(alone.select("change", "day").iter_rows())
        far_reaching |= set(rulings["change"]) - (set(ruled_on) - set(touched))

        for change in range(version + 1, self.state.version + 1):
            parts = {NEW_GAMES: with_new, OWN_CORRECTION: corrected, KNOCK_ON: others, ADJUSTMENT: adjusted}
            kinds = [kind for kind, changes in parts.items() if change in changes] or [KNOCK_ON]
            kinds = [SETTINGS] if change in reset else [OWN_CORRECTION] if change in merged else kinds
            for kind in kinds[:-1]:
                new_games = arrivals[change] if NEW_GAMES in kinds else _NO_GAMES
                own_games = corrected.get(change, _NO_GAMES) if kind != NEW_GAMES else _NO_GAMES
                yield Stage(change, kind, partial(self._part, change, kind, new_games, own_games))
            stage = Stage(change, kinds[-1], partial(self.state.at, change))
            if len(kinds) > 1 or change in far_reaching:
                yield stage
            elif change in ruled_on:
                yield stage._replace(day=ruled_on[change])
            else:
                yield stage._replace(games=touched[change]) if stage.kind in (NEW_GAMES, KNOCK_ON) else stage

    def _far_reaching(self, writes: dict[str, _Writes]) -> set[int]:
        """The changes that alter what was in the book, other than by a result."""
        _, revised, was = writes["games"]
        arrives = (was["result"] == Result.PENDING.value) & ~was["void"]
        kept = ("white", "black", "day", "precision", "round", "heading", "control", "rated", "void", "gone")
        moved = pl.select(pl.any_horizontal(revised[name] != was[name] for name in kept)).to_series()
        found = _changes(revised, ~arrives & (moved | (revised["result"] > _PLAYED)))
        for table in _OF_PLAYERS:
            found.update(writes[table].revised["change"].unique())
        if len(starts := writes["starts"].added):
            newcomers = writes["players"].added.select("change", player="id")
            known = starts.join(newcomers, on=["change", "player"], how="anti")
            found |= _changes(known, known["rating"].is_not_null())
        return found

    def _part(self, change: int, kind: str, new_games: Ints, own_games: Ints) -> State:
        """The change up to the end of this kind of part: what comes after is held at its earlier state."""
        after, before = self.state.at(change), self.state.at(change - 1)
        others_wait = kind != KNOCK_ON
        for table in self._pointers:
            rows = after.written_by(table, change)
            is_new, theirs = rows["id"] > len(before[table]), self._theirs(table, rows)
            if table == "games":
                waits = ~rows["id"].is_in(pl.Series(np.r_[new_games, own_games]).implode()) & others_wait
            elif table == "adjustments":
                waits = theirs | others_wait
            else:  # a newcomer's roster row comes with the games
                waits = ~is_new & (theirs | others_wait) | (
                    is_new & theirs & (table == "starts" and not len(new_games))
                )
            after = after.with_rows(table, rows.filter(waits & is_new).with_columns(gone=True))
            after = after.with_rows(table, before.rows(table, rows["id"].filter(waits & ~is_new)))
        return after
