"""What the officer has said about how a file is to be read."""

from collections.abc import Mapping
from typing import NamedTuple


class FileOptions(NamedTuple):
    columns: Mapping[str, str | int] = {}
    """By our name for a column: its header in the file, its position from 1, or blank if it is not to be read."""
    encoding: str | None = None
    no_moves: str | None = None
    """Whether a PGN game with a result and no moves was `played`, or is a `forfeit`."""
    partial: bool = False
    """A crosstable that is known to lack games is accepted."""
    answers: Mapping[str, str | None] = {}
    year_last: bool = False
    """Dates are said to begin with their day or their month."""
