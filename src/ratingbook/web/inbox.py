"""An officer's uploads, which are held here between the form and the confirmation."""

import time
from collections.abc import Sequence
from typing import NamedTuple

from ratingbook.model.problems import Refused
from ratingbook.web.site_file import SiteFile

DRAFT, WAITING, DECLINED = "draft", "waiting", "declined"
MOST_DRAFTS = 10  # for each officer


class Enclosure(NamedTuple):
    kind: str  # games, roster or adjustments
    name: str
    content: bytes


class Inbox:
    def __init__(self, file: SiteFile) -> None:
        self._file = file

    def put(self, sender: str, enclosures: Sequence[Enclosure]) -> int:
        with self._file.transaction() as database:
            database.execute("DELETE FROM parcel WHERE status = ? AND sent < ?", [DRAFT, time.time() - 86400])
            theirs = "SELECT id FROM parcel WHERE sender = ? AND status = ? ORDER BY id DESC"
            database.execute(
                f"DELETE FROM parcel WHERE id IN ({theirs} LIMIT -1 OFFSET ?)", [sender, DRAFT, MOST_DRAFTS]
            )
            added = database.execute(
                "INSERT INTO parcel (sender, sent, status, note) VALUES (?, ?, ?, '')", [sender, time.time(), DRAFT]
            )
            number = added.lastrowid or 0
            database.executemany("INSERT INTO enclosure VALUES (?, ?, ?, ?)", [(number, *each) for each in enclosures])
            return number

    def open(self, number: int) -> list[Enclosure]:
        with self._file.transaction(writing=False) as database:
            query = "SELECT 1 FROM parcel WHERE id = ? AND status = ?"
            if not database.execute(query, [min(number, 2**62), DRAFT]).fetchone():
                raise Refused("this upload is no longer waiting: it was imported, discarded or left for over a day")
            rows = database.execute(
                "SELECT kind, name, content FROM enclosure WHERE parcel = ? ORDER BY rowid", [number]
            )
            return [Enclosure(*row) for row in rows]

    def drop(self, number: int) -> None:
        """Drop an upload that has been imported or discarded."""
        with self._file.transaction() as database:
            database.execute("DELETE FROM parcel WHERE id = ? AND status = ?", [number, DRAFT])
