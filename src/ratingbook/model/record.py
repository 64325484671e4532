"""The record: everything that ratings are a function of. Players, events and games are known by row number."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import NamedTuple

import numpy as np
import polars as pl

from ratingbook.model.arrays import Flags, Floats
from ratingbook.model.problems import Locate, Place
from ratingbook.model.results import Result

NOBODY = -1
LOWEST_RATING, HIGHEST_RATING = 0, 4000
ADJUSTMENT_KINDS = ("rating", "delta", "floor", "ceiling", "title", "prize")

IS_PLAYED = pl.col("result") <= Result.WHITE_WINS.value
"""Of a table of games: moves were made, whether or not the game is rated."""

GAMES = pl.Schema(
    {
        "white": pl.Int32(),  # NOBODY on either side makes the row a bye
        "black": pl.Int32(),
        "result": pl.Int8(),  # a Result
        "day": pl.Int32(),  # NO_DAY only if unplayed
        "precision": pl.Int8(),
        "time": pl.Int32(),  # seconds after midnight, or 0 if not given
        "round": pl.Int32(),
        "event": pl.Int32(),
        "control": pl.Int16(),  # in Record.controls
        "termination": pl.Int16(),  # in Record.terminations
        "rated": pl.Boolean(),
    }
)
EVENTS = pl.Schema(
    {
        "name": pl.String(),  # may be blank
        "section": pl.String(),
        "start": pl.Int32(),
        "end": pl.Int32(),
        "match": pl.Boolean(),
        "validated": pl.Boolean(),
        "half_k": pl.Boolean(),
        "online": pl.Boolean(),
        "list_month": pl.Int32(),  # a day in that month, or null
        "cleared": pl.Boolean(),  # a match whose eligibility is already settled
    }
)
PLAYERS = pl.Schema(
    {
        "name": pl.String(),
        "born": pl.Int32(),
        "adult": pl.Boolean(),
        "joined": pl.Int32(),
        "title": pl.String(),
        "club": pl.String(),
        "grade": pl.String(),
        "initials_only": pl.Boolean(),  # how public pages show the player
    }
)
ALIASES = pl.Schema(
    {"player": pl.Int32(), "name": pl.String(), "id": pl.String(), "key": pl.String(), "literal": pl.String()}
)
STARTS = pl.Schema(
    {
        "player": pl.Int32(),
        "list": pl.String(),
        "rating": pl.Float64(),
        "games": pl.Int32(),
        "as_of": pl.Int32(),
        "peak": pl.Float64(),
        "floor": pl.Float64(),
    }
)


class Adjustment(NamedTuple):
    day: int
    player: int
    kind: str
    list: str
    value: float | None = None  # None lifts a ceiling
    title: str = ""
    reason: str = ""
    event: int | None = None  # the event in which a prize was won
    amount: float = 0
    place: Place = Place()


class PublishedList(NamedTuple):
    day: int
    ratings: pl.DataFrame  # player (by number), list, rating, status


@dataclass
class Record:
    players: pl.DataFrame
    aliases: pl.DataFrame  # every name and id as reported, with its player
    starts: pl.DataFrame  # the roster's ratings, and the columns that the rulebook adds
    events: pl.DataFrame  # in order of entry
    games: pl.DataFrame  # in order of entry
    controls: Sequence[str]  # the first is blank
    terminations: Sequence[str]  # the first is blank
    locate: Locate  # rows of `games`
    adjustments: Sequence[Adjustment] = ()
    published: Sequence[PublishedList] = field(default=())  # by day

    def played_and_rated(self) -> Flags:
        flags: Flags = (self.games["result"].to_numpy() <= Result.WHITE_WINS.value) & self.games["rated"].to_numpy()
        return flags

    # An explanation asks for names and titles by the hundred, and a list is far quicker to ask than a frame.
    @cached_property
    def names(self) -> list[str]:
        return self.players["name"].to_list()

    @cached_property
    def titles(self) -> list[str]:
        parts = pl.col("name", "section").replace("", None)
        return self.events.select(pl.concat_str(parts, separator=", ", ignore_nulls=True)).to_series().to_list()

    def name(self, player: int) -> str:
        return "nobody" if player == NOBODY else self.names[player]

    def event_title(self, event: int) -> str:
        return self.titles[event]


def whole(rating: float | None, down: bool = False) -> int | None:
    """The number that a body prints: the nearest, halves up, unless it rounds down. None for no rating."""
    return None if rating is None or math.isnan(rating) else math.floor(rating if down else rating + 0.5)


def whole_ratings(ratings: Floats, down: bool) -> Floats:
    """Return `whole` of each rating, with NaN for none."""
    return np.floor(ratings if down else ratings + 0.5)


def conform(frame: pl.DataFrame, schema: Mapping[str, pl.DataType]) -> pl.DataFrame:
    """Return the frame with exactly the schema's columns. Those that it lacks are null."""
    present = frame.schema
    mended = [
        pl.col(name).cast(kind) if name in present else pl.lit(None, kind).alias(name)
        for name, kind in schema.items()
        if present.get(name) != kind
    ]
    return (frame.with_columns(mended) if mended else frame).select(list(schema))
