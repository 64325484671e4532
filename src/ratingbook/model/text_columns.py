"""The cells of a small table as Python lists. A call to Polars takes longer than reading a row, so many small tables
are joined first, and become one frame."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from itertools import chain
from typing import NamedTuple

import numpy as np
import polars as pl


class Block(NamedTuple):
    """Some rows. A column is a text for each row, or one text that they all have."""

    size: int
    columns: Mapping[str, Sequence[str] | str]


@dataclass(slots=True)
class TextColumns:
    blocks: list[Block]
    """At least one, and all with the same columns."""
    finish: Callable[[pl.LazyFrame], pl.DataFrame]
    """Makes the table's frame from its text. It must take each row by itself, as the rows may be several files'."""

    def __len__(self) -> int:
        return sum(block.size for block in self.blocks)

    @property
    def columns(self) -> list[str]:
        return list(self.blocks[0].columns)

    def texts(self, name: str) -> Iterator[str]:
        columns = ((block.columns[name], block.size) for block in self.blocks)
        return chain.from_iterable([each] * size if isinstance(each, str) else each for each, size in columns)

    def without_blanks(self) -> "TextColumns":
        """Leave out the columns that every block gives as one blank text."""
        used = [name for name in self.columns if any(block.columns[name] != "" for block in self.blocks)]
        blocks = [Block(size, {name: columns[name] for name in used}) for size, columns in self.blocks]
        return TextColumns(blocks, self.finish)

    def lazy(self) -> pl.LazyFrame:
        """Return the cells as plain text."""
        return pl.LazyFrame([self._column(name) for name in self.columns])

    def frame(self) -> pl.DataFrame:
        return self.finish(self.lazy())

    def _column(self, name: str) -> pl.Series:
        texts, sizes = [block.columns[name] for block in self.blocks], [block.size for block in self.blocks]
        if all(isinstance(each, str) for each in texts):
            return pl.Series(name, texts, pl.String).gather(np.repeat(np.arange(len(texts)), sizes))
        return pl.Series(name, list(self.texts(name)), pl.String)
