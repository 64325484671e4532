"""Rows of cells from a workbook, a CSV file, or text that was copied from a browser."""

import csv
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from io import StringIO
from itertools import islice

from ratingbook.formats import delimited, questions, xlsx
from ratingbook.formats.crosstables import boards, captions, columns, limits, pasted, tables
from ratingbook.formats.crosstables import games_tables as ordinary
from ratingbook.formats.crosstables.columns import TextRow, key, row_of
from ratingbook.formats.crosstables.page_sections import captioned_tables, read_rows, within_limits
from ratingbook.formats.crosstables.section import Section
from ratingbook.formats.input_file import InputFile
from ratingbook.formats.worksheet import Worksheet
from ratingbook.model.problems import Place
from ratingbook.model.report import Report

_LOOKED_AT = 300  # rows, to tell a page of pairings from a table of games


def sections(file: InputFile) -> list[Section]:
    if not xlsx.recognises(file):
        for separator in _separators(file):
            with suppress(csv.Error):
                rows, hides_forfeits = _text_rows(file, separator)
                if found := read_rows(rows):
                    if hides_forfeits:
                        _ask_about_forfeits(file, found[0])
                    return found
        return []
    book = xlsx.sheets(file)
    return [
        section
        for name, sheet in book.items()
        if not _large_with_no_table(sheet)
        for section in read_rows(_sheet_rows(sheet), name if len(book) > 1 else "")
    ]


def _ask_about_forfeits(file: InputFile, section: Section) -> None:
    message = "a copy of Vega's page does not show colours or forfeits; if there were forfeits, save the page instead"
    labels = {"played": "Every game was played"}
    questions.answer(file.options, section.problems, questions.UNPLAYED, message, Place(file.name), labels)


def is_pairing_page(file: InputFile) -> bool:
    """Whether a file that has the header of a table of games is a page of pairings, whose captions matter."""
    if xlsx.recognises(file):
        sheets = [_first_rows(_sheet_rows(sheet)) for sheet in xlsx.sheets(file).values()]
        return any(_is_a_programs(row) for rows in sheets for row in rows)
    start = InputFile(file.name, file.head.encode())
    for separator in _separators(file):
        with suppress(csv.Error):
            rows = _first_rows(_csv_rows(start, separator))
            if any(map(_is_a_programs, rows)) or _has_captions(rows, is_paste=separator == "\t"):
                return True
    return False


def games_tables(file: InputFile) -> list[Report]:
    """Return the reports of a text file whose tables only list games."""
    for separator in () if xlsx.recognises(file) else _separators(file):
        with suppress(csv.Error):
            page, found = captioned_tables(_text_rows(file, separator)[0])
            if found:
                return ordinary.reports(file, page, found) if ordinary.are_ordinary(found) else []
    return []


def _first_rows(rows: Iterable[TextRow]) -> list[TextRow]:
    return [row for row in islice(rows, _LOOKED_AT) if row.filled]


def _is_a_programs(row: TextRow) -> bool:
    header = boards.header_of(row)
    return bool(header and not header.says_more and (key(row.filled[0]) == "bo" or len(header.results) == 2))


def _has_captions(rows: Sequence[TextRow], is_paste: bool) -> bool:
    """Whether the rows have boards among standings or captions. A CSV file's one caption is only its title."""
    headers = {row.place: header for row in rows if (header := boards.header_of(row))}
    if not headers or any(header.says_more for header in headers.values()):
        return False
    if (is_paste and len(headers) > 1) or any(columns.heads_a_list(row) for row in rows if row.place not in headers):
        return True
    found = sum(captions.has_round_or_date([row]) for row in rows if len(row.filled) == 1)
    return found > 1 or (found == 1 and (is_paste or not all(header.lists_games for header in headers.values())))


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


def _text_rows(file: InputFile, separator: str) -> tuple[Iterable[TextRow], bool]:
    """Return the rows, and whether they were pasted from a page that shows forfeits only by their look."""
    rows = _csv_rows(file, separator)
    return pasted.mended(within_limits(rows)) if separator == "\t" else (rows, False)


def _csv_rows(file: InputFile, separator: str) -> Iterator[TextRow]:
    reader = csv.reader(StringIO(file.text), delimiter=separator, skipinitialspace=True)
    return (row_of(Place(file.name, reader.line_num), cells) for cells in reader if any(cells))
