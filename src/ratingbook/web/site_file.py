"""The site's own file, beside the book, so that backups and exports of the book hold no password hashes."""

import os
import sqlite3
from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path

from ratingbook.model.problems import Refused

_TABLES = """
PRAGMA secure_delete = ON;
PRAGMA foreign_keys = ON;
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
) STRICT;
"""


class SiteFile:
    def __init__(self, book: Path) -> None:
        self.path = book.with_name(book.name + ".accounts")

    @contextmanager
    def transaction(self, writing: bool = True) -> Iterator[sqlite3.Connection]:
        try:
            # Made here and not by SQLite, so that it is never readable by other users.
            if not self.path.exists():
                os.close(os.open(self.path, os.O_CREAT | os.O_WRONLY, 0o600))
            with closing(sqlite3.connect(self.path, isolation_level=None)) as database:
                database.executescript(_TABLES)
                database.execute("BEGIN IMMEDIATE" if writing else "BEGIN")
                yield database
                database.execute("COMMIT")
        except (OSError, sqlite3.Error) as error:
            raise Refused(
                f"the accounts file {self.path.name} cannot be used ({error}); its folder must be writable"
            ) from error
