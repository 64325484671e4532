"""The ordinary tables of games on a page, each with what its caption says."""

from collections.abc import Iterator, Sequence

from ratingbook.formats import grids, headers, layouts
from ratingbook.formats.crosstables import limits
from ratingbook.formats.crosstables.boards import Boards
from ratingbook.formats.crosstables.captions import Caption
from ratingbook.formats.crosstables.tables import FoundTable, Page
from ratingbook.formats.input_file import InputFile
from ratingbook.model.problems import MOST_LISTED, Refused
from ratingbook.model.report import Report

Captioned = tuple[Caption, FoundTable]


def are_ordinary(tables: Sequence[Captioned]) -> bool:
    """Whether the page only lists games, to be kept in their order and with all their columns.

    A round that is shown twice is read as pairings, which count it once.
    """
    if not all(isinstance(table.header, Boards) and table.header.lists_games for _, table in tables):
        return False
    rounds = [(caption.event, caption.name, caption.round) for caption, _ in tables if caption.round]
    return len(set(rounds)) == len(rounds) or any(map(says_more, tables))


def says_more(captioned: Captioned) -> bool:
    header = captioned[1].header
    return isinstance(header, Boards) and header.says_more


def reports(file: InputFile, page: Page, tables: Sequence[Captioned]) -> list[Report]:
    """Return one report for the tables of each header."""
    if problems := page.unread_rows():
        raise Refused(problems[:MOST_LISTED])
    by_header: dict[tuple[str, ...], list[Captioned]] = {}
    for caption, table in tables:
        by_header.setdefault(tuple(table.head.cells), []).append((caption, table))
    limits.check(file.name, cells=sum(len(table.head.cells) * len(table.rows) for _, table in tables))
    layout, unit = layouts.GAMES.under(file.options), tables[0][1].head.place.unit
    return [
        Report(**vars(grids.table_from_rows(file.name, _rows(alike, layout), layout, unit)))
        for alike in by_header.values()
    ]


def _rows(tables: Sequence[Captioned], layout: layouts.Layout) -> Iterator[headers.NumberedRow]:
    """Yield the header and the rows, with a column added for each thing that only the captions say."""
    head = tables[0][1].head
    width, given = len(head.cells), layout.positions(head.cells)
    said = [_said(caption, "date" not in given and "event" not in given) for caption, _ in tables]
    added = [name for name in said[0] if name not in given and any(each[name] for each in said)]
    yield head.place.line or 0, [*head.cells, *added]
    for (_, table), values in zip(tables, said, strict=True):
        for row in table.rows:
            cells = [row.at(at) for at in range(width)]
            yield row.place.line or 0, [*cells, *(values[name] for name in added), *row.cells[width:]]


def _said(caption: Caption, names_event: bool) -> dict[str, str]:
    """Return the caption by column. A title over games that have their own dates is the page's, and no event's."""
    return {
        "round": str(caption.round or ""),
        "date": caption.round_date or caption.days[1],
        "time_control": caption.control,
        "event": caption.event * names_event,
        "section": caption.name * names_event,
    }
