"""The games table with each board's teams, in a form that reads back as match cards."""

import polars as pl

from ratingbook.ledger.snapshot import Snapshot
from ratingbook.model.results import WRITTEN
from ratingbook.views.leagues import fixtures_and_boards

_OF_THE_EVENT = (
    "event", "section", "event_start", "event_end", "kind", "validated", "half_k", "online", "list_month",
)  # fmt: skip


def with_teams(snapshot: Snapshot, games: pl.DataFrame) -> pl.DataFrame:
    """Add the teams and boards to the table of the record's games, and a row for each board that has no names."""
    if snapshot.state["fixtures"].is_empty():
        return games
    fixtures, boards = fixtures_and_boards(snapshot)
    boards = boards.select("fixture", "game", "board", "home_is_white", "result").join(
        fixtures.select("event_id", "date", "round", "home", "away", fixture="id"), on="fixture", maintain_order="left"
    )
    home, away = pl.col("home"), pl.col("away").fill_null("BYE")
    is_white = pl.col("home_is_white").fill_null(True)
    teams = {
        "board": pl.col("board"),
        "home_team": home,
        "away_team": away,
        "white_team": pl.when(is_white).then(home).otherwise(away),
        "black_team": pl.when(is_white).then(away).otherwise(home),
    }
    event_ids = snapshot.event_ids[snapshot.record.games["event"].to_numpy()]
    games = games.with_columns(
        game=pl.Series(snapshot.game_ids).cast(pl.Int32), event_id=pl.Series(event_ids).cast(pl.Int32)
    )
    unnamed = boards.filter(pl.col("game").is_null())
    unnamed = unnamed.select(
        "event_id",
        pl.col("date", "round").cast(pl.String),
        white=pl.lit("default"),
        black=pl.lit("default"),
        result=pl.Series(WRITTEN).gather(unnamed["result"]),
        **teams,
    ).join(games.select("event_id", *_OF_THE_EVENT).unique("event_id"), on="event_id", maintain_order="left")
    named = games.join(boards.select("game", **teams), on="game", how="left", maintain_order="left")
    return pl.concat([named, unnamed], how="diagonal").drop("game", "event_id")
