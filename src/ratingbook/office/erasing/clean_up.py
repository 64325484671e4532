"""What follows an erasure's commit. If a kill cuts it short, the next opening of the book does it again."""

import json
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from ratingbook.ledger import file as ledger
from ratingbook.ledger import rewriting
from ratingbook.ledger.file import BookFile, Head
from ratingbook.ledger.store import store_of
from ratingbook.model.mentions import Mentions
from ratingbook.office.erasing.accounts_file import erase_from_accounts_file
from ratingbook.office.erasing.backups import uploaded_backups


class CleanUp(NamedTuple):
    """The book no longer has the names, so they are kept in a file beside it until the clean-up is done."""

    version: int
    token: str
    entries: list[int]
    names: list[str]
    label: str
    other_names: list[str]
    details: list[str]

    def note(self, book: BookFile) -> None:
        rewriting.note_unfinished(book, json.dumps(self._asdict()))


def finish(book: BookFile) -> None:
    """Finish any clean-up that is due. Raises Refused if it cannot be done now."""
    path = rewriting.unfinished(book)
    if not path.exists():
        return
    # With the write lock, an erasure that wrote the file has either been committed or never will be.
    with book.writing() as db:
        due = _read(book)
        if due is None or not ledger.in_history(db, Head(due.version, due.token)):
            path.unlink(missing_ok=True)
            return
    mentions = Mentions(due.names, due.label, due.other_names, due.details)
    erase_from_accounts_file(book.path, mentions, due.entries)
    with book.errors():
        for upload in uploaded_backups(book.path):
            upload.unlink(missing_ok=True)
    store_of(book.path).forget()
    rewriting.clear_old_content(book)
    with book.writing():
        if _read(book) == due:  # or another process has finished it, and begun the next
            path.unlink()


def erased_since(path: Path, version: int) -> bool:
    """Return whether a player has been erased after this version, so that whatever was made from it must go."""
    with BookFile(path).reading() as db:
        return rewriting.rewritten_since(db, version)


def _read(book: BookFile) -> CleanUp | None:
    """Return None for a file that is missing, or that a kill has cut short."""
    with suppress(FileNotFoundError, ValueError):
        return CleanUp(**json.loads(rewriting.unfinished(book).read_bytes()))
    return None
