"""Migrating a book in place: first a copy beside it, and then one transaction."""

import glob
import os
import shutil
import tempfile
import weakref
from contextlib import AbstractContextManager, suppress
from itertools import count
from pathlib import Path

from ratingbook.ledger import schema
from ratingbook.ledger.file import BookFile, Connection, DiskFull, Head, format_of, head
from ratingbook.ledger.migration.conversion import migrate
from ratingbook.model.problems import Refused


class _MigratedCopy(BookFile):
    """Stands in for a book that cannot be written, in a private folder that lasts as long as this object is used."""

    def __init__(self, original: BookFile, why: Refused | None = None) -> None:
        folder = tempfile.mkdtemp()
        weakref.finalize(self, shutil.rmtree, folder, ignore_errors=True)
        super().__init__(Path(folder, original.path.name))
        self._original, self._copied_at, self._why = original, original.stamp(), why
        copy = BookFile(self.path)
        with original.reading(any_format=True) as db, copy.creating() as target:
            db.backup(target)
        with copy.writing(migrating=True) as db:
            migrate(db)
        self.name = original.name

    def writable(self) -> bool:
        return False

    def writing(self, migrating: bool = False) -> AbstractContextManager[Connection]:  # type: ignore[override]
        if self._why:
            raise self._why
        return super().writing(migrating)

    def stamp(self) -> tuple[int, int]:
        if self._original.stamp() != self._copied_at:
            raise self.refusal("the book has changed since it was opened; open it again")
        return self._copied_at


def upgrade(book: BookFile) -> BookFile:
    """Return the file to use, which is of today's format."""
    # The file's header lags behind a migration that is still in the write-ahead log.
    with book.reading(any_format=True) as db:
        if format_of(db) == schema.FORMAT:
            return book
    if not book.writable():
        with book.errors():
            return _MigratedCopy(book)
    try:
        with book.writing(migrating=True) as db:
            if format_of(db) < schema.FORMAT:  # or another process has migrated it meanwhile
                _keep_copy(book, head(db))
                migrate(db)
    except DiskFull as refusal:
        with book.errors():
            return _MigratedCopy(book, refusal)
    return book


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
