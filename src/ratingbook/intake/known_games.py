"""The few games that have to be compared one by one, as Python objects."""

from bisect import bisect_left
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from typing import Any, NamedTuple

import numpy as np
import polars as pl

from ratingbook.intake.proposal import Proposal
from ratingbook.intake.reported import reported_rows
from ratingbook.model.arrays import Ints
from ratingbook.model.dates import LONG_AGO, NO_DAY, Precision
from ratingbook.model.record import IS_PLAYED
from ratingbook.model.results import SIDES_SWAPPED, WITHDRAWAL, Result
from ratingbook.model.rounds import PARTS
from ratingbook.model.tables import GAME_COLUMNS
from ratingbook.model.titles import other_titles

PERIODS = ("day", "week", "month")
_NEAREST = 60  # games on either side of a row's date; bounds the work for two engines that meet thousands of times
_DAYS_COVERED = {Precision.MONTH: 30, Precision.YEAR: 365}


class Heading(NamedTuple):
    title: str
    label: str
    crosstable: bool
    start: int | None
    end: int | None


@dataclass(slots=True)
class GameRow:
    """One statement of a game: a report's row, or the game as it stands. It begins with the GAME_COLUMNS."""

    white: int
    black: int
    result: int
    coloured: bool
    day: int
    precision: int
    time: int
    round: int
    heading: int
    control: int
    termination: int
    rated: bool
    rated_stated: bool
    site_id: int
    moves: int
    white_player: int
    black_player: int
    about: Heading
    row: int = -1  # among the rows of this import

    @property
    def pair(self) -> tuple[int, int]:
        white, black = self.white_player, self.black_player
        return (white, black) if white < black else (black, white)

    @property
    def score(self) -> int:
        """The result from the side of the player with the lower id."""
        return self.result if self.white_player < self.black_player else SIDES_SWAPPED[self.result]

    @property
    def is_played(self) -> bool:
        return self.result <= Result.WHITE_WINS

    @property
    def is_pending(self) -> bool:
        return self.result == Result.PENDING

    @property
    def earliest(self) -> int:
        """The first day on which the game may have ended; `day` is the last."""
        if self.day == NO_DAY:
            return LONG_AGO
        if self.precision == Precision.EVENT and self.about.start is not None:
            return min(self.about.start, self.day)
        return self.day - _DAYS_COVERED.get(self.precision, 0)  # type: ignore[call-overload, no-any-return]

    def columns(self) -> dict[str, Any]:
        return {name: getattr(self, name) for name in GAME_COLUMNS}


class EventOfGame(NamedTuple):
    id: int  # 0 for an event that is new in this import
    titles: tuple[str, ...]
    scheduled: bool = False  # the book made its pairings, so it has no other games
    start: int | None = None


@dataclass(slots=True, eq=False)
class KnownGame:
    id: int
    """A game that is new in this import has, for now, the number of stored games plus one more than its row."""
    now: GameRow
    said: dict[int, GameRow]
    """By source: what it last said."""
    event: EventOfGame
    titles: set[str] = field(default_factory=set)
    """Those under which its event is known."""
    paired: bool = False
    corrected: bool = False
    void: bool = False
    in_periodic_event: bool = False
    by_withdrawal: bool = False  # a player's withdrawal settled it
    changed: bool = False

    @property
    def begins(self) -> int:
        """The first day on which play was planned, or LONG_AGO if that is not known."""
        if self.now.is_pending and self.now.day != NO_DAY and not self.event.scheduled:
            return self.now.earliest
        return LONG_AGO if self.event.start is None else self.event.start

    @property
    def is_finished(self) -> bool:
        return not self.now.is_pending and (self.by_withdrawal or not self.void)

    @property
    def is_open(self) -> bool:
        return self.now.is_pending and not self.void

    @property
    def has_pairing(self) -> bool:
        """Whether it was entered as a pairing, or a report of the pairings came after its result."""
        return self.paired or any(each.is_pending for each in self.said.values())

    def statements(self) -> list[GameRow]:
        """Return the game as it stands, and as each source gave it. A void game is known only as it was given."""
        if self.void:
            return list(self.said.values())
        return [self.now, *(each for each in self.said.values() if each is not self.now)]


class KnownGames:
    """The stored games and the earlier reports' new games, by id and by pair of players."""

    def __init__(self, proposal: Proposal, rows: pl.DataFrame) -> None:
        """`rows` are all the rows of this import, with aliases and headings as ids."""
        self.state, self.people, self._rows = proposal.draft.state, proposal.people(), rows
        self.stored = len(self.state["games"])
        self._is_periodic = proposal.reading.events in PERIODS
        self.by_id: dict[int, KnownGame] = {}
        self._by_pair: defaultdict[tuple[int, int], dict[int, KnownGame]] = defaultdict(dict)

    def game_rows(self, rows: Ints) -> list[GameRow]:
        found = list(self._built(self._rows[rows]))
        for each, row in zip(found, rows.tolist(), strict=True):
            each.row = row
        return found

    def _built(self, rows: pl.DataFrame) -> Iterator[GameRow]:
        used = rows["heading"].unique()
        about = dict(
            zip(
                used,
                map(Heading._make, self.state.rows("headings", used).select(Heading._fields).iter_rows()),
                strict=True,
            )
        )
        players = (self.people.of_alias[rows[side].to_numpy()].tolist() for side in ("white", "black"))
        headings = map(about.__getitem__, rows["heading"])
        return map(GameRow, *(rows[name].to_list() for name in GAME_COLUMNS), *players, headings)

    def load(self, ids: Iterable[int]) -> None:
        """Read the stored games among these that have not been read yet."""
        if not (wanted := sorted(each for each in ids if each <= self.stored and each not in self.by_id)):
            return
        games = self.state.rows("games", wanted)
        events = self.state.rows("events", games["event"]).select("title", "other_titles", "rule", "scheduled", "start")
        causes = self.state["terminations"].filter(text=WITHDRAWAL)["id"].implode()
        facts = games.select(
            "id", "source", "as_reported", "paired", "corrected", "void", pl.col("termination").is_in(causes), "event"
        )
        for now, row in zip(self._built(games), facts.hstack(events).iter_rows(), strict=True):
            (
                key,
                source,
                as_reported,
                paired,
                corrected,
                void,
                by_withdrawal,
                event_id,
                title,
                others,
                rule,
                scheduled,
                start,
            ) = row
            said_by = {source: now} if as_reported else {}
            event = EventOfGame(event_id, (title, *other_titles(others)), bool(scheduled), start)
            self.by_id[key] = KnownGame(
                key, now, said_by, event, set(event.titles), paired, corrected, void, rule in PERIODS, by_withdrawal
            )
        said = self.state.live("reported").filter(pl.col("game").is_in(wanted), repeat=0)
        for earlier, key, source in zip(self._built(said), said["game"], said["source"], strict=True):
            self.by_id[key].said[source] = earlier
        for key in wanted:
            self.file(self.by_id[key])

    def add(self, row: GameRow, source: int) -> KnownGame:
        event = EventOfGame(0, (row.about.title,), start=row.about.start)
        game = KnownGame(
            self.stored + 1 + row.row,
            row,
            {source: row},
            event,
            paired=row.is_pending,
            in_periodic_event=self._is_periodic,
        )
        self.by_id[game.id] = game
        self.file(game)
        return game

    def file(self, game: KnownGame) -> None:
        """Make the game findable under every pair of players, and every title, that it has been given."""
        for row in game.statements():
            self._by_pair[row.pair][game.id] = game
            game.titles.add(row.about.title)
            if row.day == NO_DAY and not row.is_pending:  # or it would pass for a like game of any day
                row.day, row.precision = game.now.day, game.now.precision

    def of_pair(self, pair: tuple[int, int]) -> Iterable[KnownGame]:
        return self._by_pair.get(pair, {}).values()

    def sizes(self, column: str, wanted: Iterable[int]) -> dict[int, int]:
        """Return how many played games the stored sources give under each of these headings or sources."""
        rows = reported_rows(
            self.state, pl.col(column).is_in(list(wanted)) & (pl.col("result") <= Result.WHITE_WINS.value)
        )
        return dict(rows.group_by(column).agg(pl.n_unique("game")).iter_rows())

    def round_sizes(self, rows: list[GameRow], until: int) -> list[int]:
        """Return how many pairs of players have a played game under each row's heading, day and round.

        The stored games count, and the rows of this import before `until`.
        """
        columns = ("heading", "day", pl.col("round") // PARTS, "white", "black")
        wanted = IS_PLAYED & pl.col("heading").is_in({row.heading for row in rows})
        wanted &= pl.col("day").is_in({row.day for row in rows})
        parts = reported_rows(self.state, wanted), self._rows.head(until).filter(wanted)
        games = pl.concat([each.select(columns) for each in parts], how="vertical_relaxed")
        lower = np.minimum(*(self.people.of_alias[games[side].to_numpy()] for side in ("white", "black")))
        sizes = Counter(games.with_columns(white=lower).drop("black").unique().drop("white").iter_rows())
        return [sizes[row.heading, row.day, row.round // PARTS] for row in rows]


def _when(game: KnownGame) -> tuple[int, int, int]:
    return NO_DAY + 1 if game.is_open else game.now.day, game.now.time, game.now.round


class Candidates:
    """The known games that one report's rows may still be. A game that one row has matched is none for the others."""

    def __init__(self, known: KnownGames, rows: Iterable[GameRow], taken: set[int]) -> None:
        self._taken = set(taken)
        self._games = {
            pair: sorted((game for game in known.of_pair(pair) if game.id not in taken), key=_when)
            for pair in {row.pair for row in rows}
        }

    def of(self, row: GameRow) -> list[KnownGame]:
        games = self._games[row.pair]
        if len(games) > 3 * _NEAREST:
            at, pairings = (
                bisect_left(games, key, key=_when) for key in ((row.day, row.time, row.round), (NO_DAY + 1, 0, 0))
            )
            near = games[max(at - _NEAREST, 0) : min(at + _NEAREST, pairings)]
            at = bisect_left(games, (NO_DAY + 1, 0, row.round), key=_when)
            games = near + games[max(at - _NEAREST, pairings) : at + _NEAREST]
        return [game for game in games if game.id not in self._taken]

    def take(self, row: GameRow, game: KnownGame) -> None:
        self._taken.add(game.id)
        games = self._games.get(row.pair, [])
        near = range(at := bisect_left(games, _when(game), key=_when), min(at + _NEAREST, len(games)))
        if (found := next((each for each in near if games[each] is game), None)) is not None:
            del games[found]
