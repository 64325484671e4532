"""A book's `import` and `add`: reports through the pipeline, and what came of them in words."""

import re
from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import replace
from datetime import date
from functools import partial
from typing import Any

import numpy as np
import polars as pl

from ratingbook import formats
from ratingbook.formats import Input
from ratingbook.formats.file_options import FileOptions
from ratingbook.intake import pipeline, resemblance
from ratingbook.intake.dated_values import note_changed_players
from ratingbook.intake.games import Delivery
from ratingbook.intake.remembered import Remembered
from ratingbook.model.game_words import described
from ratingbook.model.names import one_line
from ratingbook.model.problems import Advice, Blank, Choice, Misused, Place, Refused, unplaced
from ratingbook.model.record import IS_PLAYED
from ratingbook.model.report import Report
from ratingbook.model.results import Result, read_result
from ratingbook.model.wording import count, quoted, some
from ratingbook.office.transaction import Transaction
from ratingbook.views.event_lookup import games_of_event

MOST_TYPED_GAMES = 300
_MOST_NOTED = 10  # files
OF_THE_GAME = {
    "result": ("result",),
    "date": ("day", "precision"),
    "time": ("time",),
    "round": ("round",),
    "time_control": ("control",),
    "termination": ("termination",),
    "rated": ("rated", "rated_stated"),
}
OF_THE_EVENT = {
    "event": "name", "section": "section", "event_start": "start", "event_end": "end", "kind": "kind",
    "validated": "validated", "half_k": "half_k", "online": "online", "list_month": "list_month",
}  # fmt: skip
"""The columns that the officer may type, with the columns of the record that they go into."""
_COUNTED = (
    ("added", "game", "added"),
    ("byes", "bye", "added"),
    ("defaults", "defaulted board", "added"),
    ("results", "pending game", "given a result"),
    ("updated", "game", "updated"),
    ("removed", "game", "removed"),
    ("replaced", "game", "replaced"),
    ("fixtures", "fixture", "entered"),
    ("events", "event", "with new details"),
    ("players", "player", "new"),
    ("starts", "starting rating", "set"),
    ("details", "player", "with new details"),
    ("adjustments", "adjustment", "entered"),
)


def import_files(
    transaction: Transaction,
    games: Sequence[Input],
    rosters: Sequence[Input],
    adjustments: Sequence[Input],
    source: str | None,
    replaced_event: str | int | None,
    chosen_rows: Sequence[int] | None = None,
) -> None:
    if not (games or rosters or adjustments):
        others = (Choice(f"Or {what}", {what.split()[-1]: Blank("FILE")}) for what in ("a roster", "adjustments"))
        raise Misused("give a file of results", *others)
    replaced: set[int] = set()
    if replaced_event is not None:
        if not games:
            raise Misused("replacing an event needs the file that takes its place; to withdraw one, void it")
        replaced = _set_aside(transaction, replaced_event)
    remembered = Remembered(transaction.before.state, transaction.reading.of_files)
    of_games = replace(transaction.reading, by_file=partial(remembered.options, chosen=source))
    transaction.reading = replace(transaction.reading, by_file=remembered.options)
    reports = pipeline.load_reports(games, of_games, transaction.findings)
    delivery = Delivery(source, left_out=replaced, chosen=chosen_rows)
    names = pipeline.propose(transaction, reports, rosters, adjustments, delivery)
    remembered.write(transaction.draft, transaction.without_erased_names)
    transaction.findings.notes += remembered.notes[:_MOST_NOTED]
    done, counts = what_was_done(transaction), transaction.counts
    if transaction.is_idle():
        is_held = counts["held"] or transaction.changed_details
        transaction.summary = f"{some(names, 3)} {'has nothing new' if is_held else 'is already in the book'}"
    else:
        transaction.summary = f"import {some(names, 3)}: {done or 'its rows are known games'}"
    _add_notes(transaction)


def _set_aside(transaction: Transaction, event: str | int) -> set[int]:
    """Void an event that a file replaces. Return its games, with any that were void before."""
    _, games = games_of_event(transaction.before, event, with_void=True)
    standing = games.filter(~pl.col("void"))
    transaction.draft.put("games", standing.with_columns(void=True))
    transaction.counts["replaced"] = len(standing)
    return set(games["id"])


def typed_report(rows: Sequence[Mapping[str, Any]]) -> Report:
    """Return what the officer has typed as a report, so that it is read as a file's rows would be."""
    columns = list(dict.fromkeys(name for row in rows for name in row))
    if unknown := [name for name in columns if name not in {"white", "black", *OF_THE_GAME, *OF_THE_EVENT}]:
        raise Misused(f"a game has no {quoted(unknown[0])}; it has {', '.join([*OF_THE_GAME, *OF_THE_EVENT])}")
    (report,) = formats.read_reports(
        pl.DataFrame({name: [one_line(row.get(name, "")) for row in rows] for name in columns}),
        FileOptions(is_typed=True),
    )
    return replace(report, locate=unplaced if len(rows) == 1 else lambda at: [Place("", row + 1, "row") for row in at])


def add_games(
    transaction: Transaction, games: Sequence[tuple[str | int, str | int, str]], fields: Mapping[str, Any]
) -> None:
    if not 0 < len(games) <= MOST_TYPED_GAMES:
        raise Refused(f"enter from 1 to {MOST_TYPED_GAMES} games at a time")
    rows = [_typed_row(*game, fields) for game in games]
    if "date" not in fields and any("date" in row for row in rows):
        transaction.findings.notes.append(
            Advice(f"Dated today, {date.today()}.", Choice("For another day", {"date": Blank("DATE")}))
        )
    if "time_control" in fields:
        transaction.reading = replace(transaction.reading, time_control=None)
    pipeline.propose(transaction, [typed_report(rows)], delivery=Delivery(by_hand=True))
    done, state = finish_typed(transaction), transaction.draft.state
    written = transaction.draft.written("games").to_dicts()
    if transaction.is_idle():
        transaction.summary = "that is in the book already"
        again = Choice("If it was played a second time", {"overlap": "different"})
        transaction.findings.notes.append(
            Advice("The book has a game with this date, event, round, players and result.", again)
        )
    elif len(games) == len(written) == 1:
        what = (
            "add game"
            if transaction.counts["added"]
            else "result of game"
            if transaction.counts["results"]
            else "update game"
        )
        transaction.summary = f"{what} {written[0]['id']}: {described(state, transaction.people(), written[0])}"
    else:
        about = [str(fields[name]) for name in ("date", "event") if fields.get(name)]
        transaction.summary = f"enter {count(len(games), 'result')}: {', '.join([*about, done or 'known already'])}"


def finish_typed(transaction: Transaction) -> str:
    """Complete a proposal of typed games, and return what it does in words."""
    _take_events_controls(transaction)
    _add_notes(transaction)
    return what_was_done(transaction)


def _typed_row(white: str | int, black: str | int, result: str, fields: Mapping[str, Any]) -> dict[str, Any]:
    sides = [f"#{each}" if isinstance(each, int) else one_line(each) for each in (white, black)]
    for name in sides:
        if not re.search(r"[^\W_]", name):
            raise Refused(f"{quoted(name)} is not a name")
    today = {} if read_result(one_line(result)) == Result.PENDING else {"date": date.today()}
    return {"white": sides[0], "black": sides[1], "result": result, **today, **fields}


def _take_events_controls(transaction: Transaction) -> None:
    """Give each typed game with no time control that of its event, if all the event's other games share one."""
    draft = transaction.draft
    lacking = (
        draft.state["games"]
        .slice(len(draft.base["games"]))
        .filter(pl.col("control") == 0, pl.col("event") <= len(draft.base["events"]))
    )
    if lacking.is_empty():
        return
    named = draft.base.rows("events", lacking["event"].unique()).filter(pl.col("name") != "")["id"]
    others = (
        transaction.before.standing.filter(pl.col("event").is_in(named.implode())).select("event", "control").unique()
    )
    shared = others.filter(pl.col("event").is_unique(), pl.col("control") > 0)
    draft.put("games", lacking.drop("control").join(shared, on="event"))


def _pairings_left_open(transaction: Transaction) -> list[str]:
    """Return a note if new results are between players who have an open pairing in another event."""
    draft, people = transaction.draft, transaction.people()
    if not transaction.counts["added"]:
        return []
    stored = draft.state["games"].head(len(draft.base["games"]))
    pending = stored.filter(pl.col("result") == Result.PENDING.value, ~pl.col("void"), ~pl.col("gone"))
    if pending.is_empty():
        return []

    def with_pair(games: pl.DataFrame) -> pl.DataFrame:
        white, black = (people.of_alias[games[side].to_numpy()] for side in ("white", "black"))
        return games.select("id", "event", low=np.minimum(white, black), high=np.maximum(white, black))

    new = with_pair(draft.state["games"].slice(len(stored)).filter(IS_PLAYED))
    pairings = with_pair(pending).unique(["low", "high"], keep="first", maintain_order=True)
    both = new.join(pairings, on=["low", "high"], suffix="_open", maintain_order="left")
    if (both := both.filter(pl.col("event") != pl.col("event_open"))).is_empty():
        return []
    (pairing,) = draft.state.rows("games", both["id_open"].head(1)).to_dicts()
    more = f" The same holds for {count(len(both) - 1, 'other new game')}." * (len(both) > 1)
    return [
        f"The players of game {both['id'][0]} also have game {pairing['id']} "
        f"({described(draft.state, people, pairing)}); if this is its result, undo it, and give that game's event."
        + more
    ]


def what_was_done(transaction: Transaction) -> str:
    draft, counts = transaction.draft, transaction.counts
    counts["players"] = 0 if transaction.is_idle() else len(transaction.new_ids("players"))
    changed = pl.concat([draft.written("players")["id"], draft.written("fields")["player"]]).unique()
    counts["details"] = int((changed <= len(draft.base["players"])).sum())
    counts["events"] = 0 if counts["added"] else int((draft.written("events")["id"] <= len(draft.base["events"])).sum())
    new = draft.state["games"].slice(len(draft.base["games"]))
    unopposed = new["id"].filter((new["white"] == 0) | (new["black"] == 0)).head(counts["added"])
    defaults = int(unopposed.is_in(draft.written("boards")["game"].implode()).sum())
    told = counts + Counter(byes=len(unopposed) - defaults, defaults=defaults) - Counter(added=len(unopposed))
    done = [f"{count(told[key], noun)} {what}" for key, noun, what in _COUNTED if told[key]]
    return ", ".join(done) or (f"{count(counts['printed'], 'printed rating')} kept" if counts["printed"] else "")


def _add_notes(transaction: Transaction) -> None:
    counts, notes, first_new = transaction.counts, transaction.findings.notes, transaction.counts.pop("enrolled")
    counts.pop("rosters", None)
    if counts["held"]:
        note = f"{count(counts['held'], 'row')} changed or removed since this file last came, and left as they were."
        choices = (
            Choice("Apply that", {"update": True}),
            Choice("A row that is listed as changed is a new game", {"overlap": "different"}),
        )
        notes.append(Advice(note, *choices))
    if counts["overruled"]:
        note = f"{count(counts['overruled'], 'row')} voided or corrected in the book, and left so."
        notes.append(Advice(note, Choice("Enter an event afresh", {"replace": Blank("EVENT")})))
    note_changed_players(transaction, notes)
    if transaction.is_idle():
        return
    notes += _pairings_left_open(transaction)
    if counts["known"]:
        notes.append(f"{count(counts['known'], 'row')} already in the book.")
    if len(newcomers := transaction.draft.state["players"]["name"].slice(first_new)):
        if first_new and not transaction.before.settings.issue_ids:  # which lists them with their ids
            shown = [*newcomers.head(10), *range(10, len(newcomers))]
            notes.append(f"{some(shown, 10)} {'is' if len(shown) == 1 else 'are'} new.")
        notes += resemblance.resemblance_notes(transaction.people().register, first_new, in_book=True)
