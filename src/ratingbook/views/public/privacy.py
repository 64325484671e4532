"""Turns a view into its public form. Public pages, the API, downloads and the static site see nothing else."""

from collections.abc import Sequence
from dataclasses import replace
from functools import singledispatch
from typing import NamedTuple, overload

import numpy as np
import polars as pl

from ratingbook.engine.replay import Replay
from ratingbook.ledger.snapshot import Snapshot
from ratingbook.model.record import Record
from ratingbook.rulebooks.figures import Figure, Line, Text
from ratingbook.rulebooks.notes import AFTER, BEFORE, CODE, FIRST_CODE, PRIVATE_AFTER, PRIVATE_BEFORE
from ratingbook.rulebooks.pool import Working
from ratingbook.views.book_list import ranked
from ratingbook.views.explanation import WrittenWorking
from ratingbook.views.prediction import STAKES, Prediction
from ratingbook.views.private_cells import PrivateCells, private_cells
from ratingbook.views.public.public_league import League, LeagueOfBook, public_league
from ratingbook.views.public.public_record import public_record

# Any other column stays private: a rulebook's K factor, for one, can tell an age.
PUBLIC_COLUMNS = (
    "player", "list", "rating", "exact", "games", "status", "class", "peak", "floor", "rank", "change",
    "title", "norm_title", "honours", "rd", "index", "id", "club", "grade",
)  # fmt: skip
DASH = "–"
_LEFT_OUT = "Some figures are left out, as they rest on a player's private details. The officer can give them."
_ROUNDED = "Figures are rounded on public pages."


class MarkedList(NamedTuple):
    """A ratings table, in order of list and rating, with its private cells."""

    table: pl.DataFrame
    private: PrivateCells


@overload
def public_form(view: Snapshot) -> Record: ...
@overload
def public_form(view: Replay) -> Replay: ...
@overload
def public_form(view: MarkedList) -> pl.DataFrame: ...
@overload
def public_form(view: LeagueOfBook) -> League: ...
@overload
def public_form(view: Working, rounded: bool) -> WrittenWorking: ...
@overload
def public_form(view: Prediction, rounded: bool) -> Prediction: ...
def public_form(view: object, rounded: bool = False) -> object:
    """Return what the public may see of a view. Raise TypeError for a kind of view that has no public form yet.

    `rounded` says that the book's fractions are private.
    """
    return _form(view, rounded)


@singledispatch
def _form(view: object, rounded: bool) -> object:
    raise TypeError(f"{type(view).__name__} has no public form")


@_form.register
def _record(snapshot: Snapshot, rounded: bool) -> Record:
    return public_record(snapshot)


@_form.register
def _league(league: LeagueOfBook, rounded: bool) -> League:
    return public_league(*league)


@_form.register
def _replay(replay: Replay, rounded: bool) -> Replay:
    """The replay is changed in place, so that no view which is built on it can find a private rating."""
    pool, table, notes = replay.pool, replay.table, replay.notes
    private = private_cells(replay, table["list"], table["number"].to_numpy())
    replay.table = public_form(MarkedList(table, private))
    pool.held.rating[pool.private_ratings] = np.nan
    pool.held.peak[pool.private_peaks] = -np.inf
    steps = np.flatnonzero(notes[:, CODE] < FIRST_CODE)
    for rating, mark in ((BEFORE, PRIVATE_BEFORE), (AFTER, PRIVATE_AFTER)):
        notes[steps[notes[steps, mark] != 0], rating] = np.nan
        if private.fractions:
            notes[steps, rating] = np.floor(notes[steps, rating] + 0.5)
    return replay


@_form.register
def _list(marked: MarkedList, rounded: bool) -> pl.DataFrame:
    table, private = marked
    table = table.select(*(name for name in PUBLIC_COLUMNS if name in table.columns), "number")
    table = _blanked(table, private.rating, "rating", "exact", "class", "change")
    table = _blanked(_blanked(table, private.peak, "peak"), private.change, "change")
    if private.fractions:
        table = table.with_columns(exact=pl.col("rating").cast(pl.Float64))
    if not (private.rating or private.fractions):
        return table
    # A row's place, or a gap in the ranks, would tell what was left out.
    on_list = pl.col("list").rle_id()
    return ranked(table).sort(on_list, "rating", "player", descending=[False, True, False], nulls_last=True)


@_form.register
def _prediction(prediction: Prediction, rounded: bool) -> Prediction:
    table = _blanked(prediction.table, prediction.private.rating, "rating", *STAKES)
    table = _blanked(table, prediction.private.change, *STAKES)
    return replace(
        prediction,
        table=table.with_columns((pl.col("rating", *STAKES) + 0.5).floor()) if rounded else table,
        notes=[
            *(note for note in prediction.notes if note not in prediction.private_notes),
            *[_LEFT_OUT] * bool(prediction.private.rating or prediction.private.change),
        ],
        private_notes=(),
    )


@_form.register
def _working(working: Working, rounded: bool) -> WrittenWorking:
    left_out = has_figures = False

    def written(text: Text) -> str:
        nonlocal left_out, has_figures
        if isinstance(text, str):
            return text
        if text.private:
            left_out = True
            return "" if isinstance(text, Line) else DASH
        if isinstance(text, Figure):
            has_figures = True
            return text.write(text.value, text.public_places if rounded else text.places)
        return text.words.format_map({name: written(value) for name, value in text.values.items()})

    lines = list(filter(None, map(written, working.lines)))
    rows = [list(map(written, row)) for row in working.rows]
    return WrittenWorking(
        [*lines, *[_LEFT_OUT] * left_out, *[_ROUNDED] * (rounded and has_figures)], working.columns, rows
    )


def _blanked(table: pl.DataFrame, rows: Sequence[int], *columns: str) -> pl.DataFrame:
    if not rows:
        return table
    return table.with_columns(pl.when(~pl.int_range(pl.len()).is_in(list(rows))).then(pl.col(columns)).name.keep())
