"""The newcomers of a change, and the clubs and grades that its reports give otherwise than the book."""

import numpy as np
import polars as pl

from ratingbook.model.dates import today
from ratingbook.model.fields import CLUB, GRADE
from ratingbook.model.people import People

NEWCOMERS = pl.Schema(
    {"id": pl.String(), "player": pl.String(), CLUB: pl.String(), GRADE: pl.String(), "player_id": pl.Int32()}
)
CHANGED_DETAILS = pl.Schema(
    {
        **dict.fromkeys(("player", "detail", "was", "now"), pl.String()),
        "date": pl.Date(),
        "outcome": pl.String(),
        "player_id": pl.Int32(),
    }
)


def newcomers(people: People, ids: range) -> pl.DataFrame:
    """Return the players who have these ids in the book, with the office's id for each, and today's club and grade."""
    if not ids:
        return NEWCOMERS.to_frame()
    players = np.arange(ids.start, ids.stop, dtype=np.int32)
    own = people.state["aliases"].filter(pl.col("player") >= ids.start, pl.col("ids") != "")
    own = own.select(
        "player",
        id=pl.coalesce(pl.col("ids").str.extract(r"local:([^|]+)"), "ids"),
        is_own=pl.col("ids").str.contains("local:"),
    )
    own = own.sort("is_own", descending=True, maintain_order=True).unique("player", keep="first")
    table = pl.DataFrame({"player_id": players, "player": people.names(players)})
    table = table.join(own, left_on="player_id", right_on="player", how="left", maintain_order="left")
    return table.with_columns(people.fields.on(name, players, today()) for name in (CLUB, GRADE)).select(
        NEWCOMERS.names()
    )
