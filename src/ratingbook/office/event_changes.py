"""What the officer does to a whole event: correcting it, splitting it, and joining two."""

import json
from collections.abc import Mapping, Sequence
from typing import Any

import polars as pl

from ratingbook.intake.events import add_events, follow_event_ends
from ratingbook.intake.known_events import with_listed
from ratingbook.intake.reported import revise
from ratingbook.model import dates
from ratingbook.model.problems import Misused, Refused
from ratingbook.model.state import State
from ratingbook.model.tables import EVENT_DETAILS, GAME_COLUMNS, TABLES
from ratingbook.model.titles import other_titles
from ratingbook.model.wording import count, some
from ratingbook.office.corrections import event_values, read_typed
from ratingbook.office.importing import OF_THE_EVENT, OF_THE_GAME
from ratingbook.office.transaction import Transaction
from ratingbook.office.withdrawals import move_withdrawals
from ratingbook.views.changes import old_and_new, value_words
from ratingbook.views.event_lookup import event_words, games_of_event, one_event

Row = dict[str, Any]


def correct_event(transaction: Transaction, event: str | int, fields: Mapping[str, Any]) -> None:
    """Give an event, or all the sections of one, another name, date, time control or kind."""
    if not fields or set(fields) & {"result", "round", "termination", "time"}:
        raise Misused("of a whole event, correct its name, section, date, time control, kind, or whether it is rated")
    draft, before = transaction.draft, transaction.before
    title, was = games_of_event(before, event)
    typed, heading = read_typed(transaction, fields)
    if "date" in fields and typed["day"] == dates.NO_DAY:
        raise Refused("an event needs a date")
    games = was.with_columns(
        **{name: pl.lit(typed[name], GAME_COLUMNS[name]) for field in fields for name in OF_THE_GAME.get(field, ())}
    )
    if not games.equals(was):
        revise(draft, games.with_columns(corrected=True))
    for row in draft.state.rows("events", was["event"].unique()).to_dicts():
        values = {name: heading[name] for field, name in OF_THE_EVENT.items() if field in fields}
        values = {
            name: typed["day"] for name in ("start", "end") if "date" in fields and row[name] is not None
        } | values
        values |= {"control": typed["control"]} if "time_control" in fields else {}
        if changed := [name for name, value in values.items() if value != row[name]]:
            values["corrected_columns"] = with_listed(row["corrected_columns"], *changed)
            if {"name", "section"} & set(changed):
                values["other_titles"] = with_listed(row["other_titles"], row["title"])
            _put(transaction, row | values)
    if "event_end" in fields:
        follow_event_ends(transaction, set(was["event"]))
    told = old_and_new(_values(draft.base, was, fields), _values(draft.state, games, fields)) or "the same values"
    transaction.summary = (
        f"{title} is so already" if transaction.is_idle() else f"correct {title}, {count(len(games), 'game')}: {told}"
    )


def _values(state: State, games: pl.DataFrame, fields: Mapping[str, Any]) -> dict[str, object]:
    """Return what these games and their events hold for the typed columns. Of several values, a few are named."""
    controls = state.rows("controls", games["control"].filter(games["control"] > 0).unique())["text"]
    found: dict[str, list[object]] = {
        "date": [dates.written(day) for day in games["day"].unique().sort()],
        "time_control": controls.sort().to_list(),
        "rated": games["rated"].unique().sort().to_list(),
    }
    values = {name.replace("_", " "): each for name, each in found.items() if name in fields}
    for event in state.rows("events", games["event"].unique().sort()).iter_rows(named=True):
        for label, value in event_values(event, (name for name in fields if name in OF_THE_EVENT)).items():
            values.setdefault(label, []).append(value)
    return {label: some(list(dict.fromkeys(map(value_words, each))), 3, " or ") for label, each in values.items()}


def split(transaction: Transaction, event: str | int, day: int) -> None:
    """Make the event's games from this day on, and its pairings with no date, an event of their own."""
    draft = transaction.draft
    row, title = _one_section(transaction, event)
    games = draft.state.live("games").filter(event=row["id"])
    standing, is_later = games.filter(~pl.col("void")), pl.col("day") >= day
    if len(standing.filter(is_later)) in (0, len(standing)):
        side = "before" if len(standing.filter(is_later)) else "from"
        raise Refused(
            f"{title} has no game {side} {dates.written(day)}, so there is nothing to split", code="nothing-to-split"
        )
    row["corrected_columns"] = with_listed(row["corrected_columns"], "start", "end")
    start = None if row["start"] is None else day
    (new,) = add_events(transaction, pl.DataFrame([row | {"start": start}], TABLES["events"]))
    _put(transaction, row | {"end": None if row["end"] is None else standing.filter(~is_later)["day"].max()})
    _move(transaction, games.filter(is_later), int(new), row["crosstable"])
    draft.put("fixtures", draft.state.live("fixtures").filter(is_later, event=row["id"]).with_columns(event=int(new)))
    move_withdrawals(draft, row["id"], int(new), day)
    public_id = transaction.counts["event_id"] = draft.state["events"]["public_id"][-1]
    moved = count(len(standing.filter(is_later)), "game")
    transaction.summary = f"split {title}: {moved} from {dates.written(day)} on are now event #{public_id}"


def join(transaction: Transaction, event: str | int, others: Sequence[str | int]) -> None:
    """Move the games, entrants and prizes of the other events into this one, which keeps its id and name."""
    draft, (kept, title), titles = transaction.draft, _one_section(transaction, event), []
    if not others:
        raise Misused("name the event to join to it")
    for other, other_title in {
        row["id"]: (row, words) for row, words in (_one_section(transaction, each) for each in others)
    }.values():
        if other["id"] == kept["id"]:
            raise Refused(f"those are one event already, {title}")
        for name in EVENT_DETAILS:
            given = [each[name] for each in (kept, other) if each[name] is not None]
            is_unlike = bool(kept[name]) != bool(other[name]) if name == "online" else len(set(given)) > 1
            if is_unlike and name not in ("start", "end"):
                raise Refused(
                    f"{title} and {other_title} differ in {name}; correct one of them first", code="unlike-events"
                )
            kept[name] = (min if name == "start" else max)(given, default=None)
        kept["other_titles"] = with_listed(kept["other_titles"], other["title"], *other_titles(other["other_titles"]))
        kept["scheduled"] = kept["scheduled"] or other["scheduled"]
        if other["options"]:
            kept["options"] = json.dumps(json.loads(other["options"]) | json.loads(kept["options"] or "{}"))
        _put(transaction, other | {"joined_into": kept["id"]})
        _move(transaction, draft.state.live("games").filter(event=other["id"]), kept["id"], other["crosstable"])
        for table in ("entrants", "adjustments", "fixtures"):
            draft.put(table, draft.state.live(table).filter(event=other["id"]).with_columns(event=kept["id"]))
        titles.append(other_title)
    if json.loads(kept["other_titles"]) == [kept["title"]]:
        kept["other_titles"] = None
    _put(transaction, kept)
    transaction.summary = f"join {some(titles, 3)} to {title}"


def _one_section(transaction: Transaction, event: str | int) -> tuple[Row, str]:
    """Return an event's row as it is stored, and the event in words."""
    before = transaction.before
    (number,) = one_event(before, event, with_sections=False)
    row = before.state["events"].row(before.events["id"][number] - 1, named=True)
    return row, f"{event_words(before, [number])} (#{row['public_id']})"


def _move(transaction: Transaction, games: pl.DataFrame, event: int, of_crosstable: bool) -> None:
    # A crosstable that comes again gathers its games, unless the officer has corrected them.
    transaction.draft.put("games", games.with_columns(event=event, corrected=pl.col("corrected") | of_crosstable))


def _put(transaction: Transaction, row: Row) -> None:
    transaction.draft.put("events", pl.DataFrame([row], TABLES["events"]))
