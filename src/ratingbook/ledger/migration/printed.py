"""Format 1 kept printed ratings among the starting ratings. Those that name their games become entrants."""

import numpy as np
import polars as pl

from ratingbook.engine.starts import ANY_BODY
from ratingbook.ledger.migration.event_column import EventColumn
from ratingbook.ledger.migration.events import Cut
from ratingbook.ledger.migration.format_1 import Tables
from ratingbook.model.results import Result

_PRINTED = pl.Struct(
    {"crosstable": pl.Struct({"rating": pl.Float64, "games": pl.List(pl.Int32), "yields": pl.Boolean})}
)
_FACTS = pl.col("extras").str.json_decode(_PRINTED).struct.field("crosstable")
_GAMES = _FACTS.struct.field("games")


def starts(old: Tables, log: pl.DataFrame) -> pl.DataFrame:
    rows = _only(old["starts"], _GAMES.is_null())
    typed = log.filter(pl.col("kind").is_in(["enrol", "edit"]))["id"].implode()
    return rows.with_columns(typed=pl.first("change").over("id").is_in(typed))


def _only(rows: pl.DataFrame, wanted: pl.Expr) -> pl.DataFrame:
    """Return the history of the wanted rows, numbered afresh. An id is gone while its row is of the other kind."""
    rows = rows.with_columns(wanted=wanted).filter(pl.col("wanted").cum_max().over("id"))
    rows = rows.with_columns(first=pl.first("change").over("id"), gone=pl.col("gone") | ~pl.col("wanted"))
    return rows.sort("first", "id", "change").with_columns(id=pl.col("id").rle_id().cast(pl.Int32) + 1)


class Entrants:
    def __init__(self, old: Tables) -> None:
        rows = _only(old["starts"], _GAMES.is_not_null())
        self._games = rows.select(game=_GAMES).with_row_index("at").explode("game").drop_nulls()
        self._column = EventColumn(
            rows.select(
                "id", "change", "gone", "player", "games", "list",
                rating=pl.coalesce(_FACTS.struct.field("rating"), "rating"),
                outranked=_FACTS.struct.field("yields").fill_null(False),
            )
        )  # fmt: skip

    def follow(self, cut: Cut) -> None:
        """Put each entrant in the event that has most of the games to which the printed rating was tied."""
        rows = self._column.rows
        if rows.is_empty():
            return
        due = rows.select(cut.covers())
        games = self._games.filter(due.to_series().gather(self._games["at"]))
        found = games.join(cut.games.select("event", game="id"), on="game").group_by("at", "event")
        best = found.agg(pl.len(), pl.min("game")).sort("len", "game", descending=[True, False])
        best = best.unique("at", keep="first")
        self._column.assign(best["at"].to_numpy(), best["event"].to_numpy(), cut.changed_by)

    def table(self, games: pl.DataFrame) -> pl.DataFrame:
        """`games` are the rows of format 2."""
        column, latest = self._column, games.select("id", "event", "result").unique("id", keep="last")
        tied = self._games.join(latest, left_on="game", right_on="id", maintain_order="left").group_by("at")
        found = tied.agg(pl.first("event"), played=(pl.col("result") <= Result.WHITE_WINS.value).sum())
        is_new = column.rows.select(pl.col("id").is_first_distinct() | ~pl.col("gone")).to_series().to_numpy()
        lacking = found.filter((is_new & (column.first == 0))[found["at"].to_numpy()])
        column.first[lacking["at"].to_numpy()] = lacking["event"].to_numpy()
        # Format 1 kept an unrated entrant only if they had played, so none may pass for having no game.
        played = np.ones(len(column.rows) + 1, dtype=np.int32)
        np.maximum.at(played, column.rows["id"].gather(found["at"]).to_numpy(), found["played"].to_numpy())
        rows = column.table()
        return rows.with_columns(
            played=played[rows["id"].to_numpy()], body=pl.lit(ANY_BODY), rounded=False, use_printed=False
        )
