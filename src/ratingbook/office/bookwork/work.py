"""One change, from the book as it stands to the commit: what every changing method shares."""

import getpass
import sqlite3
from collections.abc import Callable, Mapping
from contextlib import suppress
from dataclasses import replace
from datetime import date
from typing import TypedDict

import numpy as np
import polars as pl

from ratingbook.engine.replay import Replay
from ratingbook.ledger import file as ledger
from ratingbook.ledger.file import BookFile, Entry
from ratingbook.ledger.people import People
from ratingbook.ledger.schema import TABLES, WORD_LISTS
from ratingbook.ledger.snapshot import Snapshot
from ratingbook.ledger.state import Draft
from ratingbook.ledger.store import Held, store_of
from ratingbook.model.dates import Precision, day_number
from ratingbook.model.problems import Findings, Locate, Misused, Place, Refused, Stale
from ratingbook.model.record import NOBODY, Record
from ratingbook.model.results import Result
from ratingbook.model.wording import count, quoted
from ratingbook.views.changes import DIFFERENCES, Change, moves_between
from ratingbook.views.rating_lists import live_ratings, rated


class How(TypedDict, total=False):
    """The keywords of every method that changes the book."""

    dry_run: bool
    reason: str | None
    who: str | None  # for the log; the login name if not given
    expect: int | None  # raise Stale, and write nothing, unless this is still the book's version
    answers: Mapping[str, str | None]  # to doubts, one by one: the player whom a name means, or None for a new one


class _Findings(Findings):
    """Doubts about names that the officer has called new are no longer problems."""

    def __init__(self, new_names: set[str]) -> None:
        super().__init__()
        self.new_names = new_names

    def refuse_if_any(self) -> None:
        self.problems = [each for each in self.problems if not (each.doubt and each.doubt.name in self.new_names)]
        super().refuse_if_any()


class Work:
    """A change in the making: the book `before` it, the `draft` of its rows, and what will be said of it."""

    def __init__(self, held: Held, db: sqlite3.Connection, how: How) -> None:
        self.held, self.db, self.reason, self.answers = held, db, how.get("reason") or "", how.get("answers", {})
        self.before = held.snapshot
        self.draft = Draft(self.before.state)
        self.findings = _Findings({name for name, player in self.answers.items() if player is None})
        self.summary = ""
        self.undoes: int | None = None
        self.idle_if_only_names = False
        """An import that adds only spellings of names has nothing worth a change."""
        self.counts: dict[str, int] = {}
        self.differences: list[pl.DataFrame] = []
        self.origins: dict[str, tuple[range, Locate]] = {}
        """By table: the ids that are new, and where in the files each came from."""
        self._now: Snapshot | None = None

    def now(self) -> Snapshot:
        if self._now is None or self._now.state is not self.draft.state:
            self._now = Snapshot(self.before.file, self.draft.state)
        return self._now

    def people(self) -> People:
        state, people = self.draft.state, self.before.people
        unchanged = all(state[table] is people.state[table] for table in ("players", "aliases"))
        return people if unchanged else People(state)

    def new_games(self) -> range:
        return range(len(self.draft.base["games"]) + 1, len(self.draft.state["games"]) + 1)

    def written(self) -> dict[str, int]:
        return {table: size for table in TABLES if (size := len(self.draft.written(table)))}

    def is_idle(self) -> bool:
        tables = set(self.written()) - set(WORD_LISTS)
        if self.idle_if_only_names and tables <= {"players", "aliases"}:
            return not any((self.draft.written(table)["id"] <= len(self.draft.base[table])).any() for table in tables)
        return not tables


def change(book: BookFile, kind: str, how: How, act: Callable[[Work], None]) -> Change:
    """Run `act` on a draft, rate the result, and commit it unless this is a dry run or the rules refuse it."""
    if unknown := set(how) - set(How.__annotations__):
        raise Misused(f"{kind} has no option {', '.join(sorted(unknown))}")
    store, dry_run = store_of(book.path), how.get("dry_run", False)
    with book.reading() if dry_run else book.writing() as db:
        store.warm_up(db)
        held = store.latest(book, db)
        if how.get("expect") not in (None, held.head.version):
            raise book.refusal("the book has changed since that preview, so nothing was written; look again", Stale)
        work = Work(held, db, how)
        act(work)
        work.findings.refuse_if_any()
        idle, after = work.is_idle(), work.now()
        table = earlier = _earlier_ratings(held)
        if not idle:
            table, facts = rated(after, Replay(_to_be_judged(work, after), after.rulebook))
            work.findings.notes += [*facts["warnings"], *_dated_ahead(work)]
        moves = moves_between(earlier, table, _named_players(work, after))
        if write := not (idle or dry_run):
            entry = Entry(how.get("who") or login_name(), kind, work.summary, work.reason, work.undoes)
            head = ledger.append(db, work.draft, entry)
    if write:
        new = store.hold(Held(head, after, held.uncached + sum(work.written().values())))
        store.keep_ratings(new, table, facts)
    return Change(
        head.version if write else None,
        held.head.version,
        work.summary,
        not idle,
        moves,
        work.findings.notes,
        pl.concat([pl.DataFrame(schema=DIFFERENCES), *work.differences]),
        work.counts,
        work.new_games(),
    )


_FIGURES = pl.Schema(
    {"player_id": pl.Int32(), "list": pl.String(), "player": pl.String(), "rating": pl.Int32(), "exact": pl.Float64(),
     "games": pl.Int32(), "change": pl.Int32()}
)  # fmt: skip


def _earlier_ratings(held: Held) -> pl.DataFrame:
    """Empty if a later version's rules refuse what is in the book, which must not stop the change that mends it."""
    with suppress(Refused):
        return live_ratings(held).frames["table"]
    return pl.DataFrame(schema=_FIGURES)


def _dated_ahead(work: Work) -> list[str]:
    """Most likely a slip in the year."""
    games = work.draft.written("games")
    exact = (games["precision"] == Precision.DAY.value) & (games["result"] <= Result.WHITE_WINS.value)
    ahead = games["id"].filter(exact & (games["day"] > day_number(date.today()) + 1) & ~games["void"] & ~games["gone"])
    return [f"{count(len(ahead), 'played game')} dated in the future, such as game {ahead[0]}."] if len(ahead) else []


def login_name() -> str:
    with suppress(OSError, KeyError):
        return getpass.getuser()
    return "unknown"


def _to_be_judged(work: Work, after: Snapshot) -> Record:
    """The record after the change, with problems placed in the files, and the matches that it enters not cleared."""
    record = after.record
    white, black = (record.games[side].to_numpy() for side in ("white", "black"))

    def placed(table: str, places: list[Place]) -> list[Place]:
        ids, locate = work.origins.get(table, (range(0), record.locate))
        new = [at for at, place in enumerate(places) if place.line in ids]
        found = dict(zip(new, locate([(places[at].line or 0) - ids.start for at in new]) if new else (), strict=True))
        return [found.get(at, place) for at, place in enumerate(places)]

    judged = replace(record, locate=lambda rows: placed("games", record.locate(rows)))
    places = placed("adjustments", [each.place for each in record.adjustments])
    judged.adjustments = [each._replace(place=place) for each, place in zip(record.adjustments, places, strict=True)]
    work.findings.at_rows(
        np.flatnonzero((white == black) & (white != NOBODY)),
        judged.locate,
        lambda row: f"{quoted(record.name(white[row]))} would be on both sides; correct or void the game first",
    )
    work.findings.refuse_if_any()
    if record.events["match"].any() and work.undoes is None:
        entered = np.isin(after.game_ids, _newly_played(work))
        unsettled = np.zeros(len(record.events), dtype=np.bool_)
        unsettled[record.games["event"].to_numpy()[entered]] = True
        judged.events = record.events.with_columns(cleared=~unsettled)
    return judged


def _newly_played(work: Work) -> pl.Series:
    """Another result does not reopen a match's eligibility; a first result, another player or another event does."""
    games, base = work.draft.written("games"), work.draft.base
    is_new = games["id"] > len(base["games"])
    now = games.filter(~is_new)
    was = base.rows("games", now["id"])
    moved = pl.select(
        pl.any_horizontal(now[name] != was[name] for name in ("white", "black", "heading", "rated", "void"))
    )
    reopened = moved.to_series() | (was["result"] > Result.WHITE_WINS.value)
    return pl.concat([games["id"].filter(is_new), now["id"].filter(reopened)])


def _named_players(work: Work, after: Snapshot) -> pl.Series:
    """Those in the rows that the change wrote, before it or after."""
    named = np.zeros(len(after.people.kept), dtype=np.bool_)
    named[:] = len(work.draft.written("settings")) > 0
    for table, columns in (
        ("games", ("white", "black")),
        ("starts", ("player",)),
        ("adjustments", ("player",)),
        ("players", ("id", "merged_into")),
    ):
        now, base = work.draft.written(table), work.draft.base
        for rows in (now, base.rows(table, now["id"].filter(now["id"] <= len(base[table])))):
            for column in columns:
                ids = rows[column].drop_nulls().to_numpy()
                named[after.people.of_alias[ids] if table == "games" else ids] = True
    named[after.people.kept[named]] = True
    return pl.Series(np.flatnonzero(named), dtype=pl.Int32)
