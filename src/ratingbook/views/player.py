"""One player: who they are, their ratings, how they came by them, and how they have done against each opponent."""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import date
from typing import Any

import numpy as np
import polars as pl

from ratingbook.engine.history import history
from ratingbook.engine.replay import Replay
from ratingbook.model.arrays import Ints
from ratingbook.model.record import IS_PLAYED
from ratingbook.model.wording import count
from ratingbook.views.text import frame_text

_CHART_HEIGHT, _CHART_WIDTH = 8, 60
_MOST_SHOWN = 25


@dataclass(frozen=True)
class Member:
    name: str
    id: int
    """The book's own id. Those of federations and clubs are in `ids`."""
    ids: Sequence[str]
    other_names: Sequence[str]
    details: dict[str, Any]
    """born, adult, joined, title, club, grade, left and initials_only. The first two are not for a public page."""
    fields: dict[str, str]
    """The club's own fields that the player has today, private ones too."""


@dataclass(frozen=True)
class PlayerProfile(Member):
    ratings: pl.DataFrame
    """The player's rows of the ratings table."""
    history: pl.DataFrame
    opponents: pl.DataFrame

    @property
    def table(self) -> pl.DataFrame:
        return self.history

    def __str__(self) -> str:
        facts = [f"id {each}" for each in self.ids] + [f"also reported as {name}" for name in self.other_names]
        facts += [
            name.replace("_", " ") + ("" if value is True else f" {value}")
            for name, value in (*self.details.items(), *self.fields.items())
            if value
        ]
        parts = [f"{self.name} (#{self.id})" + "".join(f"; {fact}" for fact in facts)]
        parts.append(frame_text(self.ratings.drop("player", "id", "club", "grade", "player_id")))
        for (name,), steps in self.history.partition_by("list", as_dict=True).items():
            shown = steps.select("date", "event", "section", "rating", "change", "games").tail(_MOST_SHOWN)
            latest = f", last {_MOST_SHOWN} of {len(steps):,} steps" if len(steps) > _MOST_SHOWN else ""
            shown = shown.with_columns(pl.col("event").fill_null("Adjustment"))
            parts += [*filter(None, ["\n".join(chart(steps))]), f"History, {name} list{latest}\n{frame_text(shown)}"]
        if len(self.opponents):
            shown = self.opponents.drop("opponent_id")
            parts.append(f"Against {count(len(shown), 'opponent')}\n{frame_text(shown)}")
        return "\n\n".join(parts)

    __repr__ = __str__


def steps_of(replay: Replay, event_ids: Ints) -> pl.DataFrame:
    """Return the history of the one player that the replay watched."""
    steps = history(replay)
    return steps.with_columns(event_id=pl.Series(event_ids).gather(steps["event_number"])).drop(
        "number", "event_number"
    )


def opponents_of(replay: Replay, player: int, player_ids: Ints) -> pl.DataFrame:
    """Return the player's results against each opponent, in played games rated or not, the most often met first."""
    record = replay.record
    white, black = (record.games[side].to_numpy() for side in ("white", "black"))
    theirs = record.games[np.flatnonzero((white == player) | (black == player))]
    theirs = theirs.filter(IS_PLAYED)
    as_white, half = pl.col("white") == player, pl.col("half")
    met = theirs.select(
        "day",
        number=pl.when(as_white).then("black").otherwise("white"),
        half=pl.when(as_white).then("result").otherwise(2 - pl.col("result")),
    )
    table = met.group_by("number").agg(
        games=pl.len(),
        won=(half == 2).sum(),
        drawn=(half == 1).sum(),
        lost=(half == 0).sum(),
        score=half.sum() / 2,
        last=pl.max("day").cast(pl.Date),
    )
    names, ids = record.players["name"].gather(table["number"]), pl.Series(player_ids).gather(table["number"])
    table = table.select(names.alias("opponent"), pl.exclude("number"), opponent_id=ids)
    return table.sort("games", "opponent", "opponent_id", descending=[True, False, False])


def chart(steps: pl.DataFrame) -> list[str]:
    """Return the lines of a chart of the rating, drawn in characters that any terminal has."""
    ratings = pl.concat([steps["before"].head(1), steps["after"]]).drop_nulls().to_numpy()
    if len(ratings) < 2:
        return []
    low, high = round(ratings.min()), round(ratings.max())
    width = min(_CHART_WIDTH, 6 * len(ratings))
    line = np.interp(np.linspace(0, len(ratings) - 1, width), np.arange(len(ratings)), ratings)
    levels = np.rint((line - low) / max(high - low, 1) * (_CHART_HEIGHT - 1)).clip(0, _CHART_HEIGHT - 1)
    labels = {_CHART_HEIGHT - 1: high, 0: low}
    rows = [
        f"{labels.get(level, ''):>5} |{''.join('*' if at == level else ' ' for at in levels)}".rstrip()
        for level in reversed(range(_CHART_HEIGHT if high > low else 1))
    ]
    first: date = steps["date"][0]
    last: date = steps["date"][-1]
    return [
        *rows,
        f"{'':>5} +{'-' * width}",
        f"{'':>7}{first}" + (f"{last!s:>{max(width - 10, 11)}}" if last > first else ""),
    ]
