"""What the public site reads from the book, all at one version and with nothing in it that may not be shown."""

from collections.abc import Callable, Mapping
from datetime import date
from pathlib import Path
from typing import NamedTuple

import numpy as np

from ratingbook.ledger import file as ledger
from ratingbook.ledger.snapshot import Snapshot as BookState
from ratingbook.model.dates import date_of
from ratingbook.model.record import NOBODY, Record
from ratingbook.office.book import Book
from ratingbook.rulebooks.rulebook import Rulebook
from ratingbook.web.privacy import public_record
from ratingbook.web.published import Published


class Contents(NamedTuple):
    club: str
    public_ages: bool
    record: Record
    rulebook: Rulebook
    player_ids: list[int]
    player_numbers: dict[int, int]  # by id, merged players' too
    event_ids: list[int]
    find_event: Callable[[int], int]  # by the id of any of its games
    hidden: list[int]  # the numbers of players who are shown by initials
    published: Mapping[date, Published]  # oldest first
    state: BookState


def head_of(book: Path) -> object:
    """Differs after any change, and after a backup is put in the book's place."""
    with ledger.BookFile(book).reading() as database:
        return ledger.head(database)


def read_contents(book: Path) -> Contents:
    state = Book.open(book).snapshot()
    hidden, settings = state.initials_only.arg_true().to_list(), state.settings
    present = np.flatnonzero(state.numbers != NOBODY)
    return Contents(
        settings.name or "Chess ratings",
        settings.public_ages,
        public_record(state),
        state.rulebook,
        state.player_ids.tolist(),
        dict(zip(present.tolist(), state.numbers[present].tolist(), strict=True)),
        state.event_ids.tolist(),
        state.event_number,
        hidden,
        {date_of(each.day): Published(state, each) for each in state.publications},
        state,
    )
