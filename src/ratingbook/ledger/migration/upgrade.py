"""Migrating a book in place: first a copy beside it, and then one transaction."""

import glob
import os
from contextlib import suppress
from itertools import count

from ratingbook.ledger import schema
from ratingbook.ledger.file import BookFile, Head, format_of, head
from ratingbook.ledger.migration.conversion import migrate
from ratingbook.model.problems import Refused


def upgrade(book: BookFile) -> None:
    # The file's header lags behind a migration that is still in the write-ahead log.
    with book.reading(any_format=True) as db:
        if format_of(db) == schema.FORMAT:
            return
    if not book.writable():
        raise book.refusal(
            "the book is of an older format, and cannot be migrated as it or its folder is read-only; "
            "allow writing to both, or open a copy that allows it"
        )
    with book.writing(migrating=True) as db:
        if format_of(db) < schema.FORMAT:  # or another process has migrated it meanwhile
            _keep_copy(book, head(db))
            migrate(db)


def _keep_copy(book: BookFile, latest: Head) -> None:
    """The caller holds the book's write lock. A copy from an attempt that was cut short serves again."""
    name = f"{book.path.name}.format-1"
    for unfinished in book.path.parent.glob(f".{glob.escape(name)}*.new*"):
        unfinished.unlink(missing_ok=True)
    for number in count(1):
        copy = BookFile(book.path.with_name(name if number == 1 else f"{name}.{number}"))
        if not os.path.lexists(copy.name):
            with book.reading(any_format=True) as db, copy.creating(like=book) as target:
                db.backup(target)
            return
        with suppress(Refused), copy.reading(any_format=True) as db:
            if format_of(db) < schema.FORMAT and head(db) == latest:
                return
