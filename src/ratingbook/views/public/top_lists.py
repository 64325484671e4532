"""The club's own fields and the top lists, as far as the public may see them."""

import polars as pl

from ratingbook.ledger.snapshot import Snapshot
from ratingbook.model.fields import CLUB, GRADE, field_name
from ratingbook.model.problems import Misused
from ratingbook.model.wording import quoted
from ratingbook.views.filters import field_column
from ratingbook.views.top_lists import top_rows


def public_fields(snapshot: Snapshot, table: pl.DataFrame, day: int) -> pl.DataFrame:
    """Return the public fields of a public list's rows. Initials-only players have none."""
    numbers, fields = table["number"], snapshot.people.fields
    shown = ~snapshot.initials_only.gather(numbers).fill_null(True)
    players = pl.Series(snapshot.player_ids).gather(numbers).zip_with(shown, pl.Series([0], dtype=pl.Int32))
    return pl.DataFrame([fields.on(name, players.to_numpy(), day) for name in snapshot.settings.public_fields])


def public_groups(snapshot: Snapshot) -> list[str]:
    """Return what the public's top lists may go by. An exact age is never among them."""
    return [CLUB, *[GRADE] * snapshot.settings.public_ages, "class", *snapshot.settings.public_fields]


def public_top(snapshot: Snapshot, table: pl.DataFrame, day: int, top: int | None, per: str | None) -> pl.DataFrame:
    """Return the top rows of a list that is in its public form already. With `per`, each row has its `group`."""
    if per is None:
        return top_rows(table, top)
    name, fields = field_name(per), public_fields(snapshot, table, day)
    name = CLUB if name in ("school", "team") and name not in fields.columns else name
    if name not in public_groups(snapshot):
        raise Misused(
            f"a public list cannot go by {quoted(per)}, which is private; use {', '.join(public_groups(snapshot))}",
            code="private-field",
        )
    values = fields[name] if name in fields.columns else table[name]
    column = field_column(name, table) if name in fields.columns else name
    rows = top_rows(table.with_columns(values.alias(column)), top, column)
    return rows.with_columns(group=column)
