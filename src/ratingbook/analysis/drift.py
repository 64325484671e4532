"""Year by year: where the pool's mean went, and where its points came from."""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np
import polars as pl

from ratingbook.engine.replay import Replay, Scope, Watch, without_future_adjustments
from ratingbook.model.arrays import Flags, Floats
from ratingbook.model.dates import NO_DAY
from ratingbook.model.months import first_day, month_of
from ratingbook.model.record import Record
from ratingbook.rulebooks.notes import ADJUSTED, AFTER, BEFORE, CODE, DAY, NOTE_WIDTH, SLOT, STEP
from ratingbook.rulebooks.pool import Pool
from ratingbook.rulebooks.rulebook import Rulebook

YEARS = {"year": int, "players": int, "mean": float, "change": float, "regulars": int, "regulars_change": float,
         "floors": float, "bonuses": float, "adjustments": float, "other": float}  # fmt: skip


class _Year(NamedTuple):
    played: Flags  # by player
    ratings: Floats  # at its close
    points: tuple[float, ...]  # floors, bonuses, adjustments, and the rest of the net change


def years(plain: Replay, list_name: str) -> pl.DataFrame:
    """A row for each year in which the list moved. A year's players are those with a rating who played in it."""
    rows: list[tuple[float | None, ...]] = []
    last_mean: float | None = None
    last_ratings, last_active = np.zeros(0), np.zeros(0, dtype=np.bool_)
    record = without_future_adjustments(plain.record)
    for year, (active, ratings, points) in _by_year(record, plain.rulebook, plain.as_of, list_name).items():
        active = active & ~np.isnan(ratings)
        if not (active.any() or any(points)):
            continue
        mean = float(ratings[active].mean()) if active.any() else None
        regulars = np.flatnonzero(active & last_active) if rows else np.zeros(0, dtype=np.int64)
        moved = float((ratings[regulars] - last_ratings[regulars]).mean()) if len(regulars) else None
        change = None if mean is None or last_mean is None else mean - last_mean
        rows.append((year, int(active.sum()), mean, change, len(regulars), moved, *points))
        last_ratings, last_active, last_mean = ratings, active, mean
    return pl.DataFrame(rows, YEARS, orient="row").with_columns(pl.col(pl.Float64).round(2).replace(-0.0, 0.0))


def _by_year(record: Record, rulebook: Rulebook, as_of: int, list_name: str) -> dict[int, _Year]:
    days = [int(record.games["day"].to_numpy().min(initial=NO_DAY)), as_of, *(each.day for each in record.adjustments)]
    months = np.arange(int(month_of(min(days))), int(month_of(as_of)) + 1)
    players, found = len(record.players), dict[int, _Year]()
    first = rulebook.lists.index(list_name) * players

    def visit(month: int) -> Callable[[Pool], None]:
        def read_notes(pool: Pool) -> None:
            trace = pool.season.trace
            if month == months[0]:
                found.clear()
            if trace.used[0] * NOTE_WIDTH > len(trace.notes):
                return  # the replay sees that it lacked room, and runs again
            notes = np.asarray(trace.notes)[: trace.used[0] * NOTE_WIDTH].reshape(-1, NOTE_WIDTH)
            notes = notes[(notes[:, SLOT] >= first) & (notes[:, SLOT] < first + players)]
            trace.used[0] = 0  # so that memory holds one month's working, not the whole history's
            year = 1970 + month // 12
            played, _, before = found.get(year) or _Year(np.zeros(players, dtype=np.bool_), np.zeros(0), (0.0,) * 4)
            steps, adjusted = notes[notes[:, CODE] == STEP], notes[notes[:, CODE] == ADJUSTED]
            played[steps[steps[:, DAY] == 0, SLOT].astype(np.int64) - first] = True  # not changes by the rules
            floors, bonuses = pool.points_added(notes)
            by_games, by_hand = (float(np.nansum(each[:, AFTER] - each[:, BEFORE])) for each in (steps, adjusted))
            points = np.add(before, (floors, bonuses, by_hand, by_games - floors - bonuses))
            found[year] = _Year(played, pool.held.rating[first : first + players].copy(), tuple(points.tolist()))

        return read_notes

    closes = np.minimum(first_day(months + 1) - 1, as_of).tolist()
    visits = {day: visit(month) for day, month in zip(closes, months.tolist(), strict=True)}
    Replay(record, rulebook, Scope(as_of), Watch("all", visits=visits))
    return found
