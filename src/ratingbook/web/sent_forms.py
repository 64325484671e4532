"""Forms that have been acted on, so that one sent twice is applied once and gets the same reply both times."""

import threading
from collections.abc import Callable
from dataclasses import dataclass, field
from typing import NamedTuple

MOST_REMEMBERED = 1000


class Reply(NamedTuple):
    session: str
    """The browser's session after the form, which is a new one after a sign-in."""
    location: str = ""
    html: str = ""


@dataclass
class Sending:
    lock: threading.Lock = field(default_factory=threading.Lock)
    reply: Reply | None = None
    requests: int = 0


class SentForms:
    def __init__(self) -> None:
        self._lock = threading.Lock()
        self._forms: dict[bytes, Sending] = {}

    def reply_to(self, key: bytes) -> Reply | None:
        with self._lock:
            return self._forms[key].reply if key in self._forms else None

    def once(self, key: bytes, act: Callable[[], Reply | None]) -> Reply | None:
        """Call `act`, unless it has given a reply for this key. A copy that comes meanwhile waits for the first.

        `act` returns None if it changed nothing, and is then called again for the next copy.
        """
        with self._lock:
            sending = self._forms.setdefault(key, Sending())
            sending.requests += 1
        try:
            with sending.lock:
                sending.reply = sending.reply or act()
                return sending.reply
        finally:
            with self._lock:
                sending.requests -= 1
                if not sending.requests and not sending.reply:
                    self._forms.pop(key, None)
                elif len(self._forms) > MOST_REMEMBERED:
                    del self._forms[next(iter(self._forms))]
