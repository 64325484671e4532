"""The whole-history fit, as tables, words and a band for a player's chart."""

from collections.abc import Sequence
from functools import cached_property
from typing import NamedTuple

import numpy as np
import polars as pl

from ratingbook.analysis.estimates import estimates
from ratingbook.analysis.fit import DRIFT, NEWCOMER, POINTS, Fit, Progress, quietly
from ratingbook.analysis.scoring import Z_95
from ratingbook.engine.history import history
from ratingbook.engine.replay import Replay, Watch
from ratingbook.model.arrays import Floats, Ints
from ratingbook.model.months import first_day
from ratingbook.model.record import Record
from ratingbook.model.register import Register
from ratingbook.model.wording import count
from ratingbook.views.charts import Chart
from ratingbook.views.charts_svg import Series
from ratingbook.views.text import frame_text


def player_number(record: Record, player: str | int) -> int:
    """Return the record's number for a player who is given by name, by id, or already by number."""
    return Register(record.players, record.aliases).find(player) if isinstance(player, str) else player


class Learnt(NamedTuple):
    """The constants that the games gave, in rating points."""

    white_advantage: float
    yearly_drift: float  # standard deviations
    newcomer_spread: float
    draws_at_average: float  # the share of games drawn between equals
    draws_200_above: float


class Strengths:
    """What `strength` returns."""

    def __init__(
        self,
        record: Record,
        fit: Fit,
        list_name: str,
        replay: Replay | None = None,
        reading_notes: Sequence[str] = (),
        progress: Progress = quietly,
        level: pl.DataFrame | None = None,
    ) -> None:
        """The replay's ratings, or those of the table `level` in their place, set the level of the scale only."""
        self.record, self.list_name, self.replay = record, list_name, replay
        self.fit, self.reading_notes, evidence = fit, reading_notes, fit.evidence
        ratings = np.full(evidence.players, np.nan) if replay else evidence.brought
        if replay:
            rows = (replay.table if level is None else level).filter(pl.col("list") == list_name)
            ratings[rows["number"].to_numpy()] = rows["exact"].to_numpy()
        self._found = found = estimates(fit, ratings, progress)
        lasts = fit.careers.lasts()
        player = fit.careers.player[lasts]
        self.numbered: pl.DataFrame = (
            self._rows(lasts, found.error_now)
            .with_columns(games=evidence.games_each()[player], group=found.group[player], number=player)
            .select("player", "strength", "error", "games", "low", "high", "group", "number", last_played="month")
            .sort("group", "strength", "player", descending=[False, True, False])
        )
        """`table`, with each player's number in the record."""
        self.table: pl.DataFrame = self.numbered.drop("number")
        """One row a player who has played. `error` is one standard deviation; `low` to `high` is the 95% interval."""

    def _rows(self, knots: Ints, error: Floats) -> pl.DataFrame:
        careers, strength = self.fit.careers, self._found.strength[knots]
        columns = {
            "player": self.record.players["name"].gather(careers.player[knots]),
            "date": pl.Series(first_day(careers.time[knots]) + 14).cast(pl.Date),
            "strength": strength,
            "error": error,
            "games": careers.games[knots],
            "low": strength - Z_95 * error,
            "high": strength + Z_95 * error,
        }
        return pl.DataFrame(columns).with_columns(
            pl.col(pl.Float64).round(1), month=pl.col("date").dt.strftime("%Y-%m")
        )

    @cached_property
    def history(self) -> pl.DataFrame:
        """One row a player and month played, dated the 15th."""
        return self._rows(np.arange(self.fit.careers.knots), self._found.error).drop("month")

    def of(self, player: str | int) -> pl.DataFrame:
        """One player's rows of `history`."""
        knots = np.flatnonzero(self.fit.careers.player == player_number(self.record, player))
        return self._rows(knots, self._found.error[knots]).drop("month")

    def band(self, player: str | int) -> list[Series]:
        """Return the player's strength and its band, as series for a chart by date."""
        rows = self.of(player).to_dict(as_series=False)
        label = "Strength, with 95% band"
        return [
            Series("band", label, rows["date"], rows["low"], rows["high"]),
            Series("line", label, rows["date"], rows["strength"]),
        ]

    def chart(self, player: str | int) -> Chart:
        """Return a chart of the player's strength, with their rating too if there is a rulebook."""
        number = player_number(self.record, player)
        series = self.band(number)
        if self.replay:
            steps = history(
                Replay(self.record, self.replay.rulebook, self.replay.scope, Watch([number], working=False))
            )
            steps = steps.filter(pl.col("list") == self.list_name).drop_nulls("after")
            steps = steps.unique("date", keep="last", maintain_order=True)
            series.append(Series("line", "Rating", steps["date"].to_list(), steps["after"].to_list()))
        return Chart(f"{self.record.name(number)}: strength through time", series, y_label="Rating points")

    @property
    def constants(self) -> Learnt:
        variances, draws = self.fit.constants
        level = np.average(self.fit.strengths, weights=self.fit.careers.games) + np.array([0, 200 / POINTS])
        spreads = np.sqrt([12 * variances[DRIFT], variances[NEWCOMER]]) * POINTS
        return Learnt(
            float(self.fit.shared[0] * POINTS), *spreads.tolist(), *draws.chances(np.zeros(2), level)[1].tolist()
        )

    @property
    def notes(self) -> list[str]:
        learnt, groups = self.constants, int(self._found.group.max())
        advantage = count(round(learnt.white_advantage), "point")
        notes = [
            *self.reading_notes,
            f"Fitted to {count(len(self.fit.evidence.day), 'game')}. White's advantage is {advantage}; "
            f"a strength drifts by about {learnt.yearly_drift:.0f} in a year; equals draw "
            f"{learnt.draws_at_average:.0%} of games, and {learnt.draws_200_above:.0%} if 200 points above average.",
        ]
        if groups > 1:
            notes.append(
                f"The players fall into {groups:,} groups that never met. "
                f"Strengths in different groups are not comparable."
            )
        return notes

    def __str__(self) -> str:
        table = self.table.with_columns(pl.col(pl.Float64).round().cast(pl.Int32))
        if table["group"].max() == 1:
            return frame_text(table.drop("group"))
        return f"Strengths in different groups are not comparable, as the groups never met.\n{frame_text(table)}"

    def __repr__(self) -> str:
        return f"Strengths\n{self.table!r}"

    def _repr_html_(self) -> str:
        return self.table._repr_html_()
