"""A table's columns as trimmed text, in which each distinct text is examined once."""

from collections.abc import Callable
from typing import Any

import numpy as np
import polars as pl
from numpy.typing import NDArray

from ratingbook.model.arrays import Flags, Ints
from ratingbook.model.dictionaries import NAME_COLUMNS, dictionary, names_type, text_type

_LONGEST = 200  # a longer cell stays as it is, so that it is refused later


class CodedColumns:
    def __init__(self, rows: pl.DataFrame) -> None:
        self._rows = rows
        self._columns: dict[str, tuple[pl.Series, Ints]] = {}

    def names(self, side: str) -> pl.Series:
        texts, codes = self.coded(side)
        return self._rows[side] if side in NAME_COLUMNS else texts.head(-1).cast(names_type()).gather(codes)

    def has(self, name: str) -> bool:
        return name in self._rows.columns

    def coded(self, name: str) -> tuple[pl.Series, Ints]:
        """Return a column's distinct texts, and each row's position among them. An absent column is blank."""
        if name not in self._columns:
            if not self.has(name):
                return pl.Series([""]), np.zeros(len(self._rows), dtype=np.int8)
            column = self._rows[name]
            if column.dtype != pl.Categorical:
                column = column.cast(pl.String).fill_null("").cast(text_type())
            codes = column.to_physical().to_numpy()
            # The dictionary of names is shared, so it holds other tables' too.
            is_used = np.bincount(codes) > 0 if len(codes) else np.zeros(0, dtype=np.bool_)
            texts = dictionary(column).filter(is_used).extend_constant("", 1)
            texts = texts.str.strip_chars().zip_with(texts.str.len_chars() <= _LONGEST, texts)
            self._columns[name] = texts, (np.cumsum(is_used, dtype=np.int32) - 1)[codes]
        return self._columns[name]

    def text(self, name: str) -> pl.Series:
        texts, codes = self.coded(name)
        return texts.gather(codes)

    def each(self, name: str, reader: Callable[[str], Any]) -> NDArray[Any]:
        """Return what `reader` makes of each row's cell. It is called once for each distinct text."""
        texts, codes = self.coded(name)
        return np.array([reader(text) for text in texts]).take(codes, axis=0)

    def matches(self, name: str, pattern: str) -> Flags:
        texts, codes = self.coded(name)
        return texts.str.contains(pattern).to_numpy().take(codes)
