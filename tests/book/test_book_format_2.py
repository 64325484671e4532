"""A book that the first release of format 2 wrote must open whole."""

import json
import tarfile
from pathlib import Path

import pytest
from old_books import contents, events, ratings

from ratingbook import Book

ARCHIVE = Path(__file__).with_name("format-2") / "0421308-uschess.tar.xz"


@pytest.fixture
def expected(tmp_path):
    with tarfile.open(ARCHIVE) as archive:
        for entry in archive:
            (tmp_path / entry.name).parent.mkdir(parents=True, exist_ok=True)
            (tmp_path / entry.name).write_bytes(archive.extractfile(entry).read())
    return json.loads((tmp_path / "expected.json").read_text())


def test_it_keeps_its_ratings_events_ids_log_and_lists(expected, tmp_path):
    book = Book.open(tmp_path / "club.ratingbook")
    assert contents(book) == expected["contents"]
    assert book.check().sound


def test_its_export_rebuilds_it(expected, tmp_path):
    assert contents(Book.rebuild(tmp_path / "again", tmp_path / "export")) == expected["contents"]


def test_its_last_change_can_be_undone_as_before(expected, tmp_path):
    book = Book.open(tmp_path / "club.ratingbook")
    change = book.version
    book.undo(change)
    assert {"ratings": ratings(book), "events": events(book)} == expected["undone"][str(change)]
