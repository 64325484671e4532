"""The book's latest state, from memory or the cache where those are of this history, and else from the file."""

import sqlite3
import threading
from collections.abc import Mapping
from functools import lru_cache, partial
from pathlib import Path
from typing import Any, NamedTuple

import polars as pl

from ratingbook.engine import runners
from ratingbook.ledger import cache, file
from ratingbook.ledger.cache import Cache, Kept
from ratingbook.ledger.file import BookFile, Head
from ratingbook.ledger.missing_rulebook import MissingRulebook
from ratingbook.ledger.published import Publication, in_brief
from ratingbook.ledger.rewriting import rewritten_since
from ratingbook.ledger.snapshot import Snapshot, as_known_now
from ratingbook.model.problems import NoRulebook
from ratingbook.model.state import State, empty_state

_SURELY_COMPILED = 1_000_000  # games


class LoadedBook(NamedTuple):
    """The book at one change, as this process has it in memory."""

    head: Head
    snapshot: Snapshot
    uncached: int  # rows that the cached tables lack


class Store:
    """What one process remembers of one book. It is shared by every Book on that path, in any thread."""

    def __init__(self, path: Path) -> None:
        self.cache = Cache(path)
        self._loaded: LoadedBook | None = None
        self._derived: dict[str, Kept] = {}
        self._loading = threading.Lock()

    def latest(self, book: BookFile, db: file.Connection) -> LoadedBook:
        """Raises NoRulebook if the book's rulebook cannot be used."""
        loaded = self.latest_even_without_rules(book, db)
        if isinstance(loaded.snapshot.rulebook, MissingRulebook):
            raise NoRulebook(loaded.snapshot.rulebook.problems)
        return loaded

    def latest_even_without_rules(self, book: BookFile, db: file.Connection) -> LoadedBook:
        head = file.head(db)
        if (loaded := self._loaded) and loaded.head == head:
            return loaded
        with self._loading:
            if (loaded := self._loaded) and loaded.head == head:
                return loaded
            state, uncached = self._starting_point(db)
            state, read = file.caught_up(db, state)
            return self.hold(
                LoadedBook(head, Snapshot(book, state, partial(self._saved_record, head)), uncached + read)
            )

    def _saved_record(self, head: Head) -> Mapping[str, pl.DataFrame]:
        kept = self.cache.read("record", head)
        return kept.frames if kept else {}

    def warm_up(self, db: sqlite3.Connection) -> None:
        """A large book is about to be read and rated: the compiler starts while it is being read."""
        if self._loaded is None and _games(db) >= _SURELY_COMPILED:
            runners.warm_up()

    def _starting_point(self, db: sqlite3.Connection) -> tuple[State, int]:
        loaded = self._loaded if self._loaded and _still_holds(db, self._loaded.head) else None
        if self._loaded and not loaded:
            self.forget()
        if loaded is None or _games(db) - len(loaded.snapshot.state["games"]) >= cache.WORTH_KEEPING:
            kept = self.cache.read("tables")
            if kept and _still_holds(db, kept.head) and (loaded is None or loaded.head < kept.head):
                tables = empty_state().tables
                now, past = ({name: kept.frames[prefix + name] for name in tables} for prefix in ("", "past "))
                return State(kept.head.version, now, past), 0
        return (loaded.snapshot.state, loaded.uncached) if loaded else (empty_state(), 0)

    def forget(self) -> None:
        self._loaded, self._derived = None, {}

    def hold(self, loaded: LoadedBook) -> LoadedBook:
        if loaded.uncached >= cache.WORTH_KEEPING:
            state = loaded.snapshot.state
            frames = {**state.tables, **{f"past {name}": rows for name, rows in state.past.items()}}
            self.cache.write("tables", Kept(loaded.head, frames, {}))
            loaded = loaded._replace(uncached=0)
        self._loaded = loaded
        return loaded

    def recall(self, name: str, head: Head) -> Kept | None:
        """Something worked out from the book at this very change."""
        kept = self._derived.get(name)
        if kept is None or kept.head != head:
            kept = self.cache.read(name, head)
            if kept:
                self._derived[name] = kept
        return kept

    def listed(self, snapshot: Snapshot, publication: Publication) -> pl.DataFrame:
        """As `snapshot.listed`. A list never changes, so the last one read is kept from change to change."""
        with snapshot.file.reading() as db:
            issue = file.head_at(db, publication.change)
        kept = self.recall("listed", issue)
        if kept is None:
            kept = self.keep("listed", Kept(issue, {"table": in_brief(snapshot.file, publication)}, {}), snapshot)
        return as_known_now(kept.frames["table"], snapshot.people.kept, snapshot.rulebook)

    def keep_ratings(self, loaded: LoadedBook, table: pl.DataFrame, facts: dict[str, Any]) -> Kept:
        """And the slow parts of the record, which has just been worked out for them."""
        if _is_large(loaded.snapshot):
            self.cache.write(
                "record", Kept(loaded.head, loaded.snapshot.worth_saving(), {}), loaded.snapshot.settings.rules
            )
        return self.keep("ratings", Kept(loaded.head, {"table": table}, facts), loaded.snapshot)

    def keep(self, name: str, kept: Kept, snapshot: Snapshot) -> Kept:
        """Hold something for `recall`: in memory and, for a large book, in its cache."""
        self._derived[name] = kept
        if _is_large(snapshot):
            self.cache.write(name, kept, snapshot.settings.rules)
        return kept


def _still_holds(db: sqlite3.Connection, earlier: Head) -> bool:
    """Whether the rows that were read at this change are still the file's."""
    return file.in_history(db, earlier) and not rewritten_since(db, earlier.version)


def _is_large(snapshot: Snapshot) -> bool:
    return len(snapshot.state["games"]) >= cache.WORTH_KEEPING


def _games(db: sqlite3.Connection) -> int:
    return int(db.execute("SELECT max(id) FROM games").fetchone()[0] or 0)


@lru_cache(maxsize=4)
def store_of(path: Path) -> Store:
    return Store(path)
