"""Which of a game's two players a cell names."""

import numpy as np
import polars as pl

from ratingbook.formats.outcome_words import FIRST_WINS, SECOND_WINS, UNREAD, without_verb
from ratingbook.model.arrays import Flags, Ints
from ratingbook.model.names import name_keys, tidied


def named_side(named: pl.Series, first: pl.Series, second: pl.Series, wanted: Flags) -> Ints:
    """Return, for each `wanted` row, the win of the player who is named, or UNREAD if that is neither or both."""
    is_first, is_second = (((named == side) & (named != "")).to_numpy() for side in (first, second))
    found = np.where(is_first == is_second, UNREAD, np.where(is_first, FIRST_WINS, SECOND_WINS))
    rest = np.flatnonzero(wanted & (found == UNREAD))
    if len(rest):
        short = named.gather(rest).str.slice(0, 200)
        bare = short.replace({text: without_verb(text) for text in short.unique()})
        keys = (name_keys(tidied(each))["key"] for each in (bare, first.gather(rest), second.gather(rest)))
        found[rest] = [_side(*row) for row in zip(*keys, strict=True)]
    return np.where(wanted, found, UNREAD)


def _side(named: str, first: str, second: str) -> int:
    """A part of a name will do, such as `Ann` for `Ann Lee`, if the other player's has no such part."""
    fits = named == first, named == second
    if not any(fits):
        parts = set(named.split())
        fits = parts <= set(first.split()), parts <= set(second.split())
    return UNREAD if fits[0] == fits[1] or not named else FIRST_WINS if fits[0] else SECOND_WINS
