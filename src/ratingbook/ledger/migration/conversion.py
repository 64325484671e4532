"""Every row of a format-1 book as rows of format 2, under the changes that wrote them."""

import re
import sqlite3
from pathlib import PurePath

import polars as pl

from ratingbook.ledger import rows, schema
from ratingbook.ledger.migration import format_1, printed
from ratingbook.ledger.migration.events import EventHistory
from ratingbook.ledger.migration.format_1 import IS_FIRST_ROW, Tables
from ratingbook.ledger.migration.prizes import OldPrizes
from ratingbook.model import names
from ratingbook.model.record import conform
from ratingbook.model.results import Result
from ratingbook.model.tables import NOT_KEPT, TABLES


def migrate(db: sqlite3.Connection) -> None:
    """Replace the tables of format 1, within the caller's transaction."""
    tables = converted(format_1.read(db), rows.select(db, "changes", schema.CHANGES, "1 ORDER BY id"))
    for name in format_1.TABLES:
        db.execute(f"DROP TABLE {name}")
    for statement in schema.record_statements():
        db.execute(statement)
    for name, table in tables.items():
        rows.insert_history(db, name, table)


def converted(old: Tables, log: pl.DataFrame) -> Tables:
    """Raises sqlite3.DatabaseError if the tables are damaged."""
    try:
        return _converted(old, log)
    except (IndexError, TypeError, pl.exceptions.PolarsError) as error:
        raise sqlite3.DatabaseError("its rows do not fit together") from error


def _converted(old: Tables, log: pl.DataFrame) -> Tables:
    if any(each.has_nulls() for each in old["games"].drop("place")):
        raise sqlite3.DatabaseError("a game cannot be read")
    headings = _headings(old)
    history, prizes = EventHistory(old, headings, log), OldPrizes(old)
    history.follow(prizes.follow)
    games = history.games.table()
    began_pending = pl.when(IS_FIRST_ROW).then(pl.col("result") == Result.PENDING.value)
    games = _with_new_game_columns(games).with_columns(paired=began_pending.forward_fill())
    tables = {
        **old,
        **history.finished({"games": games, "entrants": printed.entrants(old, games), "adjustments": prizes.table()}),
        "headings": headings,
        "aliases": _aliases(old),
        "starts": printed.starts(old, log),
        "reported": _with_new_game_columns(old["reports"]).with_columns(repeat=0),
    }
    return {name: conform(tables[name], columns) for name, columns in TABLES.items() if name in tables}


def _with_new_game_columns(games: pl.DataFrame) -> pl.DataFrame:
    return games.with_columns(coloured=True, time=0, rated_stated=False, site_id=0, moves=NOT_KEPT)


def _headings(old: Tables) -> pl.DataFrame:
    """A flag that has its default was not said. An untitled crosstable had its file's name as its section."""
    headings, section = old["headings"], pl.col("section")
    stems = {PurePath(name).stem for name in old["sources"]["name"]}
    unnamed = headings.filter("whole", name="")["section"].unique()
    labels = [each for each in unnamed if {each, re.sub(r" \(\d+\)$", "", each)} & stems]
    is_label = pl.col("whole") & (pl.col("name") == "") & section.is_in(labels)
    return headings.with_columns(
        pl.col("half_k", "online").replace(False, None),
        pl.col("validated").replace(True, None),
        pl.col("rule").replace("", None),
        kind=pl.when("match").then(pl.lit("match")),
        crosstable="whole",
        label=pl.when(is_label).then(section).otherwise(pl.lit("")),
        section=pl.when(is_label).then(pl.lit("")).otherwise(section),
    )


def _aliases(old: Tables) -> pl.DataFrame:
    """Format 1 took `FM Ann Lee` and `Ann Lee` for two people. Where it did, the longer name stays that player's."""
    aliases, name = old["aliases"], pl.col("name")
    key = names.name_keys(aliases["name"])["key"]
    is_decorated = names.undecorated(name, any_case=True) != name
    return aliases.with_columns(exact=is_decorated & (pl.n_unique("player").over(key) > 1))
