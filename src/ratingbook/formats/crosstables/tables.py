"""Finds the tables among rows of cells: crosstables, pairings and lists of games. Any other table is passed over."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from ratingbook.formats.crosstables import boards, captions, columns
from ratingbook.formats.crosstables.boards import Boards
from ratingbook.formats.crosstables.columns import CrosstableHeader, TextRow
from ratingbook.formats.crosstables.section import whole_number
from ratingbook.model.problems import Problem
from ratingbook.model.wording import quoted

_LOOK_AHEAD = 5  # rows
_FIRST_HEADER_WITHIN = 5000
_A_GAME = re.compile(
    r"[WLD][0-9]+|[0-9]+[wbs][1½0]|[1½0][wsWS][0-9]+|[0-9]+:[WLD]|[+=-][WB][0-9]+|[+=-] ?[0-9]+[BN]"
).fullmatch
_A_RESULT = re.compile(r"(?<!\S)(?:1 ?[-–:] ?0|0 ?[-–:] ?1|(½|1/2|0[.,]5) ?[-–:] ?\1)(?!\S)").search
_NO_PLAYER = ("total", "totals", "sum", "average")


@dataclass
class FoundTable:
    above: list[TextRow]
    """The lines of text between this table and the one before."""
    head: TextRow
    header: CrosstableHeader | Boards
    rows: list[TextRow] = field(default_factory=list)


class Page(NamedTuple):
    tables: list[FoundTable]
    others: list[TextRow]
    """The rows that are in none of the tables."""

    def unread_rows(self) -> list[Problem]:
        """Return a problem for each row whose result has slipped, and for the first that is in no table at all."""
        pairings = [(table.header, table.rows) for table in self.tables if isinstance(table.header, Boards)]
        problems = [
            Problem(f"{quoted(row.at(at))} stands where a name should; mend the row", row.place)
            for header, rows in pairings
            for row in rows
            for at in header.names
            if _A_RESULT(row.at(at)) and not any(map(str.isalpha, row.at(at)))
        ]
        for row in self.others:
            in_a_table = row.table or len(row.filled) > 1
            is_board = pairings and in_a_table and _A_RESULT(" ".join(row.cells))
            if is_board or sum(map(bool, map(_A_GAME, row.cells))) > 1:
                message = "this row has results, but is under no header that can be read; mend the row or the header"
                return [*problems, Problem(message, row.place)]
        return problems

    def listed_names(self) -> set[str]:
        """Return the names in the page's crosstables, standings and lists of players."""
        found = {
            row.at(table.header.columns["name"])
            for table in self.tables
            if isinstance(table.header, CrosstableHeader)
            for row in table.rows
        }
        column = None
        for row in self.others:
            column = columns.labelled(row).get("name", column)
            found.add(row.at(column))
        return found


def find(given: Sequence[TextRow]) -> Page:
    rows = _without_margin([row for row in given if "".join(row.cells).strip("-=:+")])
    page = Page([], [])
    above: list[TextRow] = []
    table: FoundTable | None = None  # the one that later rows may still join
    for at, row in enumerate(rows):
        if not page.tables and at > _FIRST_HEADER_WITHIN:
            break
        if table and _belongs(row, table, bool(above)):
            if above and isinstance(table.header, Boards) and captions.has_round_or_date(above):
                page.tables.append(table := FoundTable(above, table.head, table.header))
            table.rows.append(row)
            above = []
            continue
        below = rows[at + 1 : at + 1 + _LOOK_AHEAD]
        if header := boards.header_of(row) or columns.header_of(row, below):
            if not (table and header == table.header and _runs_on(table, above, below)):
                page.tables.append(table := FoundTable(above, row, header))
            above = []
        elif (header := boards.header_implied_by(row)) and captions.has_round_or_date(above[-1:]):
            page.tables.append(table := FoundTable(above, row._replace(cells=()), header, [row]))
            above = []
        else:
            page.others.append(row)
            above.append(row)
            if table and table.rows and _starts_another_table(row, table):
                table = None
    return page._replace(tables=[table for table in page.tables if table.rows])


def _without_margin(rows: list[TextRow]) -> list[TextRow]:
    if any(row.cells[0] for row in rows):
        return rows
    margin = min((next(at for at, cell in enumerate(row.cells) if cell) for row in rows), default=0)
    return [row._replace(cells=row.cells[margin:]) for row in rows]


def _starts_another_table(row: TextRow, table: FoundTable) -> bool:
    return len(row.filled) > 1 and (row.table != table.rows[-1].table or columns.heads_a_list(row))


def _belongs(row: TextRow, table: FoundTable, after_text: bool) -> bool:
    header, last = table.header, table.rows[-1] if table.rows else table.head
    # A page may cut one table into several, and give only the first a header.
    is_cut_off = row.table != last.table
    if is_cut_off and len(row.cells) != len(last.cells):
        return False
    if isinstance(header, Boards):
        if len(row.filled) < 2 or boards.header_of(row) or columns.heads_a_list(row):
            return False
        if is_cut_off:
            return any(_A_RESULT(row.at(at)) for at in header.results)
        return not after_text or len(row.cells) > max(header.names, default=0)
    name = row.at(header.columns["name"])
    number = whole_number(row.at(header.columns.get("number")))
    if is_cut_off and table.rows and whole_number(row.cells[0]) in (None, 1):
        return False
    if number and (name or len(row.filled) > 1) and (not after_text or len(row.cells) > max(header.results)):
        return True
    if not name or name.casefold() in _NO_PLAYER or (after_text and not any(row.at(at) for at in header.results)):
        return False
    if len(row.filled) == 1:  # in a grid, a player who has yet to play; otherwise a caption
        if header.opponents:
            return any(columns.names_of(label, name) for label in header.opponents)
        return len(table.rows) < len(header.results) and "number" not in header.columns
    is_header = [row.at(at) for at in header.results[:3]] == ["1", "2", "3"] or "name" in columns.labelled(row)
    return not is_header and not boards.header_of(row)


def _runs_on(table: FoundTable, above: Sequence[TextRow], below: Sequence[TextRow]) -> bool:
    """Whether a header only begins a new page of the same table."""
    if not table.rows or not below:
        return False
    if isinstance(table.header, Boards):
        board, last = whole_number(below[0].at(0)), whole_number(table.rows[-1].at(0))
        return not above and not table.header.teams and last is not None and board == last + 1
    at = table.header.columns.get("number", table.header.columns.get("rank"))
    return at is not None and whole_number(below[0].at(at)) != 1
