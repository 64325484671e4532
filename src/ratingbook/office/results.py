"""Results for open games that are chosen by id, so that no rule has to find each one's pairing."""

from collections.abc import Sequence
from typing import NamedTuple, Unpack

import polars as pl

from ratingbook.intake.reported import revise
from ratingbook.ledger.snapshot import Snapshot
from ratingbook.model import dates
from ratingbook.model.game_words import described
from ratingbook.model.problems import Refused
from ratingbook.model.results import Result
from ratingbook.model.wording import count, some
from ratingbook.office.book import Book
from ratingbook.office.transaction import How, Transaction, change
from ratingbook.views.changes import Change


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

    def act(transaction: Transaction) -> None:
        for each in results:
            check_result(transaction.before, each.game, each.day)
        draft, given = (
            transaction.draft,
            pl.DataFrame([(game, int(result), day) for game, result, day in results], GameResult._fields, orient="row"),
        )
        games = draft.state.rows("games", given["game"]).with_columns(
            given["result"], given["day"], precision=dates.Precision.DAY.value, time=0
        )
        revise(draft, games)
        transaction.counts["results"] = len(games)
        told = [f"game {game['id']}: {described(draft.state, transaction.people(), game)}" for game in games.to_dicts()]
        transaction.summary = (
            f"result of {told[0]}" if len(told) == 1 else f"{count(len(told), 'result')}: {some(told, 3, '; ')}"
        )

    return change(book.snapshot().file, "add", how, act)
