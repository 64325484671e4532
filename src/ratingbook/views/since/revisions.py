"""Finds the rows behind an earlier rating that have been revised since, and applies any of them to the earlier book.

The columns that decide what counts as a correction are all named here.
"""

from collections.abc import Iterator, Sequence
from functools import cached_property

import numpy as np
import polars as pl

from ratingbook.ledger.snapshot import Snapshot
from ratingbook.model.arrays import Flags, Ints
from ratingbook.model.dates import LONG_AGO, NO_DAY, Precision
from ratingbook.model.results import Result
from ratingbook.model.rounds import NO_ROUND
from ratingbook.model.state import State
from ratingbook.views.since.kinds import ADJUSTMENT, OWN_CORRECTION
from ratingbook.views.since.outcome import Outcome, flags_by_id

_WITHHELD_IF_NEW = ("adjustments", "starts", "entrants")
"""New rows of these tables move ratings, as new games do. Other new rows, such as names, are only pointed at."""
_RATING_SETTINGS = r"^(rules$|start$|set\.)"
_RATED_DETAILS = ("born", "adult", "joined", "title")
_BOOKKEEPING = ("id", "change", "source", "as_reported", "corrected", "place", "heading")
_RATED_EVENT_DETAILS = ("start", "end", "kind", "half_k", "online", "list_month")
_WAS_GIVEN = {
    "day": pl.col("precision") == Precision.DAY.value,
    "time": pl.col("time") != 0,
    "round": pl.col("round") != NO_ROUND,
    "control": pl.col("control") != 0,
}
"""For each detail of a game, whether it was known. To fill in one that was not known is no correction."""

REVISED = pl.Schema(
    {
        "table": pl.String(),
        "id": pl.Int32(),
        "player": pl.Int32(),  # the id under which the player is known now
        "kind": pl.String(),  # the kind of part that the row makes for that player
        "day": pl.Int32(),  # the first day on which it can move anybody else's rating
    }
)


class Revisions:
    """The differences between the book `then`, which gave the `outcome`, and the book `now`."""

    def __init__(self, then: Snapshot, outcome: Outcome, now: Snapshot) -> None:
        self._then, self._outcome, self._now = then, outcome, now
        self._counted_then = flags_by_id(now, then.game_ids[then.record.played_and_rated()])
        self.old_games: Flags = np.zeros_like(self._counted_then)
        """By game id: the game went into the outcome, or a correction has brought it in."""
        self.old_games[: len(outcome.rated_games)] = outcome.rated_games
        self._waiting = self._counted_then & ~self.old_games
        self.completed_games: Flags = np.zeros_like(self.old_games)
        """By game id: an old game in which a later report has filled in a blank."""
        self.rows = pl.concat([pl.DataFrame(schema=REVISED), *self._games(), *self._events(), *self._others()])
        """One row for each revised row and each player whom it names, before or after."""
        self.old_games[ids_in(self.rows, "games")] = True
        self.old_adjustments = {*outcome.applied_adjustments.tolist(), *ids_in(self.rows, "adjustments").tolist()}

    def settings_changes(self) -> list[int]:
        """Return the changes that altered how the book is rated, or none if it is rated as it was."""
        then, now = ((each.rules, each.start, each.rule_settings) for each in (self._then.settings, self._now.settings))
        if then == now:
            return []
        rows = pl.concat([self._now.state["settings"], self._now.state.past["settings"]])
        rows = rows.filter(pl.col("change") > self._then.version, pl.col("name").str.contains(_RATING_SETTINGS))
        return sorted(set(rows["change"]))

    def changes(self, table: str, ids: Ints) -> set[int]:
        """Return the changes that made these rows what they are now. Arranging a pairing is not among them."""
        past_ids, past_changes = self._replaced[table]
        in_force = self._now.state[table]["change"].gather(ids - 1).unique()
        return {*in_force, *past_changes[np.isin(past_ids, ids)].tolist()}

    def applied(self, rows: pl.DataFrame) -> Snapshot:
        """Return the record behind the outcome, under the present settings and with these of `self.rows` revised."""
        state = self._unrevised
        for table in rows["table"].unique():
            state = state.with_rows(table, self._now.state.rows(table, ids_in(rows, table)))
        return Snapshot(self._now.file, state)

    @cached_property
    def _replaced(self) -> dict[str, tuple[Ints, Ints]]:
        found = {}
        for table, rows in self._now.state.past.items():
            rows = rows.filter(rows["change"] > self._then.version)
            rows = rows.filter(rows["result"] != Result.PENDING.value) if table == "games" else rows
            found[table] = rows["id"].to_numpy(), rows["change"].to_numpy()
        return found

    @cached_property
    def _unrevised(self) -> State:
        then, now = self._then.state, self._now.state
        tables = {**then.tables, "settings": now["settings"]}
        tables |= {table: self._as_it_was(table) for table in ("starts", "adjustments")}
        state = State(then.version, tables, then.past)
        for table in set(tables) - {"settings", "publications", "starts", "adjustments", "games"}:
            new = now[table].slice(len(then[table]))
            state = state.with_rows(table, new.with_columns(gone=True) if table in _WITHHELD_IF_NEW else new)
        return state.with_rows("games", then.rows("games", np.flatnonzero(self._waiting)).with_columns(gone=True))

    def _as_it_was(self, table: str) -> pl.DataFrame:
        """Return starts or adjustments under the lists' present names. Rows that did not count then are gone."""
        was, lists = self._then.state[table], self._now.rulebook.lists
        rows = was.with_columns(pl.col("list").replace(self._then.rulebook.lists[0], lists[0]))
        counted = pl.col("list").is_in(lists)
        if table == "adjustments":
            counted &= pl.col("id").is_in(self._outcome.applied_adjustments.tolist())
        new = self._now.state[table].slice(len(was)).with_columns(gone=True)
        return pl.concat([rows.with_columns(gone=pl.col("gone") | ~counted), new])

    def _written(self, table: str) -> pl.DataFrame:
        rows = self._now.state[table]
        return rows.filter(rows["change"] > self._then.version)

    def _games(self) -> Iterator[pl.DataFrame]:
        now, games = self._written("games"), self._then.state["games"]
        now = now.filter(now["id"] <= len(games))
        if now.is_empty():
            return
        was, ids, person = games[now["id"] - 1], now["id"].to_numpy(), self._now.people.of_alias
        counts_now = flags_by_id(self._now, self._now.game_ids[self._now.record.played_and_rated()])[ids]
        sides = [person[rows[side].to_numpy()] for side in ("white", "black") for rows in (was, now)]
        corrected = (sides[0] != sides[1]) | (sides[2] != sides[3]) | _differ(was, now, ["result"])
        corrected |= (now["corrected"] & ~was["corrected"]).to_numpy()
        # A game that had no event's name, and gets one from a later report, is not corrected.
        was_named = (self._then.state.rows("events", was["event"])["name"] != "") | now["corrected"]
        corrected |= was_named.to_numpy() & _differ(was, now, ["event"])
        for detail, was_given in _WAS_GIVEN.items():
            corrected |= was.select(was_given).to_series().to_numpy() & _differ(was, now, [detail])
        is_old, was_pairing = self.old_games[ids], (was["result"] == Result.PENDING.value).to_numpy()
        corrected = np.where(is_old, corrected | ~counts_now, counts_now & ~self._waiting[ids] & ~was_pairing)
        self.completed_games[ids] = is_old & ~corrected & _differ(was, now)
        days = np.minimum(was["day"].to_numpy(), now["day"].to_numpy())
        yield from _revised("games", ids, corrected, sides, OWN_CORRECTION, days)

    def _events(self) -> Iterator[pl.DataFrame]:
        """Yield the events whose details the officer has corrected, and the printed ratings that have been replaced."""
        then = self._then.state
        now = self._written("events").filter(pl.col("id") <= len(then["events"]))
        was = then.rows("events", now["id"])
        was_given = [
            (was[name].is_not_null() & was[name].ne_missing(now[name])).to_numpy() for name in _RATED_EVENT_DETAILS[2:]
        ]
        by_officer = _differ(was, now, ["corrected_columns"]) & _differ(was, now, _RATED_EVENT_DETAILS)
        if len(corrected := now["id"].filter(by_officer | np.any(was_given, axis=0))):
            games = self._then.standing.filter(pl.col("event").is_in(corrected.implode()))
            sides = [self._now.people.of_alias[games[side].to_numpy()] for side in ("white", "black")]
            is_old = self.old_games[games["id"].to_numpy()]
            yield from _revised(
                "events", games["event"].to_numpy(), is_old, sides, OWN_CORRECTION, games["day"].to_numpy()
            )
        now = self._written("entrants").filter(pl.col("id") <= len(then["entrants"]))
        revised = _differ(then.rows("entrants", now["id"]), now, ["rating", "games", "use_printed"])
        yield from _revised(
            "entrants", now["id"].to_numpy(), revised, [self._now.people.kept[now["player"].to_numpy()]], ADJUSTMENT
        )

    def _others(self) -> Iterator[pl.DataFrame]:
        """Yield the revised players, starting ratings and adjustments."""
        kept, known = self._now.people.kept, len(self._then.state["players"])
        now = self._written("players").filter(pl.col("id") <= known)
        if len(now):
            was, ids = self._then.state.rows("players", now["id"]), now["id"].to_numpy()
            named = [kept[ids], *(kept[rows["merged_into"].fill_null(0).to_numpy()] for rows in (was, now))]
            merged = _differ(was, now, ["merged_into"])
            yield from _revised("players", ids, merged, named, OWN_CORRECTION)
            yield from _revised("players", ids, ~merged & _differ(was, now, _RATED_DETAILS), named, ADJUSTMENT)
        for table in ("starts", "adjustments"):
            now = self._written(table).filter(pl.col("list").is_in(self._now.rulebook.lists))
            if now.is_empty():
                continue
            was = self._as_it_was(table)[now["id"] - 1]
            counted, players = ~was["gone"].to_numpy(), now["player"].to_numpy()
            if table == "starts":
                revised = _differ(was, now)
                days = np.where(players <= known, LONG_AGO, NO_DAY)
            else:
                days = now["day"].to_numpy()
                backdated = (days <= self._outcome.day) & (now["kind"] != "prize").to_numpy()
                revised = (counted | backdated) & _differ(was, now)
            yield from _revised(table, now["id"].to_numpy(), revised, [kept[players]], ADJUSTMENT, days)


def ids_in(rows: pl.DataFrame, table: str) -> Ints:
    """Return the distinct ids that some of `Revisions.rows` have in this table."""
    return rows["id"].filter(rows["table"] == table).unique().to_numpy()


def _differ(was: pl.DataFrame, now: pl.DataFrame, columns: Sequence[str] = ()) -> Flags:
    """Return whether each row differs in these columns, or by default in any that is not bookkeeping."""
    names = columns or [name for name in now.columns if name not in _BOOKKEEPING]
    return np.asarray(np.any([was[name].ne_missing(now[name]).to_numpy() for name in names], axis=0))


def _revised(
    table: str, ids: Ints, wanted: Flags, players: Sequence[Ints], kind: str, days: Ints | int = LONG_AGO
) -> Iterator[pl.DataFrame]:
    for column in players if wanted.any() else ():
        rows = pl.DataFrame({"table": table, "id": ids, "player": column, "kind": kind, "day": days}, REVISED)
        yield rows.filter(wanted & (column != 0))
