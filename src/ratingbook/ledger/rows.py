"""Frames into SQLite and out again."""

import sqlite3
from collections.abc import Sequence

import numpy as np
import polars as pl

from ratingbook.ledger.schema import SPELT
from ratingbook.model.arrays import in_order
from ratingbook.model.record import conform

_CHUNK = 100_000
_WORTH_JOINING = 1000  # rows
_ROWS_A_STATEMENT = 50  # 900 values for a game; SQLite takes 32,766


def spelt(frame: pl.DataFrame) -> pl.DataFrame:
    """With the file's words in place of codes."""
    return frame.with_columns(
        pl.col(name).replace_strict(list(map(int, words)), list(words.values()), return_dtype=pl.String)
        for name, words in SPELT.items()
        if name in frame.columns
    )


def select(db: sqlite3.Connection, table: str, schema: pl.Schema, where: str = "1", *values: object) -> pl.DataFrame:
    cursor = db.execute(f"SELECT {', '.join(map(_coded, schema))} FROM {table} WHERE {where}", values)
    parts = []
    while rows := cursor.fetchmany(_CHUNK // 10):
        columns = zip(schema.items(), zip(*rows, strict=True), strict=True)
        parts.append(pl.DataFrame([_series(name, kind, cells) for (name, kind), cells in columns]))
    return pl.concat(parts, rechunk=True) if parts else pl.DataFrame(schema=schema)


def select_numbers(db: sqlite3.Connection, table: str, schema: pl.Schema, after: int) -> pl.DataFrame:
    """The rows with an id above `after`, by id and change, of a table that has no free text.

    SQLite joins each column into one text, which Polars parses. That spares a Python object for every cell.
    """
    # group_concat would pass over a NULL, and round a REAL.
    whole = [name for name, kind in schema.items() if kind != pl.Float64]
    figures = [name for name in schema if name not in whole]
    joined = ", ".join(f"CAST(group_concat({_coded(name)}) AS BLOB)" for name in whole)
    with_figures = " + ".join(f'count("{name}")' for name in figures)
    (last,) = db.execute(f"SELECT max(id) FROM {table}").fetchone()
    parts, where = [pl.DataFrame(schema=schema)], "id > ? AND id <= ?"
    for start in range(after, last or 0, _CHUNK):
        ids = start, start + _CHUNK
        query = f"SELECT count(*), {with_figures}, {joined} FROM {table} WHERE {where}"
        size, any_figure, *texts = db.execute(query, ids).fetchone()
        if size < _WORTH_JOINING or any_figure or any(not text or text.count(b",") != size - 1 for text in texts):
            parts.append(select(db, table, schema, f"{where} ORDER BY id, change", *ids))
        else:
            parts.append(conform(_parsed(whole, texts), schema))
    found = pl.concat(parts, rechunk=True)
    keys = found["id"].to_numpy(), found["change"].to_numpy()
    return found if in_order(*keys) else found.sort("id", "change")  # SQLite promises group_concat no order


def _coded(name: str) -> str:
    cases = " ".join(f"WHEN '{word}' THEN {int(code)}" for code, word in SPELT.get(name, {}).items())
    return f'CASE "{name}" {cases} END' if cases else f'"{name}"'


def _series(name: str, kind: pl.DataType, cells: Sequence[object]) -> pl.Series:
    return pl.Series(name, cells, pl.Int8).cast(kind) if kind == pl.Boolean else pl.Series(name, cells, kind)


def _parsed(names: list[str], texts: list[bytes]) -> pl.DataFrame:
    """Columns of one length, each given as whole numbers with commas between."""
    cells = pl.read_csv(b",".join(texts), has_header=False, separator=";", eol_char=",", schema={"cell": pl.Int32})
    return pl.DataFrame(dict(zip(names, cells["cell"].to_numpy().reshape(len(names), -1), strict=True)))


def insert_history(db: sqlite3.Connection, table: str, frame: pl.DataFrame) -> None:
    """Fill an empty table with rows that are sorted by id and change."""
    insert(db, table, frame.with_columns(revised=pl.col("id") == pl.col("id").shift(1, fill_value=0)))


def insert(db: sqlite3.Connection, table: str, frame: pl.DataFrame) -> None:
    """Binding is most of the cost, so a statement takes many rows, and a number that they all share is written in."""
    for chunk in frame.iter_slices(_CHUNK):
        chunk = chunk.with_columns(pl.col(pl.Boolean).cast(pl.Int8))
        marks, bound = [], []
        for column in chunk:
            words = SPELT.get(column.name)
            if column.null_count() == len(column):
                marks.append("NULL")
            elif marks and column.dtype.is_integer() and not column.has_nulls() and column.min() == column.max():
                marks.append(f"'{words[column[0]]}'" if words else str(column[0]))
            else:
                marks.append("?")
                bound.append(spelt(column.to_frame()).to_series() if words else column)
        cells = np.empty((len(chunk), len(bound)), dtype=object)
        for at, column in enumerate(bound):
            cells[:, at] = (
                column.to_numpy() if column.dtype.is_integer() and not column.has_nulls() else column.to_list()
            )
        names, row = ", ".join(f'"{name}"' for name in chunk.columns), f"({', '.join(marks)})"
        whole = len(chunk) - len(chunk) % _ROWS_A_STATEMENT
        for part, size in ((cells[:whole], _ROWS_A_STATEMENT), (cells[whole:], 1)):
            if len(part):
                # OR FAIL spares a journal for each statement; the transaction is rolled back whole in any case.
                statement = f"INSERT OR FAIL INTO {table} ({names}) VALUES {', '.join([row] * size)}"
                db.executemany(statement, part.reshape(len(part) // size, -1).tolist())
