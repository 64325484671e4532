"""Slow work for visitors takes turns, so that it cannot crowd out the other pages or fill the memory."""

import asyncio
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from dataclasses import dataclass, field
from typing import Literal

from litestar.exceptions import TooManyRequestsException

from ratingbook.web.forms import Visit

MOST_WAITING = 30


@dataclass
class _Queue:
    lock: asyncio.Lock = field(default_factory=asyncio.Lock)
    waiting: int = 0


@asynccontextmanager
async def turn(request: Visit, kind: Literal["calculations", "seasons", "files"]) -> AsyncIterator[None]:
    """Wait until no other work of this kind is being done."""
    queue: _Queue = request.app.state.setdefault(kind, _Queue())
    if queue.waiting >= MOST_WAITING:
        raise TooManyRequestsException("Many people are using this just now; try again in a minute.")
    queue.waiting += 1
    try:
        async with queue.lock:
            yield
    finally:
        queue.waiting -= 1
