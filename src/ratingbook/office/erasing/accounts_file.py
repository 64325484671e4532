"""Taking a person out of the web site's file: its accounts, drafts and queue. web/site_file.py has the tables."""

import io
import sqlite3
import zipfile
import zlib
from collections import Counter
from collections.abc import Collection, Iterator
from contextlib import closing, contextmanager, suppress
from pathlib import Path

from ratingbook.model.mentions import About, Mentions
from ratingbook.model.problems import Refused
from ratingbook.office.site_paths import accounts_path

SEND_AGAIN = "A player has been erased, and this report's files went with them. Please send this game again."
_LARGEST_MEMBER = 2**26  # bytes


def tied_accounts(book: Path, entries: Collection[int]) -> list[str]:
    """Return the names of the accounts that are tied to these players."""
    with _opened(book) as db:
        rows = db.execute("SELECT * FROM account").fetchall() if "account" in _tables(db) else []
    return [row["name"] for row in map(dict, rows) if row.get("player") in entries]


def erase_from_accounts_file(
    book: Path, mentions: Mentions, entries: Collection[int], dry_run: bool = False
) -> Counter[str]:
    """Return how many `accounts`, `drafts`, `reports` and `waiting` games it touches. Doing it twice does no harm."""
    with _opened(book) as db:
        db.executescript("PRAGMA secure_delete = ON; PRAGMA foreign_keys = ON; BEGIN IMMEDIATE")
        counts = _AccountsFile(db, mentions, entries).erase()
        for statement in ("ROLLBACK",) if dry_run else ("COMMIT", "VACUUM"):
            db.execute(statement)
    return counts


@contextmanager
def _opened(book: Path) -> Iterator[sqlite3.Connection]:
    """A book that has never had a site has no such file, and gets an empty one in memory."""
    path = accounts_path(book)
    try:
        with closing(sqlite3.connect(path if path.exists() else ":memory:", isolation_level=None)) as db:
            db.row_factory = sqlite3.Row
            yield db
    except sqlite3.Error as error:
        raise Refused(f"the accounts file {path.name} cannot be used ({error})") from error


def _tables(db: sqlite3.Connection) -> set[str]:
    """The site brings the file up to date when it starts, so it may still lack some tables."""
    return {name for (name,) in db.execute("SELECT name FROM sqlite_master WHERE type = 'table'")}


class _AccountsFile:
    def __init__(self, db: sqlite3.Connection, mentions: Mentions, entries: Collection[int]) -> None:
        self._db, self._mentions, self._entries = db, mentions, entries
        self._tables = _tables(db)
        self._counts = Counter[str]()

    def erase(self) -> Counter[str]:
        if "parcel" in self._tables:
            # An officer's upload is kept for a day at most, and is soon made again.
            self._counts["drafts"] = self._db.execute("DELETE FROM parcel WHERE status = 'draft'").rowcount
            senders = self._remove_accounts()
            for report in self._db.execute("SELECT * FROM parcel").fetchall():
                self._erase_from_report(report, report["sender"] in senders)
            self._erase_from_claims(senders)
        return self._counts

    def _remove_accounts(self) -> list[str]:
        """Remove those that are tied to the person, and untied ones in their name. Return their names."""
        removed = []
        for account in map(dict, self._db.execute("SELECT * FROM account").fetchall()):
            player, is_named = account.get("player"), self._mentions.removed(account["name"]) != account["name"]
            if player in self._entries or (player is None and is_named):
                self._db.execute("DELETE FROM account WHERE key = ?", [account["key"]])
                removed.append(account["name"])
                self._counts["officers"] += account["role"] == "officer"
        self._counts["accounts"] = len(removed)
        return removed

    def _erase_from_report(self, report: sqlite3.Row, is_sender: bool) -> None:
        number, mentions = report["id"], self._mentions
        games = self._rows("reported_game", "parcel = ?", number)
        sides = [self._their_sides(game) for game in games]
        is_in_it = any(sides) or is_sender
        about = About.THEM if is_sender or (games and all(sides)) else About(is_in_it)
        beside = [game[side] for game, own in zip(games, sides, strict=True) for side in {"white", "black"} - own]
        for game, own in zip(games, sides, strict=True):
            new = {
                "event": mentions.removed(game["event"], about if all(sides) else About(is_in_it), beside),
                "reply": mentions.removed(game["reply"], About.THEM if own else about, beside),
            }
            for title in {dict(each).get("title") for each in self._rows("approval", "reported_game = ?", game["id"])}:
                # The event may have been renamed. An approval with no title is not compared with it.
                if title and mentions.removed(title, About.THEM, any_case=True) != title:
                    self._db.execute("UPDATE approval SET title = NULL WHERE title = ?", [title])
            self._update("reported_game", game, new | dict.fromkeys(own, mentions.label))
        notes = {
            name: mentions.removed(report[name], About.THEM if is_in_it else about, beside)
            for name in ("note", "reply")
        }
        self._update(
            "parcel", report, notes | {"sender": mentions.label if is_sender else mentions.removed(report["sender"])}
        )
        files = self._rows("enclosure", "parcel = ?", number)
        if is_in_it or any(self._is_in_file(each["name"], each["content"], bool(games)) for each in files):
            self._counts["reports"] += 1
            self._drop_files(number, bool(games))

    def _erase_from_claims(self, senders: list[str]) -> None:
        for claim in self._db.execute("SELECT * FROM claim").fetchall() if "claim" in self._tables else ():
            is_theirs = claim["player"] in self._entries or claim["opponent"] in self._entries
            reply = self._mentions.removed(claim["reply"], About.THEM if is_theirs else About.OTHERS)
            is_sender = claim["sender"] in senders or claim["player"] in self._entries
            self._update(
                "claim", claim, {"reply": reply, "sender": self._mentions.label if is_sender else claim["sender"]}
            )

    def _their_sides(self, game: sqlite3.Row) -> set[str]:
        """An approval says who played. Until there is one, a namesake's game cannot be told from theirs."""
        approvals = self._rows("approval", "reported_game = ?", game["id"])
        named = {
            side
            for side in ("white", "black")
            if self._mentions.removed(game[side], About(not approvals)) != game[side]
        }
        played = {side for each in approvals for side in ("white", "black") if each[side] in self._entries}
        # An approval has the colours turned round if the report showed none.
        by_name = {
            side for side in ("white", "black") if self._mentions.removed(game[side], About.THEM_TOO) != game[side]
        }
        return named | (by_name if played and len(by_name) == 1 else played)

    def _is_in_file(self, name: str, content: bytes, is_listed: bool) -> bool:
        """A file whose games could not be listed may have the name in separate cells, so all its words will do."""
        for text in (name, *_texts(content)):
            if self._mentions.removed(text) != text:
                return True
            if not is_listed and self._mentions.is_scattered_in(text):
                return True
        return False

    def _drop_files(self, number: int, is_listed: bool) -> None:
        """No game can be approved without them, so those that wait are declined."""
        self._db.execute("DELETE FROM enclosure WHERE parcel = ?", [number])
        if is_listed:
            where = "parcel = ? AND NOT declined AND id NOT IN (SELECT reported_game FROM approval)"
            declined = self._db.execute(
                f"UPDATE reported_game SET declined = 1, reply = ? WHERE {where}", [SEND_AGAIN, number]
            )
        else:
            where = "id = ? AND status = 'waiting'"
            declined = self._db.execute(
                f"UPDATE parcel SET status = 'declined', reply = ? WHERE {where}", [SEND_AGAIN, number]
            )
        self._counts["waiting"] += declined.rowcount

    def _rows(self, table: str, where: str, key: int) -> list[sqlite3.Row]:
        return (
            self._db.execute(f"SELECT * FROM {table} WHERE {where}", [key]).fetchall() if table in self._tables else []
        )

    def _update(self, table: str, row: sqlite3.Row, values: dict[str, str]) -> None:
        for name, value in values.items():
            if value != row[name]:
                self._db.execute(f"UPDATE {table} SET {name} = ? WHERE id = ?", [value, row["id"]])


def _texts(content: bytes) -> Iterator[str]:
    """Yield a file as text in the common encodings. A workbook is a zip, so its parts are yielded too."""
    parts = [content]
    with (
        suppress(zipfile.BadZipFile, zlib.error, EOFError, RuntimeError),
        zipfile.ZipFile(io.BytesIO(content)) as archive,
    ):
        parts = [archive.open(name).read(_LARGEST_MEMBER) for name in archive.namelist()]
    for part in parts:
        encodings = ["utf-8", *["cp1252"] * (not part.isascii()), *["utf-16-le"] * (b"\0" in part)]
        yield from (part.decode(encoding, "replace") for encoding in encodings)
