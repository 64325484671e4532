"""Keeps games out of the ratings where a column other than `rated` says that they do not count."""

import polars as pl

from ratingbook.formats.coded_columns import CodedColumns
from ratingbook.formats.game_columns import DELETED, VARIANT
from ratingbook.formats.outcome_words import says_yes
from ratingbook.model.dictionaries import text_type
from ratingbook.model.report import Table
from ratingbook.model.wording import count

_VARIANTS = (
    r"(?i)960|fischer|freestyle|crazyhouse|bughouse|tandem|atomic|anti-?chess|giveaway|horde|racing ?kings"
    r"|king ?of ?the ?hill|(?:3|three)[- ]?check"
)


def leave_out(table: Table, rows: pl.Series, noun: str) -> None:
    if games := int(rows.sum()):
        rated = pl.col("rated").cast(pl.String) if "rated" in table.rows.columns else pl.lit("")
        rated = pl.when(rows).then(pl.lit("no")).otherwise(rated).fill_null("")
        table.cells = table.rows.with_columns(rated=rated.cast(text_type()))
        table.notes.append(f"{table.source}: {count(games, noun)} will not be rated.")


def leave_out_deleted(table: Table) -> None:
    """A database marks a deleted game with a yes, or with the time at which it was deleted."""
    is_deleted = CodedColumns(table.rows).each(
        DELETED, lambda text: says_yes(text) is not False and text.lower() not in ("null", "none", "nan", "na", "\\n")
    )
    table.cells = table.rows.drop(DELETED)
    leave_out(table, pl.Series(is_deleted), "deleted game")


def leave_out_variants(table: Table) -> None:
    """A table with nothing but variants is kept in order to rate them, so only those among other games are left out."""
    is_variant = table.rows[VARIANT].cast(pl.String).str.contains(_VARIANTS).fill_null(False)
    if not is_variant.all():
        leave_out(table, is_variant, "variant game")
