"""Files on their way to the book: an officer's, until confirmed, and reporters', until approved or declined."""

import time
from collections.abc import Sequence
from datetime import date
from typing import NamedTuple

from ratingbook.model.problems import Refused
from ratingbook.web.site_file import SiteFile

DRAFT, WAITING, APPROVED, DECLINED = "draft", "waiting", "approved", "declined"
MOST_WAITING, MOST_DRAFTS = 50, 10  # for each sender
LONGEST_NOTE = 1000


class Enclosure(NamedTuple):
    kind: str  # games, roster or adjustments
    name: str
    content: bytes


class Parcel(NamedTuple):
    id: int
    sender: str
    sent: date
    status: str
    note: str
    reply: str


class Inbox:
    def __init__(self, file: SiteFile) -> None:
        self._file = file

    def put(self, sender: str, status: str, enclosures: Sequence[Enclosure], note: str = "") -> int:
        if len(note) > LONGEST_NOTE:
            raise Refused(f"a note has at most {LONGEST_NOTE:,} characters")
        with self._file.transaction() as database:
            database.execute("DELETE FROM parcel WHERE status = ? AND sent < ?", [DRAFT, time.time() - 86400])
            theirs = "SELECT id FROM parcel WHERE sender = ? AND status = ? ORDER BY id DESC"
            if status == WAITING and len(database.execute(theirs, [sender, WAITING]).fetchall()) >= MOST_WAITING:
                raise Refused(f"{MOST_WAITING} of your reports are waiting already; ask an officer to look at them")
            database.execute(
                f"DELETE FROM parcel WHERE id IN ({theirs} LIMIT -1 OFFSET ?)", [sender, DRAFT, MOST_DRAFTS]
            )
            added = database.execute(
                "INSERT INTO parcel (sender, sent, status, note) VALUES (?, ?, ?, ?)",
                [sender, time.time(), status, note],
            )
            number = added.lastrowid or 0
            database.executemany("INSERT INTO enclosure VALUES (?, ?, ?, ?)", [(number, *each) for each in enclosures])
            return number

    def waiting(self) -> list[Parcel]:
        return self._found("status = ? ORDER BY id", WAITING)

    def sent_by(self, sender: str) -> list[Parcel]:
        return self._found("sender = ? AND status != ? ORDER BY id DESC LIMIT 100", sender, DRAFT)

    def open(self, number: int) -> tuple[Parcel, list[Enclosure]]:
        found = self._found("id = ? AND status IN (?, ?)", min(number, 2**62), DRAFT, WAITING)
        if not found:
            raise Refused("this report is no longer waiting: it was imported, declined or left for over a day")
        with self._file.transaction(writing=False) as database:
            rows = database.execute(
                "SELECT kind, name, content FROM enclosure WHERE parcel = ? ORDER BY rowid", [number]
            )
            return found[0], [Enclosure(*row) for row in rows]

    def settle(self, number: int, status: str, reply: str = "") -> None:
        """Mark a report as approved or declined, and drop its files. The sender can still see what became of it."""
        with self._file.transaction() as database:
            database.execute("DELETE FROM parcel WHERE id = ? AND status = ?", [number, DRAFT])
            database.execute("DELETE FROM enclosure WHERE parcel = ?", [number])
            database.execute(
                "UPDATE parcel SET status = ?, reply = ? WHERE id = ? AND status = ?",
                [status, reply[:LONGEST_NOTE], number, WAITING],
            )

    def _found(self, condition: str, *values: object) -> list[Parcel]:
        with self._file.transaction(writing=False) as database:
            rows = database.execute(
                f"SELECT id, sender, sent, status, note, reply FROM parcel WHERE {condition}", values
            )
            return [Parcel(number, sender, date.fromtimestamp(sent), *rest) for number, sender, sent, *rest in rows]
