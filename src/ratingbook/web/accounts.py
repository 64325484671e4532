"""Officers and reporters: their passwords, sessions and one-time links."""

import hashlib
import secrets
import sqlite3
import threading
import time
import unicodedata
from functools import cache
from typing import NamedTuple

from argon2 import PasswordHasher
from argon2.exceptions import VerificationError

from ratingbook.model.problems import Refused
from ratingbook.model.wording import quoted
from ratingbook.web.site_file import SiteFile

OFFICER, REPORTER = "officer", "reporter"
SHORTEST_PASSWORD, LONGEST_PASSWORD, LONGEST_NAME = 10, 200, 60
SESSION_DAYS, LINK_DAYS = 14, 7
_HASHER = PasswordHasher()
_HASHING = threading.Semaphore(2)  # each hash takes 64 MB


class Account(NamedTuple):
    name: str
    role: str
    has_password: bool = True
    player: int | None = None
    player_token: str | None = None
    """These two are as they were stored. `claims.tied_player` finds whom they mean now."""


def name_key(name: str) -> str:
    return " ".join(unicodedata.normalize("NFKC", name[: 4 * LONGEST_NAME]).casefold().split())


def checked_name(name: str) -> str:
    name = " ".join(name.split())
    if not 0 < len(name) <= LONGEST_NAME or not name.isprintable():
        raise Refused(f"a name has from 1 to {LONGEST_NAME} printable characters")
    return name


def hashed(password: str) -> str:
    if not SHORTEST_PASSWORD <= len(password) <= LONGEST_PASSWORD:
        raise Refused(
            f"a password has from {SHORTEST_PASSWORD} to {LONGEST_PASSWORD} characters; a few words make a good one"
        )
    with _HASHING:
        return _HASHER.hash(unicodedata.normalize("NFKC", password))


@cache
def _decoy() -> str:
    return hashed(secrets.token_urlsafe())


def _digest(token: str) -> str:
    return hashlib.sha256(token.encode()).hexdigest()


class Accounts:
    def __init__(self, file: SiteFile) -> None:
        self._file = file

    def everyone(self) -> list[Account]:
        return self._found("ORDER BY role, key")

    def has_officer(self) -> bool:
        return bool(self._found("WHERE role = ? AND password IS NOT NULL", OFFICER))

    def put_officer(self, name: str, password_hash: str) -> None:
        """Create an officer, or give the account of that name a new password and that role."""
        with self._file.transaction() as database:
            database.execute(
                "INSERT INTO account (key, name, role) VALUES (?1, ?2, ?3) "
                "ON CONFLICT DO UPDATE SET name = ?2, role = ?3",
                [name_key(name), name, OFFICER],
            )
            _set_password(database, name_key(name), password_hash)

    def add(self, name: str, role: str) -> None:
        name = checked_name(name)
        if role not in (OFFICER, REPORTER):
            raise Refused(f"an account is for an {OFFICER} or a {REPORTER}")
        with self._file.transaction() as database:
            added = database.execute(
                "INSERT OR IGNORE INTO account (key, name, role) VALUES (?, ?, ?)", [name_key(name), name, role]
            )
            if not added.rowcount:
                raise Refused(f"there is already an account called {quoted(name)}; choose another name")

    def called(self, name: str) -> Account | None:
        return next(iter(self._found("WHERE key = ?", name_key(name))), None)

    def remove(self, name: str) -> None:
        """Its reports stay in the queue, and belong to no later account of that name."""
        with self._file.transaction() as database:
            database.execute("DELETE FROM account WHERE key = ?", [name_key(name)])
            if not database.execute("SELECT 1 FROM account WHERE role = ? AND password NOTNULL", [OFFICER]).fetchone():
                raise Refused("the last officer cannot be removed; add another first")

    def new_link(self, name: str) -> str:
        """Return the token of a one-time link at which the owner chooses a password. It replaces any earlier one."""
        with self._file.transaction() as database:
            database.execute("DELETE FROM ticket WHERE kind = 'link' AND account = ?", [name_key(name)])
            return _ticket(database, "link", name, LINK_DAYS)

    def invited(self, token: str) -> Account | None:
        return self._holder("link", token)

    def accept(self, token: str, password: str) -> None:
        password_hash = hashed(password)
        with self._file.transaction() as database:
            query = "SELECT account FROM ticket WHERE kind = 'link' AND digest = ? AND expires > ?"
            if not (found := database.execute(query, [_digest(token), time.time()]).fetchone()):
                raise Refused("this link has been used or has run out; ask an officer for a new one")
            _set_password(database, found[0], password_hash)

    def set_password(self, name: str, password: str) -> None:
        password_hash = hashed(password)
        with self._file.transaction() as database:
            _set_password(database, name_key(name), password_hash)

    def verify(self, name: str, password: str) -> bool:
        with self._file.transaction(writing=False) as database:
            found = database.execute("SELECT password FROM account WHERE key = ?", [name_key(name)]).fetchone()
        # An unknown name takes as long as a known one, so the delay does not tell which names exist.
        stored = (found and found[0]) or _decoy()
        try:
            with _HASHING:
                return _HASHER.verify(stored, unicodedata.normalize("NFKC", password[: LONGEST_PASSWORD + 1]))
        except VerificationError:
            return False

    def open_session(self, name: str) -> str:
        with self._file.transaction() as database:
            return _ticket(database, "session", name, SESSION_DAYS)

    def signed_in(self, token: str) -> Account | None:
        return self._holder("session", token)

    def close_session(self, token: str) -> None:
        with self._file.transaction() as database:
            database.execute("DELETE FROM ticket WHERE digest = ?", [_digest(token)])

    def _holder(self, kind: str, token: str) -> Account | None:
        where = "JOIN ticket ON account = key WHERE kind = ? AND digest = ? AND expires > ?"
        return next(iter(self._found(where, kind, _digest(token), time.time())), None)

    def _found(self, clause: str, *values: object) -> list[Account]:
        if not self._file.path.exists():
            return []
        with self._file.transaction(writing=False) as database:
            rows = database.execute(
                f"SELECT name, role, password NOTNULL, player, player_token FROM account {clause}", values
            )
            return [Account(name, role, bool(has_password), *tie) for name, role, has_password, *tie in rows]


def _set_password(database: sqlite3.Connection, key: str, password_hash: str) -> None:
    database.execute("UPDATE account SET password = ? WHERE key = ?", [password_hash, key])
    database.execute("DELETE FROM ticket WHERE account = ?", [key])


def _ticket(database: sqlite3.Connection, kind: str, name: str, days: int) -> str:
    token, now = secrets.token_urlsafe(), time.time()
    database.execute("DELETE FROM ticket WHERE expires < ?", [now])
    made = database.execute(
        "INSERT INTO ticket SELECT ?, ?, ?, key FROM account WHERE key = ?",
        [_digest(token), kind, now + days * 86400, name_key(name)],
    )
    if not made.rowcount:
        raise Refused(f"there is no account called {quoted(name)}")
    return token
