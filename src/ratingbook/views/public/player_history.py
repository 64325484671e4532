"""What the public may see of one player: their ratings, their steps and their results against each opponent."""

from collections.abc import Sequence
from datetime import date
from typing import Any, NamedTuple

import polars as pl

from ratingbook.model.dates import day_number
from ratingbook.model.record import NOBODY
from ratingbook.model.results import Result
from ratingbook.views.explanation import Explanation, Step, WrittenWorking
from ratingbook.views.history_chart import HistoryChart, history_chart
from ratingbook.views.public.bands import Band
from ratingbook.views.public.public_book import PublicBook
from ratingbook.views.since.page_summary import Total, totals


class PublicStep(NamedTuple):
    date: date
    title: str
    before: int | None
    after: int | None
    change: int | None
    games: int
    event: int | None  # its id
    working: WrittenWorking | None  # None if it was not asked for


class Opponent(NamedTuple):
    name: str
    page: int
    lost: int
    drawn: int
    won: int


def public_steps(book: PublicBook, steps: Sequence[Step], latest: int | None = None) -> list[PublicStep]:
    return shown_steps(steps, latest, book.event_ids)


def shown_steps(steps: Sequence[Step], latest: int | None = None, event_ids: Sequence[int] = ()) -> list[PublicStep]:
    """Return the steps in whole points, with their working: for the `latest` few, or else for all."""
    shown = []
    for to_go, step in zip(range(len(steps), 0, -1), steps, strict=True):
        before, after = step.shown
        change = None if before is None or after is None else after - before
        event = event_ids[step.event] if event_ids and step.event is not None else None
        working = step.working if latest is None or to_go <= latest else None
        shown.append(PublicStep(step.date, step.title, before, after, change, step.games, event, working))
    return shown


def ratings_by_list(book: PublicBook, player: int) -> dict[str, dict[str, Any]]:
    """Return the player's row of today's table for each list that they are on."""
    rows = (book.everyone.row(row, named=True) for row in book.table_rows[player].tolist())
    return {row["list"]: row for row in rows}


def opponents(book: PublicBook, player: int) -> list[Opponent]:
    """Return the player's results against each opponent whom they have played, the most often met first."""
    sides, tallies = book.sides[player], dict[int, list[int]]()
    columns = (book.games[name][sides // 2].tolist() for name in ("white", "black", "result"))
    for white, black, result in zip(*columns, strict=True):
        opponent, half_points = (black, result) if white == player else (white, 2 - result)
        if result <= Result.WHITE_WINS and opponent != NOBODY:
            tallies.setdefault(opponent, [0, 0, 0])[half_points] += 1
    found = [Opponent(book.names[each], book.player_ids[each], *tally) for each, tally in tallies.items()]
    return sorted(found, key=lambda each: (-each.won - each.drawn - each.lost, each.name))


def history_table(book: PublicBook, player_id: int) -> pl.DataFrame:
    rows = [
        (history.list, step.date, step.title, step.before, step.after, step.change, step.games)
        for history in book.explainer.explain(book.player_number(player_id)).histories
        for step in public_steps(book, history.steps, 0)
    ]
    schema = {"list": str, "date": date, "event": str, "before": int, "after": int, "change": int, "games": int}
    return pl.DataFrame(rows, schema, orient="row")


def since_last_list(book: PublicBook, player: int, explanation: Explanation) -> dict[str, list[Total]]:
    """Return the parts that lead from the last published rating to today's, for each list that shows both."""
    rows = ratings_by_list(book, player)
    listed = {name: row["listed"] for name, row in rows.items() if None not in (row["listed"], row["rating"])}
    return totals(book.since_list, book.player_ids[player], listed, explanation) if book.since_list else {}


def rating_chart(book: PublicBook, steps: Sequence[Step], row: dict[str, Any], band: Band) -> HistoryChart | None:
    """Return the chart of one list's steps, with the peak and floor in the player's `row` of that list."""
    points = [(day_number(step.date), after) for step in steps if (after := step.shown[1]) is not None]
    if steps and (before := (first := steps[0]).shown[0]) is not None:
        began = (first.event is not None and book.event_rows[first.event][1]) or first.date
        points.insert(0, (day_number(min(began, first.date)), before))
    return history_chart(points, row.get("peak"), row.get("floor"), band)
