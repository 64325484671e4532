"""The folder beside the book, with its automatic backups and the copies of whatever a restore has replaced."""

import logging
import re
import secrets
import shutil
import threading
import time
from contextlib import suppress
from datetime import datetime, timedelta
from pathlib import Path
from typing import NamedTuple

from ratingbook.model.problems import Refused
from ratingbook.office import restoring
from ratingbook.office.book import Book
from ratingbook.office.site_paths import backups_path
from ratingbook.web.site_file import SiteFile

AUTOMATIC, REPLACED = "automatic", "before-restore"
INTERVAL = timedelta(hours=1)
LATEST, DAYS, MONTHS, MOST_REPLACED = 3, 7, 12, 10  # how many are kept
_TIME = "%Y-%m-%d-%H%M%S"
_NAME = re.compile(rf"({AUTOMATIC}|{REPLACED})-(\d{{4}}-\d\d-\d\d-\d{{6}})\.(?:ratingbook|zip)")
_UPLOAD = re.compile(r"\.upload-[0-9a-f]{16}")


class KeptBackup(NamedTuple):
    made: datetime
    kind: str
    path: Path


class BackupFolder:
    def __init__(self, book: Path) -> None:
        self._book, self.path = book, backups_path(book.absolute())
        self.trouble = ""
        """Why the last automatic backup failed, if it did."""

    def kept(self, kind: str | None = None) -> list[KeptBackup]:
        """Return the backups that ratingbook has put here, newest first. Other files are never touched."""
        found = []
        for path in self.path.glob("*"):
            if (parts := _NAME.fullmatch(path.name)) and kind in (None, parts[1]):
                with suppress(ValueError):
                    found.append(KeptBackup(datetime.strptime(parts[2], _TIME), parts[1], path))
        return sorted(found, reverse=True)

    @property
    def last_made(self) -> datetime | None:
        return next((each.made for each in self.kept(AUTOMATIC)), None)

    def find(self, name: str) -> Path:
        if (_NAME.fullmatch(name) or _UPLOAD.fullmatch(name)) and (self.path / name).is_file():
            return self.path / name
        raise Refused("that backup is no longer here; choose it again")

    def keep_up(self, stopping: threading.Event) -> None:
        """Make each automatic backup as it falls due, until the site stops."""
        while True:
            self.back_up_if_due(datetime.now())
            if stopping.wait(INTERVAL.total_seconds() if self.trouble else 60):
                return

    def back_up_if_due(self, now: datetime) -> None:
        """One is due if the book differs from the last backup, and that is an hour old."""
        try:
            last = next((each for each in self.kept(AUTOMATIC) if each.made <= now), None)
            if self._book.exists() and (not last or (now - last.made >= INTERVAL and self._differs_from(last.path))):
                # Or copies of a damaged book would in time push out the good ones.
                if not restoring.is_readable(self._book):
                    raise Refused("the book is damaged; restore a backup")
                Book.open(self._book).backup(self._new_name(AUTOMATIC, now, ".ratingbook"))
            self.drop_old()
            self.trouble = ""
        except (Refused, OSError) as error:
            self.trouble = str(error)
            logging.getLogger(__name__).warning("No automatic backup could be made: %s", error)

    def _differs_from(self, backup: Path) -> bool:
        with suppress(Refused):
            return restoring.last_token(backup) != restoring.last_token(self._book)
        return True

    def drop_old(self) -> None:
        """Keep the latest few, and the last of each recent day and month. Remove what a kill has left half done."""
        automatic = self.kept(AUTOMATIC)
        wanted = {*automatic[:LATEST], *self.kept(REPLACED)[:MOST_REPLACED]}
        for period, most in (("%Y-%m-%d", DAYS), ("%Y-%m", MONTHS)):
            last_of_each = {each.made.strftime(period): each for each in reversed(automatic)}
            wanted.update(list(last_of_each.values())[-most:])
        with suppress(OSError):  # it is tried again next time
            for each in {*automatic, *self.kept(REPLACED)[MOST_REPLACED:]} - wanted:
                each.path.unlink()
            for pattern in (".upload-*", f".{AUTOMATIC}-*", f".{REPLACED}-*", ".ratingbook-*"):
                for path in self.path.glob(pattern):
                    if path.stat().st_mtime < time.time() - 86400:
                        shutil.rmtree(path) if path.is_dir() else path.unlink()

    def hold_upload(self, content: bytes) -> Path:
        """Keep an uploaded backup until its restore is confirmed, or for a day."""
        try:
            self.path.mkdir(0o700, exist_ok=True)
            (path := self.path / f".upload-{secrets.token_hex(8)}").touch(0o600)
            path.write_bytes(content)
        except OSError as error:
            raise Refused(f"the backup cannot be stored beside the book: {error.strerror}") from error
        return path

    def drop_upload(self, name: str) -> None:
        if _UPLOAD.fullmatch(name):
            (self.path / name).unlink(missing_ok=True)

    def name_for_replaced(self, ending: str) -> Path:
        return self._new_name(REPLACED, datetime.now(), ending)

    def set_aside_unreadable(self, with_accounts: bool) -> Path | None:
        """Move a book that cannot be read into a folder of its own, which is returned and never removed."""
        files = [Path(f"{self._book}{ending}") for ending in ("", "-wal", "-shm")]
        files, accounts = [each for each in files if each.is_file()], SiteFile(self._book).path
        if not files and not (with_accounts and accounts.exists()):
            return None
        (folder := self._new_name("unreadable", datetime.now(), "")).mkdir()
        if with_accounts and accounts.exists():
            shutil.copy(accounts, folder)
        for each in files:
            each.rename(folder / each.name)
        return folder

    def _new_name(self, kind: str, when: datetime, ending: str) -> Path:
        self.path.mkdir(0o700, exist_ok=True)
        while any(self.path.glob(f"{kind}-{when:{_TIME}}*")):
            when += timedelta(seconds=1)
        return self.path / f"{kind}-{when:{_TIME}}{ending}"
