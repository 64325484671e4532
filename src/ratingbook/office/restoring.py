"""Checking a backup, and putting it in the place of a book."""

import sqlite3
from collections.abc import Callable
from contextlib import closing
from datetime import datetime
from pathlib import Path
from typing import NamedTuple

from ratingbook.ledger import file as ledger
from ratingbook.ledger.file import BookFile
from ratingbook.ledger.rewriting import ERASE
from ratingbook.ledger.settings import read_settings
from ratingbook.ledger.snapshot import Snapshot
from ratingbook.model.problems import Busy, Refused, Stale
from ratingbook.model.state import empty_state
from ratingbook.office import configuring, copies
from ratingbook.office.issued_ids import free_numbers
from ratingbook.office.transaction import Transaction, change
from ratingbook.views import checkup

_WAITING_FOR_LOCK = (sqlite3.SQLITE_BUSY, sqlite3.SQLITE_LOCKED)


class Contents(NamedTuple):
    """What a book holds."""

    club: str
    rules: str
    players: int
    games: int
    published_lists: int
    last_changed: datetime
    last_change: str
    tokens: list[str]
    """One for each change, oldest first. Two books share their history as far as these agree."""
    erasures: list[str]
    """The tokens of the changes that erased a player."""


def last_token(path: Path) -> str:
    """Return the token of a book's last change, which no other state of any book has."""
    with BookFile(path).reading(any_format=True) as db:
        return ledger.head(db).token


def is_readable(path: Path) -> bool:
    """Return whether this is a book in which SQLite finds no damage."""
    try:
        with BookFile(path).opened().reading() as db:
            return bool(db.execute("PRAGMA quick_check(1)").fetchone()[0] == "ok")
    except Busy:
        raise
    except Refused:
        return False


def contents(path: Path) -> Contents:
    book = BookFile(path).opened()
    with book.reading() as db:
        log, state = ledger.changes(db), ledger.caught_up(db, empty_state())[0]
    snapshot = Snapshot(book, state)
    return Contents(
        snapshot.settings.name,
        snapshot.settings.rules,
        len(snapshot.player_ids),
        len(snapshot.standing),
        len(snapshot.publications),
        datetime.fromisoformat(log["at"][-1]).astimezone(),
        log["summary"][-1],
        log["token"].to_list(),
        log.filter(kind=ERASE)["token"].to_list(),
    )


def verify(path: Path) -> None:
    """Refuse anything but a sound book. One of an older format is migrated, so give a copy."""
    book = BookFile(path).opened()
    if damage := [each.found for each in checkup.check(book).faults if each.kind == "damage"]:
        raise Refused(f"this backup is damaged ({damage[0].removesuffix('; go back to a backup')}); try another")


def create_from(backup: Path, path: Path) -> None:
    copies.backup(BookFile(backup), path)


def replace(path: Path, backup: Path, expect: str | None, keep_copy: Callable[[], object]) -> None:
    """Replace the book's content in one transaction, so that a kill leaves either book whole.

    `backup` may be changed, so give a copy. `keep_copy` is called while no other writer can get in
    and readers still see the old book.
    Raises Stale unless `expect` is None or still the token of the book's last change.
    """
    book, is_kept = BookFile(path), False
    _pass_over_issued_ids(book, BookFile(backup))

    def after_page(status: int, _remaining: int, _total: int) -> None:
        nonlocal is_kept
        if status in _WAITING_FOR_LOCK:
            raise book.refusal("someone else is changing the book, so nothing was restored; try again", Busy)
        if not is_kept:
            if expect not in (None, last_token(path)):
                raise Stale("the book has changed since that preview, so nothing was restored; look again")
            keep_copy()
            is_kept = True

    with BookFile(backup).reading() as source, book.errors():
        if not book.writable():
            raise book.refusal("the book or its folder is read-only, so nothing was restored; allow writing to both")
        with closing(sqlite3.connect(book.path, timeout=ledger.PATIENCE)) as target:
            target.executescript("PRAGMA synchronous = FULL; PRAGMA fullfsync = ON")
            # SQLite takes the write lock with the first page, and commits with the last.
            source.backup(target, pages=1, progress=after_page)


def _pass_over_issued_ids(book: BookFile, backup: BookFile) -> None:
    """Keep a backup from issuing again the ids that the book has issued since, which directors may have by now."""

    def next_id(file: BookFile) -> tuple[str, int]:
        """Return the token of the first change, which tells which book it is, and the next id, or 0."""
        with file.reading() as db:
            token, state = ledger.changes(db)["token"][0], ledger.caught_up(db, empty_state())[0]
        first = read_settings(state).issue_ids
        return token, free_numbers(state, first, 1)[0] if first else 0

    def act(transaction: Transaction) -> None:
        configuring.configure(transaction, transaction.before.settings._replace(issue_ids=present))

    (origin, present), (backups_origin, earlier) = next_id(book), next_id(backup)
    if origin == backups_origin and 0 < earlier < present:
        change(backup, "settings", {"reason": "lower ids were issued before a restore"}, act)
