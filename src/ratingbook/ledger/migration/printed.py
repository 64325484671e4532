"""Format 1 kept printed ratings among the starting ratings. Those that name their games become entrants."""

import polars as pl

from ratingbook.engine.starts import ANY_BODY
from ratingbook.ledger.migration.format_1 import IS_FIRST_ROW, Tables
from ratingbook.model.results import Result

_PRINTED = pl.Struct(
    {"crosstable": pl.Struct({"rating": pl.Float64, "games": pl.List(pl.Int32), "yields": pl.Boolean})}
)
_FACTS = pl.col("extras").str.json_decode(_PRINTED).struct.field("crosstable")
_GAMES = _FACTS.struct.field("games")
_FOR_EVER = 2**31 - 1


def starts(old: Tables, log: pl.DataFrame) -> pl.DataFrame:
    rows = _only(old["starts"], _GAMES.is_null())
    typed = log.filter(pl.col("kind").is_in(["enrol", "edit"]))["id"].implode()
    return rows.with_columns(typed=pl.first("change").over("id").is_in(typed))


def _only(rows: pl.DataFrame, wanted: pl.Expr) -> pl.DataFrame:
    """Return the history of the wanted rows, numbered afresh. An id is gone while its row is of the other kind."""
    rows = rows.with_columns(wanted=wanted).filter(pl.col("wanted").cum_max().over("id"))
    rows = rows.with_columns(first=pl.first("change").over("id"), gone=pl.col("gone") | ~pl.col("wanted"))
    return rows.sort("first", "id", "change").with_columns(id=pl.col("id").rle_id().cast(pl.Int32) + 1)


def entrants(old: Tables, games: pl.DataFrame) -> pl.DataFrame:
    """An entrant is in the event that has most of the games to which the rating was tied. `games` have events."""
    rows = _only(old["starts"], _GAMES.is_not_null()).select(
        "id", "change", "gone", "player", "games", "list",
        rating=pl.coalesce(_FACTS.struct.field("rating"), "rating"),
        outranked=_FACTS.struct.field("yields").fill_null(False),
        game=_GAMES,
        until=pl.when(~IS_FIRST_ROW.shift(-1)).then(pl.col("change").shift(-1)).otherwise(_FOR_EVER),
    ).with_row_index("row")  # fmt: skip
    ties = rows.select("row", "game", "until", since="change").explode("game").drop_nulls()
    games = games.select(
        "change", "event", game="id", stands=~pl.col("gone") & ~pl.col("void"),
        played=pl.col("result") <= Result.WHITE_WINS.value,
    ).join(ties, on="game", how="semi").sort("change")  # fmt: skip

    # The event is found when a row is written, and again at each later change to one of its games.
    later = ties.join(games, on="game").filter(pl.col("change").is_between("since", "until", closed="none"))
    moments = pl.concat([rows.select("row", "change"), later.select("row", "change").unique()])
    then = moments.join(ties, on="row").sort("change").join_asof(games, on="change", by="game", check_sortedness=False)
    found = then.group_by("row", "change", "event").agg(pl.sum("stands", "played"), pl.min("game"))
    found = found.sort("row", "change", "stands", "game", descending=[False, False, True, False])
    found = found.unique(["row", "change"], keep="first", maintain_order=True)
    is_news = pl.col("row").is_first_distinct() | (pl.col("event") != pl.col("event").shift(1))
    rows = found.filter(is_news).join(rows.drop("change", "game"), on="row").sort("id", "change")
    # Format 1 kept an unrated entrant only if they had played, so none may pass for having no game.
    played = pl.max("played").over("id").clip(lower_bound=1)
    return rows.with_columns(played=played, body=pl.lit(ANY_BODY), rounded=False, use_printed=False)
