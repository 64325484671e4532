"""A proposed change: the rows that it would write, and what is to be said about it."""

from collections import Counter
from collections.abc import Callable
from enum import Enum
from typing import NamedTuple

import polars as pl

from ratingbook.engine.prepared import PreparedRecord
from ratingbook.intake.options import Reading
from ratingbook.model.people import People
from ratingbook.model.problems import Findings, Locate
from ratingbook.model.state import Draft, State
from ratingbook.model.tables import TABLES, WORD_LISTS

APPLIED, HELD, OVERRULED = "applied", "needs update", "officer's stands"
_INCIDENTAL = ("players", "aliases", "games", "reported", "entrants")


class Purpose(Enum):
    READ = "The games are only shown, so they need no dates."
    RATE = "The record lasts for one run."
    KEEP = "The record is stored, and later reports will be compared with it."


class Difference(NamedTuple):
    """A row of a source's new version that differs from the record."""

    game: int | None
    where: str | None
    was: str
    now: str
    outcome: str


class Proposal:
    def __init__(self, before: PreparedRecord, reading: Reading, purpose: Purpose) -> None:
        self.before, self.rulebook, self.reading, self.purpose = before, before.rulebook, reading, purpose
        self.draft = Draft(before.state)
        self.findings = Findings()
        self.summary = ""
        self.counts: Counter[str] = Counter()
        self.differences: list[Difference] = []
        self.changed_details: list[pl.DataFrame] = []
        """The clubs and grades that reports give otherwise than the record."""
        self.confirmed_players: set[int] = set()
        """Those whom the officer has said that a name means, though it came with another school or grade."""
        self.origins: dict[str, tuple[range, Locate]] = {}
        """By table: the ids that are new, and where in the reports each came from."""
        self.chosen_rows = pl.DataFrame()
        """Where only chosen rows of the reports are entered: each as it was read, with the `game` that it is."""
        self.worth_keeping = True
        """False while an import has found nothing but other spellings of what the record has."""
        self.without_erased_names: Callable[[str], str] = str
        """Takes out of a file's name any erased player whom the files name."""
        self._now, self._people = before, before.people

    def prepare(self, state: State) -> PreparedRecord:
        return PreparedRecord(state, self.rulebook)

    def ratings(self) -> pl.DataFrame:
        """Return `player_id`, `list` and the `exact` rating of each player before this change."""
        return self.now().starts().select("list", player_id="person", exact="rating")

    def now(self) -> PreparedRecord:
        """Return the record with everything that has been proposed so far."""
        if self._now.state is not self.draft.state:
            self._now = self.prepare(self.draft.state)
        return self._now

    def people(self) -> People:
        state = self.draft.state
        if any(state[table] is not self._people.state[table] for table in ("players", "aliases", "fields", "settings")):
            self._people = People(state)
        return self._people

    def new_ids(self, table: str) -> range:
        return range(len(self.draft.base[table]) + 1, len(self.draft.state[table]) + 1)

    def written(self) -> dict[str, int]:
        """Return the number of rows for each table that has any."""
        return {table: size for table in TABLES if (size := len(self.draft.written(table)))}

    def is_idle(self) -> bool:
        tables = set(self.written()) - set(WORD_LISTS)
        if self.worth_keeping or not tables <= set(_INCIDENTAL):
            return not tables
        return not (self.draft.written("players")["id"] < self.new_ids("players").start).any()
