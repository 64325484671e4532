"""Turns the text of a large table into dictionary codes piece by piece, as `grids.compact` does all at once."""

import secrets
from collections import defaultdict
from typing import TypeAlias

import numpy as np
import polars as pl
from numpy.typing import NDArray

from ratingbook.formats.grids import standardised
from ratingbook.model.dictionaries import NAME_COLUMNS, names_type, text_type

Codes: TypeAlias = NDArray[np.uint32]


class Coder:
    """`players` is a generous guess at how many there are; a wrong one only costs time."""

    def __init__(self, players: int) -> None:
        self._players = players
        self._dictionaries = dict.fromkeys(NAME_COLUMNS, _Dictionary(names_type(), players))
        self._added: defaultdict[str, bytearray] = defaultdict(bytearray)

    def codes(self, piece: pl.DataFrame) -> dict[str, Codes]:
        """Return each column of a piece of text as codes. Several threads may call this at once."""
        piece = standardised(piece.lazy()).collect()
        for name in set(piece.columns) - set(self._dictionaries):
            self._dictionaries.setdefault(name, _Dictionary(text_type(), self._players))
        return {text.name: self._dictionaries[text.name].codes(text) for text in piece}

    def add(self, codes: dict[str, Codes]) -> None:
        for name, column in codes.items():
            self._added[name] += column.data

    def table(self) -> pl.DataFrame:
        """Return all the pieces that were added, as one table."""
        codes = pl.LazyFrame({name: np.frombuffer(added, dtype=np.uint32) for name, added in self._added.items()})
        whole = codes.select(pl.col(name).cat.to(self._dictionaries[name].kind) for name in self._added)
        return whole.collect(engine="in-memory")


class _Dictionary:
    """A Polars dictionary with a cache in front, which needs one memory access for a look-up where Polars needs three.

    The low bits of a text's 64-bit hash choose its slot, which holds the high bits and the code. So a slot is one
    number, and needs no lock.
    """

    def __init__(self, kind: pl.Categorical, entries: int) -> None:
        self.kind = kind
        self._in_use = pl.Series(dtype=kind)  # Polars forgets a dictionary that no series uses
        self._slots = np.zeros(1 << entries.bit_length(), dtype=np.int64)
        self._seed = secrets.randbits(63)  # so that nobody can make up two texts with one hash

    def codes(self, text: pl.Series) -> Codes:
        text = text.fill_null("") if text.has_nulls() else text
        if len(text.head(200).rle()) > 50:
            return self._cached(text)
        # Dates, events and rounds mostly come in runs, and a run is looked up once.
        lengths, values = text.rle().struct.unnest()
        return np.repeat(self._looked_up(values), lengths.to_numpy())

    def _cached(self, text: pl.Series) -> Codes:
        size = len(self._slots)
        hashes = text.hash(self._seed).to_numpy().view(np.int64)
        slots = hashes & (size - 1)
        found = self._slots.take(slots, mode="wrap")
        found ^= hashes
        found ^= slots  # which leaves the code if the high bits agree, and else a number past the size
        missed, codes = np.flatnonzero(found.view(np.uint64) >= size), found.astype(np.uint32)
        codes[missed] = self._looked_up(text.gather(missed))
        kept = missed[codes[missed] < size]
        self._slots[slots[kept]] = hashes[kept] ^ slots[kept] | codes[kept]
        return codes

    def _looked_up(self, text: pl.Series) -> Codes:
        return text.cast(self.kind).to_physical().to_numpy()
