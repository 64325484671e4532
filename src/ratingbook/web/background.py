"""Runs the analyses of one version of the book on threads. They can take minutes, so pages never wait long for them."""

import threading
from collections.abc import Callable
from concurrent.futures import Future
from contextlib import suppress
from typing import Any, TypeVar

from ratingbook.model.problems import Refused
from ratingbook.office.analysis import Analysis
from ratingbook.views.public.bands import Bands
from ratingbook.views.public.public_book import PublicBook

T = TypeVar("T")
_ONE_AT_A_TIME = threading.Lock()


def in_background(work: Callable[[], T]) -> Future[T]:
    """Run the work on a daemon thread. A thread pool's would keep the program from ending."""
    future = Future[T]()

    def run() -> None:
        try:
            future.set_result(work())
        except Exception as error:
            future.set_exception(error)

    threading.Thread(target=run, daemon=True).start()
    return future


class BackgroundAnalyses:
    def __init__(self, book: PublicBook) -> None:
        self.book = book
        self.analysis = Analysis(book.record, book.rulebook)
        self._superseded = False
        self._jobs: dict[str, Future[Any]] = {}
        self._lock = threading.Lock()

    def job(self, name: str, work: Callable[[], T]) -> Future[T]:
        """Start the work, unless it has been started under this name already."""

        def in_turn() -> T:
            # A waiting job holds its whole version of the book, so it leaves as soon as that is out of date.
            while not self._superseded:
                if _ONE_AT_A_TIME.acquire(timeout=0.2):
                    try:
                        if not self._superseded:
                            return work()
                    finally:
                        _ONE_AT_A_TIME.release()
            raise Refused("the book has changed meanwhile; reload this page")

        with self._lock:
            if name not in self._jobs:
                self._jobs[name] = in_background(in_turn)
            return self._jobs[name]

    def supersede(self) -> None:
        """Start no more work, and drop the jobs, whose callbacks would keep this version of the book in memory."""
        with self._lock:
            self._superseded = True
            self._jobs.clear()

    def on_list(self, name: str) -> Analysis:
        """Return the analysis of one list. That of the usual list is shared, so that its fit is made only once."""
        return (
            self.analysis if name == self.analysis.list_name else Analysis(self.book.record, self.book.rulebook, name)
        )

    def bands(self) -> Future[Bands | None]:
        """Start to fit the players' strengths. The result is None if there are no games to fit them to."""

        def fit() -> Bands | None:
            with suppress(Refused):
                # The level of a band is a mean of ratings, so it must rest on the public ones alone.
                return Bands(self.book.player_ids, self.analysis.strengths_level_with(self.book.replay.table))
            return None

        return self.job("bands", fit)
