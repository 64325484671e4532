"""The queue of reporters' results, game by game.

That a game is approved is never stored. An approval names a change by its token, and the outcome is read from the
book, so it stays true whatever is undone, corrected or restored.
"""

import json
import sqlite3
import time
from collections import defaultdict
from collections.abc import Mapping, Sequence
from datetime import date
from typing import NamedTuple

from ratingbook.model.problems import Refused
from ratingbook.office import reported_games
from ratingbook.office.book import Book
from ratingbook.office.reported_games import Approval, Fate, ReportedGame
from ratingbook.web.accounts import name_key
from ratingbook.web.inbox import DECLINED, DRAFT, WAITING, Enclosure
from ratingbook.web.site_file import SiteFile

MOST_WAITING = 50  # reports from each sender
MOST_GAMES = 5000  # in a report
LONGEST_NOTE = 1000
_OUTCOMES = {
    Fate.STANDS: "Approved",
    Fate.DIFFERS: "In the book, but with {}",
    Fate.UNDONE: "Approved, then taken back",
    Fate.VOID: "Void: it does not count",
}
_IS_APPROVED = """EXISTS (
    SELECT 1 FROM approval WHERE reported_game = reported_game.id AND token IN (SELECT value FROM json_each(:tokens))
)"""
_IS_WAITING = f"""status = '{WAITING}' AND (
    id NOT IN (SELECT parcel FROM reported_game)
    OR id IN (SELECT parcel FROM reported_game WHERE NOT declined AND NOT {_IS_APPROVED})
)"""


class QueuedGame(NamedTuple):
    id: int
    position: int  # among the rows of the report's files
    reported: ReportedGame
    outcome: str
    reply: str
    is_waiting: bool
    approval: Approval | None
    """None unless the game is in the book."""

    @property
    def is_in_book(self) -> bool:
        return self.approval is not None


class Report(NamedTuple):
    id: int
    sender: str
    has_account: bool
    sent: date
    note: str
    games: list[QueuedGame]
    """Empty until its files can be read, which may take an officer's answer."""
    status: str
    reply: str
    """These two are for a report whose games are not listed."""


class Reports:
    def __init__(self, file: SiteFile) -> None:
        self._file = file

    def send(
        self, sender: str, enclosures: Sequence[Enclosure], games: Sequence[ReportedGame], note: str, form_digest: bytes
    ) -> int:
        """Queue a report and return its number. The form's digest is kept, so a copy is known even after a restart."""
        if len(note) > LONGEST_NOTE:
            raise Refused(f"a note has at most {LONGEST_NOTE:,} characters")
        given = {"tokens": self._tokens(), "account": name_key(sender)}
        with self._file.transaction() as database:
            query = "SELECT id FROM parcel WHERE form_digest = ?"
            if earlier := database.execute(query, [form_digest]).fetchone():
                return int(earlier[0])
            theirs = database.execute(f"SELECT count(*) FROM parcel WHERE account = :account AND {_IS_WAITING}", given)
            if theirs.fetchone()[0] >= MOST_WAITING:
                raise Refused(f"{MOST_WAITING} of your reports are waiting already; ask an officer to look at them")
            added = database.execute(
                "INSERT INTO parcel (sender, account, sent, status, note, form_digest) VALUES (?, ?, ?, ?, ?, ?)",
                [sender, name_key(sender), time.time(), WAITING, note, form_digest],
            )
            number = added.lastrowid or 0
            database.executemany("INSERT INTO enclosure VALUES (?, ?, ?, ?)", [(number, *each) for each in enclosures])
            _insert_games(database, number, games)
            return number

    def list_games(self, number: int, games: Sequence[ReportedGame]) -> None:
        """Store the games as the files are now read. An officer's answer can supply a date or change a column."""
        with self._file.transaction() as database:
            query = "SELECT declined OR id IN (SELECT reported_game FROM approval) FROM reported_game WHERE parcel = ?"
            decided = [flag for (flag,) in database.execute(query, [number])]
            if len(decided) != len(games):
                if any(decided):
                    raise Refused("read in this way, the report has other games than those already decided")
                database.execute("DELETE FROM reported_game WHERE parcel = ?", [number])
                _insert_games(database, number, games)
            database.executemany(
                "UPDATE reported_game SET date = coalesce(nullif(?, ''), date), event = ?, round = ?, white = ?, "
                "black = ?, result = ? WHERE parcel = ? AND position = ?",
                [
                    (*game, number, at)
                    for at, game in enumerate(games)
                    if len(decided) == len(games) and not decided[at]
                ],
            )

    def enclosures(self, number: int) -> list[Enclosure]:
        with self._file.transaction(writing=False) as database:
            query = "SELECT kind, name, content FROM enclosure WHERE parcel = ? ORDER BY rowid"
            return [Enclosure(*row) for row in database.execute(query, [number])]

    def approve(self, number: int, approvals: Mapping[int, Approval], reply: str) -> None:
        """`approvals` are by position."""
        where = "WHERE parcel = ? AND position = ?"
        with self._file.transaction() as database:
            for position, approval in approvals.items():
                database.execute(
                    f"INSERT INTO approval SELECT id, ?, ?, ?, ?, ?, ?, ?, ?, ? FROM reported_game {where}",
                    [*approval, number, position],
                )
                database.execute(
                    f"UPDATE reported_game SET declined = 0, reply = ? {where}",
                    [reply[:LONGEST_NOTE], number, position],
                )

    def decline(self, number: int, positions: Sequence[int], reply: str) -> None:
        """Decline these games, or the whole of a report whose games are not listed."""
        with self._file.transaction() as database:
            database.executemany(
                "UPDATE reported_game SET declined = 1, reply = ? WHERE parcel = ? AND position = ?",
                [(reply[:LONGEST_NOTE], number, position) for position in positions],
            )
            unlisted = database.execute(
                "UPDATE parcel SET status = ?, reply = ? WHERE id = ? AND id NOT IN (SELECT parcel FROM reported_game)",
                [DECLINED, reply[:LONGEST_NOTE], number],
            )
            if unlisted.rowcount:
                database.execute("DELETE FROM enclosure WHERE parcel = ?", [number])

    def waiting(self) -> list[int]:
        """Return the numbers of the reports that have a game to decide, oldest first."""
        given = {"tokens": self._tokens()}
        with self._file.transaction(writing=False) as database:
            rows = database.execute(f"SELECT id FROM parcel WHERE {_IS_WAITING} ORDER BY id", given)
            return [number for (number,) in rows]

    def numbers(self, sender: str | None = None) -> list[int]:
        """Return the numbers of one account's reports, or of everybody's, newest first."""
        with self._file.transaction(writing=False) as database:
            query = "SELECT id FROM parcel WHERE status != ?1 AND (?2 IS NULL OR account = ?2) ORDER BY id DESC"
            return [number for (number,) in database.execute(query, [DRAFT, sender and name_key(sender)])]

    def read(self, numbers: Sequence[int]) -> list[Report]:
        """Return those of these reports that exist, with each game's outcome as the book has it now."""
        snapshot = Book.open(self._file.book).snapshot_even_without_rules()
        tokens, wanted = set(reported_games.tokens(snapshot)), "IN (SELECT value FROM json_each(?))"
        with self._file.transaction(writing=False) as database:
            parcels, games, approvals = (
                database.execute(query, [json.dumps(list(numbers))]).fetchall()
                for query in (
                    "SELECT id, sender, account NOTNULL, sent, note, status, reply FROM parcel "
                    f"WHERE status != '{DRAFT}' AND id {wanted}",
                    f"SELECT parcel, id, position, declined, reply, {', '.join(ReportedGame._fields)} "
                    f"FROM reported_game WHERE parcel {wanted} ORDER BY position",
                    "SELECT approval.* FROM approval JOIN reported_game ON reported_game = id "
                    f"WHERE parcel {wanted} ORDER BY approval.rowid",
                )
            )
        latest = {key: Approval(token, *rest) for key, token, *rest in approvals if token in tokens}
        fates = dict(zip(latest, reported_games.fates(snapshot, list(latest.values())), strict=True))
        listed = defaultdict(list)
        for parcel, key, position, declined, reply, *columns in games:
            fate, differences = fates.get(key, (None, ""))
            is_in_book = fate in (Fate.STANDS, Fate.DIFFERS)
            if declined and not is_in_book:
                outcome = "Declined"
            elif fate:
                outcome, reply = _OUTCOMES[fate].format(differences), "" if declined else reply
            else:
                outcome, reply = "Waiting", ""
            approval = latest[key] if is_in_book else None
            is_waiting = not (fate or declined)
            listed[parcel].append(
                QueuedGame(key, position, ReportedGame(*columns), outcome, reply, is_waiting, approval)
            )
        found = {
            number: Report(number, sender, bool(has_account), date.fromtimestamp(sent), note, listed[number], *rest)
            for number, sender, has_account, sent, note, *rest in parcels
        }
        return [found[number] for number in numbers if number in found]

    def _tokens(self) -> str:
        return json.dumps(reported_games.tokens(Book.open(self._file.book).snapshot_even_without_rules()))


def _insert_games(database: sqlite3.Connection, number: int, games: Sequence[ReportedGame]) -> None:
    database.executemany(
        f"INSERT INTO reported_game (parcel, position, {', '.join(ReportedGame._fields)}) "
        "VALUES (?, ?, ?, ?, ?, ?, ?, ?)",
        [(number, position, *game) for position, game in enumerate(games)],
    )
