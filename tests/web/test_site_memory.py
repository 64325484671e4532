import gc
import threading
import weakref

from sites import make_book

from ratingbook.web.served import ServedVersions


def test_an_old_version_is_freed_without_the_garbage_collector(tmp_path):
    book = make_book(tmp_path, "elo", "Ann,1500,40\nBob,1500,40\n2025-01-06,Cup,1,Ann,Bob,1-0")
    versions, freed = ServedVersions(book.path), threading.Event()
    gc.disable()
    try:
        versions.latest().analyses.bands().result()
        weakref.finalize(versions.latest().book, freed.set)
        book.add("Bob", "Ann", "1-0")
        versions.latest()
        assert freed.wait(10)
    finally:
        gc.enable()
