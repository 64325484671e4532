"""The club's own fields on a public list. Only those that the officer has made public are ever read."""

import polars as pl

from ratingbook.ledger.snapshot import Snapshot
from ratingbook.views.public.privacy import PUBLIC_COLUMNS

FIELD = "field:"
"""What begins the name of a field's column, as a school's `class` is not the list's."""


def with_public_fields(snapshot: Snapshot, table: pl.DataFrame, day: int) -> pl.DataFrame:
    """Return a public list with a column for each public field. Initials-only players have none."""
    if not snapshot.settings.public_fields:
        return table
    numbers, fields = table["number"], snapshot.people.fields
    shown = ~snapshot.initials_only.gather(numbers).fill_null(True)
    players = pl.Series(snapshot.player_ids).gather(numbers).zip_with(shown, pl.Series([0], dtype=pl.Int32))
    names = snapshot.settings.public_fields
    return table.with_columns(fields.on(name, players.to_numpy(), day).alias(FIELD + name) for name in names)


def fields_in(table: pl.DataFrame) -> list[str]:
    return [name.removeprefix(FIELD) for name in table.columns if name.startswith(FIELD)]


def field_columns(table: pl.DataFrame) -> list[pl.Expr]:
    """Return the public fields under the headers that they have in a file."""
    taken = (*PUBLIC_COLUMNS, "page", "group")
    return [pl.col(FIELD + name).alias(f"{name}_field" if name in taken else name) for name in fields_in(table)]


def field_label(name: str) -> str:
    return name.replace("_", " ").capitalize()
