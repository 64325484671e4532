"""Makes sections of the crosstables and pairings among rows of cells, under the titles that their captions give."""

import re
from collections.abc import Iterable, Sequence

from ratingbook.formats.crosstables import games_tables, limits, pairings, player_rows, repeats, tables
from ratingbook.formats.crosstables.boards import Boards
from ratingbook.formats.crosstables.captions import Caption
from ratingbook.formats.crosstables.columns import CrosstableHeader, TextRow, key
from ratingbook.formats.crosstables.games_tables import Captioned
from ratingbook.formats.crosstables.pairings import RoundTable
from ratingbook.formats.crosstables.section import Section
from ratingbook.formats.crosstables.tables import Page

_WIDEST_LIST = 30  # cells
Title = tuple[str, str, tuple[str, str]]  # the event, the section and the dates


def read_rows(rows: Iterable[TextRow], sheet: str = "") -> list[Section]:
    return sections(*captioned_tables(rows), sheet)


def captioned_tables(given: Iterable[TextRow], chess_results: bool = False) -> tuple[Page, list[Captioned]]:
    rows = list(within_limits(given))
    page = tables.find(rows)
    banner = " ".join(cell for row in rows[:3] for cell in row.cells)
    caption = Caption(names_views=chess_results or "chess-results" in banner.lower())
    found = []
    for table in page.tables:
        has_boards = isinstance(table.header, Boards)
        # Each match of a round has its own header.
        if table.above or not (isinstance(table.header, Boards) and table.header.teams):
            caption = caption.after(table.above, has_boards)
        found.append((caption, table))
    return page, found


def within_limits(rows: Iterable[TextRow]) -> Iterable[TextRow]:
    cells, most_rows, most_cells = 0, limits.MOST["rows"], limits.MOST["cells"]
    for count, row in enumerate(rows, 1):
        cells += len(row.cells)
        if count > most_rows or cells > most_cells:
            limits.check(row.place.source, rows=count, cells=cells)
        yield row


def sections(page: Page, captioned: Sequence[Captioned], sheet: str = "") -> list[Section]:
    crosstables: list[tuple[Title, Section]] = []
    boards: dict[Title, tuple[Section, list[RoundTable]]] = {}
    for caption, table in captioned:
        limits.check(table.head.place.source, sections=len(crosstables) + len(boards))
        title = (caption.event, caption.name, caption.dates)
        if isinstance(table.header, CrosstableHeader):
            if player_rows.fill(section := caption.section(sheet), table.header, table.rows):
                _add_crosstable(crosstables, title, section)
            else:
                page.others.extend(table.rows)
        elif not table.header.says_more:
            section, rounds = boards.setdefault(title, (caption.section(sheet), []))
            section.start, section.end = caption.days
            rounds.append(RoundTable(table.header, table.rows, caption.round, table.head))
            if caption.round_date:
                section.round_dates[caption.round] = caption.round_date
    found = [section for _, section in crosstables]
    listed_names = sorted(page.listed_names()) if boards else []
    for title, (section, rounds) in boards.items():
        section.whole = False
        pairings.fill(section, rounds, listed_names)
        if crosstable := _crosstable_of(section, title, crosstables):
            repeats.add_pairings(crosstable, section)
        else:
            found.append(section)
    if found:
        found[0].problems += page.unread_rows()
        _check_lists_of_games(found, captioned)
    return found


def _add_crosstable(crosstables: list[tuple[Title, Section]], title: Title, section: Section) -> None:
    """Add the section. Of two views of one section, keep one that has rounds."""
    if not crosstables or crosstables[-1][0] != title or not repeats.is_another_view(crosstables[-1][1], section):
        crosstables.append((title, section))
    elif crosstables[-1][1].grid:
        crosstables[-1] = (title, section)


def _crosstable_of(boards: Section, title: Title, crosstables: Sequence[tuple[Title, Section]]) -> Section | None:
    """Return the crosstable that has the title of these pairings, or else the one that has all their games."""
    titled = [section for other, section in crosstables if other == title]
    if len(titled) == 1:
        return titled[0]
    fitting = (section for _, section in crosstables if repeats.has_games_of(section, boards))
    return next(fitting, titled[-1] if titled else None)


def _check_lists_of_games(found: Sequence[Section], captioned: Sequence[Captioned]) -> None:
    """Report a list of games beside the sections, unless it only repeats their games."""
    lists = [(table.header, table.rows) for _, table in filter(games_tables.says_more, captioned)]
    met = set()
    for section in found if lists else ():
        names = {entry.number: _words(entry.name) for entry in section.entries}
        met |= {(names[each.number], names.get(cell.opponent)) for each in section.entries for _, cell in each.cells}
    for header, rows in lists:
        for row in rows:
            cells = set(map(_words, row.filled[:_WIDEST_LIST]))
            has_outcome = any(key(row.at(at)) for at in header.results)
            if has_outcome and not any((one, other) in met for one in cells for other in cells):
                message = "this game is not in the page's crosstable or pairings; save the list of games apart"
                found[0].complain(row.place, message)
                break


def _words(name: str) -> frozenset[str]:
    return frozenset(re.findall(r"\w+", name.casefold()))
