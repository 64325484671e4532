"""Plain and full backups, and restoring either. A full one is a zip of the book and its accounts file."""

import os
import shutil
import zipfile
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import NamedTuple

from ratingbook.model.problems import Busy, Refused
from ratingbook.model.wording import count, some
from ratingbook.office import restoring
from ratingbook.office.book import Book
from ratingbook.office.restoring import Contents
from ratingbook.web.accounts import OFFICER, Account, Accounts, name_key
from ratingbook.web.backup_folder import BackupFolder
from ratingbook.web.reports import Reports
from ratingbook.web.site_file import SiteFile

_BOOK = "club.ratingbook"
_ACCOUNTS = f"{_BOOK}.accounts"
_FOREIGN = "this file is not a ratingbook backup; choose one that ends in .ratingbook, or the .zip of a full backup"


class Preview(NamedTuple):
    backup: Contents
    present: Contents | None
    """None if there is no book, or it cannot be read."""
    accounts: list[Account] | None
    """None for a plain backup."""
    waiting_reports: int
    about_book: str
    about_accounts: list[str]

    @property
    def summary(self) -> str:
        book = self.backup
        held = [count(book.players, "player"), count(book.games, "game"), count(book.published_lists, "published list")]
        if self.accounts is not None:
            held += [count(len(self.accounts), "account"), count(self.waiting_reports, "waiting report")]
        return (
            f"A {'plain' if self.accounts is None else 'full'} backup of {book.club or 'a book'}, last changed on "
            f"{book.last_changed:%Y-%m-%d at %H:%M}: {', '.join(held)}."
        )


def write_full(book: Path, path: Path) -> None:
    """Write a full backup, readable by its owner alone. An existing file is never overwritten."""
    if os.path.lexists(path):
        raise Refused(f"{path}: a file of this name exists already, and is never overwritten; choose another name")
    with _file_errors(path), TemporaryDirectory(prefix=".ratingbook-", dir=path.absolute().parent) as name:
        copy = Book.open(book).backup(Path(name, _BOOK))
        SiteFile(copy).copy_from(SiteFile(book) if SiteFile(book).path.exists() else SiteFile(Path(name, "empty")))
        (unfinished := Path(name, "backup.zip")).touch(0o600)
        with unfinished.open("wb") as file:
            with zipfile.ZipFile(file, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive:
                for each in (_BOOK, _ACCOUNTS):
                    archive.write(Path(name, each), each)
            file.flush()
            os.fsync(file.fileno())
        unfinished.replace(path)


class Backup:
    """A checked copy of a backup. The file that it came from is never opened as a database, and so never altered."""

    def __init__(self, copy: Path) -> None:
        self._copy, self._site_file = copy, SiteFile(copy)
        self.is_full = self._site_file.path.exists()

    @classmethod
    @contextmanager
    def opened(cls, path: Path) -> Iterator["Backup"]:
        """Raises Refused for a damaged file, and for one that is no backup."""
        with TemporaryDirectory(prefix="ratingbook-") as name:
            copy = Path(name, _BOOK)
            with _file_errors(path):
                _unpack(path, copy)
            try:
                restoring.verify(copy)
            except Refused as refusal:  # its place is the copy, which means nothing to the officer
                raise Refused(f"this file cannot be restored: {refusal.problems[0].message}") from None
            backup = cls(copy)
            if backup.is_full:
                try:
                    SiteFile(Path(name, "trial")).copy_from(backup._site_file)
                except Refused:
                    raise Refused("the accounts in this backup are damaged, or from a newer version") from None
            yield backup

    def preview(self, book: Path, officer: str = "") -> Preview:
        """`officer` is the one who restores it at the desk."""
        backup, present = restoring.contents(self._copy), _contents_if_readable(book)
        about_book = _about_book(backup, present, book)
        if not self.is_full:
            return Preview(backup, present, None, 0, about_book, [])
        accounts, waiting = Accounts(self._site_file).everyone(), len(Reports(self._site_file).waiting())
        return Preview(backup, present, accounts, waiting, about_book, _about_accounts(accounts, book, officer))

    def restore(self, book: Path, with_accounts: bool, officer: str = "", expect: str | None = None) -> Path | None:
        """Put the backup in the book's place, and return the copy of what it replaced, if there was anything.

        The book is replaced first. If a kill comes before the accounts are, they still fit it.
        """
        folder, with_accounts = BackupFolder(book), with_accounts and self.is_full
        kept = None
        with _file_errors(book):
            if _contents_if_readable(book):
                kept = folder.name_for_replaced(".zip" if with_accounts else ".ratingbook")
                keep = partial(write_full, book, kept) if with_accounts else partial(Book.open(book).backup, kept)
                restoring.replace(book, self._copy, expect, keep)
            else:
                kept = folder.set_aside_unreadable(with_accounts)
                restoring.create_from(self._copy, book)
        if with_accounts:
            SiteFile(book).copy_from(self._site_file, name_key(officer))
        folder.drop_old()
        return kept


@contextmanager
def _file_errors(path: Path) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        raise Refused(f"{path.name} cannot be used: {error.strerror or error}") from error


def _unpack(path: Path, copy: Path) -> None:
    with path.open("rb") as file:
        start = file.read(16)
    copy.touch(path.stat().st_mode & 0o666 | 0o600)  # a new book is as private as its backup
    if start.startswith(b"SQLite format 3"):
        log = Path(f"{path}-wal")
        shutil.copyfile(path, copy)
        if log.exists():  # a book that was in use when it was copied has its last changes there
            shutil.copyfile(log, f"{copy}-wal")
        return
    if not start.startswith(b"PK"):
        raise Refused(_FOREIGN)
    try:
        with zipfile.ZipFile(path) as archive:
            if not {_BOOK, _ACCOUNTS} <= set(archive.namelist()):
                raise Refused(_FOREIGN)
            if sum(each.file_size for each in archive.infolist()) > shutil.disk_usage(copy.parent).free / 2:
                raise Refused("there is not room on this disk to unpack the backup; free some space")
            archive.extractall(copy.parent, [_BOOK, _ACCOUNTS])
    except (zipfile.BadZipFile, zlib.error, EOFError, RuntimeError, UnicodeError):
        raise Refused("this backup is damaged or cut short; try another") from None


def _contents_if_readable(book: Path) -> Contents | None:
    if not restoring.is_readable(book):
        return None
    try:
        return restoring.contents(book)
    except Busy:
        raise
    except Refused:
        return None


def _about_book(backup: Contents, present: Contents | None, book: Path) -> str:
    if present is None:
        return "The present book cannot be read. It is set aside." if book.exists() else "It becomes a new book."
    shared = len(set(backup.tokens) & set(present.tokens))
    if not shared:
        return "This is a backup of another book. Everything in the present book is replaced."
    if lost := len(present.tokens) - shared:
        words = f"The book loses its last {count(lost, 'change')}, which the backup does not have."
        if erased := len(set(present.erasures) - set(backup.tokens)):
            words += f" The backup is from before {count(erased, 'erasure')}, so erase whoever comes back again."
        return words
    return "The backup has every change that the book has."


def _about_accounts(accounts: list[Account], book: Path, officer: str) -> list[str]:
    staying = {name_key(officer), *(name_key(each.name) for each in accounts)}
    try:
        going = [each.name for each in Accounts(SiteFile(book)).everyone() if name_key(each.name) not in staying]
    except Refused:
        going = []
    lines = ["Passwords and the queue go back to what they were at the backup. Reports sent since then are dropped."]
    if going:
        lines.append(f"These accounts are removed: {some(going, 50)}.")
    if officer:
        lines.append("You stay signed in as an officer, with your present password. Everybody else is signed out.")
    elif officers := [each.name for each in accounts if each.role == OFFICER and each.has_password]:
        lines.append(f"Everybody is signed out. The officers are then {some(officers, 50)}.")
    else:
        lines.append("The backup has no officer. When the site next starts, it prints a link that creates one.")
    return lines
