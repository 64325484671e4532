"""Limits on guessing passwords."""

import ipaddress
import threading
import time
from collections import deque
from typing import NamedTuple

MINUTES = 15
# One stranger cannot lock an officer out, as the limit for a name is far above that for one address.
FOR_NAME_AT_ADDRESS, FOR_ADDRESS, FOR_NAME = 5, 20, 100


class _Attempt(NamedTuple):
    when: float
    name: str
    address: str


def _network(address: str) -> str:
    """Return the address under which attempts are counted. For IPv6 that is the /64, which is one subscriber's."""
    try:
        found = ipaddress.IPv6Address(address)
    except ValueError:
        return address
    return str(found.ipv4_mapped or ipaddress.IPv6Network((int(found), 64), strict=False))


class Attempts:
    def __init__(self) -> None:
        self._recent: deque[_Attempt] = deque(maxlen=50_000)
        self._lock = threading.Lock()

    def allow(self, name: str, address: str) -> bool:
        """Count an attempt before it is checked, so that many at once gain nothing."""
        with self._lock:
            now, address = time.monotonic(), _network(address)
            while self._recent and self._recent[0].when < now - MINUTES * 60:
                self._recent.popleft()
            from_here = [each.name for each in self._recent if each.address == address]
            if (
                from_here.count(name) >= FOR_NAME_AT_ADDRESS
                or len(from_here) >= FOR_ADDRESS
                or sum(each.name == name for each in self._recent) >= FOR_NAME
            ):
                return False
            self._recent.append(_Attempt(now, name, address))
            return True

    def succeeded(self, name: str, address: str) -> None:
        with self._lock:
            theirs = (name, _network(address))
            self._recent = deque((each for each in self._recent if each[1:] != theirs), self._recent.maxlen)
