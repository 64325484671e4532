"""How one player's ratings moved from a list to today, as a table and as text."""

from collections.abc import Iterable, Iterator, Mapping
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from datetime import date
from typing import NamedTuple

import numpy as np
import polars as pl

from ratingbook.engine.replay import Replay, Scope
from ratingbook.ledger.snapshot import Snapshot
from ratingbook.model.dates import date_of
from ratingbook.model.problems import Advice, Choice, Refused
from ratingbook.model.record import NOBODY, whole
from ratingbook.model.wording import count, signed, some
from ratingbook.views.explainer import Explainer
from ratingbook.views.since.comparison import Cause, ListComparison, Part, moves
from ratingbook.views.since.kinds import RECALCULATION, SEVERAL
from ratingbook.views.since.outcome import ExactRating, Outcome, for_players, list_now
from ratingbook.views.text import aligned

PARTS = pl.Schema(
    {
        "list": pl.String(),
        "change_id": pl.Int32(),
        "kind": pl.String(),
        "before": pl.Int32(),
        "after": pl.Int32(),
        "change": pl.Int32(),  # no rating counts as 0, so that the parts always add up
        "exact_change": pl.Float64(),
        "summary": pl.String(),
        "reason": pl.String(),
    }
)
_RECALCULATED = "the same results give another figure now than when the list was issued"
_BY_THE_RULES = "a change that the rules make with the passing of time"
_SHARED_LINES = Advice(
    "Some changes share a line.", Choice("Give each change its own line, which takes longer", {"every_change": True})
)


@dataclass(frozen=True)
class Movement:
    player: str
    since: date
    published: bool
    """False if no list had been published by the date, so that the start is the rating as of then."""
    ratings: pl.DataFrame
    """One row a list, with the columns `list`, `then` and `now`."""
    table: pl.DataFrame
    """The lines that lead from `then` to `now`, with the columns of PARTS."""
    complete: bool
    """False if several changes share a line, and each could be given its own."""

    def __str__(self) -> str:
        paragraphs = []
        start = f"on the list of {self.since}" if self.published else f"as of {self.since} (no list by then)"
        for name, then, now in self.ratings.iter_rows():
            parts = self.table.filter(pl.col("list") == name)
            total = f" ({signed(now - then)})" if None not in (then, now) else ""
            lines = [f"{self.player}, {name} list: {_rating(then)} {start}, {_rating(now)} now{total}."]
            rows = [
                (
                    str(part["change_id"] or ""),
                    part["kind"],
                    "" if None in (part["before"], part["after"]) else signed(part["change"]),
                    _rating(part["after"]),
                    part["summary"] + (f" ({part['reason']})" if part["reason"] else ""),
                )
                for part in parts.iter_rows(named=True)
            ]
            if rows:
                totals = parts.group_by("kind", maintain_order=True).agg(pl.sum("change")).iter_rows()
                lines += ["", *aligned(("Change", "Kind", "Points", "Rating", "What it was"), rows)]
                if not parts["before"].has_nulls() and not parts["after"].has_nulls():
                    lines += ["", f"In all: {', '.join(f'{kind} {signed(points)}' for kind, points in totals)}."]
            paragraphs.append("\n".join(lines if rows else [*lines, "Nothing has moved it."]))
        return "\n\n".join(paragraphs)

    __repr__ = __str__

    @property
    def notes(self) -> list[str]:
        return [] if self.complete else [_SHARED_LINES]


def _rating(rating: int | None) -> str:
    return "unrated" if rating is None else str(rating)


class _Line(NamedTuple):
    list_name: str
    kind: str
    changes: list[int]
    before: float | None
    after: float | None


def movement(now: Snapshot, log: pl.DataFrame, who: str | int, day: int, every_change: bool) -> Movement:
    """Explain a player's ratings from the last list published by `day`, or from that day if there is no such list."""
    player = int(now.player_ids[now.number(who)])
    publication = next((each for each in reversed(now.publications) if each.day <= day), None)
    version, day = (publication.change, publication.day) if publication else (now.version, day)
    then = now if version == now.version else Snapshot(now.file, now.state.at(version))
    first = then if every_change else now
    players = _ever_merged_with(now, player)
    with ThreadPoolExecutor(1) as aside:  # the earlier book is rated while the present one is
        earlier = aside.submit(lambda: Outcome(then, then.replay(Scope(day), for_players(then, players))))
        replay = _replay_for(first, player, players)
    comparison, parts, lists_played = _compare(then, earlier.result(), first, replay, player, players, now)
    listed = {}
    if publication:
        duplicates = pl.Series(first.people.kept == player).arg_true()
        listed = dict(first.listed(publication, player, *duplicates).select("list", "rating").drop_nulls().rows())
    start = _renamed(comparison.start(player, listed), first, now)
    if every_change:
        parts += _change_by_change(then, comparison.outcome, now, player, players)
    lines = _lines(start, parts)

    end = {part.list: part.after for part in parts}
    lists = {*start, *(line.list_name for line in lines), *lists_played}
    ratings = [
        (name, *(whole(each.get(name, ExactRating()).value, now.rulebook.rounds_down) for each in (start, end)))
        for name in [name for name in dict.fromkeys([*now.rulebook.lists, *end]) if name in lists]
        or now.rulebook.lists[:1]
    ]
    return Movement(
        now.people.name(player),
        date_of(day),
        publication is not None,
        pl.DataFrame(ratings, {"list": pl.String, "then": pl.Int32, "now": pl.Int32}, orient="row"),
        pl.DataFrame([_row(line, log, now.rulebook.rounds_down) for line in lines], PARTS, orient="row"),
        every_change or all(len(line.changes) <= 1 for line in lines),
    )


def _ever_merged_with(now: Snapshot, player: int) -> list[int]:
    """Return the player's id, and those that have been the same person at any time."""
    rows = pl.concat(each["players"].select("id", "merged_into").drop_nulls() for each in (now.state, now.state.past))
    merges, found = [set(each) for each in rows.iter_rows()], {player}
    while more := {each for pair in merges if pair & found for each in pair} - found:
        found |= more
    return sorted(found)


def _replay_for(later: Snapshot, player: int, players: list[int]) -> Replay:
    number = int(later.numbers[player]) if player < len(later.numbers) else NOBODY
    return later.replay(watch=for_players(later, players, [] if number == NOBODY else [number]))


def _compare(
    then: Snapshot, earlier: Outcome, later: Snapshot, replay: Replay, player: int, players: list[int], now: Snapshot
) -> tuple[ListComparison, list[Part], list[str]]:
    """Return the comparison of two versions, the player's parts, and the lists on which the player has steps."""
    watched = np.flatnonzero(replay.season.trace.watched).tolist()
    steps = {name: each for number in watched for name, each in Explainer(replay).steps(number).items() if each}
    comparison = ListComparison(then, earlier, later, replay, players)
    parts = comparison.parts(player, steps) if player < len(later.numbers) else ()
    lists = later.rulebook.lists, now.rulebook.lists
    renamed = [part._replace(list=list_now(part.list, *lists)) for part in parts]
    return comparison, renamed, [list_now(name, *lists) for name in steps]


def _renamed(ratings: Mapping[str, ExactRating], then: Snapshot, now: Snapshot) -> dict[str, ExactRating]:
    return {list_now(name, then.rulebook.lists, now.rulebook.lists): each for name, each in ratings.items()}


def _change_by_change(
    then: Snapshot, earlier: Outcome, now: Snapshot, player: int, players: list[int]
) -> Iterator[Part]:
    """Compare each version of the book with the one before. One that the rules refuse is counted with the next."""
    for version in range(then.version + 1, now.version + 1):
        try:
            later = now if version == now.version else Snapshot(now.file, now.state.at(version))
            replay = _replay_for(later, player, players)
            comparison, parts, _ = _compare(then, earlier, later, replay, player, players, now)
        except Refused:
            if version == now.version:
                raise
            continue
        changes = range(then.version + 1, version + 1)
        for part in parts:
            if part.causes[0].kind != RECALCULATION:
                yield part._replace(causes=[Cause(cause.kind, changes.__iter__) for cause in part.causes])
        then, earlier = later, comparison.outcome


def _lines(start: Mapping[str, ExactRating], parts: Iterable[Part]) -> list[_Line]:
    """Return a line for each part that moves a rating. Neighbours of one kind from the same changes are joined."""
    lines: list[_Line] = []
    for before, part in moves(start, parts):
        kinds = {cause.kind for cause in part.causes}
        changes = sorted({change for cause in part.causes for change in cause.changes()})
        line = _Line(part.list, kinds.pop() if len(kinds) == 1 else SEVERAL, changes, before.value, part.after.value)
        if lines and lines[-1][:3] == line[:3]:
            line = line._replace(before=lines.pop().before)
        lines.append(line)
    return lines


def _row(line: _Line, log: pl.DataFrame, rounds_down: bool) -> tuple[object, ...]:
    changes, before, after = line.changes, whole(line.before, rounds_down), whole(line.after, rounds_down)
    if len(changes) > 1:
        words = f"{count(len(changes), 'change')} taken together: {some(changes, 12)}", ""
    elif changes:
        words = log["summary"][changes[0] - 1], log["reason"][changes[0] - 1]
    else:
        words = _RECALCULATED if line.kind == RECALCULATION else _BY_THE_RULES, ""
    points = (after or 0) - (before or 0), (line.after or 0) - (line.before or 0)
    return line.list_name, next(iter(changes), None), line.kind, before, after, *points, *words
