"""The site's own file, beside the book, so that plain backups and exports of the book hold no password hashes."""

import os
import sqlite3
from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path

from ratingbook.model.problems import Refused
from ratingbook.office.site_paths import accounts_path

# A file's `user_version` counts the steps that it has had. To change the tables, add a step.
_STEPS = (
    """
    CREATE TABLE IF NOT EXISTS account (
        key TEXT PRIMARY KEY, name TEXT NOT NULL, role TEXT NOT NULL, password TEXT
    ) STRICT;
    CREATE TABLE IF NOT EXISTS ticket (
        digest TEXT PRIMARY KEY, kind TEXT NOT NULL, expires REAL NOT NULL,
        account TEXT NOT NULL REFERENCES account ON DELETE CASCADE
    ) STRICT;
    CREATE TABLE IF NOT EXISTS parcel (
        id INTEGER PRIMARY KEY AUTOINCREMENT, sender TEXT NOT NULL, sent REAL NOT NULL, status TEXT NOT NULL,
        note TEXT NOT NULL, reply TEXT NOT NULL DEFAULT ''
    ) STRICT;
    CREATE TABLE IF NOT EXISTS enclosure (
        parcel INTEGER NOT NULL REFERENCES parcel ON DELETE CASCADE, kind TEXT NOT NULL, name TEXT NOT NULL,
        content BLOB NOT NULL
    ) STRICT
    """,
    """
    ALTER TABLE parcel ADD COLUMN account TEXT REFERENCES account ON DELETE SET NULL;
    UPDATE parcel SET account = (SELECT key FROM account WHERE name = sender);
    CREATE INDEX enclosure_of_parcel ON enclosure (parcel);
    CREATE TABLE reported_game (
        id INTEGER PRIMARY KEY AUTOINCREMENT, parcel INTEGER NOT NULL REFERENCES parcel ON DELETE CASCADE,
        position INTEGER NOT NULL, date TEXT NOT NULL, event TEXT NOT NULL, round TEXT NOT NULL, white TEXT NOT NULL,
        black TEXT NOT NULL, result TEXT NOT NULL, declined INTEGER NOT NULL DEFAULT 0,
        reply TEXT NOT NULL DEFAULT '', UNIQUE (parcel, position)
    ) STRICT;
    CREATE TABLE approval (
        reported_game INTEGER NOT NULL REFERENCES reported_game ON DELETE CASCADE, token TEXT NOT NULL,
        game INTEGER NOT NULL, white INTEGER NOT NULL, black INTEGER NOT NULL, result INTEGER NOT NULL,
        day INTEGER NOT NULL, rated INTEGER NOT NULL
    ) STRICT;
    CREATE INDEX approval_of_game ON approval (reported_game)
    """,
    """
    ALTER TABLE approval ADD COLUMN round INTEGER;
    ALTER TABLE approval ADD COLUMN title TEXT;
    ALTER TABLE parcel ADD COLUMN form_digest BLOB;
    ALTER TABLE account ADD COLUMN player INTEGER;
    ALTER TABLE account ADD COLUMN player_token TEXT;
    CREATE TABLE claim (
        id INTEGER PRIMARY KEY AUTOINCREMENT, account TEXT REFERENCES account ON DELETE SET NULL, sender TEXT NOT NULL,
        game INTEGER NOT NULL, game_token TEXT NOT NULL, player INTEGER NOT NULL, opponent INTEGER NOT NULL,
        half_points INTEGER NOT NULL, day INTEGER NOT NULL, declined INTEGER NOT NULL DEFAULT 0,
        reply TEXT NOT NULL DEFAULT '', UNIQUE (account, game, game_token)
    ) STRICT
    """,
)
BACKED_UP = ("account", "parcel", "enclosure", "reported_game", "approval", "claim")
"""The tables of a full backup, each after those that it refers to. Sessions and one-time links are left out."""


class SiteFile:
    def __init__(self, book: Path) -> None:
        self.book, self.path = book, accounts_path(book)

    @contextmanager
    def transaction(self, writing: bool = True) -> Iterator[sqlite3.Connection]:
        try:
            # Made here and not by SQLite, so that it is never readable by other users.
            if not self.path.exists():
                os.close(os.open(self.path, os.O_CREAT | os.O_WRONLY, 0o600))
            with closing(sqlite3.connect(self.path, isolation_level=None)) as database:
                database.executescript("PRAGMA secure_delete = ON; PRAGMA foreign_keys = ON")
                if _version(database) != len(_STEPS):
                    self._upgrade(database)
                database.execute("BEGIN IMMEDIATE" if writing else "BEGIN")
                yield database
                database.execute("COMMIT")
        except (OSError, sqlite3.Error) as error:
            raise Refused(
                f"the accounts file {self.path.name} cannot be used ({error}); its folder must be writable"
            ) from error

    def _upgrade(self, database: sqlite3.Connection) -> None:
        database.execute("BEGIN IMMEDIATE")
        if (version := _version(database)) > len(_STEPS):
            raise Refused(f"the accounts file {self.path.name} is from a newer version; upgrade ratingbook")
        for step in _STEPS[version:]:
            for statement in step.split(";"):
                database.execute(statement)
        database.execute(f"PRAGMA user_version = {len(_STEPS)}")
        database.execute("COMMIT")

    def copy_from(self, other: "SiteFile", except_account: str = "") -> None:
        """Replace the accounts and reports with another file's. The account with this key stays, still signed in."""
        with other.transaction(writing=False) as source, self.transaction() as target:
            target.execute("DELETE FROM parcel")
            target.execute("DELETE FROM claim")
            target.execute("DELETE FROM account WHERE key != ?", [except_account])
            for table in BACKED_UP:
                columns = [name for _, name, *_ in target.execute(f"PRAGMA table_info({table})")]
                rows = source.execute(f"SELECT {', '.join(columns)} FROM {table} ORDER BY rowid")
                places = ", ".join("?" * len(columns))
                target.executemany(f"INSERT INTO {table} VALUES ({places}) ON CONFLICT DO NOTHING", rows)
            target.execute("DELETE FROM parcel WHERE status = 'draft'")


def _version(database: sqlite3.Connection) -> int:
    return int(database.execute("PRAGMA user_version").fetchone()[0])
