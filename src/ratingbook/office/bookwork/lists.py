"""Rating lists: live, as of a date, and published."""

from functools import cache
from math import inf
from typing import Any

import numpy as np
import polars as pl

from ratingbook.engine.replay import Scope
from ratingbook.ledger import published
from ratingbook.ledger.published import Publication
from ratingbook.ledger.snapshot import Snapshot
from ratingbook.ledger.store import Held, store_of
from ratingbook.model.dates import NO_DAY, date_of, option_day, written
from ratingbook.model.problems import Refused
from ratingbook.model.results import Result
from ratingbook.model.wording import count, some
from ratingbook.office.bookwork.adjusting import today
from ratingbook.office.bookwork.work import Work, live_ratings, rated
from ratingbook.views import book_list
from ratingbook.views.book_list import Filters, RatingList
from ratingbook.views.ratings import Ratings

_FURTHEST_AHEAD = 62  # days; a list may be issued before its closing day


def current(held: Held, scope: Scope, filters: Filters) -> RatingList:
    snapshot = held.snapshot
    if scope == Scope():
        kept = live_ratings(held)
        table, facts = kept.frames["table"], kept.facts
    else:
        table, facts = rated(snapshot, snapshot.replay(scope))
    table, since = _moved(snapshot, table, NO_DAY if scope.as_of is None else scope.as_of)
    return _list(snapshot, table, {**facts, "since": since}, scope, filters, is_published=False)


def _moved(snapshot: Snapshot, table: pl.DataFrame, day: int) -> tuple[pl.DataFrame, int | None]:
    """With `change` counted from the last list before the day, and that list's day."""
    earlier = [each for each in snapshot.publications if each.day < day]
    if not earlier:
        return table, None
    return book_list.with_movement(table, store_of(snapshot.file.path).listed(snapshot, earlier[-1])), earlier[-1].day


def publication_of(snapshot: Snapshot, when: Any) -> Publication:
    issued = snapshot.publications
    if not issued:
        raise Refused("no list has been published yet; `ratingbook publish` issues one")
    if when in ("last", "latest"):
        return issued[-1]
    day = option_day(when, "published")
    for each in issued:
        if each.day == day:
            return each
    raise Refused(
        f"no list is dated {written(day)}; there are {some([written(each.day) for each in issued[::-1]], 12)}"
    )


def issued(snapshot: Snapshot, when: Any, filters: Filters) -> RatingList:
    publication = publication_of(snapshot, when)
    table = published.as_issued(snapshot.file, publication)
    table = table.with_columns(player_id=snapshot.people.kept[table["player_id"].to_numpy()])
    return _list(snapshot, table, publication.about, Scope(publication.day), filters, is_published=True)


def _list(
    snapshot: Snapshot, table: pl.DataFrame, facts: dict[str, Any], scope: Scope, filters: Filters, is_published: bool
) -> RatingList:
    rulebook, day = snapshot.rulebook, facts["as_of"]
    if any(value is not None for value in filters.values()):
        table = book_list.by_label(table, filters, rulebook.lists, [name for name, _ in rulebook.classes])
        table = book_list.ranked(_by_age_and_activity(snapshot, table, filters, day))

    @cache
    def worked_out() -> Ratings:
        then = Snapshot(snapshot.file, snapshot.state.at(facts["change"])) if is_published else snapshot
        return Ratings(then.replay(scope))

    since = None if facts["since"] is None else date_of(facts["since"])
    title = ": ".join(filter(None, ["" if is_published else snapshot.settings.name, facts["title"]]))
    return RatingList(
        table, rulebook.name, date_of(day), is_published, since, title, facts["notes"], facts["footnotes"],
        len(rulebook.lists) > 1, worked_out,
    )  # fmt: skip


def _by_age_and_activity(snapshot: Snapshot, table: pl.DataFrame, filters: Filters, as_of: int) -> pl.DataFrame:
    under, over, active_since = filters.get("under"), filters.get("over"), filters.get("active_since")
    if under is not None or over is not None:
        born = snapshot.people.players["born"].gather(table["player_id"] - 1)
        age = book_list.ages(born, date_of(as_of)).cast(pl.Float64)
        table = table.filter((age >= float(over or 0)) & (age < (inf if under is None else float(under))))
    if active_since is not None:
        games, active = snapshot.standing, np.zeros(len(snapshot.people.kept), dtype=np.bool_)
        days = games["day"].is_between(option_day(active_since, "active_since"), as_of)
        played = games["result"] <= Result.WHITE_WINS.value
        for side in games.select("white", "black").filter(days & played & games["rated"]):
            active[snapshot.people.of_alias[side.to_numpy()]] = True
        table = table.filter(active[table["player_id"].to_numpy()])
    return table


def publish(work: Work, day: int) -> None:
    snapshot = work.before
    if any(each.day == day for each in snapshot.publications):
        raise Refused(f"a list of {written(day)} is published already, and never changes; publish one of a later date")
    if day > today() + _FURTHEST_AHEAD:
        raise Refused(f"{written(day)} is too far ahead for a list; look at the year")
    table, facts = rated(snapshot, snapshot.replay(Scope(day)))
    listed = book_list.ranked(table.filter(snapshot.rulebook.listed()))
    if listed.is_empty():
        raise Refused(f"nobody meets the conditions for a list of {written(day)}")
    listed, since = _moved(snapshot, listed, day)
    about = {
        "as_of": day,
        "since": since,
        "title": ": ".join(filter(None, [snapshot.settings.name, facts["title"]])),
        "notes": facts["departures"],
        "footnotes": facts["footnotes"],
    }
    published.issue(work.draft, day, listed, about)
    work.summary = f"publish the list of {written(day)}, with {count(len(listed), 'rating')}"
    work.counts["listed"] = len(listed)
    if left_off := len(table) - len(listed):
        work.findings.notes.append(
            f"{count(left_off, 'row')} left off, for not meeting the rules' conditions for a list."
        )
