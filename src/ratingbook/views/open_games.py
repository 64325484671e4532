"""The games that have no result yet, and how long each is overdue."""

import polars as pl

from ratingbook.ledger.snapshot import Snapshot
from ratingbook.model import rounds
from ratingbook.model.results import Result
from ratingbook.views.event_lookup import known_events


def open_games(
    snapshot: Snapshot, player: str | int | None, event: str | int | None, overdue: bool, day: int
) -> pl.DataFrame:
    """Return the pairings, the longest overdue on `day` first, and then by event and round. A bye is not among them.

    `days_overdue` is 0 up to the day on which a game is due, and null if its event has no such day.
    """
    people, games = snapshot.people, snapshot.state["games"].select("id", "white", "black", "round", "event")
    is_open = (pl.col("result") == Result.PENDING.value) & ~pl.col("void") & ~pl.col("gone")
    games = games.filter(snapshot.state["games"].select(is_open).to_series())
    games = games.filter(pl.col("white") > 0, pl.col("black") > 0)
    games = games.with_columns(**{side: people.of_alias[games[side].to_numpy()] for side in ("white", "black")})
    if player is not None:
        person = people.find(player)
        games = games.filter((pl.col("white") == person) | (pl.col("black") == person))
    if event is not None:
        wanted = snapshot.events["id"].gather(known_events(snapshot, event))
        games = games.filter(pl.col("event").is_in(wanted.implode()))
    games = games.sort("event", "round", "id")
    events = snapshot.state.rows("events", games["event"])
    due = events["options"].str.json_path_match("$.due").str.to_date("%Y-%m-%d")
    numbers = games["round"].unique()
    table = games.select(
        "id",
        event=events["name"],
        section=events["section"],
        round=pl.col("round").replace_strict(numbers, [rounds.written(each) for each in numbers], default=""),
        **{side: people.names(games[side].to_numpy()) for side in ("white", "black")},
        due=due,
        days_overdue=(day - due.to_physical()).clip(0).cast(pl.Int32),
        event_id=events["public_id"],
        white_player="white",
        black_player="black",
    ).with_columns(pl.col("event", "section", "round").cast(pl.String).replace("", None))
    table = table.filter(pl.col("days_overdue") > 0) if overdue else table
    return table.sort(pl.col("days_overdue").fill_null(0), descending=True, maintain_order=True)
