"""Finds the cells of a rating list that would give away a birth date. A published list stores them."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
import polars as pl

from ratingbook.engine.replay import Replay, Scope
from ratingbook.ledger.published import Publication, in_brief
from ratingbook.ledger.snapshot import Snapshot
from ratingbook.model.arrays import Ints
from ratingbook.model.problems import Refused
from ratingbook.views.rating_lists import rulebook_of, under_present_names


class PrivateCells(NamedTuple):
    """The rows of a table, counted from 0, whose rating, peak or change is private."""

    rating: Sequence[int] = ()
    peak: Sequence[int] = ()
    change: Sequence[int] = ()
    fractions: bool = False
    """The fraction of every rating is private too."""


def private_cells(replay: Replay, lists: pl.Series, numbers: Ints) -> PrivateCells:
    """Return the private cells of a table whose rows are for these lists and these players of the replay."""
    pool, names = replay.pool, replay.rulebook.lists
    slots = lists.replace_strict(names, range(len(names)), return_dtype=pl.Int64).to_numpy() * pool.players + numbers
    rating, peak = (np.flatnonzero(flags[slots]).tolist() for flags in (pool.private_ratings, pool.private_peaks))
    return PrivateCells(rating, peak, fractions=pool.fractions_are_private())


def private_changes(snapshot: Snapshot, rows: pl.DataFrame, since: int | None) -> list[int]:
    """Return the rows, of `list` and `player_id`, whose change counts from a private rating on the list of `since`."""
    earlier = next((each for each in snapshot.publications if each.day == since), None)
    if not earlier or not (ratings := private_ratings_on(snapshot, earlier).rating):
        return []
    kept, was = snapshot.people.kept, in_brief(snapshot.file, earlier)[list(ratings)]
    was = under_present_names(snapshot, earlier, was).select("list", player_id=kept[was["player"].to_numpy()])
    rows = rows.select("list", "player_id").with_row_index()
    return rows.join(was, on=["list", "player_id"], how="semi")["index"].sort().to_list()


def private_ratings_on(snapshot: Snapshot, publication: Publication) -> PrivateCells:
    """Return a published list's private cells, though perhaps without its changes.

    Earlier releases stored none, so for their lists the book is rated again as it then stood.
    """
    if stored := publication.about.get("private"):
        return PrivateCells(**stored)
    if not _may_have_private_cells(snapshot, publication):
        return PrivateCells()
    then, rows = _as_published(snapshot, publication), in_brief(snapshot.file, publication)
    try:
        replay = then.replay(Scope(publication.day))
    except Refused:
        with_birth_date = then.people.players["born"].gather(rows["player"] - 1).is_not_null().arg_true().to_list()
        return PrivateCells(with_birth_date, with_birth_date, fractions=True)
    return private_cells(replay, rows["list"], then.numbers[rows["player"].to_numpy()])


def private_changes_on(snapshot: Snapshot, publication: Publication) -> Sequence[int]:
    """Return the rows of a published list whose change is private."""
    if stored := publication.about.get("private"):
        return PrivateCells(**stored).change
    if publication.about["since"] is None or not _ever_had_birth_dates(snapshot):
        return ()
    rows = in_brief(snapshot.file, publication).rename({"player": "player_id"})
    return private_changes(_as_published(snapshot, publication), rows, publication.about["since"])


def _may_have_private_cells(snapshot: Snapshot, publication: Publication) -> bool:
    return _ever_had_birth_dates(snapshot) and rulebook_of(snapshot, publication).starts_by_age


def _ever_had_birth_dates(snapshot: Snapshot) -> bool:
    return snapshot.state.every_row("players")["born"].count() > 0


def _as_published(snapshot: Snapshot, publication: Publication) -> Snapshot:
    return Snapshot(snapshot.file, snapshot.state.at(publication.change))
