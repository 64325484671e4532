"""Stored events, with their history, for a book that cut its games into events afresh after every change.

The games are cut as they stood at the latest change, at each published list, and on both sides of each change that
could move a boundary. An event of one cut is the event of the last cut with which it shares the most games.
"""

import json
from collections.abc import Callable
from typing import NamedTuple

import numpy as np
import polars as pl

from ratingbook.ledger.migration import boundaries
from ratingbook.ledger.migration.event_column import EventColumn
from ratingbook.ledger.migration.format_1 import IS_FIRST_ROW, Tables, in_force, people
from ratingbook.model.arrays import Ints, group, run_starts
from ratingbook.model.results import Result
from ratingbook.model.tables import HEADING_COLUMNS
from ratingbook.model.titles import title_keys

# These limits keep the time linear. Changes that are too old for them get their events from a later cut.
MOST_CUTS = 200
_FEWEST_CUTS = 4
_ROWS_TO_CUT = 10_000_000
_STANDS = ~pl.col("gone") & ~pl.col("void")
_DETAILS = (*HEADING_COLUMNS, "control", "rule")


class Cut(NamedTuple):
    """The events as they stood after one change."""

    version: int
    previous: int  # the `until` of the last cut
    until: int  # the last change before a game or a person changes again
    games: pl.DataFrame  # those that stood, in order of entry, with people for White and Black, and their `event`
    events: pl.DataFrame  # their rows, with `id`
    kept: Ints  # by player id: the person
    changed_by: Ints  # by event: the last change to touch it since the last cut

    def covers(self) -> pl.Expr:
        """Select the rows of another table that were in force at this cut, or were written since the last."""
        return in_force(self.version) | pl.col("change").is_between(self.previous + 1, self.until)


class EventHistory:
    def __init__(self, old: Tables, headings: pl.DataFrame, log: pl.DataFrame) -> None:
        """`headings` are those of format 2, with their `rule`."""
        self._old, self._headings, self._old_headings = old, headings, boundaries.with_title_codes(old["headings"])
        self._last_change, self._corrections = len(log), set(log.filter(kind="correct")["id"])
        self.games = EventColumn(old["games"])
        self._event_of_game = np.zeros(int(old["games"]["id"].to_numpy().max(initial=0)) + 1, dtype=np.int32)
        # By event, from index 1: the id of its first game when it last had one, and when that was.
        self._first_game, self._last_seen = np.zeros((2, 1), dtype=np.int32)
        self._rows: list[pl.DataFrame] = []
        self._latest = pl.DataFrame()

    def follow(self, follower: Callable[[Cut], None]) -> None:
        """Give every row of `games` its event. The `follower` is shown each cut."""
        previous = 0
        for version, until in self._versions():
            if cut := self._cut(version, previous, until):
                follower(cut)
            previous = until
        self._place_the_rest()

    def _versions(self) -> list[tuple[int, int]]:
        """Return the `version` and `until` of each cut."""
        games, players = self._old["games"], self._old["players"]
        most = int(np.clip(_ROWS_TO_CUT // max(len(games), 1), _FEWEST_CUTS, MOST_CUTS))

        def revising(rows: pl.DataFrame, *columns: pl.Expr) -> set[int]:
            differs = pl.any_horizontal(each.ne_missing(each.shift(1)) for each in columns)
            return set(rows.select(pl.col("change").filter(~IS_FIRST_ROW & differs).unique()).to_series())

        read_by_rule = map(pl.col, ("heading", "day", "round", "white", "black"))
        merges = revising(players, pl.col("merged_into"))
        moving = merges | revising(games, _STANDS, pl.col("result") <= Result.WHITE_WINS.value, *read_by_rule)
        wanted = sorted({*moving, *(each - 1 for each in moving)})[-most:]
        wanted += [*sorted(set(self._old["publications"]["change"]))[-most:], self._last_change]
        # A cut goes by the last change to a game or a player, so that undoing a list never moves a game.
        writing = np.array(sorted({0, *games["change"].unique(), *merges, self._last_change + 1}))
        following = np.unique(np.searchsorted(writing, wanted, side="right"))
        return list(zip(writing[following - 1].tolist(), (writing[following] - 1).tolist(), strict=True))

    def _cut(self, version: int, previous: int, until: int) -> Cut | None:
        at = self.games.rows.select((in_force(version) & _STANDS).arg_true()).to_series().to_numpy().astype(np.int64)
        if not len(at):
            return None
        if self.games.rows["place"].count():
            places = self.games.rows["place"].fill_null(self.games.rows["id"]).to_numpy()
            at = at[np.argsort(places[at], kind="stable")]
        kept, of_alias = people(self._old, until)
        games = self._games(at, of_alias)
        ids = games["id"].to_numpy()
        event = self._stored_ids(boundaries.cut(games, self._old_headings), self._event_of_game[ids], version)
        self._event_of_game[ids] = event
        self._note_first_games(event, ids)
        changed_by = np.zeros(len(self._first_game), dtype=np.int32)
        np.maximum.at(changed_by, event, games["change"].to_numpy())
        changed_by[changed_by <= previous] = version
        self.games.assign(at, event, changed_by)
        games = games.with_columns(event=event)
        return Cut(version, previous, until, games, self._write(games, changed_by), kept, changed_by)

    def _games(self, at: Ints, of_alias: Ints) -> pl.DataFrame:
        games = self.games.rows.select("id", "change", "white", "black", "result", "day", "round", "heading", "control")
        games = games if np.array_equal(at, np.arange(len(games))) else games[at]
        return games.with_columns(**{side: of_alias[games[side].to_numpy()] for side in ("white", "black")})

    def _stored_ids(self, number: Ints, was_in: Ints, version: int) -> Ints:
        """Return each game's event as an id, given its number in this cut and the event that it was last in."""
        pair, first = group(number, was_in)
        shared = pl.DataFrame({"number": number[first], "id": was_in[first], "games": np.bincount(pair)})
        shared = shared.filter(pl.col("id") > 0).sort("games", descending=True, maintain_order=True)
        for side in ("number", "id"):
            shared = shared.unique(side, keep="first", maintain_order=True)
        ids = np.zeros(int(number.max()) + 1, dtype=np.int32)
        ids[shared["number"].to_numpy()] = shared["id"].to_numpy()
        new = np.flatnonzero(ids == 0)
        ids[new] = len(self._first_game) + np.arange(len(new))
        self._first_game, self._last_seen = (
            np.pad(each, (0, len(new))) for each in (self._first_game, self._last_seen)
        )
        self._last_seen[ids] = version
        return ids[number]

    def _note_first_games(self, event: Ints, ids: Ints) -> None:
        self._first_game[event] = len(self._event_of_game)
        np.minimum.at(self._first_game, event, ids)

    def _write(self, games: pl.DataFrame, changed_by: Ints) -> pl.DataFrame:
        """Write a row for each of these games' events that is new or has other details. Return all their details."""
        runs = games.select("event", "heading", "control")[
            run_starts(games["event"].to_numpy(), games["heading"].to_numpy())
        ]
        said = self._headings[runs["heading"] - 1].with_columns(runs["control"], id=runs["event"])
        events = said.group_by("id", maintain_order=True).agg(
            pl.first("name", "section", "label", "kind", "online", "control", "rule"),
            pl.min("start", "validated", "list_month"),
            pl.max("end", "half_k", "crosstable"),
        )
        rows = events.with_columns(title_keys(events), change=changed_by[events["id"].to_numpy()]).with_columns(
            other_titles=pl.lit(None, pl.String), corrected_columns=pl.lit(None, pl.String)
        )
        if len(self._latest):
            both = rows.join(self._latest, on="id", suffix="_was")
            differs = pl.any_horizontal(pl.col(name).ne_missing(pl.col(f"{name}_was")) for name in _DETAILS)
            revised = pl.DataFrame(list(map(self._revised, both.filter(differs).to_dicts())), rows.schema)
            rows = pl.concat([rows.join(self._latest, on="id", how="anti"), revised])
            self._latest = pl.concat([self._latest.join(revised, on="id", how="anti"), rows])
        else:
            self._latest = rows
        self._rows.append(rows)
        return events

    def _revised(self, row: dict[str, object]) -> dict[str, object]:
        """Keep an event's former title and what the officer corrected, so that its old report cannot undo that."""
        changed = [name for name in _DETAILS if row[name] != row[f"{name}_was"]]
        for column, added in (
            ("other_titles", [row["title_was"]] if row["title_was"] not in ("", row["title"]) else []),
            ("corrected_columns", changed if row["change"] in self._corrections else []),
        ):
            listed = list(dict.fromkeys([*json.loads(str(row[f"{column}_was"] or "[]")), *added]))
            row[column] = json.dumps(listed, ensure_ascii=False) if listed else None
        return row

    def _place_the_rest(self) -> None:
        """Place the rows that stood at no cut: with their game's other rows, with others of their day, or apart."""
        rows = self.games.rows.select("id", "heading", "day", needed=_STANDS | IS_FIRST_ROW).with_row_index("at")
        for keys in (["id", "heading"], ["heading", "day"]):
            rows = rows.with_columns(event=self.games.first)
            if (lacking := rows.filter("needed", event=0).drop("event")).is_empty():
                return
            known = rows.filter(pl.col("event") > 0).join(lacking, on=keys, how="semi", maintain_order="left")
            found = lacking.join(known.unique(keys, keep="first").select(*keys, "event"), on=keys)
            self.games.first[found["at"].to_numpy()] = found["event"].to_numpy()
        at = np.flatnonzero(rows["needed"].to_numpy() & (self.games.first == 0))
        if len(at):
            games = self._games(at, people(self._old, self._last_change)[1])
            event = self._stored_ids(boundaries.cut(games, self._old_headings), np.zeros(len(at), np.int32), 0)
            self.games.first[at] = event
            self._note_first_games(event, games["id"].to_numpy())
            self._write(games.with_columns(event=event), np.full(len(self._first_game), self._last_change, np.int32))

    def finished(self, tables: Tables) -> Tables:
        """Return these tables, which point at events, and the table `events`, with ids in the order of writing."""
        if not self._rows:
            return tables
        written = np.full(len(self._first_game), self._last_change, dtype=np.int32)
        for rows in tables.values():
            np.minimum.at(written, rows["event"].to_numpy(), rows["change"].to_numpy())
        written[0] = 0
        ids = np.empty(len(written), dtype=np.int32)
        ids[np.argsort(written, kind="stable")] = np.arange(len(written))
        events = pl.concat(self._rows)
        was = events["id"].to_numpy()
        events = events.with_columns(
            id=ids[was],
            public_id=self._public_ids()[was],
            change=pl.when(pl.col("id").is_first_distinct()).then(pl.Series(written[was])).otherwise("change"),
            gone=False,
        )
        renumbered = {name: rows.with_columns(event=ids[rows["event"].to_numpy()]) for name, rows in tables.items()}
        return {**renumbered, "events": events.sort("id", "change")}

    def _public_ids(self) -> Ints:
        """An event went by the id of its first game. If two have had one id, the later keeps it."""
        order = np.argsort(-self._last_seen, kind="stable")
        taken = order[~pl.Series(self._first_game[order]).is_first_distinct().to_numpy()]
        public = self._first_game.copy()
        public[taken] = public.max() + 1 + np.arange(len(taken))
        return public
