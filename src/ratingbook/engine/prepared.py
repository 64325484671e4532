"""The record's tables, made ready for a replay under one rulebook."""

from collections.abc import Sequence
from functools import cached_property, partial

import numpy as np
import polars as pl

from ratingbook.engine.replay import Replay, Scope, Watch
from ratingbook.engine.starts import in_force, on_own_lists
from ratingbook.model.arrays import PIECE, Ints, in_order
from ratingbook.model.erased import with_days_for_ages
from ratingbook.model.people import People, kept_ids
from ratingbook.model.problems import Place, Refused
from ratingbook.model.record import EVENTS, GAMES, NOBODY, PLAYERS, STARTS, Adjustment, PublishedList, Record, conform
from ratingbook.model.spans import NO_ROW, spans, with_days
from ratingbook.model.state import State
from ratingbook.model.wording import quoted
from ratingbook.rulebooks.rulebook import Rulebook

_RATED_COLUMNS = ("id", *GAMES)


class PreparedRecord:
    """The tables know things by id, which never changes. `record` knows them by number, from 0 with no gaps."""

    def __init__(self, state: State, rulebook: Rulebook) -> None:
        self.state, self.rulebook, self.people = state, rulebook, People(state)

    @cached_property
    def standing(self) -> pl.DataFrame:
        """The games that are neither void nor undone, in order of entry, with ids for their aliases and events."""
        games = self.state["games"]
        out, rows = games["gone"] | games["void"], games.select(_RATED_COLUMNS)
        if games.select(pl.col("place").null_count()).item() < len(games):
            order = np.argsort(games["place"].fill_null(games["id"]).to_numpy(), kind="stable")
            kept: Ints = order[~out.to_numpy()[order]]
            return rows[kept]
        return (rows.filter(~out) if out.any() else rows).rechunk()

    @cached_property
    def game_ids(self) -> Ints:
        """By row of the record's games."""
        return self.standing["id"].to_numpy()

    @cached_property
    def controls(self) -> list[str]:
        return ["", *self.state["controls"]["text"]]

    @cached_property
    def player_ids(self) -> Ints:
        """By number in the record, which has the players with a game, a roster row or an adjustment."""
        used = np.zeros(len(self.people.of_alias), dtype=np.bool_)
        for side in ("white", "black"):
            aliases = self.standing[side].to_numpy()
            for start in range(0, len(aliases), PIECE):
                used[aliases[start : start + PIECE].astype(np.intp)] = True
                if start % (16 * PIECE) == 0 and used[1:].all():
                    break
        present = np.zeros(len(self.people.kept), dtype=np.bool_)
        present[self.people.of_alias[used]] = True
        for rows in (self.state.live("starts").filter(pl.col("printed").is_null()), self.adjustments):
            present[self.people.kept[rows["player"].to_numpy()]] = True
        return (np.flatnonzero(present[1:]) + 1).astype(np.int32)

    @cached_property
    def numbers(self) -> Ints:
        """By player id, merged ones too: the number in the record, or NOBODY."""
        numbers = np.full(len(self.people.kept), NOBODY, dtype=np.int32)
        numbers[self.player_ids] = np.arange(len(self.player_ids))
        return numbers[self.people.kept]

    def number(self, player: str | int) -> int:
        """Return the record's number for a name, an id, or the book's own id."""
        found = [each for each in self.people.matches(player) if self.numbers[each] != NOBODY]
        person = found[0] if len(found) == 1 else self.people.find(player)
        if self.numbers[person] == NOBODY:
            raise Refused(
                f"{quoted(self.people.name(person))} has no game or rating left in the book", code="no-player"
            )
        return int(self.numbers[person])

    @cached_property
    def events(self) -> pl.DataFrame:
        """By number in the record: the rows of the events that have games, in the order of their first games.

        Their `start` and `end` take in their games.
        """
        events = self.state["events"]
        found = spans(self.standing, len(events))
        ids = np.flatnonzero(found.first_row < NO_ROW)
        if not in_order(found.first_row[ids]):
            ids = ids[found.first_row[ids].argsort()]
        elif len(ids) == len(events):
            return with_days(events, found)
        return with_days(events[ids - 1], found)

    @cached_property
    def event_ids(self) -> Ints:
        """By number in the record: the id that people see."""
        return self.events["public_id"].to_numpy()

    @cached_property
    def event_numbers(self) -> Ints:
        """By id in the events table, joined ones too: the number in the record, or NOBODY."""
        numbers = np.full(len(self.state["events"]) + 1, NOBODY, dtype=np.int32)
        numbers[self.events["id"].to_numpy()] = np.arange(len(self.events))
        return np.where(
            numbers == NOBODY, numbers[kept_ids(self.state["events"]["joined_into"], "join two events")], numbers
        )

    def event_number(self, event_id: int) -> int:
        """Return the record's number for the event with this public id, or for the one that it was joined to."""
        events = self.state["events"]
        for row in events["id"].filter(events["public_id"] == min(event_id, 2**31 - 1)):
            if self.event_numbers[row] != NOBODY:
                return int(self.event_numbers[row])
        raise Refused(f"the book has no event #{event_id}", code="no-event")

    @cached_property
    def adjustments(self) -> pl.DataFrame:
        """The adjustments in force, in the order of the record's. They are those that this rulebook knows."""
        rows = self.state.live("adjustments")
        if rows.is_empty():
            return rows
        rows = on_own_lists(
            rows.filter(~pl.col("void"), pl.col("kind").is_in(self.rulebook.adjustment_kinds)), self.rulebook
        )
        return rows.filter(
            (rows["kind"] != "prize") | pl.Series(self.event_numbers[rows["event"].to_numpy()] != NOBODY)
        )

    def starts(self) -> pl.DataFrame:
        """Return the starting ratings in force, one for each `person` and list, unrounded."""
        return in_force(self)

    def published_lists(self) -> list[PublishedList]:
        return []

    @cached_property
    def record(self) -> Record:
        """Every match in it is cleared: its eligibility is judged only when it is entered."""
        numbers, register, games = self.numbers, self.people.register, self.standing
        of_alias = numbers[self.people.of_alias]
        columns = {"white": of_alias, "black": of_alias, "event": self.event_numbers}
        games = games.with_columns(_renumbered(name, each) for name, each in columns.items())
        aliases = register.aliases.with_columns(player=numbers[register.aliases["player"].to_numpy() + 1])
        players = with_days_for_ages(self.people.players, self.people.erased).select(PLAYERS.names())
        everyone = len(self.player_ids) == len(players)
        events = self.events.with_columns(
            pl.col("half_k", "online").fill_null(False),
            pl.col("validated").fill_null(True),
            section=pl.when(pl.col("name") == "", pl.col("section") == "").then("label").otherwise("section"),
            match=pl.col("kind").eq_missing("match"),
            cleared=True,
        )
        return Record(
            players if everyone else players[self.player_ids - 1],
            aliases if everyone else aliases.filter(pl.col("player") != NOBODY),
            self._starts(),
            conform(events, EVENTS),
            games.select(GAMES.names()),
            self.controls,
            ["", *self.state["terminations"]["text"]],
            partial(_places, self.game_ids),
            self._adjustments(),
            self.published_lists(),
        )

    def forget_games(self) -> None:
        """Free the largest of what has been worked out. It is worked out again if it is wanted."""
        for name in ("standing", "game_ids", "record"):
            vars(self).pop(name, None)

    def replay(self, scope: Scope = Scope(), watch: Watch = Watch()) -> Replay:  # noqa: B008
        return Replay(self.record, self.rulebook, scope, watch)

    def _starts(self) -> pl.DataFrame:
        if self.state["starts"].is_empty() and self.state["entrants"].is_empty():
            return pl.DataFrame(schema=self.rulebook.starts_schema())
        rows, own = self.starts(), self.rulebook.roster_columns
        rows = rows.with_columns(player=self.numbers[rows["person"].to_numpy()])
        # A crosstable's "unrated" only keeps later crosstables from starting the player.
        rows = rows.filter(pl.col("player") != NOBODY, pl.col("rating").is_not_null() | pl.col("printed").is_null())
        common = self._rounded(rows.select(STARTS.names()), "rating", "peak", "floor")
        if not own:
            return common
        extras = rows["extras"].str.json_decode(pl.Struct(dict.fromkeys(own, pl.Float64))).struct.unnest()
        return common.hstack(extras.cast({name: pl.Int32 for name, kind in own.items() if kind.is_date}))

    def _adjustments(self) -> list[Adjustment]:
        return [
            Adjustment(
                row["day"], int(self.numbers[row["player"]]), row["kind"], row["list"], row["value"], row["title"],
                row["reason"], int(self.event_numbers[row["event"]]) if row["kind"] == "prize" else None,
                row["amount"], Place("", row["id"], "adjustment"),
            )
            for row in self._rounded(self.adjustments, "value").iter_rows(named=True)
        ]  # fmt: skip

    def _rounded(self, rows: pl.DataFrame, *columns: str) -> pl.DataFrame:
        return rows.with_columns((pl.col(columns) + 0.5).floor()) if self.rulebook.whole_numbers else rows


def _renumbered(column: str, numbers: Ints) -> pl.Expr:
    """Return `numbers[ids]` for a column of ids. Mostly each number is its id less one, which is far quicker."""
    in_step = np.array_equal(numbers, np.arange(-1, len(numbers) - 1))
    return pl.col(column) - 1 if in_step else pl.lit(pl.Series(column, numbers)).gather(pl.col(column))


def _places(game_ids: Ints, rows: Sequence[int]) -> list[Place]:
    return [Place("", int(game_ids[row]), "game") for row in rows]
