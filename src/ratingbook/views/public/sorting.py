"""The order of a long public table, as a visitor chooses it by its columns."""

from collections.abc import Sequence
from typing import NamedTuple

import polars as pl

from ratingbook.model.name_order import as_last_first
from ratingbook.model.names import folded_words

# These have no accent to take off, and would come after z.
_PLAIN_LETTERS = {"æ": "ae", "đ": "d", "ð": "d", "ħ": "h", "ı": "i", "ł": "l", "ø": "o", "œ": "oe", "ß": "ss"}


class Column(NamedTuple):
    name: str
    heading: str
    by: pl.Expr | None
    """What it sorts by, if it sorts. That must be something that the page shows, or a row's place would tell more."""
    descending: bool = False
    """The direction that a first click gives."""
    style: str = ""


def _plain(text: pl.Expr) -> pl.Expr:
    return folded_words(text).str.replace_many(_PLAIN_LETTERS)


def alphabetical(name: str) -> pl.Expr:
    return _plain(pl.col(name))


# Folding drops the comma. A digit in its place sorts before any letter, which keeps every Day before Day-Ash.
BY_SURNAME = _plain(as_last_first(pl.col("player")).str.replace(",", " 0 "))


class Sorting(NamedTuple):
    columns: Sequence[Column]
    column: Column
    descending: bool
    asked: str
    """The order as an address gives it, such as `games` or `-games`. Blank for the table's usual order."""

    @classmethod
    def of(cls, columns: Sequence[Column], asked: str, usual: str) -> "Sorting":
        """An order that the table does not have counts as the usual one."""
        sortable = {each.name: each for each in columns if each.by is not None}
        order = asked if asked.removeprefix("-") in sortable else usual
        return cls(columns, sortable[order.removeprefix("-")], order.startswith("-"), "" if order == usual else order)

    def after_click(self, column: Column) -> str:
        descending = not self.descending if column.name == self.column.name else column.descending
        return "-" * descending + column.name

    def applied(self, table: pl.DataFrame) -> pl.DataFrame:
        """Sort a table that is in its usual order, which settles ties. Blanks come last in either direction."""
        if not self.asked or self.column.by is None:
            return table
        return table.sort(self.column.by, descending=self.descending, nulls_last=True, maintain_order=True)
