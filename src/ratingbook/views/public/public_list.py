"""A published list as the public may see it today. Its rows are read when they are first asked for."""

from datetime import date
from functools import cached_property

import numpy as np
import polars as pl

from ratingbook.engine.replay import Scope
from ratingbook.ledger.published import Publication, as_issued
from ratingbook.ledger.snapshot import Snapshot
from ratingbook.model.dates import date_of
from ratingbook.model.record import NOBODY
from ratingbook.rulebooks.rulebook import Rulebook
from ratingbook.views.public.privacy import at_start_by_age, blanked, with_initials
from ratingbook.views.rating_lists import rulebook_of, under_present_names


class PublicList:
    """In its tables `player_id` is the id that a player has now, and `number` is null for one who has left the book."""

    def __init__(self, snapshot: Snapshot, publication: Publication) -> None:
        self._snapshot, self._publication = snapshot, publication
        self.notes: list[str] = publication.about["notes"]
        """The ways in which it departed from the official rules."""
        since = publication.about["since"]
        self.since: date | None = None if since is None else date_of(since)
        """The list from which its changes are counted."""

    @cached_property
    def rulebook(self) -> Rulebook:
        return rulebook_of(self._snapshot, self._publication)

    def rows(self) -> pl.DataFrame:
        """Return the list as it was issued, but with initials for those who are protected now."""
        snapshot, people = self._snapshot, self._snapshot.people.players
        table = as_issued(snapshot.file, self._publication)
        table = self._numbered(table.with_columns(player_id=snapshot.people.kept[table["player_id"].to_numpy()]))
        now = people.select("name", "initials_only")[table["player_id"] - 1]
        hidden = now["initials_only"].fill_null(False)
        table = table.with_columns(player=pl.when(hidden).then(now["name"]).otherwise("player"))
        if people["initials_only"].any():
            # One who has left the book was entered by mistake, and may be a misspelling of anybody.
            hidden |= table["number"].is_null()
        return with_initials(table, hidden, snapshot.settings.public_ages)

    def ratings(self, withhold_starts: bool) -> pl.DataFrame:
        """Return just the ratings, under the lists' present names. Two players who have since been merged have one."""
        rows = self._snapshot.listed(self._publication).select("list", "rating", player_id="player")
        rows = blanked(rows, self.by_age_as(self._snapshot.rulebook), "rating") if withhold_starts else rows
        return self._numbered(under_present_names(self._snapshot, self._publication, rows))

    @property
    def has_starts_by_age(self) -> bool:
        return self._starts[0]

    @property
    def by_age(self) -> pl.DataFrame:
        """The rows whose rating was a start set by age."""
        return self._starts[1]

    def by_age_as(self, rulebook: Rulebook) -> pl.DataFrame:
        """Return `by_age` with the first list called what a later rulebook calls its first."""
        return self.by_age.with_columns(pl.col("list").replace(self.rulebook.lists[0], rulebook.lists[0]))

    @cached_property
    def _starts(self) -> tuple[bool, pl.DataFrame]:
        """A late result can move a start, so the old book is rated."""
        then = Snapshot(self._snapshot.file, self._snapshot.state.at(self._publication.change))
        replay = then.replay(Scope(self._publication.day))
        rows = at_start_by_age(replay)
        player_ids = self._snapshot.people.kept[then.player_ids[rows["number"].to_numpy()]]
        return bool(np.isfinite(replay.pool.private_ratings()).any()), rows.select("list", player_id=player_ids)

    def _numbered(self, table: pl.DataFrame) -> pl.DataFrame:
        return table.with_columns(
            number=pl.Series(self._snapshot.numbers[table["player_id"].to_numpy()]).replace(NOBODY, None)
        )
