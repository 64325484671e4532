"""The ratings table, from what the players hold at the end of a replay."""

import numpy as np
import polars as pl

from ratingbook.model.arrays import Floats, Ints, stable_order
from ratingbook.model.record import whole_ratings
from ratingbook.rulebooks.declarations import Declarations
from ratingbook.rulebooks.pool import Pool

COLUMNS = ("player", "list", "rating", "exact", "games", "status", "class", "peak", "floor", "rank", "change", "title")


def published(exact: pl.Expr, rulebook: Declarations) -> pl.Expr:
    """The whole number that the rulebook's body prints."""
    return (exact if rulebook.rounds_down else exact + 0.5).floor().cast(pl.Int32, strict=False)


def rating_table(pool: Pool, opening: Floats, slots: Ints) -> pl.DataFrame:
    """Return a row for each of these slots, by list and rank. `opening` is the rating of each roster row."""
    rulebook, held, record = pool.rulebook, pool.held, pool.record
    list_number, player = np.divmod(slots, max(pool.players, 1))
    began = np.full(len(held.rating), np.nan)
    began[pool.roster_slots] = opening
    table = pl.DataFrame(
        {
            "player": record.players["name"].gather(player),
            "list": pl.Series(rulebook.lists).gather(list_number),
            "exact": held.rating[slots],
            "games": held.games[slots],
            "peak": held.peak[slots],
            "floor": held.floor[slots],
            "title": pool.titles(slots),
            "rank": _ranks(pool, slots, list_number),
            "began": began[slots],
            "provisional": np.zeros(len(slots), dtype=np.bool_),
            "number": player.astype(np.int32),
            **(own := pool.columns(slots)),
        },
        nan_to_null=True,
    )
    exact, rating = pl.col("exact"), pl.col("rating")
    table = table.with_columns(published(pl.col("peak", "floor"), rulebook), rating=published(exact, rulebook))
    table = table.with_columns(
        status=pl.when(exact.is_null())
        .then(pl.lit("unrated"))
        .when("provisional")
        .then(pl.lit("provisional"))
        .otherwise(pl.lit("established")),
        rank=pl.when(exact.is_not_null()).then("rank"),
        change=rating - published(pl.col("began"), rulebook),
        **{"class": classes_of(table["rating"], rulebook)},
        **_details(pool, player),
    )
    extras = [name for name in own if name not in (*COLUMNS, "provisional")]
    return table.select(*COLUMNS, *extras, "id", "club", "grade", "number")[_order(table, list_number)]


def _ranks(pool: Pool, slots: Ints, list_number: Ints) -> Ints:
    """Return each slot's rank among everybody on its list. Equal published ratings share a rank."""
    ranks = np.zeros(len(slots), dtype=np.int32)
    for number in np.flatnonzero(np.bincount(list_number)):
        first, rows = number * pool.players, list_number == number
        whole = whole_ratings(pool.held.rating[first : first + pool.players], pool.rulebook.rounds_down)
        levels, sizes = np.unique(whole[~np.isnan(whole)], return_counts=True)
        above = np.append(sizes.sum() - np.cumsum(sizes), 0)
        ranks[rows] = above[np.searchsorted(levels, whole[slots[rows] - first])] + 1
    return ranks


def _order(table: pl.DataFrame, list_number: Ints) -> Ints:
    """Order the rows by list, then rating, highest first, then name, so that the order of the input does not show."""
    exact = table["exact"].fill_null(-np.inf).to_numpy()
    order = np.argsort(-exact)
    starts = np.r_[True, exact[order][1:] != exact[order][:-1]][: len(order)]
    place = np.empty(len(order), dtype=np.int64)
    place[order] = np.cumsum(starts)
    # Sorting text is slow, so only tied players are sorted by name.
    tied = np.flatnonzero(np.bincount(place)[place] > 1)
    by_name = np.zeros(len(order), dtype=np.int64)
    by_name[tied] = table["player"].gather(tied).rank("dense").to_numpy()
    return stable_order(list_number, place, by_name)


def classes_of(rating: pl.Series, rulebook: Declarations) -> pl.Expr:
    classes = rulebook.classes[::-1]
    if not classes:
        return pl.lit(None, pl.String)
    band = np.searchsorted([low for _, low in classes[1:]], rating.fill_null(0).to_numpy(), side="right")
    return pl.when(rating.is_not_null()).then(pl.Series([name for name, _ in classes]).gather(band))


def _details(pool: Pool, player: Ints) -> dict[str, pl.Series]:
    record = pool.record
    with_id = record.aliases.filter(pl.col("id") != "").unique("player", keep="first").sort("player")
    ids = (
        pl.Series(dtype=pl.String)
        .extend_constant(None, pool.players)
        .scatter(with_id["player"], with_id["id"].str.strip_prefix("local:"))
    )
    return {"id": ids.gather(player), **{name: record.players[name].gather(player) for name in ("club", "grade")}}
