"""A book's rating list, live or published."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from datetime import date
from functools import cached_property
from typing import TYPE_CHECKING

import polars as pl

from ratingbook.model.problems import Misused
from ratingbook.views.ratings import Ratings, list_text

if TYPE_CHECKING:
    from ratingbook.views.explanation import Explanation


@dataclass(frozen=True)
class RatingList:
    rows: pl.DataFrame
    """The Ratings columns, and `player_id`."""
    rules: str
    as_of: date
    published: bool
    since: date | None
    """The published list from which `change` is counted; None if it is counted from the roster."""
    title: str
    notes: Sequence[str]
    footnotes: Sequence[str]
    several_lists: bool
    worked_out: Callable[[], Ratings] = field(repr=False)
    readable_names: Callable[[], pl.Series] = field(repr=False)
    per: str | None = None
    """The column within each of whose values the ranks are counted."""
    grades_on: date | None = None
    """The day of its grades and ages, if that is not `as_of`."""

    @cached_property
    def table(self) -> pl.DataFrame:
        """One row a player and list, by list and then rating."""
        return self.rows.drop("player_id")

    @property
    def history(self) -> pl.DataFrame:
        """One row a player and rating step, for the whole book."""
        return self.worked_out().history

    def explain(self, player: str) -> "Explanation":
        return self.worked_out().explain(player)

    @property
    def dated(self) -> str:
        """The list's dates, in words for its heading."""
        when = f"{'published list of' if self.published else 'as of'} {self.as_of}"
        when += f", grades and ages as of {self.grades_on}" if self.grades_on else ""
        return when + (f", change since {self.since}" if self.since else "")

    def __str__(self) -> str:
        if self.rows.is_empty():
            return "Nobody is on this list."
        table = self.table.with_columns(self.readable_names())
        if self.per is None:
            return list_text(table, self.title, self.several_lists, self.dated, self.footnotes)
        parts = [
            list_text(rows, f"{self.title}, {self.per.replace('_', ' ')} {value}", self.several_lists, self.dated, ())
            for (_, value), rows in table.partition_by("list", self.per, as_dict=True).items()
        ]
        return "\n\n".join([*parts, "\n".join(self.footnotes)]).rstrip()

    def __repr__(self) -> str:
        return f"Ratings under {self.rules}, as of {self.as_of}\n{self.table!r}"

    def _repr_html_(self) -> str:
        return self.table._repr_html_()


def with_movement(table: pl.DataFrame, earlier: pl.DataFrame) -> pl.DataFrame:
    """Return the table with `change` since the `earlier` list. It is blank for those who were not on that list."""
    was = table.select("list", player="player_id").join(
        earlier, on=["player", "list"], how="left", maintain_order="left"
    )
    return table.with_columns(change=table["rating"] - was["rating"])


def ranked(table: pl.DataFrame) -> pl.DataFrame:
    return table.with_columns(rank=pl.col("rating").rank("min", descending=True).over("list").cast(pl.Int32))


def known_label(kind: str, label: str, known: Sequence[str]) -> str:
    """Return a list's or a class's name as the rules spell it, or raise Misused."""
    for each in known:
        if each.lower() == label.strip().lower():
            return each
    raise Misused(f"these rules have no {kind} {label!r}; they have {', '.join(known) or 'none'}")


def ages(born: pl.Series, on: date) -> pl.Series:
    days = born.cast(pl.Date).dt
    birthday = days.month().cast(pl.Int32) * 100 + days.day()
    return on.year - days.year() - (birthday > on.month * 100 + on.day)
