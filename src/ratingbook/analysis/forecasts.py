"""Predictions of each month's games, made at the close of the month before."""

from collections.abc import Callable, Iterator
from dataclasses import replace

import numpy as np
import polars as pl
from scipy.special import expit

from ratingbook.analysis.evidence import Evidence, opening_roster
from ratingbook.analysis.fit import Fit, Outlook, Progress, quietly
from ratingbook.engine.replay import Replay, Scope, Watch
from ratingbook.model.arrays import Floats, Ints, run_starts
from ratingbook.model.months import first_day, month_of
from ratingbook.model.record import STARTS, Record
from ratingbook.rulebooks.pool import Pool
from ratingbook.rulebooks.rulebook import Rulebook

_TUNING_REPLAYS = 15  # about this many, so the compiler pays on a smaller history
_RELEARN_AT = 1.15  # the constants are learnt again once the history has grown by this factor


def _months(evidence: Evidence, games: Ints) -> Iterator[tuple[int, slice]]:
    """Each month's first day, and its part of `games`."""
    months = month_of(evidence.day[games])
    edges = run_starts(months).tolist()
    for first, stop in zip(edges, [*edges[1:], len(games)], strict=True):
        yield int(first_day(int(months[first]))), slice(first, stop)


def by_fit(evidence: Evidence, games: Ints, progress: Progress = quietly) -> Floats:
    """White's expected scores in these games. Each month's fit starts from the one before."""
    expected, months = np.full(len(games), np.nan), list(_months(evidence, games))
    fit, learnt_from = None, 0
    for done, (day, part) in enumerate(months):
        progress("Fitting each month", done, len(months))
        earlier = evidence.before(day)
        if len(earlier.day):
            fit = Fit(earlier, fit)
            if len(earlier.day) >= learnt_from * _RELEARN_AT:
                fit, learnt_from = fit.learn(), len(earlier.day)
            outlook = fit.settle(20).outlook(int(month_of(day)))
        else:
            outlook = Outlook.before_games(evidence)
        expected[part] = expit(outlook.leads(evidence.white[games[part]], evidence.black[games[part]]))
    return expected


def by_rulebook(record: Record, rulebook: Rulebook, evidence: Evidence, games: Ints, tuning: bool = False) -> Floats:
    """Return White's expected scores under a rulebook, or NaN where it has none.

    When `tuning`, the replay stops after the last prediction. Raises Refused if the rulebook cannot rate the record.
    """
    expected = np.full(len(games), np.nan)

    def visit(part: slice) -> Callable[[Pool], None]:
        def predict(pool: Pool) -> None:
            expected[part] = pool.expected_scores(evidence.white[games[part]], evidence.black[games[part]])

        return predict

    visits = {day - 1: visit(part) for day, part in _months(evidence, games)}
    scope = Scope(int(evidence.day[-1]) + 366)
    if tuning:
        scope = Scope(max(visits), compiled=int(games[-1]) * _TUNING_REPLAYS >= rulebook.compile_from)
    Replay(record, rulebook, scope, Watch(visits=visits))
    return expected


def on_one_list(record: Record, list_name: str, rulebook: Rulebook) -> Record:
    """The record as any rulebook can take it, so that all models learn from the same things.

    Every game is an ordinary tournament game on the rulebook's first list, where the roster's ratings from `list_name`
    go too. An officer's adjustments are left out, as one entered with hindsight would carry later results.
    """
    starts = opening_roster(record).filter(pl.col("list") == list_name)
    own = {
        name: starts[name] if name in starts.columns else pl.lit(None, pl.Int32 if column.is_date else pl.Float64)
        for name, column in rulebook.roster_columns.items()
    }
    starts = starts.with_columns(list=pl.lit(rulebook.lists[0]), **own).select(*STARTS, *own)
    if rulebook.whole_numbers:
        starts = starts.with_columns((pl.col("rating", "peak", "floor") + 0.5).floor())
    return replace(
        record,
        starts=starts,
        games=record.games.with_columns(control=pl.lit(0, pl.Int16)),
        events=record.events.with_columns(match=False, online=False, list_month=pl.lit(None, pl.Int32)),
        adjustments=(),
        published=(),
    )
