"""One change to a book, from the book as it stands to the commit: what every changing method shares."""

import getpass
import sqlite3
from collections.abc import Callable, Mapping
from contextlib import suppress
from typing import Any, TypedDict

import numpy as np
import polars as pl

from ratingbook.engine.replay import Replay, Scope
from ratingbook.engine.starts import own_lists
from ratingbook.intake.options import Reading
from ratingbook.intake.pipeline import placed_record
from ratingbook.intake.proposal import Proposal, Purpose
from ratingbook.ledger import file as ledger
from ratingbook.ledger.file import BookFile, LogEntry
from ratingbook.ledger.settings import read_settings
from ratingbook.ledger.snapshot import Snapshot
from ratingbook.ledger.store import LoadedBook, store_of
from ratingbook.model.dates import LONG_AGO, today
from ratingbook.model.erased import refuse_new_details
from ratingbook.model.problems import Choice, Misused, Place, Refused, Stale
from ratingbook.model.record import NOBODY, Record
from ratingbook.model.results import Result
from ratingbook.model.state import State
from ratingbook.model.wording import quoted
from ratingbook.office.issued_ids import issue_ids
from ratingbook.views.changed_players import CHANGED_DETAILS, newcomers
from ratingbook.views.changes import DIFFERENCES, Change, moves_between
from ratingbook.views.rating_lists import live_ratings, rated

_COUNTS = ("added", "results", "updated", "removed", "known", "held", "overruled")
_FIGURES = pl.Schema(
    {"player_id": pl.Int32(), "list": pl.String(), "player": pl.String(), "rating": pl.Int32(), "exact": pl.Float64(),
     "games": pl.Int32(), "change": pl.Int32()}
)  # fmt: skip


class How(TypedDict, total=False):
    """The keywords of every method that changes the book."""

    dry_run: bool
    reason: str | None
    who: str | None  # for the log; the login name if not given
    expect: int | str | None  # raise Stale, and write nothing, unless this is still the book's version or token
    answers: Mapping[str, str | None]  # to single questions: for a problem's `subject`, a choice's `alone`
    first_ratings: Mapping[str, str | float]  # by name, for players who have none under rules that need one


class Transaction(Proposal):
    """A proposed change to a book."""

    before: Snapshot

    def __init__(self, loaded: LoadedBook, db: sqlite3.Connection, how: How, given: Mapping[str, Any]) -> None:
        """`given` are reading options, which take the place of those that the book keeps."""
        kept = dict(loaded.snapshot.settings.reading)
        if "day_first" in given or "month_first" in given:
            kept |= {"day_first": False, "month_first": False}
        super().__init__(
            loaded.snapshot, Reading(**{**kept, **given, "answers": how.get("answers") or {}}), Purpose.KEEP
        )
        self.loaded, self.db, self.reason = loaded, db, how.get("reason") or ""
        self.undoes: int | None = None
        self.listed = self.pairings = pl.DataFrame()

    def prepare(self, state: State) -> Snapshot:
        return Snapshot(self.before.file, state)

    def now(self) -> Snapshot:
        return super().now()  # type: ignore[return-value]

    def ratings(self) -> pl.DataFrame:
        # If a later version's rules refuse what is in the book, that must not stop the change that mends it.
        with suppress(Refused):
            return live_ratings(self.loaded).frames["table"]
        return pl.DataFrame(schema=_FIGURES)


def change(
    book: BookFile, kind: str, how: How, act: Callable[[Transaction], None], reading: Mapping[str, Any] | None = None
) -> Change:
    """Run `act` on a transaction, rate the result, and commit it unless this is a dry run or the rules refuse it."""
    if unknown := set(how) - set(How.__annotations__):
        raise Misused(f"{kind} has no option {', '.join(sorted(unknown))}")
    store, dry_run = store_of(book.path), how.get("dry_run", False)
    with book.reading() if dry_run else book.writing() as db:
        store.warm_up(db)
        # Other settings may be the very cure for a rulebook that is missing.
        loaded = (store.latest_even_without_rules if kind == "settings" else store.latest)(book, db)
        if how.get("expect") not in (None, loaded.head.version, loaded.head.token):
            raise book.refusal("the book has changed since that preview, so nothing was written; look again", Stale)
        transaction = Transaction(loaded, db, how, reading or {})
        act(transaction)
        if first_ratings := how.get("first_ratings"):
            from ratingbook.office.members import give_first_ratings

            give_first_ratings(transaction, first_ratings)
        refuse_new_details(transaction.draft, loaded.snapshot.people.erased)
        idle = transaction.is_idle()
        table = earlier = transaction.ratings()
        if not idle:
            if first_id := read_settings(transaction.draft.state).issue_ids:
                issue_ids(transaction, first_id)
            _keep_prizes_with_their_games(transaction)
        transaction.findings.refuse_if_any()
        after = transaction.now()
        if not idle:
            record = _to_be_judged(transaction, after)
            table, facts = rated(after, Replay(record, after.rulebook))
            # An adjustment that waits for its day must not make the book unratable when the day comes.
            if (last := max((each.day for each in record.adjustments), default=LONG_AGO)) > today():
                Replay(record, after.rulebook, Scope(max(last, facts["as_of"])))
            transaction.findings.notes += facts["warnings"]
        if after.rulebook.lists != transaction.rulebook.lists:
            earlier = earlier.with_columns(pl.col("list").replace(own_lists(after.rulebook)))
        moves = moves_between(earlier, table, _named_players(transaction, after))
        if write := not (idle or dry_run):
            entry = LogEntry(
                how.get("who") or login_name(), kind, transaction.summary, transaction.reason, transaction.undoes
            )
            head = ledger.append(db, transaction.draft, entry)
    if write:
        new = store.hold(LoadedBook(head, after, loaded.uncached + sum(transaction.written().values())))
        store.keep_ratings(new, table, facts)
    return Change(
        head.version if write else None,
        loaded.head.version,
        transaction.summary,
        not idle,
        moves,
        transaction.findings.notes,
        pl.DataFrame(transaction.differences, DIFFERENCES, orient="row"),
        dict.fromkeys(_COUNTS if kind in ("import", "add") else (), 0) | transaction.counts,
        transaction.new_ids("games"),
        transaction.listed,
        transaction.pairings,
        loaded.head.token,
        newcomers=newcomers(after.people, range(0) if idle else transaction.new_ids("players")),
        changed_details=pl.concat([CHANGED_DETAILS.to_frame(), *transaction.changed_details]),
        issues_ids=bool(after.settings.issue_ids),
    )


def login_name() -> str:
    with suppress(OSError, KeyError):
        return getpass.getuser()
    return "unknown"


def _keep_prizes_with_their_games(transaction: Transaction) -> None:
    """Move a prize whose winner's games this change has put in another event. Refuse to leave one with no games."""
    draft = transaction.draft
    prizes = draft.state.live("adjustments").filter(~pl.col("void"), kind="prize")
    if prizes.is_empty() or "prize" not in transaction.now().rulebook.adjustment_kinds:
        return
    from ratingbook.intake.adjustments import events_of

    now, games = transaction.now(), draft.written("games").filter(~pl.col("void"), ~pl.col("gone"))
    prizes = prizes.with_columns(person=now.people.kept[prizes["player"].to_numpy()])
    played = events_of(now, set(prizes["person"]))
    for prize in prizes.join(played, left_on=["event", "person"], right_on=["event", "player"], how="anti").to_dicts():
        is_theirs = [now.people.of_alias[games[side].to_numpy()] == prize["person"] for side in ("white", "black")]
        if len(events := games["event"].filter(is_theirs[0] | is_theirs[1]).unique()) == 1:
            draft.put("adjustments", pl.DataFrame([prize | {"event": events[0]}], prizes.schema))
        else:
            message = f"{now.people.name(prize['person'])} would have no game in the event of this prize"
            withdraw = Choice("First withdraw the prize", {"adjustment": prize["id"]})
            transaction.findings.problem(
                message, Place("", prize["id"], "adjustment"), withdraw, code="prize-without-games"
            )


def _to_be_judged(transaction: Transaction, after: Snapshot) -> Record:
    """Return the record after the change, in which the matches that it enters or alters are not cleared."""
    record = placed_record(transaction)
    white, black = (record.games[side].to_numpy() for side in ("white", "black"))
    transaction.findings.at_rows(
        np.flatnonzero((white == black) & (white != NOBODY)),
        record.locate,
        lambda row: f"{quoted(record.name(white[row]))} would be on both sides; correct or void the game first",
        code="on-both-sides",
    )
    transaction.findings.refuse_if_any()
    if record.events["match"].any() and transaction.undoes is None:
        unsettled = np.full(len(record.events), after.rulebook.name != transaction.rulebook.name)
        numbers = after.event_numbers[_reopened_events(transaction)]
        unsettled[numbers[numbers != NOBODY]] = True
        record.events = record.events.with_columns(cleared=~unsettled)
    return record


def _reopened_events(transaction: Transaction) -> pl.Series:
    """Another result does not reopen a match's eligibility. A first result, or another player, event or kind, does."""
    found = []
    for table, columns in (("games", ("white", "black", "event", "rated", "void")), ("events", ("kind", "validated"))):
        rows, base = transaction.draft.written(table), transaction.draft.base
        is_new = rows["id"] > len(base[table])
        now = rows.filter(~is_new)
        was = base.rows(table, now["id"])
        reopened = pl.select(pl.any_horizontal(now[name].ne_missing(was[name]) for name in columns)).to_series()
        if table == "games":
            reopened = (reopened | (was["result"] > Result.WHITE_WINS.value)) & ~now["void"]
        column = "event" if table == "games" else "id"
        found += [rows[column].filter(is_new), now[column].filter(reopened)]
    return pl.concat(found)


def _named_players(transaction: Transaction, after: Snapshot) -> pl.Series:
    """Return the players in the rows that the change wrote, before it or after, and in the events that it revised."""
    draft, people = transaction.draft, after.people
    named = np.full(len(people.kept), len(draft.written("settings")) > 0)
    for table, columns in (
        ("games", ("white", "black")),
        ("starts", ("player",)),
        ("entrants", ("player",)),
        ("adjustments", ("player",)),
        ("players", ("id", "merged_into")),
    ):
        now = draft.written(table)
        for rows in (now, draft.base.rows(table, now["id"].filter(now["id"] <= len(draft.base[table])))):
            for column in columns:
                ids = rows[column].drop_nulls().to_numpy()
                named[people.of_alias[ids] if table == "games" else ids] = True
    revised = draft.written("events").filter(pl.col("id") <= len(draft.base["events"]))["id"]
    for side in (
        after.standing.filter(pl.col("event").is_in(revised.implode())).select("white", "black") if len(revised) else ()
    ):
        named[people.of_alias[side.to_numpy()]] = True
    named[people.kept[named]] = True
    return pl.Series(np.flatnonzero(named), dtype=pl.Int32)
