"""What the officer has said about how a file is to be read."""

from collections.abc import Mapping
from typing import NamedTuple


class FileOptions(NamedTuple):
    columns: Mapping[str, str | int] = {}
    """By our name for a column: its header in the file, or its position from 1."""
    encoding: str | None = None
    no_moves: str | None = None
    """Whether a PGN game with a result and no moves was `played`, or is a `forfeit`."""
    partial: bool = False
    """A crosstable that is known to lack games is accepted."""
