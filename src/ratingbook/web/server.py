"""Runs the site on uvicorn."""

import socket
import sys
import threading
from dataclasses import replace
from pathlib import Path

import uvicorn

from ratingbook.model.problems import Blank, Choice, Refused
from ratingbook.web.app import create_app
from ratingbook.web.guards import Address
from ratingbook.web.site import Site


class CannotListen(Refused):
    """The port is taken, or the address is not this machine's."""


class Server:
    """It listens from the moment it is made, so that its address can be printed and opened before `run`."""

    def __init__(self, book: Path, address: Address, new_officer: bool = False) -> None:
        try:
            family = socket.AF_INET6 if ":" in address.host else socket.AF_INET
            self._socket = socket.create_server((address.host, address.port), family=family, backlog=512)
        except OSError as error:
            raise CannotListen(
                f"cannot listen on {address.host}, port {address.port}: {error.strerror}",
                Choice("Listen on another port", {"port": Blank("N")}),
                Choice("Listen at another address", {"host": Blank("ADDRESS")}),
            ) from error
        # Accepted connections inherit this; without it each reply on a kept connection waits 40 ms.
        self._socket.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
        try:
            self.site = Site(book, replace(address, port=self._socket.getsockname()[1]), new_officer)
            self.site.versions.prepare()
        except BaseException:
            self._socket.close()
            raise
        # No access log: it would hold one-time links, and the names that people search for.
        config = uvicorn.Config(
            create_app(self.site),
            loop="ratingbook.web.windows_loop:new_loop" if sys.platform == "win32" else "auto",
            log_level="warning",
            access_log=False,
            server_header=False,
            ws="none",
            timeout_graceful_shutdown=30,
        )
        self._server = uvicorn.Server(config)

    def run(self) -> None:
        stopping = threading.Event()
        backing_up = threading.Thread(target=self.site.backups.keep_up, args=[stopping], daemon=True)
        backing_up.start()
        try:
            self._server.run([self._socket])
        finally:
            stopping.set()
            backing_up.join()

    def stop(self) -> None:
        self._server.should_exit = True
