"""Adjustments, by hand or from a file."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from datetime import date
from typing import Any

import numpy as np
import polars as pl

from ratingbook import formats
from ratingbook.formats import Input, layouts
from ratingbook.intake import adjustments
from ratingbook.intake.assembly import load
from ratingbook.intake.cells import LONGEST_TEXT
from ratingbook.intake.options import Reading
from ratingbook.intake.prize_events import PrizeEvents
from ratingbook.ledger.rows import one_line
from ratingbook.ledger.schema import TABLES
from ratingbook.model import dates
from ratingbook.model.problems import Misused, Refused
from ratingbook.model.record import NOBODY, Adjustment, Record
from ratingbook.model.wording import number, quoted
from ratingbook.office.bookwork import forms
from ratingbook.office.bookwork.naming import unplaced
from ratingbook.office.bookwork.work import Work
from ratingbook.views.changes import DIFFERENCES


def _stored(each: Adjustment, record: Record, player: int, source: int) -> dict[str, Any]:
    event = "" if each.event is None else record.event_title(each.event)
    amount = each.amount if each.kind == "prize" else 0.0
    facts = {"player": player, "event": event, "amount": amount, "source": source, "void": False, "gone": False}
    return each._asdict() | facts


_ADJUSTMENT = pl.Schema({name: kind for name, kind in TABLES["adjustments"].items() if name not in ("id", "change")})


def adjustment_words(row: Mapping[str, Any], name: str) -> str:
    value = row["title"] if row["kind"] == "title" else "" if row["value"] is None else number(row["value"])
    return f"{name}: {row['kind']} {value or 'lifted'} on {dates.written(row['day'])}"


def adjust(
    work: Work,
    who: str | int,
    kind: str,
    value: object,
    day: int,
    on: str | None,
    event: str | None,
    amount: float | None,
) -> None:
    before, rulebook = work.before, work.before.rulebook
    player = before.people.find(who)
    if before.numbers[player] == NOBODY:
        before.number(player)  # refuses
    if not work.reason.strip():
        raise Misused("an adjustment needs --reason, which the log and the player's working will show")
    if len(work.reason.encode(errors="replace")) > LONGEST_TEXT:
        raise Refused(f"the reason is longer than {LONGEST_TEXT:,} bytes")
    if (on := (on or rulebook.lists[0]).lower()) not in rulebook.lists:
        raise Refused(f"list {quoted(on)} is not one of this rulebook's: {', '.join(rulebook.lists)}")
    each = Adjustment(day, int(before.numbers[player]), kind.lower(), on, reason=one_line(work.reason))
    text = "" if value is None or str(value).lower() == "none" else one_line(value)
    events = PrizeEvents(before.record, [each.player], [event or ""])
    each = adjustments.completed(each, text, event or "", np.nan if amount is None else amount, events, rulebook)
    row = _stored(each, before.record, player, 0)
    (new,) = work.draft.add("adjustments", pl.DataFrame([row], _ADJUSTMENT))
    work.origins["adjustments"] = range(new, new + 1), unplaced
    work.summary = f"adjust {adjustment_words(row, before.people.name(player))}"
    work.counts["adjustment_id"] = int(new)


def today() -> int:
    return dates.day_number(date.today())


def import_adjustments(work: Work, files: Sequence[Input], reading: Reading, update: bool) -> list[str]:
    """A row that is in the book, void or not, is passed over. One that its file has changed or lost needs --update."""
    tables = load(files, lambda given: formats.read_tables(given, layouts.ADJUSTMENTS), work.findings)
    work.findings.refuse_if_any()
    now, draft = work.now(), work.draft
    people, places, first = now.people, [], len(draft.state["adjustments"]) + 1
    entered = held = 0

    def key(row: Mapping[str, Any], *more: str) -> tuple[Any, ...]:
        return people.kept[row["player"]], *(row[name] for name in ("day", "kind", "list", "event", *more))

    for table in tables:
        name = forms.file_name(table.source)
        source = int(draft.numbered("sources", pl.DataFrame({"name": [f"adjustments: {name}"]}))[0])
        known: defaultdict[tuple[Any, ...], list[dict[str, Any]]] = defaultdict(list)
        for row in draft.state.live("adjustments").sort(pl.col("source") != source, "id").to_dicts():
            known[key(row, "value", "title", "amount")].append(row)
        fresh = []
        for each in adjustments.read_adjustments([table], now.record, now.rulebook, reading, work.findings):
            row = _stored(each, now.record, int(now.player_ids[each.player]), source)
            if twins := known[key(row, "value", "title", "amount")]:
                twins.pop(0)
            else:
                fresh.append(row)
        lost = [row for rows in known.values() for row in rows if row["source"] == source and not row["void"]]
        edited = {key(row): row for row in fresh}
        shown = []
        for row in lost:
            new = edited.pop(key(row), None)
            if new and not update:
                fresh.remove(new)
            was, words = (adjustment_words(each, people.name(each["player"])) for each in (row, new or row))
            shown.append((None, name, was, words if new else "removed", "applied" if update else "needs --update"))
        if update:
            draft.put("adjustments", pl.DataFrame(lost, TABLES["adjustments"]).with_columns(gone=True))
        work.differences.append(pl.DataFrame(shown, DIFFERENCES, orient="row"))
        draft.add("adjustments", pl.DataFrame(fresh, _ADJUSTMENT))
        places += [row["place"] for row in fresh]
        entered, held = entered + len(fresh), held + (0 if update else len(lost))
    work.origins["adjustments"] = range(first, first + len(places)), lambda rows: [places[row] for row in rows]
    work.counts |= {"adjustments": entered, "held": work.counts.get("held", 0) + held}
    return [forms.file_name(table.source) for table in tables]
