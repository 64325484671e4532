"""Who is on a list of a certain day, with which club and grade, and how their names are written."""

from typing import NamedTuple

import numpy as np
import polars as pl

from ratingbook.engine.prepared import PreparedRecord
from ratingbook.model.arrays import Flags, Ints
from ratingbook.model.fields import CLUB, GRADE
from ratingbook.model.leaving import days_of_leaving
from ratingbook.model.name_order import in_one_order
from ratingbook.views.book_list import ranked


class Members(NamedTuple):
    """Each part is by player id. It holds no games, so that a large record can be freed meanwhile."""

    details: list[pl.Series]
    has_left: Flags

    @classmethod
    def on(cls, record: PreparedRecord, day: int) -> "Members":
        people, everyone = record.people, np.arange(len(record.people.kept))
        is_erased = np.zeros(len(everyone), dtype=np.bool_)
        is_erased[list(people.erased)] = True
        if record.state["fields"].is_empty():
            return cls([], is_erased)
        has_left = days_of_leaving(people, record.standing, everyone, day).is_not_null().to_numpy() | is_erased
        return cls([people.fields.on(name, everyone, day) for name in (CLUB, GRADE)], has_left)

    def listed(self, table: pl.DataFrame, players: Ints) -> pl.DataFrame:
        """Return a ratings table, whose rows are these players', as that day's list."""
        table = table.with_columns(each.gather(players) for each in self.details)
        return ranked(table.filter(~self.has_left[players])) if self.has_left.any() else table


def readable_names(record: PreparedRecord, names: pl.Series, players: Ints) -> pl.Series:
    """Return these players' names in one order, for people to read. Programs get them as stored, to join on."""
    exact = np.zeros(len(record.people.kept), dtype=np.bool_)
    exact[record.people.of_alias[1:][record.state["aliases"]["exact"].fill_null(False).to_numpy()]] = True
    return in_one_order(names, exact[players])
