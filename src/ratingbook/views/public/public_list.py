"""A published list as the public may see it today. Its rows are read when they are first asked for."""

from datetime import date
from functools import cached_property

import polars as pl

from ratingbook.ledger.published import Publication, as_issued, in_brief
from ratingbook.ledger.snapshot import Snapshot, as_known_now
from ratingbook.model.dates import date_of
from ratingbook.model.record import NOBODY
from ratingbook.rulebooks.rulebook import Rulebook
from ratingbook.views.private_cells import PrivateCells, private_changes_on, private_ratings_on
from ratingbook.views.public.privacy import MarkedList, public_form
from ratingbook.views.public.public_record import with_initials
from ratingbook.views.rating_lists import rulebook_of, under_present_names


class PublicList:
    """In its tables `player_id` is the id that a player has now, and `number` is null for one who has left the book."""

    def __init__(self, snapshot: Snapshot, publication: Publication) -> None:
        self._snapshot, self._publication = snapshot, publication
        since = publication.about["since"]
        self.since: date | None = None if since is None else date_of(since)
        """The list from which its changes are counted."""

    @cached_property
    def rulebook(self) -> Rulebook:
        return rulebook_of(self._snapshot, self._publication)

    @cached_property
    def _private(self) -> PrivateCells:
        return private_ratings_on(self._snapshot, self._publication)

    def rows(self) -> pl.DataFrame:
        """Return the public form of the list as it was issued, with initials for those who are protected now."""
        snapshot, people = self._snapshot, self._snapshot.people.players
        table = as_issued(snapshot.file, self._publication)
        table = self._numbered(table.with_columns(player_id=snapshot.people.kept[table["player_id"].to_numpy()]))
        now = people.select("name", "initials_only")[table["player_id"] - 1]
        hidden = now["initials_only"].fill_null(False)
        table = table.with_columns(player=pl.when(hidden).then(now["name"]).otherwise("player"))
        if people["initials_only"].any():
            # One who has left the book was entered by mistake, and may be a misspelling of anybody.
            hidden |= table["number"].is_null()
        private = self._private._replace(change=private_changes_on(snapshot, self._publication))
        return public_form(MarkedList(with_initials(table, hidden, snapshot.settings.public_ages), private))

    def ratings(self) -> pl.DataFrame:
        """Return just the ratings, under the lists' present names. Two players who have since been merged have one."""
        snapshot = self._snapshot
        rows = in_brief(snapshot.file, self._publication)
        rows = rows.with_columns(rows["rating"].clone().scatter(self._private.rating, None))
        rows = as_known_now(rows, snapshot.people.kept, snapshot.rulebook).select("list", "rating", player_id="player")
        return self._numbered(under_present_names(snapshot, self._publication, rows))

    def _numbered(self, table: pl.DataFrame) -> pl.DataFrame:
        return table.with_columns(
            number=pl.Series(self._snapshot.numbers[table["player_id"].to_numpy()]).replace(NOBODY, None)
        )
