"""Recognising a player or a game after a restore, when its id may have gone to another."""

from collections.abc import Iterable

import polars as pl

from ratingbook.ledger.snapshot import Snapshot


def origin_tokens(snapshot: Snapshot, table: str, ids: Iterable[int]) -> dict[int, str]:
    """Return, by id, the token of the change that first entered each row. One that the book lacks is left out.

    An id with its token means the same row in every backup that has it.
    """
    state, is_wanted = snapshot.state, pl.col("id").is_in(list(ids))
    present = state[table].select("id", "change", "gone").filter(is_wanted, ~pl.col("gone")).drop("gone")
    earlier = state.past[table].select("id", "change").filter(pl.col("id").is_in(present["id"].implode()))
    first = pl.concat([present, earlier]).group_by("id").min()
    with snapshot.file.reading() as db:
        query = "SELECT id, token FROM changes WHERE id IN (SELECT value FROM json_each(?))"
        tokens = dict(db.execute(query, [str(first["change"].unique().to_list())]).fetchall())
    return {key: tokens[number] for key, number in first.iter_rows() if number in tokens}
