"""What the officer has said about how a file is to be read."""

from collections.abc import Callable, Mapping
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
    is_typed: bool = False
    """The rows were typed in, with no header to say whose win `won` would be."""
    by_file: "Callable[[str], FileOptions] | None" = None
    """Gives the options for one file, where a book remembers some."""

    def for_file(self, name: str) -> "FileOptions":
        return self.by_file(name) if self.by_file else self


def with_columns(earlier: Mapping[str, str | int], later: Mapping[str, str | int]) -> dict[str, str | int]:
    """Return a mapping with later choices added. A column of the file that is given a new meaning loses its old one."""
    taken = {str(theirs) for theirs in later.values()} - {""}
    return {ours: theirs for ours, theirs in earlier.items() if str(theirs) not in taken} | dict(later)
