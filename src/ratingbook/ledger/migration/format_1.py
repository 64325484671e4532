"""The tables of format 1, apart from `changes` and `listings`, which format 2 has as they were."""

import sqlite3
from collections.abc import Mapping

import numpy as np
import polars as pl

from ratingbook.ledger import rows
from ratingbook.model.arrays import Ints
from ratingbook.model.people import kept_ids

Tables = Mapping[str, pl.DataFrame]
"""Every row that each table has ever had, sorted by id and change."""
IS_FIRST_ROW = pl.col("id") != pl.col("id").shift(1, fill_value=0)

_TEXT, _WHOLE, _FLAG, _FIGURE = pl.String(), pl.Int32(), pl.Boolean(), pl.Float64()
_GAME = {
    "white": _WHOLE, "black": _WHOLE, "result": pl.Int8(), "day": _WHOLE, "precision": pl.Int8(), "round": _WHOLE,
    "heading": _WHOLE, "control": pl.Int16(), "termination": pl.Int16(), "rated": _FLAG,
}  # fmt: skip
_COLUMNS: dict[str, dict[str, pl.DataType]] = {
    "settings": {"name": _TEXT, "value": _TEXT},
    "sources": {"name": _TEXT},
    "controls": {"text": _TEXT},
    "terminations": {"text": _TEXT},
    "headings": {
        "name": _TEXT, "section": _TEXT, "start": _WHOLE, "end": _WHOLE, "match": _FLAG, "validated": _FLAG,
        "half_k": _FLAG, "online": _FLAG, "list_month": _WHOLE, "whole": _FLAG, "rule": _TEXT,
    },
    "players": {
        "name": _TEXT, "born": _WHOLE, "adult": _FLAG, "joined": _WHOLE, "title": _TEXT, "club": _TEXT,
        "grade": _TEXT, "initials_only": _FLAG, "merged_into": _WHOLE,
    },
    "aliases": {"player": _WHOLE, "name": _TEXT, "reported_ids": _TEXT, "ids": _TEXT},
    "starts": {
        "player": _WHOLE, "list": _TEXT, "rating": _FIGURE, "games": _WHOLE, "as_of": _WHOLE, "peak": _FIGURE,
        "floor": _FIGURE, "extras": _TEXT, "printed": _WHOLE,
    },
    "games": {**_GAME, "source": _WHOLE, "as_reported": _FLAG, "corrected": _FLAG, "void": _FLAG, "place": _FIGURE},
    "reports": {"game": _WHOLE, "source": _WHOLE, **_GAME},
    "adjustments": {
        "day": _WHOLE, "player": _WHOLE, "kind": _TEXT, "list": _TEXT, "value": _FIGURE, "title": _TEXT,
        "reason": _TEXT, "event": _TEXT, "amount": _FIGURE, "source": _WHOLE, "void": _FLAG,
    },
    "publications": {"day": _WHOLE, "about": _TEXT},
}  # fmt: skip
TABLES = {name: pl.Schema({"id": _WHOLE, "change": _WHOLE, "gone": _FLAG, **own}) for name, own in _COLUMNS.items()}


def read(db: sqlite3.Connection) -> Tables:
    return {
        name: rows.select_numbers(db, name, columns, 0)
        if name == "games"
        else rows.select(db, name, columns, "1 ORDER BY id, change")
        for name, columns in TABLES.items()
    }


def in_force(version: int) -> pl.Expr:
    """Select the row that each id had after this change."""
    is_written = pl.col("change") <= version
    is_replaced = (pl.col("id").shift(-1) == pl.col("id")) & is_written.shift(-1)
    return is_written & ~is_replaced.fill_null(False)


def people(old: Tables, version: int) -> tuple[Ints, Ints]:
    """Return the person that each player id, and each alias, stood for after this change."""
    kept = kept_ids(old["players"].filter(in_force(version))["merged_into"], "merge two players")
    return kept, kept[np.r_[0, old["aliases"].filter(in_force(version))["player"].to_numpy()]]
