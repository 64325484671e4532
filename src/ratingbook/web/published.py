"""A published list as the public may see it today. Its rows are read when they are first asked for."""

from datetime import date
from functools import cached_property

import polars as pl

from ratingbook.engine.replay import Scope
from ratingbook.ledger.published import Publication, as_issued
from ratingbook.ledger.snapshot import Snapshot as BookState
from ratingbook.model.dates import date_of
from ratingbook.model.record import NOBODY
from ratingbook.web.privacy import at_start_by_age, public_list


class Published:
    """In its tables `player_id` is the id that a player has now, and `number` is null for one who has left the book."""

    def __init__(self, state: BookState, publication: Publication) -> None:
        self._state, self._publication = state, publication
        self.notes: list[str] = publication.about["notes"]
        """How it departed from the official rules."""
        since = publication.about["since"]
        self.since: date | None = None if since is None else date_of(since)
        """The list from which its changes are counted."""

    def rows(self) -> pl.DataFrame:
        state, people = self._state, self._state.people.players
        table = as_issued(state.file, self._publication)
        table = self._numbered(table.with_columns(player_id=state.people.kept[table["player_id"].to_numpy()]))
        now = people.select("name", "initials_only")[table["player_id"] - 1]
        hidden = now["initials_only"].fill_null(False)
        table = table.with_columns(player=pl.when(hidden).then(now["name"]).otherwise("player"))
        if people["initials_only"].any():
            # One who has left the book was entered by mistake, and may be a misspelling of anybody.
            hidden |= table["number"].is_null()
        return public_list(table, hidden, state.settings.public_ages)

    def ratings(self) -> pl.DataFrame:
        """Just the list and the rating, in one row for two players who have since been merged."""
        return self._numbered(self._state.listed(self._publication).select("list", "rating", player_id="player"))

    @cached_property
    def by_age(self) -> pl.DataFrame:
        """The rows that gave a start by age. The book is rated as it then stood, as a late result moves a start."""
        then = BookState(self._state.file, self._state.state.at(self._publication.change))
        rows = at_start_by_age(then.replay(Scope(self._publication.day)))
        return rows.select("list", player_id=self._state.people.kept[then.player_ids[rows["number"].to_numpy()]])

    def _numbered(self, table: pl.DataFrame) -> pl.DataFrame:
        return table.with_columns(
            number=pl.Series(self._state.numbers[table["player_id"].to_numpy()]).replace(NOBODY, None)
        )
