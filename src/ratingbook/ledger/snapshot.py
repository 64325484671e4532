"""A book as it stood after one change: its record, with its settings and published lists."""

from collections.abc import Callable, Mapping
from functools import cache, cached_property, partial
from typing import cast

import polars as pl

from ratingbook.engine.prepared import PreparedRecord
from ratingbook.engine.starts import on_own_lists
from ratingbook.ledger import published
from ratingbook.ledger.file import BookFile
from ratingbook.ledger.missing_rulebook import rulebook_for
from ratingbook.ledger.published import ListOnDemand, Publication
from ratingbook.ledger.settings import read_settings
from ratingbook.model.arrays import Ints
from ratingbook.model.record import PublishedList
from ratingbook.model.state import State
from ratingbook.rulebooks.rulebook import Rulebook


class Snapshot(PreparedRecord):
    def __init__(self, file: BookFile, state: State, saved: Callable[[], Mapping[str, pl.DataFrame]] = dict) -> None:
        """`saved` gives what `worth_saving` gave for this very state, or nothing."""
        self.file, self.version, self._saved = file, state.version, cache(saved)
        self.settings = read_settings(state)
        super().__init__(state, rulebook_for(self.settings, state))

    @cached_property
    def player_ids(self) -> Ints:
        return saved["players"].to_series().to_numpy() if (saved := self._saved()) else super().player_ids

    @cached_property
    def events(self) -> pl.DataFrame:
        return saved["events"] if (saved := self._saved()) else super().events

    def worth_saving(self) -> dict[str, pl.DataFrame]:
        """Return the parts of the record that are slow to work out and small to keep."""
        return {"players": pl.DataFrame({"id": self.player_ids}), "events": self.events}

    @cached_property
    def initials_only(self) -> pl.Series:
        """By number in the record."""
        return self.people.players["initials_only"].gather(self.player_ids - 1).fill_null(False)

    @cached_property
    def publications(self) -> list[Publication]:
        return published.publications(self.state)

    def listed(self, publication: Publication, *players: int) -> pl.DataFrame:
        """Return a published list in brief, under the ids that its players have now."""
        return as_known_now(published.in_brief(self.file, publication, players), self.people.kept, self.rulebook)

    def published_lists(self) -> list[PublishedList]:
        # The lists hold no reference to the snapshot, so that it is freed without the garbage collector.
        read = partial(_for_matches, self.file, self.people.kept, self.numbers, self.rulebook)
        return cast(list[PublishedList], [ListOnDemand(each.day, partial(read, each)) for each in self.publications])


def as_known_now(rows: pl.DataFrame, kept_ids: Ints, rulebook: Rulebook) -> pl.DataFrame:
    """Return a published list's rows under today's player ids and list names. Of two since merged, the kept one's."""
    rows = on_own_lists(rows, rulebook)
    kept = kept_ids[rows["player"].to_numpy()]
    if (merged := rows["player"] != pl.Series(kept)).any():
        rows = rows.with_columns(player=kept).sort(merged, maintain_order=True)
        return rows.unique(["player", "list"], keep="first", maintain_order=True)
    return rows


def _for_matches(
    file: BookFile, kept_ids: Ints, numbers: Ints, rulebook: Rulebook, publication: Publication
) -> pl.DataFrame:
    rows = as_known_now(published.in_brief(file, publication), kept_ids, rulebook)
    return rows.with_columns(player=numbers[rows["player"].to_numpy()])
