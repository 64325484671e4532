"""Headings: each distinct event name, section, dates and kind that the rows of a report give."""

import re

import numpy as np
import polars as pl

from ratingbook.intake.cells import Cells
from ratingbook.model import dates
from ratingbook.model.arrays import Flags, Ints, group
from ratingbook.model.dates import NO_DAY, Precision
from ratingbook.model.names import tidied
from ratingbook.model.record import conform
from ratingbook.model.tables import HEADING_COLUMNS
from ratingbook.model.titles import title_keys

_TEXTS = {"event": "name", "section": "section", "label": "label"}
_DAYS = {"event_start": "start", "event_end": "end", "list_month": "list_month"}
_FLAGS = ("validated", "half_k", "online")
_KINDS = (None, "tournament", "match")
_MATCH = r"(?:(?:individual|rated|private|two player|challenge|postal) )?match(?:es| ?play)?"
_TOURNAMENT = (
    r"(?:(?:individual|team|rated|open|club|double|swiss|round robin|knock ?out) )*"
    r"(?:tournament|tourney|tourn|swiss|round robin|rr|all play all|knock ?out|ko|open|quads?|league|ladder|arena"
    r"|section|night|scheveningen)|team match"
)


def read_headings(cells: Cells, white: Ints, black: Ints) -> tuple[pl.DataFrame, Ints]:
    """Return the headings, each with the position of its `file` in `cells.files`, and which of them each row has."""
    keys = [cells.column(name).codes for name in ("event", *_TEXTS, *_DAYS, *_FLAGS, "whole_event") if cells.has(name)]
    keys += _files(cells)
    kinds = cells.read("kind", _read_kind, np.int8, "is not understood; write tournament or match")
    heading, first = group(*keys, kinds) if cells.has("kind") or not keys else group(*keys)
    if cells.has("kind") and (filled := _matches_filled(cells, kinds, white, black)) is not kinds:
        kinds, (heading, first) = filled, group(*keys, filled)

    def text(name: str) -> pl.Series:
        if not cells.has(name):
            return pl.repeat("", len(first), eager=True)
        column = cells.checked_text(name)
        return tidied(column.values).replace(["?", "-"], "").gather(column.codes[first])

    columns = {ours: text(name) for name, ours in _TEXTS.items()}
    columns["crosstable"] = pl.Series(cells.flag("whole_event", False)[first])
    for name, ours in _DAYS.items():
        if cells.has(name):
            columns[ours] = pl.Series(cells.days(name)[0][first]).replace([NO_DAY, dates.LONG_AGO], None)
    for name in filter(cells.has, _FLAGS):
        columns[name] = pl.Series(cells.flag(name, False)[first]).set(pl.Series(~cells.is_given(name)[first]), None)
    if cells.has("kind"):
        columns["kind"] = pl.Series(_KINDS, dtype=pl.String).gather(kinds[first])
    file = np.searchsorted([each.rows.stop for each in cells.files], first, side="right")
    return _blanks_told_apart(conform(pl.DataFrame(columns), HEADING_COLUMNS).with_columns(file=file)), heading


def _files(cells: Cells) -> list[Ints]:
    """Return the key that keeps the rows of several files apart, if there are several."""
    return [cells.file_of_row] if len(cells.files) > 1 else []


def dated_by_event(cells: Cells, headings: pl.DataFrame, heading: Ints, played: Flags) -> tuple[Ints, Ints]:
    """Return each row's day and its precision. An event's end dates those of its games that have no day."""
    day, precision = cells.days("date")
    if not cells.has("event_end") or headings["end"].null_count() == len(headings):
        return day, precision
    end = headings["end"].fill_null(NO_DAY).to_numpy()[heading]
    late, exact = day > end, precision == Precision.DAY
    # An event may end with its last played game, so a bye, a forfeit or a pairing can come later.
    cells.complain(late & exact & played, "the game's date is after its event's end; mend one of them")
    return np.where(late & ~exact, end, day), np.where(late & ~exact, np.int8(Precision.EVENT), precision)


def _read_kind(text: str) -> int | None:
    words = " ".join(re.findall(r"\w+", text.lower()))
    return 0 if not words else 2 if re.fullmatch(_MATCH, words) else 1 if re.fullmatch(_TOURNAMENT, words) else None


def _matches_filled(cells: Cells, kinds: Ints, white: Ints, black: Ints) -> Ints:
    """Where one game of two players under an event's name is called a match, so are their others that have no kind."""
    is_match = kinds == _KINDS.index("match")
    if not is_match.any() or kinds.all():
        return kinds
    names = (cells.column(name).codes for name in ("event", "section", "event_end"))
    meeting, first = group(*_files(cells), *names, np.minimum(white, black), np.maximum(white, black))
    in_match = np.zeros(len(first), dtype=np.bool_)
    in_match[meeting[is_match]] = True
    is_named = (cells.text("event") != "").to_numpy()
    return np.where(in_match[meeting] & is_named & (kinds == 0), np.int8(_KINDS.index("match")), kinds)


def _blanks_told_apart(headings: pl.DataFrame) -> pl.DataFrame:
    """Beside rows of the same file and title that say `match` or `online`, a blank means that these games are not."""
    for column, marked, usual in (("kind", "match", "tournament"), ("online", True, False)):
        if 0 < headings[column].null_count() < len(headings):
            title = headings["file"].cast(pl.String) + " " + title_keys(headings)
            beside = title.is_in(title.filter(headings[column] == marked).implode())
            headings = headings.with_columns(pl.col(column).fill_null(pl.when(beside).then(pl.lit(usual))))
    return headings
