"""Keeps the public view up with the book, whoever changes it. The old view is served while a slow new one is built."""

import asyncio
import gc
import logging
import os
import threading
import time
import weakref
from collections import OrderedDict
from concurrent.futures import Future, wait
from contextlib import suppress
from datetime import date
from functools import partial
from pathlib import Path

from ratingbook.model.problems import NoRulebook, Refused
from ratingbook.office.book import Book
from ratingbook.office.erasing.clean_up import erased_since
from ratingbook.views.public.bands import Band, Bands
from ratingbook.views.public.public_book import PublicBook
from ratingbook.views.public.seasons import Seasons
from ratingbook.web.background import BackgroundAnalyses, in_background

CACHE_BYTES = 64 * 2**20
PATIENCE = 2.0  # seconds from a change for which visitors wait for the new view rather than get the old
RETRY = 5.0
QUICK_GAMES = 20_000  # up to here a new view is ready almost at once


class NoBook(Exception):
    """The site was started before its book was created."""


class Unreadable(Exception):
    """No view of the book could be built; the cause has been logged."""


class PageCache:
    """The pages last asked for, up to a total size. Only the event loop uses it."""

    def __init__(self, room: int = CACHE_BYTES) -> None:
        self._pages: OrderedDict[bytes, bytes] = OrderedDict()
        self._room = room

    def get(self, key: bytes) -> bytes | None:
        if key in self._pages:
            self._pages.move_to_end(key)
        return self._pages.get(key)

    def put(self, key: bytes, body: bytes) -> None:
        if key not in self._pages:
            self._pages[key] = body
            self._room -= len(key) + len(body)
        while self._room < 0:
            self._room += sum(map(len, self._pages.popitem(last=False)))


class ServedVersion:
    """One version of the public book, with its analyses and the pages that have been made from it."""

    def __init__(self, book: PublicBook, earlier: "ServedVersion | None") -> None:
        self.book, self.analyses, self.cache = book, BackgroundAnalyses(book), PageCache()
        self.seasons = Seasons(book)
        self._bands: Bands | None = earlier._bands if earlier else None
        if earlier:
            earlier.analyses.supersede()
        if self.quick:
            wait([self._fit()], PATIENCE / 2)
        else:
            # Changes come in bursts, and a large fit would slow the next one down, so wait for a lull.
            lull = threading.Timer(min(len(book.record.games) / QUICK_GAMES, 120), _fit_if_wanted, [weakref.ref(self)])
            lull.daemon = True
            lull.start()

    def _fit(self) -> Future[Bands | None]:
        fitting = self.analyses.bands()
        fitting.add_done_callback(self._fitted)
        return fitting

    @property
    def quick(self) -> bool:
        return len(self.book.record.games) <= QUICK_GAMES

    def band(self, player_id: int) -> Band:
        return self._bands[self.book.player_ids[self.book.player_number(player_id)]] if self._bands else ()

    def _fitted(self, fitting: Future[Bands | None]) -> None:
        if error := fitting.exception():
            if not isinstance(error, Refused):
                logging.getLogger(__name__).error("The strengths could not be fitted", exc_info=error)
        else:
            self._bands, self.cache = fitting.result(), PageCache()


def _fit_if_wanted(reference: "weakref.ref[ServedVersion]") -> None:
    if served := reference():
        served._fit()


def _stamp_of(files: list[str]) -> object:
    """Return a value that changes with the files, and each second in case those do not show a change."""
    stamps: list[object] = [int(time.monotonic())]
    for path in files:
        with suppress(OSError):
            if (found := os.stat(path)).st_size:  # noqa: PTH116
                stamps.append((found.st_ino, found.st_size, found.st_mtime_ns))
    return stamps


class ServedVersions:
    """Holds the version of the book that is being served, and builds the next when the book changes."""

    def __init__(self, book: Path) -> None:
        self._path, self._files = book, [str(book.resolve()) + end for end in ("", "-wal")]
        self._built_from: object = None
        self._version = 0
        self._lock = threading.Lock()
        self._served: ServedVersion | None = None
        self._made_for: object = None
        self._building: asyncio.Future[ServedVersion] | None = None
        self._began = self._failed = -RETRY
        self._failure: BaseException | None = None
        self._erasure_check: tuple[object, asyncio.Task[bool]] | None = None

    @property
    def club(self) -> str:
        return self._served.book.club if self._served else "ratingbook"

    def prepare(self) -> None:
        """Build the first view before the site opens, so that a file that is no book is refused there and then."""
        if self._path.exists():
            Book.open(self._path)
            with suppress(NoRulebook):  # the pages will say which one is needed, and the desk can make a backup
                self.latest()

    def latest(self) -> ServedVersion:
        """Return the present version, however long it takes to build. The event loop must not call this."""
        return self._build(_stamp_of(self._files))

    async def current(self) -> ServedVersion:
        """Return the version to serve now. While a large one is being built, that is the one before.

        One that names somebody who has since been erased is never served, so visitors then wait for the next.
        """
        if self._served is None and not self._path.exists():
            raise NoBook
        # A build that was under way may have read the book before its latest change, so look twice.
        for _ in range(2):
            if self._building is None:
                stamp = _stamp_of(self._files)
                if stamp == self._made_for or time.monotonic() < self._failed + RETRY:
                    break
                self._began = time.monotonic()
                self._building = asyncio.wrap_future(in_background(partial(self._build, stamp)))
                self._building.add_done_callback(self._built)
            building = self._building
            if self._served is None or await self._is_from_before_an_erasure():
                await asyncio.wait([building])
            elif self._served.quick and (left := self._began + PATIENCE - time.monotonic()) > 0:
                await asyncio.wait([building], timeout=left)
        has_failed = time.monotonic() < self._failed + RETRY
        if self._served is None or (has_failed and await self._is_from_before_an_erasure()):
            raise Unreadable from self._failure
        return self._served

    async def _is_from_before_an_erasure(self) -> bool:
        # Asking the book is slower than most pages, so visitors share one answer. An erasure rewrites the main file,
        # so the write-ahead log, which changes all through an import, need not be watched.
        state = _stamp_of(self._files[:1]), self._version
        if self._erasure_check is None or self._erasure_check[0] != state:
            self._erasure_check = state, asyncio.create_task(asyncio.to_thread(erased_since, self._path, self._version))
        with suppress(Refused):  # a book that cannot be read just now keeps its pages
            return await asyncio.shield(self._erasure_check[1])
        return False

    def _build(self, stamp: object) -> ServedVersion:
        with self._lock:
            # The book gives the same snapshot until it is changed, or a backup is put in its place.
            # A new day needs a new view too, as an adjustment may have been waiting for it.
            snapshot, day = Book.open(self._path).snapshot(), date.today()
            if self._served is None or self._built_from != (snapshot, day):
                self._served = ServedVersion(PublicBook(snapshot), self._served)
                self._built_from, self._version = (snapshot, day), snapshot.state.version
                if not self._served.quick:
                    # The collector goes by counts of objects, so it overlooks a few huge tables caught in a cycle.
                    gc.collect()
            self._made_for = stamp
            return self._served

    def _built(self, building: asyncio.Future[ServedVersion]) -> None:
        self._building = None
        if not building.cancelled() and (error := building.exception()):
            self._failed, self._failure = time.monotonic(), error
            detail = None if isinstance(error, Refused) else error
            logging.getLogger(__name__).error("The book could not be read: %s", error, exc_info=detail)
