"""The register of members as the officer sees it, and what one change did to it."""

import polars as pl

from ratingbook.ledger.snapshot import Snapshot
from ratingbook.model.dates import today
from ratingbook.model.fields import BUILT_IN, CLUB, GRADE, LEFT, Fields
from ratingbook.model.leaving import days_of_leaving
from ratingbook.views.changed_players import newcomers
from ratingbook.views.directors import directors_ids
from ratingbook.views.members import readable_names
from ratingbook.views.search import searchable


def register(snapshot: Snapshot) -> pl.DataFrame:
    """Return each player's `name`, `ID`, club, grade and day of leaving, as of today. A search finds the id too."""
    players, people, day = snapshot.player_ids, snapshot.people, today()
    table = pl.DataFrame({"player_id": players, "initials_only": snapshot.initials_only}).with_columns(
        readable_names(snapshot, snapshot.record.players["name"], players),
        *(people.fields.on(name, players, day) for name in (CLUB, GRADE)),
        days_of_leaving(people, snapshot.standing, players, day).cast(pl.Date).alias(LEFT),
    )
    table = table.join(directors_ids(snapshot), on="player_id", how="left", maintain_order="left")
    return searchable(table, table["name"] + " " + table["ID"].fill_null("")).sort("key", "player_id")


def entered_by(snapshot: Snapshot, change: int) -> pl.DataFrame:
    """Return the players whom a change entered, as `Change.newcomers` has them, but for any who have since gone."""
    state = snapshot.state
    first = state.every_row("players").group_by("id").agg(pl.min("change"))
    ids = first.filter(change=change)["id"].sort()
    table = newcomers(snapshot.people, range(ids[0], ids[-1] + 1) if len(ids) else range(0))
    return table.filter(pl.col("player_id").is_in(pl.Series(snapshot.player_ids).implode()))


def details_changed_by(snapshot: Snapshot, change: int) -> pl.DataFrame:
    """Return the clubs and grades that a change gave to known players, each with the one that it replaced."""
    people, rows = snapshot.people, _values_written(snapshot, change)
    before = Fields(snapshot.state.at(change - 1), people.kept)
    parts = []
    for name in (CLUB, GRADE):
        own = rows.filter(name=name)
        players, days = own["player"].to_numpy(), own["day"].to_numpy()
        was, now = (each.on(name, players, days) for each in (before, people.fields))
        names = pl.Series(people.names(people.kept[players]), dtype=pl.String)
        parts.append(
            pl.DataFrame({"player": names, "was": was, "now": now}).insert_column(1, pl.lit(name).alias("detail"))
        )
    return pl.concat(parts).filter(pl.col("was").is_not_null(), pl.col("was").ne_missing(pl.col("now")))


def fields_written_by(snapshot: Snapshot, change: int) -> list[str]:
    """Return the names of the club's own fields to which a change gave a value."""
    return sorted(set(_values_written(snapshot, change)["name"].unique()) - set(BUILT_IN))


def _values_written(snapshot: Snapshot, change: int) -> pl.DataFrame:
    return snapshot.state.written_by("fields", change).filter(~pl.col("gone"), pl.col("value") != "")
