"""Rows of cells from a workbook, a CSV file, or text that was copied from a browser."""

import csv
from collections.abc import Iterable, Iterator
from contextlib import suppress
from io import StringIO
from itertools import islice

from ratingbook.formats import delimited, xlsx
from ratingbook.formats.crosstables import boards, captions, columns, limits, pasted, tables
from ratingbook.formats.crosstables.columns import TextRow, row_of
from ratingbook.formats.crosstables.page_sections import read_rows, within_limits
from ratingbook.formats.crosstables.section import Section
from ratingbook.formats.input_file import InputFile
from ratingbook.formats.worksheet import Worksheet
from ratingbook.model.problems import Place

_LOOKED_AT = 300  # rows, to tell a page of pairings from a table of games


def sections(file: InputFile) -> list[Section]:
    if not xlsx.recognises(file):
        for separator in _separators(file):
            with suppress(csv.Error):
                rows = _csv_rows(file, separator)
                if found := read_rows(pasted.mended(within_limits(rows)) if separator == "\t" else rows):
                    return found
        return []
    book = xlsx.sheets(file)
    return [
        section
        for name, sheet in book.items()
        if not _large_with_no_table(sheet)
        for section in read_rows(_sheet_rows(sheet), name if len(book) > 1 else "")
    ]


def is_pairing_page(file: InputFile) -> bool:
    """Whether a file that has the header of a table of games is a page of pairings, whose captions matter."""
    if xlsx.recognises(file):
        return any(_has_pairings(_sheet_rows(sheet)) for sheet in xlsx.sheets(file).values())
    start = InputFile(file.name, file.head.encode())
    with suppress(csv.Error):
        return any(_has_pairings(_csv_rows(start, separator)) for separator in _separators(file))
    return False


def _has_pairings(given: Iterable[TextRow]) -> bool:
    rows = [row for row in islice(given, _LOOKED_AT) if row.filled]
    headers = [(row, header) for row in rows if (header := boards.header_of(row))]
    if not headers or any(header.says_more for _, header in headers):
        return False
    if any(row.filled[0].lower() == "bo." or len(header.results) == 2 for row, header in headers):
        return True
    has_standings = any(columns.heads_a_list(row) and not boards.header_of(row) for row in rows)
    return has_standings or captions.has_round([row for row in rows if len(row.filled) == 1])


def _sheet_rows(sheet: Worksheet) -> Iterator[TextRow]:
    return (row_of(Place(sheet.label, number, "row"), cells) for number, cells in sheet.rows())


def _large_with_no_table(sheet: Worksheet) -> bool:
    """Return whether to pass a large sheet over, rather than refuse it as a crosstable that is too large."""
    height, width = sheet.cells.shape
    if height <= limits.MOST["rows"] and height * width <= limits.MOST["cells"]:
        return False
    return not tables.find(list(islice(_sheet_rows(sheet), 100))).tables


def _separators(file: InputFile) -> list[str]:
    """Return the separators that the file has, the likeliest first. Commas come last, as names have them too."""
    present = [each for each in delimited.SEPARATORS if each in file.head]
    return sorted(present, key=lambda each: (each == ",", -file.head.count(each)))


def _csv_rows(file: InputFile, separator: str) -> Iterator[TextRow]:
    reader = csv.reader(StringIO(file.text), delimiter=separator, skipinitialspace=True)
    return (row_of(Place(file.name, reader.line_num), cells) for cells in reader if any(cells))
