"""Finding rows by words of a name, whatever their case and accents."""

import numpy as np
import polars as pl
from anyascii import anyascii
from numpy.typing import NDArray

from ratingbook.intake.lookalikes import folded
from ratingbook.model.names import folded_words

SEARCH_COLUMNS = ("key", "pairs")
_FEW = 5000  # rows: up to here Python is done before Polars would have woken its threads


def _pair_bits(text: str) -> NDArray[np.uint64]:
    """Return a hash of each pair of neighbouring bytes, as a 64-bit number with one bit set."""
    codes = np.frombuffer(text.encode(), dtype=np.uint8).astype(np.uint64)
    return np.uint64(1) << (codes[:-1] * 23 + codes[1:]) % 64


def searchable(table: pl.DataFrame, names: pl.Series) -> pl.DataFrame:
    """Return the table with the SEARCH_COLUMNS that `matching` needs to find its rows by these names.

    `pairs` notes which pairs of letters a name has, which rules out nearly all the wrong rows at once.
    """
    keys = _with_plain_spellings(folded(names))
    sizes = keys.str.len_bytes().to_numpy().astype(np.int64) + 1
    bits = _pair_bits(keys.str.join(" ").item() + "  ")
    return table.with_columns(key=keys, pairs=np.bitwise_or.reduceat(bits, np.cumsum(sizes) - sizes))


def _with_plain_spellings(keys: pl.Series) -> pl.Series:
    """Add a spelling in ASCII to each key with letters such as ø and ł, which have no accent to take off."""
    rows = (keys.str.len_bytes() != keys.str.len_chars()).arg_true()
    return keys.clone().scatter(rows, [f"{key} {anyascii(key).lower()}" for key in keys[rows]]) if len(rows) else keys


def matching(table: pl.DataFrame, text: str) -> pl.DataFrame:
    """Return the rows of a searchable table whose names hold every word of the text."""
    words = _words(text[:100])[:6]
    if not words:
        return table
    wanted = np.bitwise_or.reduce(np.concatenate([_pair_bits(word) for word in words]))
    rows = np.flatnonzero((table["pairs"].to_numpy() & wanted) == wanted)
    if len(rows) > _FEW:
        found = table[rows]
        return found.filter(pl.col("key").str.contains(word, literal=True) for word in words)
    keys = table["key"][rows].to_list()
    fits = np.logical_and.reduce([np.array([word in key for key in keys], dtype=np.bool_) for word in words])
    return table[rows[fits]]


def _words(text: str) -> list[str]:
    """Return the words without case or accents. Plain letters, which most people type, take a quicker way."""
    plain = text.isascii() and all(map(str.isalnum, text.split()))
    return (text.lower() if plain else pl.select(folded_words(pl.lit(text))).item()).split()
