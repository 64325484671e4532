"""The health of a pool, in sections that a terminal or a page can show. It describes; it accuses nobody."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from textwrap import fill
from typing import NamedTuple

import numpy as np
import polars as pl

from ratingbook.analysis import drift, groups
from ratingbook.analysis.evidence import Evidence
from ratingbook.engine.replay import Replay
from ratingbook.model.problems import Misused
from ratingbook.model.wording import count, quoted, some
from ratingbook.views.charts import Chart
from ratingbook.views.charts_svg import Series
from ratingbook.views.strengths import Strengths
from ratingbook.views.text import frame_text

RECENT_YEARS, FEWEST_GAMES, MOST_SHOWN, MOST_BANDS = 2, 10, 10, 25


class HealthSection(NamedTuple):
    name: str
    title: str
    words: str
    table: pl.DataFrame
    chart: Chart | None

    def __str__(self) -> str:
        return f"{self.title}\n{fill(self.words, 100)}\n{frame_text(self.table) if len(self.table) else ''}".rstrip()


@dataclass(frozen=True)
class Health:
    """What `health` returns. `health["drift"]` is that section's table."""

    sections: Sequence[HealthSection]
    notes: list[str]

    def __getitem__(self, name: str) -> pl.DataFrame:
        return self.section(name).table

    def section(self, name: str) -> HealthSection:
        named = {section.name: section for section in self.sections}
        if name not in named:
            raise Misused(f"there is no section {quoted(name)}; choose from {', '.join(named)}")
        return named[name]

    @property
    def table(self) -> pl.DataFrame:
        """Every section's rows, under the columns of them all."""
        tables = [
            each.table.select(pl.lit(each.name).alias("section"), pl.all()).head(len(each.table))
            for each in self.sections
        ]
        return pl.concat(tables, how="diagonal_relaxed")

    def __str__(self) -> str:
        return "\n\n".join(map(str, self.sections))

    __repr__ = __str__


def health(strengths: Strengths) -> Health:
    """Return the health of the list that the strengths were fitted for. They must have been given a replay."""
    replay, evidence = strengths.replay, strengths.fit.evidence
    assert replay is not None
    years = drift.years(replay, strengths.list_name)
    since = int(np.searchsorted(evidence.day, evidence.day[-1] - round(365.25 * RECENT_YEARS), side="right"))
    recent = evidence._replace(white=evidence.white[since:], black=evidence.black[since:])
    rated = replay.table.filter(pl.col("list") == strengths.list_name, pl.col("rating").is_not_null())
    active = rated.filter(recent.games_each()[rated["number"].to_numpy()] > 0)
    sections = [
        _drift(years),
        _points(years),
        _classes(active, replay),
        _groups(recent, replay),
        _gaps(active, strengths),
    ]
    return Health(sections, list(strengths.reading_notes))


def _drift(years: pl.DataFrame) -> HealthSection:
    table = years.select("year", "players", "mean", "change", "regulars", "regulars_change").drop_nulls("mean")
    words = (
        "The mean year-end rating of those who played in each year. It also moves when people join or leave, so "
        "the last column follows only the regulars, who played in the year before as well."
    )
    x, y = table["year"].cast(pl.String).to_list(), table["mean"].to_list()
    title = "Drift of the mean rating"
    chart = Chart(title, [Series("line", "Mean", x, y), Series("points", "Mean", x, y)], y_label="Mean rating")
    return HealthSection("drift", title, words, table, chart)


def _points(years: pl.DataFrame) -> HealthSection:
    table = years.select("year", "floors", "bonuses", "adjustments", "other")
    words = (
        f"Floors added {table['floors'].sum():,.0f} points in all, and bonuses {table['bonuses'].sum():,.0f}. "
        "Other is the rest of the net change to existing ratings, as "
        "when one player gains more than the opponent loses."
    )
    x, title = table["year"].cast(pl.String).to_list(), "Points added to the pool"
    bars = [Series("bars", each.name.title(), x, each.to_list()) for each in table.drop("year") if (each != 0).any()]
    return HealthSection(
        "points",
        title,
        words,
        table,
        Chart(title, bars, y_label=bars[0].label if len(bars) == 1 else "Points") if bars else None,
    )


def _classes(active: pl.DataFrame, replay: Replay) -> HealthSection:
    ratings = active["rating"].to_numpy()
    if replay.rulebook.classes:
        names = [name for name, _ in replay.rulebook.classes[::-1]]
        counts = [int((active["class"] == name).sum()) for name in names]
    else:
        spread = int(ratings.max()) - int(ratings.min()) if len(ratings) else 0
        width = 100 if spread <= 1000 else 200 * math.ceil(spread / (200 * MOST_BANDS))
        lowest = int(ratings.min()) // width if len(ratings) else 0
        counts = np.bincount(ratings // width - lowest).tolist()
        names = [f"{n * width}–{(n + 1) * width - 1}" for n in range(lowest, lowest + len(counts))]
    table = pl.DataFrame({"class": names, "players": counts}, {"class": str, "players": int})
    table = table.with_columns(percent=(100 * pl.col("players") / max(len(ratings), 1)).round(1))
    words = f"{count(len(ratings), 'rated player')} played in the last {RECENT_YEARS} years of results."
    if len(ratings):
        low, middle, high = np.percentile(ratings, [25, 50, 75])
        words += f" The median is {middle:.0f}, and half of them lie from {low:.0f} to {high:.0f}."
    title = "Spread of classes"
    filled = np.flatnonzero(counts)
    shown = slice(filled.min(initial=len(counts)), filled.max(initial=0) + 1)
    chart = Chart(title, [Series("bars", "Players", names[shown], counts[shown])], y_label="Players")
    return HealthSection("classes", title, words, table.reverse(), chart)


def _groups(recent: Evidence, replay: Replay) -> HealthSection:
    group, games = groups.close_groups(recent.white, recent.black, recent.players), recent.games_each()
    white, black, total = group[recent.white], group[recent.black], int(group.max())
    rows = []
    for number in range(1, min(total, groups.MOST_CUTS + 1) + 1):
        members = np.flatnonzero(group == number)
        busiest = members[np.argsort(-games[members], kind="stable")[:3]]
        played, outside = (
            int(test(white == number, black == number).sum()) for test in (np.logical_or, np.logical_xor)
        )
        names = some(replay.record.players["name"].gather(busiest).to_list(), between="; ")
        rows.append((number, len(members), played, outside, round(100 * outside / played, 1), names))
    schema = {"group": int, "players": int, "games": int, "outside": int, "percent_outside": float, "most_active": str}
    table, title = pl.DataFrame(rows, schema, orient="row"), "Groups that rarely meet"
    period = f"In the last {RECENT_YEARS} years of results"
    if total == 1:
        return HealthSection(
            "groups", title, f"{period}, no group was found that keeps to itself.", table.clear(), None
        )
    words = (
        f"{period}, {total:,} groups met rarely or "
        f"never{f'; the largest {len(rows)} are shown' * (total > len(rows))}. "
        "Ratings compare well within a group and less well between groups. "
        "With no games outside, they are not comparable."
    )
    x = [f"Group {row[0]}" for row in rows]
    inside = (table["games"] - table["outside"]).to_list()
    bars = [Series("bars", "Within the group", x, inside), Series("bars", "Outside it", x, table["outside"].to_list())]
    return HealthSection("groups", title, words, table, Chart(title, bars, y_label="Games"))


def _gaps(active: pl.DataFrame, strengths: Strengths) -> HealthSection:
    both = strengths.numbered.filter(pl.col("games") >= FEWEST_GAMES).join(
        active.select("number", "rating"), on="number", maintain_order="left"
    )
    # Measured from the usual gap among these players, so that a shift of the whole scale singles nobody out.
    gap = pl.col("strength") - pl.col("rating")
    both = both.with_columns(strength=pl.col("strength") - gap.mean().over("group"))
    both = both.with_columns(gap=gap, errors=(gap / pl.col("error")).round(1))
    table = both.sort((pl.col("gap") / pl.col("error")).abs(), "player", descending=[True, False]).head(MOST_SHOWN)
    table = table.select(
        "player", "rating", pl.col("strength", "error", "gap").round().cast(pl.Int32), "errors", "games"
    )
    title = "Ratings furthest from results"
    if both.is_empty():
        return HealthSection("gaps", title, f"No active player has {FEWEST_GAMES} rated games yet.", table, None)
    words = (
        f"Among {count(len(both), 'active player')} with {FEWEST_GAMES} games or more, the largest gaps between the "
        "rating and the strength that all their results suggest, counted in errors of that estimate. Every pool has "
        "such gaps: a rating trails a player whose form is changing, and chance does the rest. A gap says nothing "
        "about anyone's conduct."
    )
    others = both.filter(~pl.col("player").is_in(table["player"].to_list())).gather_every(len(both) // 1000 + 1)
    ends = [float(end) for end in np.percentile(both["rating"].to_numpy(), [0, 100])]
    series = [
        Series("guide", "Rating equals strength", ends, ends),
        Series("points", "Other players", others["rating"].to_list(), others["strength"].to_list()),
        Series("points", "Largest gaps", table["rating"].to_list(), table["strength"].to_list()),
    ]
    return HealthSection("gaps", title, words, table, Chart(title, series, "Rating", "Strength"))
