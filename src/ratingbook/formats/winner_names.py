"""Which of a game's two players a cell names."""

import numpy as np
import polars as pl

from ratingbook.formats.outcome_words import FIRST_WINS, SECOND_WINS, UNREAD, parted
from ratingbook.model.arrays import Flags, Ints
from ratingbook.model.names import name_keys, tidied


def named_side(named: pl.Series, first: pl.Series, second: pl.Series, wanted: Flags, is_winner: bool) -> Ints:
    """Return, for each row, the win of the player who is named, or UNREAD if that is neither or both.

    Only in the `wanted` rows is a name looked for that is not written just as the player's is.
    """
    is_first, is_second = (((named == side) & (named != "")).to_numpy() for side in (first, second))
    found = np.where(is_first == is_second, UNREAD, np.where(is_first, FIRST_WINS, SECOND_WINS))
    rest = np.flatnonzero(wanted & (found == UNREAD))
    if len(rest):
        short = named.gather(rest).str.slice(0, 200)
        is_sure = ~short.str.contains("?", literal=True).to_numpy()
        bare = short.replace({text: parted(text, is_winner)[0] for text in short.unique()})
        keys = (name_keys(tidied(each))["key"] for each in (bare, first.gather(rest), second.gather(rest)))
        found[rest] = np.where(is_sure, [_side(*row) for row in zip(*keys, strict=True)], UNREAD)
    return found


def _side(named: str, first: str, second: str) -> int:
    """A part of a name will do, such as `Ann` for `Ann Lee`, if the other player's has no such part."""
    fits = named == first, named == second
    if not any(fits):
        parts = set(named.split())
        fits = parts <= set(first.split()), parts <= set(second.split())
    return UNREAD if fits[0] == fits[1] or not named else FIRST_WINS if fits[0] else SECOND_WINS
