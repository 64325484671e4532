"""The column `event` for a table of format 1, which had none."""

import numpy as np
import polars as pl

from ratingbook.ledger.migration.format_1 import IS_FIRST_ROW
from ratingbook.model.arrays import Ints


class EventColumn:
    """A row takes the first event that is found for it. A later change that moves it writes another row."""

    def __init__(self, rows: pl.DataFrame) -> None:
        self.rows = rows
        self.first, self._latest = np.zeros((2, len(rows)), dtype=np.int32)
        """By row: the event, or 0 while none is found."""
        self._moves: list[pl.DataFrame] = []

    def assign(self, at: Ints, event: Ints, changed_by: Ints) -> None:
        """Put these rows in these events. `changed_by` has, by event, the change to which a move is put down."""
        is_first = self.first[at] == 0
        self.first[at[is_first]] = event[is_first]
        if (moved := ~is_first & (self._latest[at] != event)).any():
            to = event[moved].astype(np.int32)
            self._moves.append(self.rows[at[moved]].with_columns(event=to, change=changed_by[to]))
        self._latest[at] = event

    def table(self) -> pl.DataFrame:
        """Return all the rows. One with no event of its own, such as a void one, stays in that of the row before."""
        rows = self.rows.with_columns(event=pl.Series(self.first).replace(0, None))
        if self._moves:
            rows = pl.concat([rows, *self._moves]).sort("id", "change")
        starts_unknown = pl.col("event").is_null() & IS_FIRST_ROW
        return rows.with_columns(event=pl.when(starts_unknown).then(0).otherwise("event").forward_fill())
