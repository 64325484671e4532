"""The file format. docs/book-format.md describes it; a change here needs a new FORMAT and a migration.

Rows are only ever added. A thing has an id, and one row for each change that touched it; the last is in force.
The one exception is in rewriting.py.
"""

from collections.abc import Iterator, Mapping

import polars as pl

from ratingbook.model.dates import Precision
from ratingbook.model.results import Result
from ratingbook.model.tables import TABLES

APPLICATION_ID = 0x5274_426B  # "RtBk"
FORMAT = 2

_TEXT, _WHOLE, _FIGURE = pl.String(), pl.Int32(), pl.Float64()

SPELT: Mapping[str, Mapping[int, str]] = {
    "result": {
        Result.WHITE_WINS: "1-0", Result.BLACK_WINS: "0-1", Result.DRAW: "1/2-1/2", Result.PENDING: "*",
        Result.WHITE_BY_FORFEIT: "+/-", Result.BLACK_BY_FORFEIT: "-/+", Result.DOUBLE_FORFEIT: "-/-",
    },
    "precision": {
        Precision.DAY: "day", Precision.MONTH: "month", Precision.YEAR: "year", Precision.EVENT: "event",
        Precision.ASSUMED: "assumed",
    },
}  # fmt: skip
"""Columns that are codes in memory and words in the file."""

CHANGES = pl.Schema(
    {"id": _WHOLE, "token": _TEXT, "at": _TEXT, "who": _TEXT, "kind": _TEXT, "summary": _TEXT, "reason": _TEXT,
     "undoes": _WHOLE}
)  # fmt: skip
LISTINGS = pl.Schema(
    {"publication": _WHOLE, "place": _WHOLE, "player": _WHOLE, "list": _TEXT, "rating": _WHOLE, "status": _TEXT,
     "issued": _TEXT}
)  # fmt: skip


def statements() -> Iterator[str]:
    yield f"CREATE TABLE changes ({_declared(CHANGES)}, PRIMARY KEY (id)) STRICT"
    yield f"CREATE TABLE listings ({_declared(LISTINGS)}, PRIMARY KEY (publication, place)) STRICT, WITHOUT ROWID"
    for name in ("changes", "listings"):
        yield from _triggers(name)
    yield f"PRAGMA application_id = {APPLICATION_ID}"
    yield from record_statements()


def record_statements() -> Iterator[str]:
    """The part of `statements` that a migration runs too."""
    for name, schema in TABLES.items():
        yield (
            f"CREATE TABLE {name} ({_declared(schema)}, revised INTEGER NOT NULL, PRIMARY KEY (id, change), "
            "FOREIGN KEY (change) REFERENCES changes) STRICT, WITHOUT ROWID"
        )
        yield f"CREATE INDEX {name}_revised ON {name} (change) WHERE revised"
        yield from _triggers(name)
    yield f"PRAGMA user_version = {FORMAT}"


def _triggers(table: str) -> Iterator[str]:
    return (trigger(table, verb) for verb in ("UPDATE", "DELETE"))


def trigger(table: str, verb: str) -> str:
    return (
        f"CREATE TRIGGER {table}_no_{verb.lower()} BEFORE {verb} ON {table} "
        "BEGIN SELECT RAISE(ABORT, 'rows of a book are never altered'); END"
    )


def _declared(schema: pl.Schema) -> str:
    return ", ".join(
        f'"{name}" {"TEXT" if kind == _TEXT or name in SPELT else "REAL" if kind == _FIGURE else "INTEGER"}'
        for name, kind in schema.items()
    )
