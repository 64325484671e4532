"""Publishing a rating list."""

import polars as pl

from ratingbook.engine.replay import Scope
from ratingbook.ledger import published
from ratingbook.model.dates import today, written
from ratingbook.model.problems import Refused
from ratingbook.model.wording import count
from ratingbook.office.transaction import Transaction
from ratingbook.views import book_list
from ratingbook.views.members import Members
from ratingbook.views.private_cells import private_cells, private_changes
from ratingbook.views.rating_lists import rated, with_change_since_list

_FURTHEST_AHEAD = 62  # days; a list may be issued before its closing day


def publish(transaction: Transaction, day: int) -> None:
    snapshot = transaction.before
    if any(each.day == day for each in snapshot.publications):
        raise Refused(f"a list of {written(day)} is published already, and never changes; publish one of a later date")
    if day > today() + _FURTHEST_AHEAD:
        raise Refused(f"{written(day)} is too far ahead for a list; look at the year")
    replay = snapshot.replay(Scope(day))
    table, facts = rated(snapshot, replay)
    table = Members.on(snapshot, day).listed(table, table["player_id"].to_numpy())
    listed = book_list.ranked(table.filter(snapshot.rulebook.listed()))
    if listed.is_empty():
        raise Refused(f"nobody meets the conditions for a list of {written(day)}")
    listed, since = with_change_since_list(snapshot, listed, day)
    private = private_cells(replay, listed["list"], snapshot.numbers[listed["player_id"].to_numpy()])
    private = private._replace(change=private_changes(snapshot, listed, since))
    about = {
        "as_of": day,
        "since": since,
        "title": ": ".join(filter(None, [snapshot.settings.name, facts["title"]])),
        "notes": facts["departures"],
        "footnotes": facts["footnotes"],
        "private": private._asdict(),  # so that no later edit of a player can make these cells public
    }
    published.issue(transaction.draft, day, listed, about)
    transaction.summary = f"publish the list of {written(day)}, with {count(len(listed), 'rating')}"
    transaction.listed = listed.sort(pl.col("list").cast(pl.Enum(snapshot.rulebook.lists)), "rank", "player")
    transaction.counts["listed"] = len(listed)
    if left_off := len(table) - len(listed):
        transaction.findings.notes.append(
            f"{count(left_off, 'row')} left off, for not meeting the rules' conditions for a list."
        )
