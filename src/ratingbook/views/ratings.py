"""A rating list, with its history and working to be had on demand."""

from collections.abc import Callable, Sequence
from datetime import date
from functools import cached_property
from typing import TYPE_CHECKING

import polars as pl

from ratingbook.engine.replay import Replay, Watch
from ratingbook.model.dates import date_of
from ratingbook.model.register import Register
from ratingbook.rulebooks.rulebook import Rulebook
from ratingbook.views.games import rated_summary
from ratingbook.views.text import frame_text

if TYPE_CHECKING:
    from ratingbook.views.explanation import Explanation


class Ratings:
    """What `rate` returns."""

    def __init__(
        self, replay: Replay, reading_notes: Callable[[], list[str]] = list, table: pl.DataFrame | None = None
    ) -> None:
        """`table` takes the place of the replay's own."""
        self._replay, self._reading_notes = replay, reading_notes
        self.table: pl.DataFrame = (replay.table if table is None else table).drop("number")
        """One row a player and list, by list and then rating."""
        self.rules: str = replay.rulebook.name
        self.as_of: date = date_of(replay.as_of)
        self.compiled: bool = replay.compiled
        """Whether the job was large enough to run compiled."""

    @cached_property
    def history(self) -> pl.DataFrame:
        """One row a player and rating step."""
        from ratingbook.engine.history import history

        return history(self._again(Watch("all", working=False))).drop("number", "event_number")

    def explain(self, player: str) -> "Explanation":
        """The working of one player's rating; `player` is a name or an id."""
        from ratingbook.views.explainer import Explainer

        record = self._replay.record
        number = Register(record.players, record.aliases).find(player)
        return Explainer(self._again(Watch([number]))).explain(number)

    @cached_property
    def notes(self) -> list[str]:
        """What the officer should know. The last counts the games that were and were not rated."""
        replay = self._replay
        return [*self._reading_notes(), *replay.season.findings.notes, *departure_notes(replay), rated_summary(replay)]

    def __str__(self) -> str:
        rulebook, footnotes = self._replay.rulebook, self._replay.pool.footnotes(self.table)
        return list_text(self.table, rules_title(rulebook), len(rulebook.lists) > 1, f"as of {self.as_of}", footnotes)

    def __repr__(self) -> str:
        return f"Ratings under {self.rules}, as of {self.as_of}\n{self.table!r}"

    def _repr_html_(self) -> str:
        return self.table._repr_html_()

    def _again(self, watch: Watch) -> Replay:
        return Replay(self._replay.record, self._replay.rulebook, self._replay.scope, watch)


def departure_notes(replay: Replay) -> list[str]:
    departures = [*replay.rulebook.departures(), *(["matches are left out"] if replay.scope.without_matches else [])]
    return [f"This list departs from the official rules: {', '.join(departures)}."] if departures else []


def rules_title(rulebook: Rulebook) -> str:
    """Return the rulebook's title with the settings that were changed."""
    return rulebook.title + "".join(f", {name}={value}" for name, value in rulebook.changed.items())


def list_text(table: pl.DataFrame, title: str, several_lists: bool, dated: str, footnotes: Sequence[str]) -> str:
    """Return a ratings table for reading on a screen or a club wall, with a heading for each list."""
    first = ("rank", "player", "rating", "change")
    parts = [
        f"{title}{f', {name} list' if several_lists else ''}, {dated}\n"
        + frame_text(rows.select(*first, pl.exclude(*first, "list", "exact")))
        for (name,), rows in table.partition_by("list", as_dict=True).items()
    ]
    return "\n\n".join([*parts, "\n".join(footnotes)]).rstrip()
