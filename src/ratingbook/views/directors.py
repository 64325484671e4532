"""The table of players that directors load into a pairing program. docs/schools-league.md gives its sources."""

import polars as pl

from ratingbook.ledger.snapshot import Snapshot
from ratingbook.model.name_order import ROW_NUMBER, as_last_first, initials
from ratingbook.views.book_list import RatingList
from ratingbook.views.private_cells import private_cells


def directors_table(snapshot: Snapshot, ratings: RatingList, on: str, full_names: bool) -> pl.DataFrame:
    """Return a row for each player of the live list, with their rating on the list `on` if they have one.

    Unless `full_names` is given, initials-only players have no name, grade or team, and private ratings are blank.
    """
    rows, here = ratings.rows, pl.col("list") == on
    numbers = snapshot.numbers[rows["player_id"].to_numpy()]
    hidden, name = (
        snapshot.initials_only.gather(numbers) & (not full_names),
        pl.col("player").str.replace(ROW_NUMBER, ""),
    )
    if not full_names and snapshot.people.players["born"].count():
        private = private_cells(snapshot.replay(), rows["list"], numbers).rating
        rows = rows.with_columns(rows["rating"].clone().scatter(private, None))
    rows = rows.with_columns(hidden=hidden).sort(~here, maintain_order=True).unique("player_id", keep="first")
    rows = rows.join(directors_ids(snapshot), on="player_id", how="left")
    table = rows.select(
        "ID",
        Name=pl.when("hidden").then(initials(name)).otherwise(as_last_first(name)),
        Rating=pl.when(here).then("rating"),
        Games=pl.when(here).then("games").otherwise(0),
        Grade=pl.when(~pl.col("hidden")).then("grade"),
        Team=pl.when(~pl.col("hidden")).then("club"),
    )
    return table.sort(pl.col("Name").str.to_lowercase(), "ID", "Rating", "Games")


def directors_ids(snapshot: Snapshot) -> pl.DataFrame:
    """Return each player's id: the office's own if it issues them, else the rating body's, else any."""
    scheme = "local" if snapshot.settings.issue_ids else snapshot.rulebook.body or "local"
    ids = snapshot.people.register.aliases.filter(pl.col("id") != "")
    ids = ids.sort(~pl.col("id").str.starts_with(f"{scheme}:"), maintain_order=True).unique("player", keep="first")
    return ids.select(player_id=pl.col("player") + 1, ID=pl.col("id").str.replace("^[a-z]+:", ""))
