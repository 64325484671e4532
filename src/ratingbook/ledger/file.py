"""The SQLite file: opening it safely, reading and writing changes, and putting its failures into words."""

import os
import sqlite3
import sys
from collections.abc import Callable, Iterator
from contextlib import closing, contextmanager, suppress
from datetime import UTC, datetime
from pathlib import Path, PurePath
from typing import Any, NamedTuple

import polars as pl

from ratingbook.ledger import rows, schema
from ratingbook.ledger.schema import CHANGES
from ratingbook.model.names import one_line
from ratingbook.model.problems import Busy, Place, Problem, Refused
from ratingbook.model.state import Draft, State
from ratingbook.model.tables import TABLES

PATIENCE = 15.0  # seconds that a writer waits for another
_PATIENCE_WITH_MIGRATION = 600  # seconds, as the other may be migrating a large book
_LEAST_SQLITE = (3, 37, 0)  # for strict tables
# Before this version, a checkpoint that meets another connection's commit can lose a later change.
# See https://sqlite.org/wal.html#walresetbug.
_CHECKPOINTS_ARE_SAFE = sqlite3.sqlite_version_info >= (3, 51, 3)
_NO_ROOM = (sqlite3.SQLITE_FULL, sqlite3.SQLITE_IOERR, sqlite3.SQLITE_CANTOPEN)
# Transactions are begun and ended here by hand, whatever a later Python's default.
_BY_HAND: dict[str, Any] = {"autocommit": True} if sys.version_info >= (3, 12) else {"isolation_level": None}


class Head(NamedTuple):
    """The last change. Its random token tells this history from that of a restored backup with as many changes."""

    version: int
    token: str


class LogEntry(NamedTuple):
    """What the log says of a change."""

    who: str
    kind: str
    summary: str
    reason: str = ""
    undoes: int | None = None


class DiskFull(Refused):
    """Nothing can be written beside the book."""


class Connection(sqlite3.Connection):
    def confirm(self) -> None:
        """Raises Busy if what was read cannot be trusted, which only a connection without locks needs to ask."""


class BookFile:
    """Each transaction has its own connection, so one BookFile serves any number of threads."""

    def __init__(self, path: str | os.PathLike[str]) -> None:
        self.name, self.path = os.fspath(path), Path(path).resolve()
        if sqlite3.sqlite_version_info < _LEAST_SQLITE:
            raise self.refusal(
                f"a book needs SQLite 3.37, and this Python has {sqlite3.sqlite_version}; upgrade Python"
            )

    def refusal(self, message: str, kind: type[Refused] = Refused) -> Refused:
        return kind(Problem(message, Place(self.name), kind.code))

    def opened(self) -> "BookFile":
        """Refuse, without touching it, anything but a book of a format that we know. Migrate an older one."""
        with self.errors():
            if not self.path.is_file():
                raise Refused(Problem("there is no book here", Place(self.name), "no-book"))
            # `immutable` reads without locks or side files, so another program's database is left as it is.
            with closing(self._connect("immutable=1")) as db:
                db.execute("PRAGMA writable_schema = ON")  # a checkpoint in progress is not damage
                if _pragma(db, "application_id") != schema.APPLICATION_ID:
                    raise self.refusal("this file is not a ratingbook book")
                found = self._format(db, any_format=True)
        if found < schema.FORMAT:
            from ratingbook.ledger.migration.upgrade import upgrade

            return upgrade(self)
        return self

    @contextmanager
    def reading(self, any_format: bool = False) -> Iterator[Connection]:
        """One unchanging view of the book, whoever writes meanwhile."""
        with self.errors():
            stamp = self.stamp()
            connection, unlocked = self._connect_to_read()

            def confirm() -> None:
                """What we may only read, its owner may still write."""
                if unlocked and self.stamp() != stamp:
                    raise self.refusal("the book was changed while it was being read; try again", Busy)

            with closing(connection) as db:
                db.confirm = confirm  # type: ignore[method-assign]
                try:
                    db.execute("BEGIN")
                    self._format(db, any_format)
                    yield db
                finally:
                    confirm()

    @contextmanager
    def writing(self, migrating: bool = False) -> Iterator[Connection]:
        """All of it reaches the disk, or none."""
        with self.errors():
            if not self.writable():
                raise self.refusal("the book or its folder is read-only, so nothing was changed; allow writing to both")
            with closing(self._connect("mode=rw")) as db:
                for setting in ("foreign_keys = ON", "journal_size_limit = 16000000"):
                    db.execute(f"PRAGMA {setting}")
                if not _CHECKPOINTS_ARE_SAFE:  # left to whoever closes the book last, who has it alone
                    db.execute("PRAGMA wal_autocheckpoint = 0")
                if migrating:
                    db.execute(f"PRAGMA busy_timeout = {_PATIENCE_WITH_MIGRATION * 1000}")
                db.execute("BEGIN IMMEDIATE")
                self._format(db, any_format=migrating)
                yield db
                db.execute("COMMIT")

    @contextmanager
    def creating(
        self, like: "BookFile | None" = None, check: Callable[["BookFile"], None] | None = None
    ) -> Iterator[Connection]:
        """An empty database, which takes this file's name once it is complete, and never another file's place.

        It is as private as the book that it is `like`, and is dropped if `check` raises.
        """
        unfinished = self.path.with_name(f".{self.path.name}.{os.urandom(4).hex()}.new")
        taken = self.refusal("a file of this name exists already, and is never overwritten; choose another name")
        with self.errors():
            if os.path.lexists(self.name):
                raise taken
            if Path(f"{self.path}-wal").exists():
                raise self.refusal(f"{self.path.name}-wal is left from an earlier book of this name; choose another")
            if not self.path.parent.is_dir():
                raise self.refusal("there is no such folder; make it first")
            try:
                unfinished.touch(like.path.stat().st_mode & 0o666 | 0o600 if like else 0o666)
                with closing(BookFile(unfinished)._connect("mode=rw")) as db:
                    yield db
                    db.execute("PRAGMA journal_mode = WAL")
                if check:
                    check(BookFile(unfinished))
                self.path.touch(exist_ok=False)
                unfinished.replace(self.path)
                sync_folder(self.path.parent)
            except FileExistsError:
                raise taken from None
            finally:
                unfinished.unlink(missing_ok=True)

    @contextmanager
    def errors(self) -> Iterator[None]:
        try:
            yield
        except sqlite3.DatabaseError as error:
            code = getattr(error, "sqlite_errorcode", 0) & 0xFF
            if code in (sqlite3.SQLITE_BUSY, sqlite3.SQLITE_LOCKED, sqlite3.SQLITE_PROTOCOL):
                message = "someone else is changing the book, so nothing was changed; try again in a moment"
                raise self.refusal(message, Busy) from None
            raise self.refusal(
                {
                    sqlite3.SQLITE_FULL: "the disk is full, so nothing was changed; free some space and try again",
                    sqlite3.SQLITE_IOERR: "the disk is full or failing, so nothing was changed; check it and try again",
                    sqlite3.SQLITE_READONLY: "the book is read-only, so nothing was changed; allow writing to it",
                    sqlite3.SQLITE_CANTOPEN: "the file cannot be opened; check its permissions, and its folder's",
                    sqlite3.SQLITE_NOTADB: "this file is not a ratingbook book",
                }.get(code, f"the book is damaged ({error}); go back to a backup"),
                DiskFull if code in _NO_ROOM else Refused,
            ) from error
        except OSError as error:
            raise self.refusal(f"the file cannot be used: {error.strerror or error}") from error

    def _connect_to_read(self) -> tuple[Connection, bool]:
        """Return a connection, and whether it takes no locks."""
        log = Path(f"{self.path}-wal")
        # Opened in the usual way, a read-only book would be left with read-only side files.
        if self.writable() or log.exists():
            try:
                return self._connect("mode=rw"), False
            except sqlite3.OperationalError as error:
                if error.sqlite_errorcode & 0xFF not in _NO_ROOM:
                    raise
            # A full disk has no room for the side file through which connections share the log.
            if log.exists() and log.stat().st_size:
                return self._connect("mode=rw", "PRAGMA locking_mode = EXCLUSIVE;"), False
        return self._connect("immutable=1"), True

    def _connect(self, how: str, first: str = "") -> Connection:
        db = sqlite3.connect(f"{uri(self.path)}?{how}", timeout=PATIENCE, uri=True, factory=Connection, **_BY_HAND)
        if how == "mode=rw":
            # A reader needs these too, as whoever closes the book last moves the log into it.
            # On macOS, only `fullfsync` empties the drive's own cache.
            try:
                db.executescript(f"{first} PRAGMA synchronous = FULL; PRAGMA fullfsync = ON")
            except sqlite3.Error:
                db.close()
                raise
        return db

    def stamp(self) -> tuple[int, int]:
        found = self.path.stat()
        return found.st_mtime_ns, found.st_size

    def writable(self) -> bool:
        marked = self.path.stat().st_mode & 0o222  # the mark is honoured even for root
        return bool(marked) and os.access(self.path, os.W_OK) and os.access(self.path.parent, os.W_OK)

    def _format(self, db: sqlite3.Connection, any_format: bool) -> int:
        found = format_of(db)
        if found < schema.FORMAT and not any_format:
            raise self.refusal("the book has been replaced by one of an older format; open it again")
        if found > schema.FORMAT:
            raise self.refusal(
                f"the book is of format {found}, newer than this version reads ({schema.FORMAT}); upgrade ratingbook"
            )
        return found


def uri(path: PurePath) -> str:
    """SQLite takes no host in a URI, so that of a Windows share goes into the path."""
    rest = path.as_uri().removeprefix("file://")
    return f"file://{rest}" if rest.startswith("/") else f"file:////{rest}"


def sync_folder(folder: Path) -> None:
    """A new name outlasts a power cut only once its folder is on the disk. Windows cannot be asked for that."""
    with suppress(OSError):
        handle = os.open(folder, os.O_RDONLY)
        try:
            os.fsync(handle)
        finally:
            os.close(handle)


def _pragma(db: sqlite3.Connection, name: str) -> int:
    return int(db.execute(f"PRAGMA {name}").fetchone()[0])


def format_of(db: sqlite3.Connection) -> int:
    return _pragma(db, "user_version")


def lay_out(db: sqlite3.Connection) -> None:
    for statement in schema.statements():
        db.execute(statement)


def head(db: sqlite3.Connection) -> Head:
    return Head(*db.execute("SELECT id, token FROM changes ORDER BY id DESC LIMIT 1").fetchone() or (0, ""))


def head_at(db: sqlite3.Connection, version: int) -> Head:
    return Head(version, *db.execute("SELECT token FROM changes WHERE id = ?", (version,)).fetchone())


def in_history(db: sqlite3.Connection, earlier: Head) -> bool:
    return db.execute("SELECT 1 FROM changes WHERE id = ? AND token = ?", earlier).fetchone() is not None


def changes(db: sqlite3.Connection) -> pl.DataFrame:
    return rows.select(db, "changes", CHANGES, "1 ORDER BY id")


def caught_up(db: Connection, state: State) -> tuple[State, int]:
    """The state with every later change in the file, and the number of rows that this took."""
    start, read = state, 0
    for table, columns in TABLES.items():
        size = len(start[table])
        if size:
            revised = rows.select(db, table, columns, "revised AND change > ? AND +id <= ?", start.version, size)
            state, read = state.with_history(table, revised.sort("id", "change")), read + len(revised)
        if table == "games":
            added = rows.select_numbers(db, table, columns, size)
        else:
            added = rows.select(db, table, columns, "id > ? ORDER BY id, change", size)
        if table == "games" and (unread := [each.name for each in added.drop("place") if each.has_nulls()]):
            raise sqlite3.DatabaseError(f"games.{unread[0]} cannot be read")
        state, read = state.with_history(table, added), read + len(added)
        if len(state[table]) and state[table]["id"][-1] != len(state[table]):
            raise sqlite3.DatabaseError(f"rows of {table} are missing")
    version = head(db).version
    db.confirm()  # before the state is remembered
    return State(version, state.tables, state.past), read


def append(db: sqlite3.Connection, draft: Draft, entry: LogEntry) -> Head:
    new = Head(draft.state.version, os.urandom(12).hex())
    db.execute(
        "INSERT INTO changes (id, token, at, who, kind, summary, reason, undoes) VALUES (?, ?, ?, ?, ?, ?, ?, ?)",
        (*new, datetime.now(UTC).isoformat(timespec="seconds"), *map(one_line, entry[:-1]), entry.undoes),
    )
    for table, columns in TABLES.items():
        if len(written := draft.written(table)):
            revised = written["id"] <= len(draft.base[table])
            rows.insert(db, table, written.select(columns.names()).with_columns(revised=revised))
    for listing in draft.listings:
        rows.insert(db, "listings", listing)
    return new
