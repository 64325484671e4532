"""The rule by which format 1 cut games into events. It must never change, or old books would change their ratings.

A series is all the rows under one title, a sitting is a series' rows on one day, and an event is a run of sittings.
"""

import numpy as np
import polars as pl

from ratingbook.model.arrays import Flags, Ints, group, look_up, run_starts, stable_order
from ratingbook.model.dates import NO_DAY, period_ends
from ratingbook.model.dictionaries import text_codes
from ratingbook.model.results import Result

_PAUSE = 120  # days
_NO_LOWEST_ROUND = np.iinfo(np.int32).max


def with_title_codes(headings: pl.DataFrame) -> pl.DataFrame:
    """Add a number that is equal where name and section are, whatever their letter case and punctuation."""
    words = pl.col("name", "section").str.to_lowercase().str.replace_all(r"[^\p{L}\p{N}]+", " ").str.strip_chars(" ")
    return headings.with_columns(
        title_code=text_codes(headings.select(pl.concat_str(words, separator="|")).to_series())
    )


def cut(games: pl.DataFrame, headings: pl.DataFrame) -> Ints:
    """Return each game's event, numbered from 0 in order of entry. White and Black are given as people."""
    of_game, event, first = games["heading"].to_numpy() - 1, np.zeros(len(games), dtype=np.int32), 0
    for rule in headings["rule"].unique():
        rows = np.flatnonzero(look_up((headings["rule"] == rule).to_numpy(), of_game))
        if not len(rows):
            continue
        used = np.zeros(len(headings), dtype=np.bool_)
        used[of_game[rows]] = True
        heading = look_up(np.cumsum(used, dtype=np.int32) - 1, of_game[rows])
        own = games if len(rows) == len(games) else games[rows]
        event[rows] = first + _cut_by_rule(own.with_columns(heading=heading), headings.filter(used), rule or None)
        first = int(event.max()) + 1
    return group(event)[0] if len(event) else event


def _cut_by_rule(games: pl.DataFrame, headings: pl.DataFrame, rule: str | None) -> Ints:
    heading, day, rounds = (games[name].to_numpy() for name in ("heading", "day", "round"))
    played = games["result"].to_numpy() <= Result.WHITE_WINS.value
    runs = run_starts(heading, day, played.view(np.int8))
    run_lengths = np.diff(runs, append=len(games))
    series_of, headings = _series(headings, heading[runs], day[runs])

    order = stable_order(series_of[heading[runs]], day[runs])
    edges = run_starts(series_of[heading[runs[order]]], day[runs[order]])
    sitting_of_run = np.empty(len(runs), dtype=np.int32)
    sitting_of_run[order] = np.repeat(np.arange(len(edges)), np.diff(edges, append=len(runs)))
    first_row = runs[order[edges]]
    series, days = series_of[heading[first_row]], day[first_row]
    was_played = np.logical_or.reduceat(played[runs[order]], edges)

    cut = np.r_[True, series[1:] != series[:-1]]
    fixed = np.zeros(int(series.max()) + 1, dtype=np.bool_)
    fixed[series_of[(headings["whole"] | headings["end"].is_not_null()).to_numpy() & (series_of < len(fixed))]] = True
    unnamed = (headings["name"] == "") & ((headings["section"] == "") | (rule != "named"))
    free, nameless = ~fixed[series], unnamed.to_numpy()[heading[first_row]]
    periods = period_ends(days, rule or "day")
    cut[1:] |= (free & (nameless | (rule not in (None, "named"))))[1:] & (periods[1:] != periods[:-1])
    at = np.flatnonzero(free & ~nameless & was_played)
    if rule is None and (series[at][1:] == series[at][:-1]).any():
        lowest = np.where(played[runs], np.minimum.reduceat(rounds, runs), _NO_LOWEST_ROUND)
        highest = np.where(played[runs], np.maximum.reduceat(rounds, runs), 0)
        low, high = np.minimum.reduceat(lowest[order], edges)[at], np.maximum.reduceat(highest[order], edges)[at]
        follows, gap = series[at][1:] == series[at][:-1], np.diff(days[at])
        cut[at[1:]] |= follows & ((gap >= _PAUSE) | ((gap > 1) & (high[1:] == 0) & (high[:-1] == 0)))
        # Players are looked at only in stretches where some round number comes on two dates.
        stretch = np.cumsum(cut)
        offset = stretch[at] << 32
        again = (high[1:] > 0) & (np.maximum(low[1:], 1) + offset[1:] <= np.maximum.accumulate(high + offset)[:-1])
        if again.any():
            suspect = np.isin(stretch, stretch[at[1:][again]])
            sitting = np.repeat(sitting_of_run, run_lengths)
            rows = np.flatnonzero(suspect[sitting] & played & (rounds > 0))
            _cut_at_repeated_rounds(games.select("white", "black", "round")[rows], sitting[rows], stretch, cut)

    return np.repeat((np.cumsum(cut) - 1)[sitting_of_run], run_lengths)


def _series(headings: pl.DataFrame, run_heading: Ints, run_day: Ints) -> tuple[Ints, pl.DataFrame]:
    title = headings["title_code"].to_numpy()
    name, _ = group(title, *(headings[flag].to_numpy().view(np.int8) for flag in ("match", "online")))
    if 0 < headings["end"].null_count() < len(headings):
        # Rows that do not give their event's end belong to a namesake that does, if their dates fit it.
        dated = pl.DataFrame({"heading": run_heading, "day": run_day}).filter(pl.col("day") != NO_DAY)
        spans = dated.group_by("heading").agg(first=pl.min("day"), last=pl.max("day"))
        table = headings.select("start", "end", series=name, heading=np.arange(len(name), dtype=np.int32))
        homes = table.filter(pl.col("end").is_not_null()).group_by("series", "end").agg(pl.min("start"))
        strays = (
            table.filter(pl.col("end").is_null(), (headings["name"] != ""))
            .select("heading", "series")
            .join(spans, on="heading")
        )
        fits = strays.sort("last").join_asof(
            homes.sort("end"), left_on="last", right_on="end", by="series", strategy="forward", check_sortedness=False
        )
        fits = fits.filter(pl.col("first") >= pl.coalesce("start", pl.col("end") - 3))
        headings = headings.with_columns(headings["end"].clone().scatter(fits["heading"], fits["end"]))
    return group(name, headings["end"].fill_null(NO_DAY).to_numpy())[0], headings


def _cut_at_repeated_rounds(games: pl.DataFrame, sitting: Ints, stretch: Ints, cut: Flags) -> None:
    """A new event starts when a player has the same round number on a later date."""
    player = np.r_[games["white"].to_numpy(), games["black"].to_numpy()]
    rounds, sitting = np.tile(games["round"].to_numpy(), 2), np.tile(sitting, 2)
    order = stable_order(player, rounds, sitting)
    player, rounds, sitting = player[order], rounds[order], sitting[order]
    repeats = np.flatnonzero((player[1:] == player[:-1]) & (rounds[1:] == rounds[:-1]) & (sitting[1:] != sitting[:-1]))
    earlier, later = sitting[repeats], sitting[repeats + 1]
    within = stretch[earlier] == stretch[later]
    latest_clash = np.full(len(cut), -1, dtype=np.int32)
    np.maximum.at(latest_clash, later[within], earlier[within])
    begun, clashing = 0, np.flatnonzero(latest_clash >= 0)
    for here, clash in zip(clashing.tolist(), latest_clash[clashing].tolist(), strict=True):
        if clash >= begun:
            cut[here], begun = True, here
