"""Rows of cells, from a workbook, a CSV file or a web page: finds the tables among them and the captions above."""

import csv
import re
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from io import StringIO
from itertools import islice
from typing import NamedTuple

from ratingbook.formats import delimited, xlsx
from ratingbook.formats.crosstables import boards, columns, limits, player_rows
from ratingbook.formats.crosstables.boards import BoardResults, Boards
from ratingbook.formats.crosstables.captions import Caption
from ratingbook.formats.crosstables.columns import CrosstableHeader, TextRow
from ratingbook.formats.crosstables.section import Section, whole_number
from ratingbook.formats.input_file import InputFile
from ratingbook.formats.worksheet import Worksheet
from ratingbook.model.problems import Place

_LOOK_AHEAD = 5  # rows
_FIRST_HEADER_WITHIN = 5000
_A_GAME = re.compile(r"[WLD][0-9]+|[0-9]+[wb][1½0]|[0-9]+:[WLD]|[+=-][WB][0-9]+").fullmatch
_NO_PLAYER = ("total", "totals", "sum", "average")


class FoundTable(NamedTuple):
    above: list[TextRow]
    header: CrosstableHeader | Boards
    rows: list[TextRow]


def sections(file: InputFile) -> list[Section]:
    if not xlsx.recognises(file):
        for separator in _separators(file):
            with suppress(csv.Error):
                if found := read_rows(_csv_rows(file, separator)):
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
    if xlsx.recognises(file):
        sheets = [_sheet_rows(sheet) for sheet in xlsx.sheets(file).values()]
    else:
        start = InputFile(file.name, file.head.encode())
        sheets = [_csv_rows(start, separator) for separator in _separators(file)]
    return any(
        (header := boards.header_of(row)) and (row.filled[0].lower() == "bo." or len(header.results) == 2)
        for rows in sheets
        for row in islice(rows, 50)
    )


def row_of(place: Place, cells: Sequence[str], may_be_title: bool = True) -> TextRow:
    return TextRow(place, [" ".join(cell.split()) for cell in cells], may_be_title)


def _sheet_rows(sheet: Worksheet) -> Iterator[TextRow]:
    return (row_of(Place(sheet.label, number, "row"), cells) for number, cells in sheet.rows())


def _large_with_no_table(sheet: Worksheet) -> bool:
    """Return whether to pass a large sheet over, rather than refuse it as a crosstable that is too large."""
    height, width = sheet.cells.shape
    if height <= limits.MOST["rows"] and height * width <= limits.MOST["cells"]:
        return False
    return not _tables(list(islice(_sheet_rows(sheet), 100)))


def _separators(file: InputFile) -> list[str]:
    """Return the separators that the file has, the likeliest first. Commas come last, as names have them too."""
    present = [each for each in delimited.SEPARATORS if each in file.head]
    return sorted(present, key=lambda each: (each == ",", -file.head.count(each)))


def _csv_rows(file: InputFile, separator: str) -> Iterator[TextRow]:
    reader = csv.reader(StringIO(file.text), delimiter=separator, skipinitialspace=True)
    return (row_of(Place(file.name, reader.line_num), cells) for cells in reader if any(cells))


def _within_limits(rows: Iterable[TextRow]) -> list[TextRow]:
    taken, cells = [], 0
    for row in rows:
        taken.append(row)
        cells += len(row.cells)
        limits.check(row.place.source, rows=len(taken), cells=cells)
    return taken


def read_rows(given: Iterable[TextRow], sheet: str = "", chess_results: bool = False) -> list[Section]:
    rows = _within_limits(given)
    found: list[Section] = []
    by_title: dict[tuple[str, str], Section] = {}
    pairings: dict[tuple[str, str], BoardResults] = {}
    banner = " ".join(cell for row in rows[:3] for cell in row.cells)
    caption = Caption(names_views=chess_results or "chess-results" in banner.lower())
    taken: set[Place] = set()
    for above, header, players in _tables(rows):
        limits.check(players[0].place.source, sections=len(found))
        if above or not isinstance(header, Boards) or not header.teams:  # each match of a round has its own header
            caption = caption.after(above)
        section = caption.section(sheet)
        title = (section.event, section.name)
        if isinstance(header, CrosstableHeader):
            if player_rows.fill(section, header, players):
                taken.update(row.place for row in players)
                found.append(section)
                by_title[title] = section
                pairings.pop(title, None)
            continue
        taken.update(row.place for row in players)
        if title not in by_title:
            section.whole = False
            found.append(by_title.setdefault(title, section))
        if title not in pairings:
            pairings[title] = BoardResults(by_title[title])
        pairings[title].add(header, players, caption.round)
        if caption.round_date:
            by_title[title].round_dates[caption.round] = caption.round_date
    for row in rows if found else ():
        if row.place not in taken and sum(map(bool, map(_A_GAME, row.cells))) > 1:
            found[0].complain(
                row.place, "this row has results, but is under no header that can be read; mend the header"
            )
            break
    return found


def _tables(rows: Sequence[TextRow]) -> list[FoundTable]:
    rows = _without_margin([row for row in rows if "".join(row.cells).strip("-=:+")])
    found: list[FoundTable] = []
    above: list[TextRow] = []
    for at, row in enumerate(rows):
        if not found and at > _FIRST_HEADER_WITHIN:
            break
        if found and _belongs(row, found[-1], bool(above)):
            found[-1].rows.append(row)
            above = []
            continue
        below = rows[at + 1 : at + 1 + _LOOK_AHEAD]
        header = boards.header_of(row) or columns.header_of(row, below)
        if not header:
            above.append(row)
            continue
        if not (found and header == found[-1].header and _runs_on(found[-1], below)):
            found.append(FoundTable(above, header, []))
        above = []
    return [table for table in found if table.rows]


def _without_margin(rows: list[TextRow]) -> list[TextRow]:
    margin = min((next(at for at, cell in enumerate(row.cells) if cell) for row in rows), default=0)
    return [row._replace(cells=row.cells[margin:]) for row in rows] if margin else rows


def _belongs(row: TextRow, table: FoundTable, after_text: bool) -> bool:
    header = table.header
    if isinstance(header, Boards):
        named = any(row.at(at) for at in header.names)
        return (
            named
            and len(row.filled) > 1
            and not boards.header_of(row)
            and (not after_text or len(row.cells) > max(header.names))
        )
    name = row.at(header.columns["name"])
    number = row.at(header.columns.get("number"))
    if whole_number(number) and len(row.filled) > 1 and (not after_text or len(row.cells) > max(header.results)):
        return True
    if not name or name.casefold() in _NO_PLAYER or (after_text and not any(row.at(at) for at in header.results)):
        return False
    if len(row.filled) == 1:  # in a grid, a player who has yet to play; otherwise a caption
        if header.opponents:
            return any(columns.names_of(label, name) for label in header.opponents)
        return len(table.rows) < len(header.results) and "number" not in header.columns
    is_header = [row.at(at) for at in header.results[:3]] == ["1", "2", "3"] or "name" in columns.labelled(row)
    return not is_header and not boards.header_of(row)


def _runs_on(table: FoundTable, below: Sequence[TextRow]) -> bool:
    """Whether a header only begins a new page of the same table."""
    if not isinstance(table.header, CrosstableHeader) or not table.rows or not below:
        return False
    at = table.header.columns.get("number", table.header.columns.get("rank"))
    return at is not None and whole_number(below[0].at(at)) != 1
