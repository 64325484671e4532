"""A column that names both players, as in `Ann Lee - Bob Day`."""

import polars as pl

from ratingbook.model.dictionaries import names_type
from ratingbook.model.report import Table

# The spaces keep a double-barrelled name whole.
BETWEEN_PLAYERS = r"\s+(?:[-–—]|vs?\.?|VS|Vs\.?|x)\s+"


def split_pairings(table: Table, header: str) -> None:
    """Give the table its `white` and `black`. A cell that is not two names leaves Black missing, which is a problem."""
    text = pl.col("pairing").cast(pl.String).fill_null("").str.strip_chars()
    is_two = text.str.count_matches(BETWEEN_PLAYERS) == 1
    white = pl.when(is_two).then(text.str.replace(f"{BETWEEN_PLAYERS}.*", "")).otherwise(text)
    # A repeated header stays one, and so is passed over.
    black = pl.when(is_two).then(text.str.replace(f"^.*?{BETWEEN_PLAYERS}", ""))
    table.cells = table.rows.with_columns(
        white=pl.when(text == header).then(text).otherwise(white).cast(names_type()),
        black=pl.when(text == header).then(text).otherwise(black).fill_null("").cast(names_type()),
    ).drop("pairing")
