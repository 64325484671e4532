"""The best of a season: most improved, best performance, most active, biggest upset, and new titles and honours."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np
import polars as pl

from ratingbook.engine.history import history
from ratingbook.engine.rating_table import published
from ratingbook.engine.replay import Replay, Scope, Watch
from ratingbook.model.dates import today
from ratingbook.model.erased import without_erased
from ratingbook.model.record import Record
from ratingbook.model.wording import count
from ratingbook.views.printout import Printout
from ratingbook.views.rated_record import RatedRecord
from ratingbook.views.tally import WIN, Sides, ratings_column

FEWEST_GAMES, PLACES = 5, 3
_TITLE_COLUMNS = ("title", "norm_title", "honours")
_NUMBERS = ("number", "opponent_number")


class SeasonEnds:
    """The ratings at the close of a season's eve, and of its last day."""

    def __init__(self, rated: RatedRecord, list_name: str, eve: int, last_day: int) -> None:
        self.list_name, self.eve = list_name, eve
        record, rulebook = rated.record, rated.rulebook
        adjusted = sorted({each.player for each in record.adjustments if eve < each.day <= last_day})
        # An honour for years of membership is not earned before its day comes.
        self.at_start = Replay(record, rulebook, Scope(min(eve, today())))
        self.at_end = Replay(record, rulebook, Scope(min(last_day, today())), Watch(adjusted, working=False))


@dataclass(frozen=True)
class Highlights:
    """Each table but the last has the first three places, with ties. `number` is the player's number in the record."""

    most_improved: pl.DataFrame
    """rank, player, games, start, end, change. The change leaves out the officer's adjustments."""
    best_performance: pl.DataFrame
    """rank, player, games, performance. Only games against rated opponents are counted."""
    most_active: pl.DataFrame
    """rank, player, games"""
    biggest_upset: pl.DataFrame
    """rank, player, rating, opponent, opponent_rating, gap, date, event; and `opponent_number`"""
    new_titles: pl.DataFrame
    """player, title"""
    fewest_games: int
    """What the first two ask of a player."""

    def printout(self) -> Printout:
        fewest = count(self.fewest_games, "game")
        tables = {
            ("Most improved", f", over at least {fewest}"): self.most_improved,
            ("Best performance", f", over at least {fewest} against rated opponents"): self.best_performance,
            ("Most active", ""): self.most_active,
            ("Biggest upset", ""): self.biggest_upset,
            ("New titles and honours", ""): self.new_titles,
        }
        tables = {names: table.drop(_NUMBERS, strict=False) for names, table in tables.items()}
        named = [table.select(pl.lit(name).alias("highlight"), pl.all()) for (name, _), table in tables.items()]
        parts = [(name + rule, table) for (name, rule), table in tables.items() if len(table)]
        return Printout("Highlights", parts, [], pl.concat(named, how="diagonal_relaxed"), "Highlights")

    def __str__(self) -> str:
        return self.printout().text() or "The season has no highlights."


def of_season(
    record: Record, table: pl.DataFrame, sides: Sides, ends: SeasonEnds, titles: pl.DataFrame, min_games: int | None
) -> Highlights:
    """`table` is the season's tally with its `player`, `start`, `end` and `change`, and `sides` are its games."""
    fewest = FEWEST_GAMES if min_games is None else min_games
    enough = pl.col("games") >= min(fewest, len(sides.rows) + 1)
    performances = table.with_columns(games="performance_games").filter(enough)
    rises = _earned(table.filter(enough), ends).filter(pl.col("change") > 0)
    upsets = _upsets(record, sides, table["number"])
    return Highlights(
        _best(rises, "change", "games", "start", "end", "change"),
        _best(performances, "performance", "games", "performance"),
        _best(table, "games", "games"),
        _best(upsets, "gap", "rating", "opponent", "opponent_rating", "gap", "date", "event", "opponent_number"),
        titles,
        fewest,
    )


def _earned(table: pl.DataFrame, ends: SeasonEnds) -> pl.DataFrame:
    """Keep those who began with an established rating, and take the officer's adjustments out of their `change`."""
    established = ends.at_start.table.filter(list=ends.list_name, status="established")["number"]
    steps = history(ends.at_end).filter(
        pl.col("date").cast(pl.Int32) > ends.eve, list=ends.list_name, kind="adjustment"
    )
    before = published(pl.col("before"), ends.at_end.rulebook)
    adjusted = steps.group_by("number").agg(adjusted=(pl.col("rating") - before).sum())
    table = table.filter(pl.col("number").is_in(established.implode())).join(adjusted, on="number", how="left")
    return table.with_columns(pl.col("change") - pl.col("adjusted").fill_null(0))


def new_titles(ends: SeasonEnds, among: Callable[[pl.DataFrame], pl.DataFrame] | None) -> pl.DataFrame:
    """Return the titles and honours that the list shows on the last day, and did not show on the season's eve."""

    def held(table: pl.DataFrame) -> pl.DataFrame:
        shown = [name for name in _TITLE_COLUMNS if name in table.columns]
        return pl.concat(table.select("player", pl.col(name).alias("title"), "number").drop_nulls() for name in shown)

    at_end = without_erased(ends.at_end.table)
    titles = held(among(at_end) if among else at_end).unique()
    titles = titles.join(held(ends.at_start.table), on=["number", "title"], how="anti")
    return titles.sort("player", "number", "title")


def _best(table: pl.DataFrame, by: str, *columns: str) -> pl.DataFrame:
    table = table.with_columns(rank=pl.col(by).rank("min", descending=True).cast(pl.Int32))
    table = table.filter(pl.col("rank") <= PLACES).sort("rank", "player", "number", maintain_order=True)
    return table.select("rank", "player", *columns, "number")


def _upsets(record: Record, sides: Sides, winners: pl.Series) -> pl.DataFrame:
    """Return these players' wins over higher-rated opponents. A newcomer's assumed rating makes no upset."""
    ours, theirs = sides.ratings(), sides.opponents_ratings()
    wins = np.flatnonzero((sides.outcome == WIN) & (theirs > ours))
    rows = np.r_[sides.rows, sides.rows][wins]
    eve = record.games["day"].to_numpy()[rows] - 1
    player, opponent, names = sides.player[wins], sides.opponent[wins], record.players["name"]
    both_rated = ~np.isnan(sides.history.held_on(player, eve) + sides.history.held_on(opponent, eve))
    table = pl.DataFrame(
        {
            "player": names.gather(player),
            "rating": ratings_column(ours[wins]),
            "opponent": names.gather(opponent),
            "opponent_rating": ratings_column(theirs[wins]),
            "gap": ratings_column(theirs[wins] - ours[wins]),
            "date": pl.Series(eve + 1).cast(pl.Date),
            "event": record.events["name"].gather(record.games["event"].gather(rows)),
            "number": player,
            "opponent_number": opponent,
        }
    )
    return table.filter(pl.Series(both_rated), pl.col("number").is_in(winners.implode())).sort(
        "date", maintain_order=True
    )
