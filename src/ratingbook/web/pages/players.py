"""A player's page: ratings, chart, each step with its working, and the record against each opponent."""

from collections.abc import Sequence
from datetime import date
from typing import Any, NamedTuple, TypeVar

import polars as pl

from ratingbook.model.dates import day_number
from ratingbook.model.record import NOBODY, whole
from ratingbook.model.results import Result
from ratingbook.rulebooks.pool import Working
from ratingbook.views.explanation import Account, Explanation, Step
from ratingbook.views.since.public import Total, totals
from ratingbook.web.forms import Form
from ratingbook.web.pages.chart import Chart, chart
from ratingbook.web.privacy import coarsened
from ratingbook.web.render import Missing, Page, Pages, page
from ratingbook.web.snapshot import Snapshot

WITHHELD = Working(
    ["The working of this step is not public, as it uses a player's private details. The officer can give it."]
)
MOST_STEPS, MOST_OPPONENTS = 300, 500  # on one page
T = TypeVar("T")
Band = Sequence[tuple[int, float, float]]


class PublicStep(NamedTuple):
    date: date
    title: str
    before: int | None
    after: int | None
    change: int | None
    games: int
    event: int | None  # its id
    working: Working | None  # None if it was not asked for


class Rating(NamedTuple):
    list: str
    standing: dict[str, Any]
    opening: str
    steps: Sequence[PublicStep]
    chart: Chart | None
    why: Sequence[Total] | None


class Opponent(NamedTuple):
    name: str
    page: int
    lost: int
    drawn: int
    won: int


def player_number(snapshot: Snapshot, player_id: int) -> int:
    if player_id not in snapshot.player_numbers:
        raise Missing
    return snapshot.player_numbers[player_id]


def public_steps(snapshot: Snapshot, steps: Sequence[Step], latest: int | None = None) -> list[PublicStep]:
    """With the working of the `latest` few, or of all."""
    shown = []
    for to_go, step in zip(range(len(steps), 0, -1), steps, strict=True):
        before, after = whole(step.before), whole(step.after)
        change = None if before is None or after is None else after - before
        event = None if step.event is None else snapshot.event_ids[step.event]
        working = step.working if latest is None or to_go <= latest else None
        if working and (working.private or (snapshot.coarse and step.after is None)):
            working = WITHHELD
        elif working and snapshot.coarse:
            working = coarsened(working)
        shown.append(PublicStep(step.date, step.title, before, after, change, step.games, event, working))
    return shown


def standings(snapshot: Snapshot, player: int) -> dict[str, dict[str, Any]]:
    rows = (snapshot.table.row(row, named=True) for row in snapshot.standings[player].tolist())
    return {row["list"]: row for row in rows}


def step_pages(explanation: Explanation, query: Form) -> Pages:
    """One page has the same stretch of each list's steps, counted from the latest."""
    most = max((len(account.steps) for account in explanation.accounts), default=0)
    return Pages.of(query.number("page"), most, query.page_link, MOST_STEPS)


def on_page(steps: Sequence[T], pages: Pages) -> Sequence[T]:
    return steps[::-1][pages.offset : pages.offset + pages.size][::-1]


def player_page(
    snapshot: Snapshot, player_id: int, band: Band = (), latest: int | None = None, query: Form | None = None
) -> Page:
    """`band` is the player's strength through time, which goes on the chart of the first list.

    `latest` is how many steps come with their working. With no `query`, as on the static site, all is on one page.
    """
    player = player_number(snapshot, player_id)
    explanation, held = snapshot.explainer.explain(player), standings(snapshot, player)
    pages, met = step_pages(explanation, query or Form()), opponents(snapshot, player)
    if query is None:
        pages = pages._replace(size=max(pages.total, 1))
    listed = {name: row["listed"] for name, row in held.items() if None not in (row["listed"], row["rating"])}
    why = totals(snapshot.since_list, snapshot.player_ids[player], listed, explanation) if snapshot.since_list else {}
    ratings = [
        _rating(
            snapshot, account, held.get(account.list, {}), () if number else band, latest, pages, why.get(account.list)
        )
        for number, account in enumerate(explanation.accounts)
    ]
    return page(
        "player",
        snapshot.names[player],
        "ratings",
        snapshot=snapshot,
        player_id=player_id,
        about=next(iter(held.values()), {}),
        ratings=ratings,
        pages=pages,
        all_working=f"?all=yes&page={pages.number}",
        opponents=met if query is None or query["opponents"] else met[:MOST_OPPONENTS],
        met=len(met),
        not_rated=explanation.not_rated,
    )


def _rating(
    snapshot: Snapshot,
    account: Account,
    standing: dict[str, Any],
    band: Band,
    latest: int | None,
    pages: Pages,
    why: list[Total] | None,
) -> Rating:
    shown = public_steps(snapshot, on_page(account.steps, pages), latest)
    steps = shown if len(shown) == len(account.steps) else public_steps(snapshot, account.steps, 0)
    points = [(day_number(step.date), step.after) for step in steps if step.after is not None]
    if steps and (first := steps[0]).before is not None:
        event = account.steps[0].event
        began = (event is not None and snapshot.event_rows[event][1]) or first.date
        points.insert(0, (day_number(min(began, first.date)), first.before))
    drawn = chart(points, standing.get("peak"), standing.get("floor"), band)
    return Rating(account.list, standing, account.opening, shown, drawn, why)


def opponents(snapshot: Snapshot, player: int) -> list[Opponent]:
    """Played games only, the most-met first."""
    sides, tallies = snapshot.sides[player], dict[int, list[int]]()
    columns = (snapshot.games[name][sides // 2].tolist() for name in ("white", "black", "result"))
    for white, black, result in zip(*columns, strict=True):
        opponent, half_points = (black, result) if white == player else (white, 2 - result)
        if result <= Result.WHITE_WINS and opponent != NOBODY:
            tallies.setdefault(opponent, [0, 0, 0])[half_points] += 1
    found = [Opponent(snapshot.names[each], snapshot.player_ids[each], *tally) for each, tally in tallies.items()]
    return sorted(found, key=lambda each: (-each.won - each.drawn - each.lost, each.name))


def history_table(snapshot: Snapshot, player_id: int) -> pl.DataFrame:
    rows = [
        (account.list, step.date, step.title, step.before, step.after, step.change, step.games)
        for account in snapshot.explainer.explain(player_number(snapshot, player_id)).accounts
        for step in public_steps(snapshot, account.steps, 0)
    ]
    schema = {"list": str, "date": date, "event": str, "before": int, "after": int, "change": int, "games": int}
    return pl.DataFrame(rows, schema, orient="row")
