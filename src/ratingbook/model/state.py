"""The record's tables in memory: as they stand after one change, and while the next is being drafted."""

from collections.abc import Mapping
from dataclasses import dataclass
from functools import cache

import numpy as np
import polars as pl

from ratingbook.model import names
from ratingbook.model.arrays import Ints
from ratingbook.model.record import conform
from ratingbook.model.tables import TABLES
from ratingbook.model.titles import title_keys

_MOST_PIECES = 32
_KEYS = {"aliases": ("key", "literal"), "headings": ("title",), "events": ("title",)}


@dataclass(frozen=True)
class State:
    version: int
    tables: Mapping[str, pl.DataFrame]
    """The rows in force, id n at position n - 1. A row that is `gone` keeps its position."""
    past: Mapping[str, pl.DataFrame]
    """The rows that those replaced."""

    def __getitem__(self, table: str) -> pl.DataFrame:
        return self.tables[table]

    def live(self, table: str) -> pl.DataFrame:
        frame = self.tables[table]
        return frame.filter(~frame["gone"]) if frame["gone"].any() else frame

    def rows(self, table: str, ids: Ints | pl.Series | list[int]) -> pl.DataFrame:
        return self.tables[table][np.asarray(ids, dtype=np.int64) - 1]

    def every_row(self, table: str) -> pl.DataFrame:
        """Return a table's past and present rows."""
        return pl.concat([self.past[table], self.tables[table]], rechunk=False)

    def written_by(self, table: str, change: int) -> pl.DataFrame:
        """The rows of this change that are still in force."""
        frame = self.tables[table]
        return frame.filter(frame["change"] == change) if len(frame) else frame

    def with_rows(self, table: str, rows: pl.DataFrame) -> "State":
        """`rows` has one row an id, and any new ids follow on from the last."""
        if rows.is_empty():
            return self
        frame, past = self.tables[table], self.past[table]
        if frame.is_empty():
            return State(self.version, {**self.tables, table: rows}, self.past)
        is_new = rows["id"] > len(frame)
        if not is_new.all():
            revised = rows.filter(~is_new)
            replaced = self.rows(table, revised["id"])
            past = _extended(past, replaced.filter(replaced["change"] != revised["change"]))
            frame, rows = _overwritten(frame, revised), rows.filter(is_new)
        if len(rows):
            frame = _extended(frame, rows)
        return State(self.version, {**self.tables, table: frame}, {**self.past, table: past})

    def with_history(self, table: str, rows: pl.DataFrame) -> "State":
        """Take in rows from the file, sorted by id and change."""
        if rows.is_empty():
            return self
        rows, ids = with_keys(table, rows), rows["id"].to_numpy()
        last = np.r_[ids[1:] != ids[:-1], True]
        if last.all():
            return self.with_rows(table, rows)
        state = self.with_rows(table, rows.filter(last))
        return State(
            self.version, state.tables, {**state.past, table: pl.concat([state.past[table], rows.filter(~last)])}
        )

    def at(self, version: int) -> "State":
        """As it stood after an earlier change."""
        tables, past = dict(self.tables), dict(self.past)
        for name, frame in self.tables.items():
            later = frame["change"] > version
            if not later.any():
                continue
            older = past[name].filter(pl.col("change") <= version).sort("id", "change")
            back = older.select(pl.col("id").is_last_distinct()).to_series() & later.gather(older["id"] - 1)
            size = len(frame) - int(later.sum()) + int(back.sum())
            tables[name], past[name] = _overwritten(frame.head(size), older.filter(back)), older.filter(~back)
        return State(version, tables, past)


@cache
def empty_state() -> State:
    tables = {name: pl.DataFrame(schema=_in_memory(name)) for name in TABLES}
    return State(0, tables, tables)


def _in_memory(table: str) -> dict[str, pl.DataType]:
    return {**TABLES[table], **dict.fromkeys(_KEYS.get(table, ()), pl.String())}


def with_keys(table: str, rows: pl.DataFrame) -> pl.DataFrame:
    """Add the columns by which names are compared. They follow rules that may improve, so no book stores them."""
    if table not in _KEYS or _KEYS[table][0] in rows.columns:
        return rows
    if table != "aliases":
        return rows.with_columns(title_keys(rows))
    keys = names.name_keys(rows["name"])
    if rows["exact"].any():
        exact = names.name_keys(rows["name"], exact=True)
        keys = pl.DataFrame(each.zip_with(rows["exact"], keys[each.name]) for each in exact)
    return rows.hstack(keys.select(_KEYS[table]))


def _extended(frame: pl.DataFrame, rows: pl.DataFrame) -> pl.DataFrame:
    """Copying a large table for each change would be slow, and so would one in thousands of pieces."""
    return pl.concat([frame, rows], rechunk=max(frame.n_chunks("all")) >= _MOST_PIECES)


def _overwritten(frame: pl.DataFrame, rows: pl.DataFrame) -> pl.DataFrame:
    """Only the columns that differ are copied."""
    if rows.is_empty():
        return frame
    rows = rows.sort("id")
    at = rows["id"] - 1
    old = frame[at]
    return frame.with_columns(frame[new.name].clone().scatter(at, new) for new in rows if not new.equals(old[new.name]))


class Draft:
    """The next change, while it is being put together."""

    def __init__(self, base: State) -> None:
        self.base = base
        self.state = State(base.version + 1, base.tables, base.past)
        self.listings: list[pl.DataFrame] = []

    def add(self, table: str, rows: pl.DataFrame) -> Ints:
        """Add rows and return their ids. Columns that are not given are null, and keys that are given are kept."""
        first = len(self.state[table]) + 1
        ids = np.arange(first, first + len(rows), dtype=np.int32)
        self._write(table, rows.with_columns(id=ids, gone=False))
        return ids

    def put(self, table: str, rows: pl.DataFrame) -> None:
        """Write new values for rows that have their ids."""
        self._write(table, rows.drop(_KEYS.get(table, ()), strict=False))

    def _write(self, table: str, rows: pl.DataFrame) -> None:
        if len(rows):
            rows = with_keys(table, rows.with_columns(change=pl.lit(self.state.version, pl.Int32)))
            self.state = self.state.with_rows(table, conform(rows, _in_memory(table)))

    def numbered(self, table: str, rows: pl.DataFrame) -> Ints:
        """Return the id of each row, which is added if the table has none like it."""
        known = self.state.live(table)
        if known.is_empty() or rows.is_empty():
            return self.add(table, rows)
        keys = [name for name in rows.columns if name in TABLES[table]]
        rows = rows.cast({name: TABLES[table][name] for name in keys})
        if len(known) > len(rows):
            known = known.filter(pl.col(keys[0]).is_in(rows[keys[0]].implode()))
        known = known.select("id", *keys).unique(keys, keep="first")
        fresh = rows.join(known, on=keys, how="anti", nulls_equal=True, maintain_order="left")
        fresh = fresh.unique(keys, keep="first", maintain_order=True)
        added = self.add(table, fresh)
        if len(fresh) == len(rows):
            return added
        known = pl.concat([known, fresh.select(pl.Series("id", added), *keys)])
        return rows.join(known, on=keys, how="left", nulls_equal=True, maintain_order="left")["id"].to_numpy()

    def written(self, table: str) -> pl.DataFrame:
        if self.state[table] is self.base[table]:
            return self.state[table].clear()
        return self.state.written_by(table, self.state.version)
