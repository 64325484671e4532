"""An adjustment that the officer enters by hand."""

import polars as pl

from ratingbook.intake.adjustments import PrizeEvents, adjustment_words, completed
from ratingbook.intake.cells import LONGEST_TEXT, read_number
from ratingbook.model.names import one_line
from ratingbook.model.problems import Blank, Choice, Misused, Refused, unplaced
from ratingbook.model.tables import TABLES
from ratingbook.model.wording import quoted
from ratingbook.office.transaction import Transaction

_LARGEST_PRIZE = 10**9


def adjust(
    transaction: Transaction,
    who: str | int,
    kind: str,
    value: object,
    day: int,
    on: str | None,
    event: str | None,
    amount: float | str | None,
) -> None:
    before, rulebook = transaction.before, transaction.rulebook
    player = int(before.player_ids[before.number(who)])
    if not transaction.reason.strip():
        raise Misused(
            "an adjustment needs a reason", Choice("For the log and the player's working", {"reason": Blank("TEXT")})
        )
    if len(transaction.reason.encode(errors="replace")) > LONGEST_TEXT:
        raise Refused(f"the reason is longer than {LONGEST_TEXT:,} bytes")
    if (on := (on or rulebook.lists[0]).lower()) not in rulebook.lists:
        raise Refused(f"list {quoted(on)} is not one of this rulebook's: {', '.join(rulebook.lists)}")
    row = {
        "day": day,
        "player": player,
        "kind": kind.lower(),
        "list": on,
        "reason": one_line(transaction.reason),
        "source": 0,
    }
    text = "" if value is None or str(value).lower() == "none" else one_line(value)
    events = PrizeEvents(before, [player] * (row["kind"] == "prize"), [event or ""])
    dollars = read_number(amount or "") if amount is None or isinstance(amount, str) else amount
    if dollars is None or dollars < 0 or dollars > _LARGEST_PRIZE:
        raise Refused(f"the amount {quoted(str(amount))} is not a sum of dollars, such as 1010 or $1,010")
    row = completed(row, text, event or "", dollars, events, rulebook)
    (new,) = transaction.draft.add("adjustments", pl.DataFrame([row], TABLES["adjustments"]))
    transaction.origins["adjustments"] = range(new, new + 1), unplaced
    transaction.summary = f"adjust {adjustment_words(row, before.state, before.people)}"
    transaction.counts["adjustment_id"] = int(new)
