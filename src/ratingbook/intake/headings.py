"""What rows say of their event. Each distinct saying is a heading; `editions` cuts headings into events."""

import re

import numpy as np
import polars as pl

from ratingbook.intake.cells import Cells, tidied
from ratingbook.model import dates
from ratingbook.model.arrays import Ints, group
from ratingbook.model.dates import NO_DAY, Precision

_OF_THE_EVENT = (
    "event",
    "section",
    "label",
    "event_start",
    "event_end",
    "kind",
    "validated",
    "half_k",
    "online",
    "list_month",
    "whole_event",
)


def read_headings(cells: Cells, day: Ints, precision: Ints) -> tuple[pl.DataFrame, Ints, Ints, Ints]:
    """The headings, and each row's heading, day and precision: an event's end dates its games that have no day."""
    heading, first = group(*(cells.column(name).codes for name in _OF_THE_EVENT if name == "event" or cells.has(name)))

    def flag(name: str, blank: bool) -> pl.Series:
        return pl.Series(cells.flag(name, blank)[first] if cells.has(name) else np.full(len(first), blank))

    def when(name: str) -> pl.Series:
        if not cells.has(name):
            return pl.Series(dtype=pl.Int32).extend_constant(None, len(first))
        return pl.Series(cells.days(name)[0][first]).replace([NO_DAY, dates.LONG_AGO], None)

    def text(name: str) -> pl.Series:
        if not cells.has(name):
            return pl.repeat("", len(first), eager=True)
        column = cells.checked_text(name)
        return tidied(column.values).replace(["?", "-"], "").gather(column.codes[first])

    headings = pl.DataFrame(
        {
            "name": text("event"),
            "section": text("section") + text("label") if cells.has("label") else text("section"),
            "start": when("event_start"),
            "end": when("event_end"),
            "match": cells.read("kind", _is_match, np.bool_, "is too long")[first],
            "validated": flag("validated", True),
            "half_k": flag("half_k", False),
            "online": flag("online", False),
            "list_month": when("list_month"),
            "whole": flag("whole_event", False),
        }
    )
    if headings["end"].is_not_null().any():
        end = headings["end"].fill_null(NO_DAY).to_numpy()[heading]
        cells.complain(
            (day > end) & (precision == Precision.DAY), "the game's date is after its event's end; mend one of them"
        )
        by_event = (day > end) & (precision != Precision.DAY)
        day, precision = np.where(by_event, end, day), np.where(by_event, np.int8(Precision.EVENT), precision)
    return headings, heading, day, precision


def _is_match(kind: str) -> bool:
    return bool(re.fullmatch(r"match(es| play)?", kind.lower()))
