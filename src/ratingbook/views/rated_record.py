"""A record with the past of its rating lists, which is all that standings and season tables are made from."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cache, cached_property, partial

import numpy as np

from ratingbook.engine.list_history import ListHistory, list_history
from ratingbook.engine.replay import Replay, Watch
from ratingbook.ledger.cache import Kept
from ratingbook.ledger.snapshot import Snapshot
from ratingbook.ledger.store import LoadedBook, store_of
from ratingbook.model.arrays import Index, Ints
from ratingbook.model.dates import today
from ratingbook.model.record import Record
from ratingbook.rulebooks.rulebook import Rulebook
from ratingbook.rulebooks.season import Games
from ratingbook.views.book_list import known_label
from ratingbook.views.rating_lists import valid_until


@dataclass
class RatedRecord:
    record: Record
    rulebook: Rulebook
    history: Callable[[str], ListHistory]
    """Takes the name of a list."""
    event_games: Index | None = None
    """Worth building only for the standings of many events."""

    @classmethod
    def of_replay(cls, replay: Replay, event_games: Index | None = None) -> "RatedRecord":
        """The replay must have watched everybody. A rating that is blank in its notes is in no table or performance."""
        return cls(replay.record, replay.rulebook, cache(partial(list_history, replay)), event_games)

    @classmethod
    def of_book(cls, loaded: LoadedBook) -> "RatedRecord":
        """The book is replayed only for a list whose history is not in its cache."""
        return cls(loaded.snapshot.record, loaded.snapshot.rulebook, partial(_cached_history, loaded))

    @classmethod
    def for_the_public(cls, snapshot: Snapshot) -> "RatedRecord":
        """With initials for those who are protected, and without the ratings that would give away a birth date."""
        from ratingbook.views.public.privacy import public_form

        everybody = Watch("all", working=False)
        return cls.of_replay(public_form(Replay(public_form(snapshot), snapshot.rulebook, watch=everybody)))

    def rows_of(self, event: int) -> Ints:
        if self.event_games is None:
            return np.flatnonzero(self.record.games["event"].to_numpy() == event)
        return self.event_games[event]

    def lists_taking(self, rows: Ints | slice) -> list[str]:
        """Return the lists that take any of these games, by their time control."""
        bits = int(np.bitwise_or.reduce(self._list_bits[rows]))
        return [name for number, name in enumerate(self.rulebook.lists) if bits >> number & 1]

    def taken_by(self, list_name: str, rows: Ints) -> Ints:
        """Return those of the rows whose time control this list takes."""
        if len(self.rulebook.lists) == 1:
            return rows
        return rows[np.flatnonzero(self._list_bits[rows] & 1 << self.rulebook.lists.index(list_name))]

    def list_for(self, rows: Ints, wanted: str | None) -> str:
        """Return the wanted list, or else the one that takes most of these games. The earlier list wins a tie."""
        lists = self.rulebook.lists
        if wanted:
            return known_label("list", wanted, lists)
        if len(lists) == 1 or not len(rows):
            return lists[0]
        bits = self._list_bits[rows]
        return lists[int(np.argmax([np.count_nonzero(bits & 1 << number) for number in range(len(lists))]))]

    @cached_property
    def _list_bits(self) -> Ints:
        return self.rulebook.lists_by_game(Games.of(self.record), self.record)


def _cached_history(loaded: LoadedBook, list_name: str) -> ListHistory:
    snapshot, name = loaded.snapshot, f"history-{loaded.snapshot.rulebook.lists.index(list_name)}"
    store = store_of(snapshot.file.path)
    kept = store.recall(name, loaded.head)
    if kept is None or today() >= kept.facts["valid_until"]:
        history = list_history(snapshot.replay(watch=Watch("all", working=False)), list_name)
        frames, facts = {"steps": history.steps, "games": history.games}, {"valid_until": valid_until(snapshot.record)}
        kept = store.keep(name, Kept(loaded.head, frames, facts), snapshot)
    return ListHistory(**kept.frames)
