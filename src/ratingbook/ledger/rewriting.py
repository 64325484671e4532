"""Altering rows in place, which only erasing a player does, and clearing what they held out of the files."""

import os
import shutil
import sqlite3
from collections.abc import Iterator, Mapping
from contextlib import closing, contextmanager
from pathlib import Path

import polars as pl

from ratingbook.ledger import schema
from ratingbook.ledger.cache import Cache
from ratingbook.ledger.file import PATIENCE, BookFile, sync_folder
from ratingbook.model.problems import Busy

ERASE = "erase"
"""The kind of the change, in the log."""
_KEYS = {"changes": ("id",), "listings": ("publication", "place")}


def rewrite(db: sqlite3.Connection, tables: Mapping[str, pl.DataFrame]) -> None:
    """Put these rows in the place of those with their keys. The triggers are back before anybody else can write."""
    for table, rows in tables.items():
        keys = _KEYS.get(table, ("id", "change"))
        others = [name for name in rows.columns if name not in keys]
        new, where = (
            joint.join(f'"{name}" = ?' for name in names) for joint, names in ((", ", others), (" AND ", keys))
        )
        db.execute(f"DROP TRIGGER IF EXISTS {table}_no_update")
        db.executemany(f"UPDATE {table} SET {new} WHERE {where}", rows.select(*others, *keys).iter_rows())
        db.execute(schema.trigger(table, "UPDATE"))


def rewritten_since(db: sqlite3.Connection, version: int) -> bool:
    """Whether rows that were read at this version may have been altered."""
    return db.execute("SELECT 1 FROM changes WHERE id > ? AND kind = ?", (version, ERASE)).fetchone() is not None


def unfinished(book: BookFile) -> Path:
    """Return the file that exists from just before an erasure's commit until its clean-up is done."""
    return book.path.with_name(f"{book.path.name}-erasing")


def note_unfinished(book: BookFile, text: str) -> None:
    """The caller holds the write lock. The file is as private as the book."""
    mode = book.path.stat().st_mode & 0o666 | 0o600
    try:
        with open(unfinished(book), "xb", opener=lambda path, flags: os.open(path, flags, mode)) as file:
            file.write(text.encode())
            file.flush()
            os.fsync(file.fileno())
    except FileExistsError:
        raise book.refusal("another erasure is not finished, so nothing was changed; try again", Busy) from None
    sync_folder(book.path.parent)


def clear_old_content(book: BookFile) -> None:
    """Write the file afresh, so that no free space holds an old row, and empty the write-ahead log and the cache."""
    with _connected(book) as db:
        db.execute("VACUUM")
        if db.execute("PRAGMA wal_checkpoint(TRUNCATE)").fetchone()[0]:
            raise book.refusal("someone else is still reading the book", Busy)
        if (cache := Cache(book.path).folder).exists():
            shutil.rmtree(cache)


@contextmanager
def _connected(book: BookFile) -> Iterator[sqlite3.Connection]:
    with book.errors(), closing(sqlite3.connect(book.path, timeout=PATIENCE, isolation_level=None)) as db:
        db.executescript("PRAGMA synchronous = FULL; PRAGMA fullfsync = ON; PRAGMA wal_autocheckpoint = 0")
        yield db
