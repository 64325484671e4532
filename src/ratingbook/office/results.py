"""Results for open games that are chosen by id, so that no rule has to find each one's pairing."""

from collections.abc import Sequence
from itertools import compress
from typing import NamedTuple, Unpack

import polars as pl

from ratingbook.intake.known_games import PERIODS
from ratingbook.intake.reported import revise
from ratingbook.ledger.snapshot import Snapshot
from ratingbook.model import dates
from ratingbook.model.game_words import described
from ratingbook.model.problems import Refused
from ratingbook.model.results import WRITTEN, Result
from ratingbook.model.wording import count, some
from ratingbook.office import corrections
from ratingbook.office.book import Book
from ratingbook.office.transaction import How, Transaction, change
from ratingbook.views.changes import Change

_GOES_BY_DATE = (
    ((pl.col("name") == "") | pl.col("rule").is_in(list(PERIODS))) & ~pl.col("crosstable") & pl.col("end").is_null()
)


class GameResult(NamedTuple):
    game: int
    result: Result
    day: int


def check_result(snapshot: Snapshot, game: int, day: int) -> None:
    """Raise Refused unless the game is open and can have ended on this day. The message names nobody."""
    games = snapshot.state["games"]
    row = games.row(game - 1, named=True) if 0 < game <= len(games) else None
    if not row or row["gone"] or row["void"] or row["result"] != Result.PENDING:
        raise Refused(f"game {game} is no longer open", code="not-open")
    if day > dates.today() + 1:
        raise Refused(f"{dates.written(day)} is in the future; give the day on which the game ended", code="bad-date")
    start = snapshot.state["events"]["start"][row["event"] - 1]
    if start not in (None, dates.NO_DAY) and day < start:
        raise Refused(f"game {game} cannot end before its event starts, on {dates.written(start)}", code="bad-date")


def enter_results(book: Book, results: Sequence[GameResult], **how: Unpack[How]) -> Change:
    """Give each of these open games its result, in one change."""
    if not results or len({each.game for each in results}) < len(results):
        raise Refused("choose one result for each of the games that have ended")

    return change(book.snapshot().file, "add", how, lambda each: _enter(each, results))


def _enter(transaction: Transaction, results: Sequence[GameResult]) -> None:
    for each in results:
        check_result(transaction.before, each.game, each.day)
    draft, ids = transaction.draft, [each.game for each in results]
    games = draft.state.rows("games", ids).with_columns(
        result=pl.Series([each.result.value for each in results]),
        day=pl.Series([each.day for each in results]),
        precision=dates.Precision.DAY.value,
        time=0,
    )
    # Where an event is simply a day's or a week's games, a game moves to the one in which it ended.
    events = draft.state.rows("events", games["event"])
    may_move = events.select(_GOES_BY_DATE.fill_null(False)).to_series()
    revise(draft, games.filter(~may_move))
    for game, result, day in compress(results, may_move):
        corrections.correct(transaction, game, {}, False, {"result": WRITTEN[result], "date": dates.written(day)})
    transaction.counts["results"] = len(games)
    entered = draft.state.rows("games", ids).to_dicts()
    told = some(
        [f"game {game['id']}: {described(draft.state, transaction.people(), game)}" for game in entered], 3, "; "
    )
    transaction.summary = f"result of {told}" if len(ids) == 1 else f"{count(len(ids), 'result')}: {told}"
