"""What each source last said of each game, kept so that its rows are known again after a correction."""

import polars as pl

from ratingbook.model.leagues import follow_colours
from ratingbook.model.state import Draft, State
from ratingbook.model.tables import GAME_COLUMNS

_KEY = ["game", "source", "repeat"]


def reported_rows(state: State, wanted: pl.Expr) -> pl.DataFrame:
    """Return the `game`, `source`, `repeat` and GAME_COLUMNS of each row that a source gave and that is `wanted`."""
    games = state["games"].select(
        pl.col("id").alias("game"), "source", pl.lit(0, pl.Int32).alias("repeat"), *GAME_COLUMNS
    )
    stands = state["games"].select(wanted & pl.col("as_reported") & ~pl.col("gone")).to_series()
    others = state.live("reported").filter(wanted).select(games.columns)
    return pl.concat([games if stands.all() else games.filter(stands), others])


def revise(draft: Draft, games: pl.DataFrame) -> None:
    """Write new rows for games, having first kept what their sources said."""
    before = draft.state.rows("games", games["id"])
    draft.add("reported", before.filter("as_reported").select("source", *GAME_COLUMNS, game="id", repeat=0))
    draft.put("games", games.with_columns(as_reported=False))
    follow_colours(draft, before, games)


def remember(draft: Draft, said: pl.DataFrame) -> None:
    """Keep what sources now say of games. `said` has the columns of `reported_rows`."""
    said = said.unique(_KEY, keep="last", maintain_order=True)
    games = draft.state.rows("games", said["game"])
    implied = games["as_reported"] & (games["source"] == said["source"]) & (said["repeat"] == 0)
    same = pl.select(pl.all_horizontal(games[name] == said[name] for name in GAME_COLUMNS)).to_series()
    revise(draft, games.filter(implied & ~same))
    kept = draft.state.live("reported").filter(pl.col("source").is_in(said["source"].unique().implode()))
    said = said.filter(~(implied & same)).join(kept, on=[*_KEY, *GAME_COLUMNS], how="anti", maintain_order="left")
    said = said.join(kept.select(*_KEY, "id").unique(_KEY, keep="last"), on=_KEY, how="left", maintain_order="left")
    draft.put("reported", said.filter(pl.col("id").is_not_null()).with_columns(gone=False))
    draft.add("reported", said.filter(pl.col("id").is_null()))


def forget(draft: Draft, dropped: pl.DataFrame) -> None:
    """Record that each `source` no longer has its `game`."""
    games = draft.state.rows("games", dropped["game"])
    revise(draft, games.filter(games["as_reported"] & (games["source"] == dropped["source"])))
    rows = draft.state.live("reported").join(dropped, on=["game", "source"], how="semi", maintain_order="left")
    draft.put("reported", rows.with_columns(gone=True))
