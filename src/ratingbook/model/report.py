"""What a file says, in our column names and the file's own spellings."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass, field
from itertools import islice
from typing import NamedTuple

import polars as pl

from ratingbook.model.arrays import Ints
from ratingbook.model.dictionaries import dictionary
from ratingbook.model.problems import Locate, Problem, through
from ratingbook.model.text_columns import TextColumns

_GLANCE = 50  # rows
NO_MOVES = "no-moves"
"""The code of the question about a game that has a result and no moves."""


@dataclass(slots=True)
class BatchRows:
    """A small report's rows of the frame that it shares with others."""

    batch: pl.DataFrame
    start: int
    size: int

    def __len__(self) -> int:
        return self.size

    @property
    def columns(self) -> list[str]:
        return self.batch.columns


@dataclass
class Table:
    source: str
    cells: pl.DataFrame | TextColumns | BatchRows
    locate: Locate
    problems: list[Problem] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)

    @property
    def rows(self) -> pl.DataFrame:
        """The cells as a frame. For a small report, making one takes longer than all the rest of its reading."""
        if isinstance(self.cells, BatchRows):
            return self.cells.batch.slice(self.cells.start, self.cells.size)
        if isinstance(self.cells, TextColumns):
            self.cells = self.cells.frame()
        return self.cells

    def only(self, rows: Ints) -> "Table":
        return Table(self.source, self.rows[rows], through(rows, self.locate), self.problems, self.notes)

    def distinct(self, name: str) -> Iterable[str]:
        """Return the texts that a column holds, without making a frame if there is no need."""
        if isinstance(self.cells, TextColumns) and name in self.cells.columns:
            return set(self.cells.texts(name))
        column = self.rows[name]
        return dictionary(column) if column.dtype == pl.Categorical else column.unique().drop_nulls().cast(pl.String)

    def first_text(self, name: str) -> str:
        """Return the first cell of a column that is not blank, if it is among the first rows."""
        texts = self.cells.texts(name) if isinstance(self.cells, TextColumns) else self.rows[name].head(_GLANCE)
        return next((text for value in islice(texts, _GLANCE) if (text := str(value or "").strip())), "")


class Rating(NamedTuple):
    """A player's rating on one list, as a crosstable prints it."""

    before: float | None  # None for an unrated player
    games: int | None = None  # None for an established rating
    body: str = ""  # blank if the file does not say whose rating it is
    list: str = ""  # blank for whichever list the time control gives
    after: float | None = None
    games_after: int | None = None
    rounded: bool = True


class Entrant(NamedTuple):
    name: str
    id: str
    born: str
    ratings: tuple[Rating, ...]
    played: int
    grade: str = ""  # the school grade, as printed
    club: str = ""  # or school, or team


class Printed(NamedTuple):
    """What one section of a crosstable says of its players."""

    event: str
    section: str
    rows: range  # of the report's games
    entrants: list[Entrant]
    label: str = ""  # stands for the title of a section that has none


@dataclass
class Report(Table):
    """A table of games. Besides the documented columns it may have these:

    `whole_event`: the row's event and section are one event, as in a crosstable, whatever the dates.
    `may_be_start`: the date may be the day on which play began, as in PGN.
    `coloured`: false where the file shows no colours, so that White is only the player with the lower number.
    `label`: the file's name, for a crosstable's section that has no title. It differs for each such section.
    `white_born`, `white_grade`, `white_club`, and the same for Black: the details that a crosstable prints.
    `seconds`: the time of day in seconds after midnight, where `date` came as a column of datetimes.
    """

    clock_in_seconds: bool = False
    user_names: bool = False
    """It is a playing site's export, whose names are compared letter for letter."""
    printed: list[Printed] = field(default_factory=list)
    cut_names: set[str] = field(default_factory=set)
    """Names that fill their column, and so may have lost their ends."""
    moves: Callable[[], Ints] | None = None
    """Reads the file again and returns a checksum of each row's moves, or 0 where there are none."""
