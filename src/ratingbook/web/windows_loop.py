"""An event loop for Windows that goes on listening after a visitor drops while connecting.

Python's own closes the listening socket then (https://github.com/python/cpython/issues/93821), and its other loop
stops at 512 connections.
"""

import asyncio
import socket
import sys
from collections.abc import Awaitable, Callable
from typing import Any

_PAUSE = 0.01  # seconds, so that a failure that lasts does not take all of a core


async def next_visitor(accept: Callable[[socket.socket], Awaitable[Any]], listener: socket.socket) -> Any:
    while True:
        try:
            return await accept(listener)
        except OSError:
            if listener.fileno() == -1:
                raise
        await asyncio.sleep(_PAUSE)


if sys.platform == "win32":

    class _Proactor(asyncio.IocpProactor):
        def accept(self, listener: socket.socket) -> asyncio.Future[Any]:
            return asyncio.ensure_future(next_visitor(super().accept, listener))

    def new_loop() -> asyncio.AbstractEventLoop:
        return asyncio.ProactorEventLoop(_Proactor())
