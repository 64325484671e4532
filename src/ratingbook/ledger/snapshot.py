"""One state of the book as the record that ratings are a function of."""

from collections.abc import Callable, Mapping, Sequence
from functools import cache, cached_property, partial
from typing import cast

import numpy as np
import polars as pl

from ratingbook.engine.replay import Replay, Scope, Watch
from ratingbook.intake import editions
from ratingbook.intake.prize_events import PrizeEvents
from ratingbook.ledger import published
from ratingbook.ledger.file import BookFile
from ratingbook.ledger.people import People
from ratingbook.ledger.published import ListOnDemand, Publication
from ratingbook.ledger.schema import FORM
from ratingbook.ledger.settings import read_settings
from ratingbook.ledger.starts import in_force
from ratingbook.ledger.state import State
from ratingbook.model.arrays import PIECE, Ints, group, look_up, run_starts
from ratingbook.model.problems import Findings, Place, Refused
from ratingbook.model.record import GAMES, NOBODY, STARTS, Adjustment, PublishedList, Record
from ratingbook.model.wording import quoted

_COUNTS = pl.col("rating").is_not_null() | pl.col("printed").is_null()  # of starts: not a crosstable's "unrated"


class Snapshot:
    """The record knows things by number, which shifts as the book changes; the book by id, which does not."""

    def __init__(self, file: BookFile, state: State, saved: Callable[[], Mapping[str, pl.DataFrame]] = dict) -> None:
        """`saved` gives what `worth_saving` gave for this very state, or nothing."""
        self.file, self.state, self._saved = file, state, cache(saved)
        self.version = state.version
        self.settings = read_settings(state)
        self.rulebook = self.settings.rulebook()
        self.people = People(state)

    @cached_property
    def standing(self) -> pl.DataFrame:
        """The games that are neither void nor undone, in order of entry, with their ids and aliases."""
        games = self.state["games"]
        out, moved = games["gone"] | games["void"], games["place"].null_count() < len(games)
        rows = games.select("id", *FORM)
        if moved:
            order = np.argsort(games["place"].fill_null(games["id"]).to_numpy(), kind="stable")
            kept: Ints = order[~out.to_numpy()[order]]
            return rows[kept]
        return (rows.filter(~out) if out.any() else rows).rechunk()

    @cached_property
    def game_ids(self) -> Ints:
        """By row of the record's games."""
        return self.standing["id"].to_numpy()

    @cached_property
    def player_ids(self) -> Ints:
        """By number in the record, which has those with a game, a roster row or an adjustment."""
        if saved := self._saved():
            return saved["players"].to_series().to_numpy()
        used = np.zeros(len(self.people.of_alias), dtype=np.bool_)
        for side in ("white", "black"):
            aliases = self.standing[side].to_numpy()
            for start in range(0, len(aliases), PIECE):
                used[aliases[start : start + PIECE].astype(np.intp)] = True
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

    @cached_property
    def event_ids(self) -> Ints:
        """By number in the record. An event goes by the id of its first game."""
        ids, event = (
            np.full(len(self.record.events), np.iinfo(np.int32).max, np.int32),
            self.record.games["event"].to_numpy(),
        )
        if len(starts := run_starts(event)):
            np.minimum.at(ids, event[starts], np.minimum.reduceat(self.game_ids, starts))
        return ids

    def event_number(self, event_id: int) -> int:
        """The event of the game with this id or, if that game is void, of the next under the same heading."""
        if 0 < event_id <= len(self.state["games"]):
            heading = self.state["games"]["heading"][event_id - 1]
            rows = np.flatnonzero((self.standing["heading"].to_numpy() == heading) & (self.game_ids >= event_id))
            if len(rows):
                return int(self.record.games["event"][int(rows[self.game_ids[rows].argmin()])])
        raise Refused(f"the book has no event #{event_id}")

    def number(self, player: str | int) -> int:
        """The record's number for a name, an id, or the book's own id."""
        found = [each for each in self.people.matches(player) if self.numbers[each] != NOBODY]
        person = found[0] if len(found) == 1 else self.people.find(player)
        if self.numbers[person] == NOBODY:
            raise Refused(f"{quoted(self.people.name(person))} has no game or rating left in the book")
        return int(self.numbers[person])

    @cached_property
    def initials_only(self) -> pl.Series:
        """By number in the record."""
        return self.people.players["initials_only"].gather(self.player_ids - 1).fill_null(False)

    @cached_property
    def adjustments(self) -> pl.DataFrame:
        """In the order of the record's."""
        return self.state.live("adjustments").filter(~pl.col("void"))

    @cached_property
    def publications(self) -> list[Publication]:
        return published.publications(self.state)

    def listed(self, publication: Publication, *players: int) -> pl.DataFrame:
        """A published list in brief, by the ids that its players have now."""
        return by_kept_ids(published.in_brief(self.file, publication, players), self.people.kept)

    @cached_property
    def record(self) -> Record:
        """Every match in it is cleared: its eligibility was settled when it was entered."""
        state, numbers, register = self.state, self.numbers, self.people.register
        of_alias = numbers[self.people.of_alias]
        in_step = np.array_equal(of_alias, np.arange(-1, len(of_alias) - 1))  # everyone has had just one name
        sides = {side: self.standing[side].to_numpy() for side in ("white", "black")}
        games = self.standing.with_columns(
            **{side: aliases - 1 if in_step else look_up(of_alias, aliases) for side, aliases in sides.items()}
        )
        if saved := self._saved():
            event, events = (
                np.repeat(saved["runs"]["event"].to_numpy(), saved["runs"]["games"].to_numpy()),
                saved["events"],
            )
        else:
            event, events = _cut_events(games, state["headings"])
        aliases = register.aliases.with_columns(player=numbers[register.aliases["player"].to_numpy() + 1])
        everyone = len(self.player_ids) == len(register.players)
        lists = [
            ListOnDemand(each.day, partial(_for_matches, self.file, each, self.people.kept, numbers))
            for each in self.publications
        ]
        record = Record(
            register.players if everyone else register.players[self.player_ids - 1],
            aliases if everyone else aliases.filter(pl.col("player") != NOBODY),
            self._starts(),
            events.with_columns(cleared=pl.lit(True)),
            games.with_columns(event=event, time=np.zeros(len(games), np.int32)).select(GAMES.names()),
            ["", *state["controls"]["text"]],
            ["", *state["terminations"]["text"]],
            partial(_places, self.game_ids),
            published=cast(list[PublishedList], lists),
        )
        record.adjustments = self._adjustments(record)
        return record

    def worth_saving(self) -> dict[str, pl.DataFrame]:
        """The parts of the record that are slow to work out and small to keep."""
        event = self.record.games["event"].to_numpy()
        starts = run_starts(event)
        runs = pl.DataFrame({"event": event[starts], "games": np.diff(starts, append=len(event))})
        return {"players": pl.DataFrame({"id": self.player_ids}), "events": self.record.events, "runs": runs}

    def replay(self, scope: Scope = Scope(), watch: Watch = Watch()) -> Replay:  # noqa: B008
        return Replay(self.record, self.rulebook, scope, watch)

    def starts(self) -> pl.DataFrame:
        """The rows in force, one for each `person` and list."""
        return in_force(self.state, self.people)

    def _starts(self) -> pl.DataFrame:
        rows, own = self.starts().filter(_COUNTS), self.rulebook.roster_columns
        rows = rows.filter(self.numbers[rows["person"].to_numpy()] != NOBODY)
        common = rows.with_columns(player=self.numbers[rows["person"].to_numpy()]).select(STARTS.names())
        if not own:
            return common
        extras = rows["extras"].str.json_decode(pl.Struct(dict.fromkeys(own, pl.Float64))).struct.unnest()
        return common.hstack(extras.cast({name: pl.Int32 for name, kind in own.items() if kind.is_date}))

    def _adjustments(self, record: Record) -> list[Adjustment]:
        if self.adjustments.is_empty():
            return []
        found, findings = [], Findings()
        winners = self.numbers[self.adjustments.filter(pl.col("kind") == "prize")["player"].to_numpy()].tolist()
        events = PrizeEvents(record, winners, self.adjustments["event"].unique().to_list())
        for row in self.adjustments.iter_rows(named=True):
            place = Place("", row["id"], "adjustment")
            each = Adjustment(
                row["day"], int(self.numbers[row["player"]]), row["kind"], row["list"], row["value"], row["title"],
                row["reason"], amount=row["amount"], place=place,
            )  # fmt: skip
            if each.kind == "prize":
                try:
                    each = each._replace(event=events.find(each, row["event"]))
                except Refused as refusal:
                    findings.problem(f"{refusal}; first withdraw the prize, with void --adjustment {row['id']}", place)
            found.append(each)
        findings.refuse_if_any()
        return found


def by_kept_ids(rows: pl.DataFrame, kept_ids: Ints) -> pl.DataFrame:
    """A list's rows under the ids that its players have now. Of two since merged, the kept one's row."""
    kept = kept_ids[rows["player"].to_numpy()]
    if (merged := rows["player"] != pl.Series(kept)).any():
        rows = rows.with_columns(player=kept).sort(merged, maintain_order=True)
        return rows.unique(["player", "list"], keep="first", maintain_order=True)
    return rows


def _for_matches(file: BookFile, publication: Publication, kept_ids: Ints, numbers: Ints) -> pl.DataFrame:
    rows = by_kept_ids(published.in_brief(file, publication), kept_ids)
    return rows.with_columns(player=numbers[rows["player"].to_numpy()])


def _places(game_ids: Ints, rows: Sequence[int]) -> list[Place]:
    return [Place("", int(game_ids[row]), "game") for row in rows]


def _cut_events(games: pl.DataFrame, headings: pl.DataFrame) -> tuple[Ints, pl.DataFrame]:
    """As `rate` would cut these games, each under the --events with which it was read."""
    of_game = games["heading"].to_numpy() - 1
    rules = headings["rule"].unique().sort().to_list() or [""]
    parts = []
    for rule in rules:
        rows = slice(None) if len(rules) == 1 else np.flatnonzero((headings["rule"] == rule).to_numpy()[of_game])
        used = np.zeros(len(headings), dtype=np.bool_)
        heading = of_game[rows]
        used[heading[run_starts(heading)]] = True
        heading = heading if used.all() else look_up(np.cumsum(used, dtype=np.int32) - 1, heading)
        cut = editions.cut_events(games[rows].with_columns(heading=heading), headings.filter(used), rule or None)
        parts.append((rows, *cut))
    if len(parts) == 1:
        return parts[0][1:]
    event, before = np.zeros(len(games), dtype=np.int32), 0
    for rows, numbers, events in parts:
        event[rows], before = numbers + before, before + len(events)
    in_order, first = group(event)
    return in_order, pl.concat([events for _, _, events in parts])[event[first]]
