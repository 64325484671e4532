"""Builds a book's rating lists: the live one, that of a date, and a published one."""

from contextlib import suppress
from functools import cache, partial
from typing import Any

import polars as pl

from ratingbook.engine.replay import Replay, Scope
from ratingbook.ledger import published
from ratingbook.ledger.cache import Kept
from ratingbook.ledger.published import Publication
from ratingbook.ledger.settings import read_settings
from ratingbook.ledger.snapshot import Snapshot
from ratingbook.ledger.store import LoadedBook, store_of
from ratingbook.model.dates import NO_DAY, date_of, option_day, today, written
from ratingbook.model.problems import Refused
from ratingbook.model.record import Record
from ratingbook.model.state import State
from ratingbook.model.wording import some
from ratingbook.rulebooks.rulebook import Rulebook
from ratingbook.views import book_list
from ratingbook.views.book_list import RatingList
from ratingbook.views.filters import Selection, each_of, filtered, is_filtered, with_fields
from ratingbook.views.members import Members, readable_names
from ratingbook.views.ratings import Ratings, departure_notes, rules_title
from ratingbook.views.top_lists import top_rows


def live_ratings(loaded: LoadedBook) -> Kept:
    """Return what `rated` gives for the book as it stands, from the cache if it is there."""
    store, snapshot = store_of(loaded.snapshot.file.path), loaded.snapshot
    kept = store.recall("ratings", loaded.head)
    if kept and today() < kept.facts["valid_until"]:
        return kept
    return store.keep_ratings(loaded, *rated(snapshot, snapshot.replay()))


def rated(snapshot: Snapshot, replay: Replay) -> tuple[pl.DataFrame, dict[str, Any]]:
    """Return a replay's ratings table with `player_id`, and the date, title and notes that go with it."""
    table = replay.table
    ids = snapshot.player_ids[table["number"].to_numpy()]
    return table.with_columns(player_id=ids).drop("number"), _facts(replay)


def _facts(replay: Replay) -> dict[str, Any]:
    """These are stored in the cache, so each must be a JSON value."""
    return {
        "valid_until": valid_until(replay.record),
        "as_of": replay.as_of,
        "title": rules_title(replay.rulebook),
        "notes": Ratings(replay).notes,
        "warnings": replay.season.findings.notes,
        "departures": departure_notes(replay),
        "footnotes": replay.pool.footnotes(replay.table),
    }


def valid_until(record: Record) -> int:
    """Return the day on which the live ratings will change by themselves, as an adjustment or a list comes due."""
    dated = (each.day for rows in (record.adjustments, record.published) for each in rows)
    return min((day for day in dated if day > today()), default=NO_DAY)


def current(loaded: LoadedBook, scope: Scope, selection: Selection) -> RatingList:
    snapshot = loaded.snapshot
    if scope == Scope():
        kept = live_ratings(loaded)
        table, facts = kept.frames["table"], kept.facts
    else:
        table, facts = rated(snapshot, snapshot.replay(scope))
    table, since = with_change_since_list(snapshot, table, NO_DAY if scope.as_of is None else scope.as_of)
    table = Members.on(snapshot, members_day(scope)).listed(table, table["player_id"].to_numpy())
    return _list(snapshot, table, {**facts, "since": since}, scope, selection, None)


def members_day(scope: Scope) -> int:
    """Return the day whose members, grades and fields a list shows. The live list's are today's."""
    return today() if scope.as_of is None else scope.as_of


def with_change_since_list(snapshot: Snapshot, table: pl.DataFrame, day: int) -> tuple[pl.DataFrame, int | None]:
    """Return the table with `change` counted from the last list published before `day`, and that list's day."""
    earlier = [each for each in snapshot.publications if each.day < day]
    if not earlier:
        return table, None
    rows = store_of(snapshot.file.path).listed(snapshot, earlier[-1])
    return book_list.with_movement(table, under_present_names(snapshot, earlier[-1], rows)), earlier[-1].day


def publication_of(snapshot: Snapshot, when: Any) -> Publication:
    issued = snapshot.publications
    if not issued:
        raise Refused("no list has been published yet", code="nothing-published")
    if when in ("last", "latest"):
        return issued[-1]
    day = option_day(when, "published")
    for each in issued:
        if each.day == day:
            return each
    raise Refused(
        f"no list is dated {written(day)}; there are {some([written(each.day) for each in issued[::-1]], 12)}"
    )


def issued(snapshot: Snapshot, when: Any, selection: Selection) -> RatingList:
    """Return the list that was published on a date, or the "last" one, as it was issued."""
    publication = publication_of(snapshot, when)
    table = published.as_issued(snapshot.file, publication)
    table = table.with_columns(player_id=snapshot.people.kept[table["player_id"].to_numpy()])
    return _list(snapshot, table, publication.about, Scope(publication.day), selection, publication)


def _list(
    snapshot: Snapshot,
    table: pl.DataFrame,
    facts: dict[str, Any],
    scope: Scope,
    selection: Selection,
    publication: Publication | None,
) -> RatingList:
    rulebook = rulebook_of(snapshot, publication) if publication else snapshot.rulebook
    day, is_published = facts["as_of"], publication is not None
    # Where grades move up, a child's grade and age must be those of one day.
    ages_day = members_day(scope) if snapshot.people.fields.school_year else day
    if is_filtered(selection.filters):
        table = book_list.ranked(filtered(snapshot, rulebook, table, selection.filters, ages_day, members_day(scope)))
    per = None
    if selection.per or each_of(selection.show):
        table, per = with_fields(snapshot, table, selection, ages_day, members_day(scope))
    if per or selection.top is not None:
        table = top_rows(table, selection.top, per)

    @cache
    def worked_out() -> Ratings:
        then = Snapshot(snapshot.file, snapshot.state.at(facts["change"])) if is_published else snapshot
        return Ratings(then.replay(scope))

    names = partial(readable_names, snapshot, table["player"], table["player_id"].to_numpy())
    since = None if facts["since"] is None else date_of(facts["since"])
    title = ": ".join(filter(None, ["" if is_published else snapshot.settings.name, facts["title"]]))
    return RatingList(
        table, rulebook.name, date_of(day), is_published, since, title, facts["notes"], facts["footnotes"],
        len(rulebook.lists) > 1, worked_out, names, per, None if ages_day == day else date_of(ages_day),
    )  # fmt: skip


def rulebook_of(snapshot: Snapshot, publication: Publication) -> Rulebook:
    """Return the rulebook under which a list was issued, or the present one if that is no longer installed."""
    state = snapshot.state
    settings = State(state.version, {"settings": state["settings"]}, {"settings": state.past["settings"]})
    with suppress(Refused):
        return read_settings(settings.at(publication.change)).rulebook()
    return snapshot.rulebook


def under_present_names(snapshot: Snapshot, publication: Publication, rows: pl.DataFrame) -> pl.DataFrame:
    """Return a published list's rows with its first list called what the present rulebook calls its first."""
    then, now = rulebook_of(snapshot, publication).lists[0], snapshot.rulebook.lists[0]
    return rows if then == now else rows.with_columns(pl.col("list").replace(then, now))
