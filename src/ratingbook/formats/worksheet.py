"""One sheet of a workbook, whatever format it was saved in."""

from collections.abc import Iterator, Mapping, Sequence
from itertools import takewhile
from typing import NamedTuple

import numpy as np
import polars as pl

from ratingbook.formats.game_columns import OTHER
from ratingbook.formats.headers import HEADER_WITHIN, Header, NumberedRow, best_header
from ratingbook.formats.input_file import InputFile
from ratingbook.formats.layouts import Layout
from ratingbook.model.problems import Findings, Place, Problem

MOST_CELLS = 30_000_000
FREE_CELLS, MOST_CELLS_A_BYTE = 3_000_000, 4  # a cell with a value takes several bytes of the file
NO_VALUE = "#UNCALCULATED!"
"""Stands for a formula whose value was not saved with it."""
_DATE_COLUMNS = ("date", "event_start", "event_end", "list_month", "as_of", "born", "joined", "last_played")
_DAYS_FROM_1900_TO_1904 = 1462


class Merge(NamedTuple):
    """A cell that is merged with those below it. Rows count from 1, and columns from 0 at column A."""

    column: int
    top: int
    bottom: int


class Worksheet(NamedTuple):
    """The rows that have anything in them, as text, and the number of each."""

    label: str  # for messages: the file's name, and the sheet's if there are several
    cells: pl.DataFrame
    numbers: pl.Series
    first_column: int = 0  # the empty columns to the left of `cells`
    merges: Sequence[Merge] = ()
    counts_from_1904: bool = False

    def rows(self) -> Iterator[NumberedRow]:
        for number, row in zip(self.numbers, self.cells.iter_rows(), strict=True):
            yield number, [cell or "" for cell in row]

    def top(self) -> Iterator[NumberedRow]:
        return takewhile(lambda row: row[0] <= HEADER_WITHIN, self.rows())

    def header(self, layout: Layout) -> Header:
        return best_header(self.top(), layout)

    def below(self, header: Header) -> tuple[pl.DataFrame, pl.Series, list[Problem]]:
        """Return the cells below the header as the officer sees them, their rows' numbers, and any problems."""
        numbers = self.numbers.filter(self.numbers > header.line)
        cells = self.cells.tail(len(numbers))
        # A remark that runs on into a second row does not make that row a game.
        read = [at for name, at in header.positions.items() if not name.startswith(OTHER)]
        if merges := [each for each in self.merges if each.top > header.line]:
            columns = {self.first_column + at: cells.columns[at] for at in read}
            cells = _filled_down(cells, numbers, merges, columns)
        if self.counts_from_1904:
            dated = {at for name, at in header.positions.items() if name in _DATE_COLUMNS or name.endswith("_date")}
            cells = cells.with_columns(_from_1900(cells.to_series(at)) for at in dated)
        # A formula with no value stops nothing if it is only one of the club's own fields.
        own = set(header.positions.values()) - set(header.ours.values())
        cells = cells.with_columns(cells.to_series(at).replace(NO_VALUE, "") for at in own)
        findings = Findings()
        for at in read:
            self._find_uncalculated(numbers.filter(cells.to_series(at) == NO_VALUE), at, findings)
        return cells, numbers, findings.problems

    def _find_uncalculated(self, numbers: pl.Series, at: int, findings: Findings) -> None:
        findings.at_rows(
            numbers,
            lambda rows: [Place(self.label, row, "row") for row in rows],
            lambda row: (
                f"cell {_column_letters(self.first_column + at)}{row} has a formula with no stored value; "
                "open the workbook in a spreadsheet program, recalculate it and save it"
            ),
        )


def from_rows(rows: Mapping[int, Mapping[int, str]], merges: Sequence[Merge], counts_from_1904: bool) -> Worksheet:
    """Make a sheet of the texts in each row, by row number and then by column."""
    used = {column for row in rows.values() for column in row}
    span = range(min(used, default=0), max(used, default=-1) + 1)
    cells = pl.DataFrame([pl.Series(str(at), [row.get(at) for row in rows.values()], pl.String) for at in span])
    return Worksheet("", cells, pl.Series(list(rows), dtype=pl.UInt32), span.start, merges, counts_from_1904)


def number_text(number: float) -> str:
    return f"{number:.15g}"  # as many digits as a spreadsheet keeps


def most_cells(file: InputFile) -> int:
    return min(MOST_CELLS, max(FREE_CELLS, MOST_CELLS_A_BYTE * file.size))


def check_span(file: InputFile, cells: int) -> None:
    """Every cell up to the furthest one with a value is held in memory, so a stray one is costly."""
    if cells > most_cells(file):
        file.refuse(f"the sheets span more than {most_cells(file):,} cells; clear any stray cell far from the table")


def _filled_down(
    cells: pl.DataFrame, numbers: pl.Series, merges: Sequence[Merge], columns: Mapping[int, str]
) -> pl.DataFrame:
    """Give a merged cell's value to each of its rows. `columns` has the names of those that are read."""
    own = np.arange(len(cells))
    sources = {name: own.copy() for name in columns.values()}
    for merge in merges:
        if merge.column in columns:
            first, stop = np.searchsorted(numbers.to_numpy(), [merge.top, merge.bottom + 1])
            if first < stop and numbers[int(first)] == merge.top:
                sources[columns[merge.column]][first:stop] = first
    # A row with nothing of its own is the lower half of a tall row, not the same game again.
    is_a_row = np.any([(source == own) & cells[name].is_not_null().to_numpy() for name, source in sources.items()], 0)
    return cells.with_columns(cells[name].gather(np.where(is_a_row, source, own)) for name, source in sources.items())


def _from_1900(dates: pl.Series) -> pl.Series:
    """A date in a cell with no date format is a count of days, which is always read as starting from 1900."""
    days = dates.str.extract(r"^([0-9]{5}(?:\.[0-9]+)?)$").cast(pl.Float64) + _DAYS_FROM_1900_TO_1904
    return days.cast(pl.String).zip_with(days.is_not_null(), dates)


def _column_letters(column: int) -> str:
    return (_column_letters(column // 26 - 1) if column >= 26 else "") + chr(ord("A") + column % 26)
