"""The band of estimated strength that is drawn behind a player's rating."""

from collections.abc import Sequence

import numpy as np
import polars as pl

from ratingbook.views.strengths import Strengths

Band = Sequence[tuple[int, float, float]]
"""Days, each with a low and a high strength."""
_MOST_POINTS = 60


class Bands:
    """Each player's band by their id, so that it can serve until the next version of the book has been fitted."""

    def __init__(self, player_ids: Sequence[int], strengths: Strengths) -> None:
        self._numbers = {player_id: number for number, player_id in enumerate(player_ids)}
        self._rows = strengths.history.select(pl.col("date").cast(pl.Int32), "low", "high").to_numpy(order="c")
        self._starts = np.searchsorted(strengths.fit.careers.player, np.arange(len(player_ids) + 1))

    def __getitem__(self, player_id: int) -> Band:
        if (number := self._numbers.get(player_id)) is None:
            return ()
        rows = self._rows[self._starts[number] : self._starts[number + 1]]
        kept = [*rows[: -1 : len(rows) // _MOST_POINTS + 1].tolist(), *rows[-1:].tolist()]
        return [(int(day), low, high) for day, low, high in kept]
