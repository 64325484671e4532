"""Team leagues as the record holds them: fixtures, their boards, and what a league may set."""

import json
from collections.abc import Collection, Iterable, Sequence

import polars as pl

from ratingbook.model.dates import NO_DAY
from ratingbook.model.people import People
from ratingbook.model.results import SIDES_SWAPPED, WRITTEN
from ratingbook.model.state import Draft, State
from ratingbook.model.titles import title_keys

SEASON = 330  # days from a league's first card, after which its name means the next season
LONG_BREAK = 60  # days without a card, after which the next season may start sooner than that
STARTS_SEASON = "starts_season"
"""The option of an event that the officer has said to be the first of a season."""
MOST_BOARDS = 1000
HOME_WHITE = ("even", "odd", "all", "none")
"""The boards on which the home team may have White. The first is the usual rule."""
USUAL_MATCH_POINTS = "2-1-0"
NO_TEAM = ""
"""The away team of a fixture that is a bye."""


def home_has_white(rule: str, board: int) -> bool:
    return rule in ("all", "odd" if board % 2 else "even")


def team_keys(names: Sequence[str] | pl.Series) -> pl.Series:
    """Return the keys by which teams' names are compared. They are those of titles."""
    return title_keys(pl.DataFrame({"name": pl.Series(names, dtype=pl.String)}).with_columns(section=pl.lit("")))


def season_starts(days: Iterable[int], early: Collection[int]) -> list[int]:
    """Return the first day of each season among a league's days. The `early` ones start one after any long break."""
    starts: list[int] = []
    last = NO_DAY
    for day in sorted(set(days) - {NO_DAY}):
        if not starts or day - starts[-1] >= SEASON or (day in early and day - last >= LONG_BREAK):
            starts.append(day)
        last = day
    return starts


def starts_season(events: pl.DataFrame) -> pl.Series:
    """Flag the events that the officer has said to be the first of a season."""
    return pl.Series([STARTS_SEASON in json.loads(each or "{}") for each in events["options"]], dtype=pl.Boolean)


def league_option(events: pl.DataFrame, name: str) -> str | None:
    """Return what the last of these events to have the option sets it to, or None."""
    found = (json.loads(options).get(name) for options in events["options"].drop_nulls().reverse())
    return next((value for value in found if value is not None), None)


def unnamed_boards(options: str | None) -> dict[int, int]:
    """Return the home team's result on each of a fixture's boards that name no player, and so are no games."""
    stored = json.loads(options or "{}").get("unnamed", {})
    return {int(board): WRITTEN.index(result) for board, result in stored.items()}


def board_games(state: State) -> pl.DataFrame:
    """Return each board with its game as it now stands. Players are aliases, and the result is the home player's."""
    boards = state.live("boards")
    games = state.rows("games", boards["game"])
    is_white = pl.col("home_is_white")
    return (
        boards.select("fixture", "board", "game", "home_is_white")
        .hstack(games.select("event", "day", "round", "white", "black", "result", "rated", "void", "gone"))
        .filter(~pl.col("gone"))
        .with_columns(
            home_player=pl.when(is_white).then("white").otherwise("black"),
            away_player=pl.when(is_white).then("black").otherwise("white"),
            result=pl.when(is_white).then("result").otherwise(pl.col("result").replace(dict(enumerate(SIDES_SWAPPED)))),
        )
        .drop("white", "black", "gone")
    )


def placed_fixtures(state: State, boards: pl.DataFrame) -> pl.DataFrame:
    """Return the fixtures with the event, day and round of their first games. `boards` is from `board_games`.

    So a fixture follows its games through every correction. Its own columns count only if it has none.
    """
    columns = ("event", "day", "round")
    first = boards.sort("void", "day", "board").unique("fixture", keep="first").select(*columns, "void", id="fixture")
    fixtures = state.live("fixtures").join(first, on="id", how="left", suffix="_now", maintain_order="left")
    return fixtures.select(
        "id",
        "home",
        "away",
        "options",
        *(pl.coalesce(f"{name}_now", name).alias(name) for name in columns),
        pl.col("void").fill_null(False),
    )


def follow_colours(draft: Draft, before: pl.DataFrame, after: pl.DataFrame) -> None:
    """Keep players in their teams where a change to these games has turned their colours."""
    if draft.state["boards"].is_empty():
        return
    person = People(draft.state).of_alias
    white, black, new_white, new_black = (
        person[games[side].to_numpy()] for games in (before, after) for side in ("white", "black")
    )
    is_turned = ((new_white == black) & (black > 0)) | ((new_black == white) & (white > 0))
    boards = draft.state.live("boards").filter(pl.col("game").is_in(after["id"].filter(is_turned).implode()))
    draft.put("boards", boards.with_columns(~pl.col("home_is_white")))
