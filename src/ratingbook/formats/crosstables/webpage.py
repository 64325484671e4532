"""Pages in HTML or Markdown, which may hold crosstables, pairings, tables of games or preformatted text."""

import re
from collections.abc import Iterator

from ratingbook.formats import headers, layouts, markdown, page_tables
from ratingbook.formats.crosstables import games_tables as ordinary
from ratingbook.formats.crosstables import html_rows, limits, msa, page_sections, plain_text, uschess_report
from ratingbook.formats.crosstables.boards import Boards
from ratingbook.formats.crosstables.columns import TextRow, heads_a_list
from ratingbook.formats.crosstables.html_limits import shown_markup
from ratingbook.formats.crosstables.section import Section
from ratingbook.formats.crosstables.tables import Page
from ratingbook.formats.input_file import InputFile
from ratingbook.model.problems import Place, Problem, Refused
from ratingbook.model.report import Report

_IS_HTML = re.compile(r"(?i)<(?:html|table|pre|body|!doctype)\b").search
_ROW = re.compile(r"(?is)<tr\b.*?(?=<pre|<tr|</table|\Z)")
_HAS_TEXT = re.compile(r"<(?i:pre)\b").search


def sections(file: InputFile) -> list[Section]:
    is_html = bool(_IS_HTML(file.head))
    if not is_html and not markdown.recognises(file):
        return []
    page, tables = page_sections.captioned_tables(_rows(file), chess_results="chess-results" in file.head.lower())
    found = [] if ordinary.are_ordinary(tables) else page_sections.sections(page, tables)
    if not is_html:
        return found
    if tables and (lower := file.text.lower()).rfind("<tr") > lower.rfind("</table"):
        file.refuse("the page is cut short, as its last table has no end; save it again")
    if not _HAS_TEXT(file.text) and (tables or file.text.count("\n") >= limits.MOST["lines"]):
        return found
    # Tags are dropped and line ends kept, so that lines are numbered as in the file.
    text = _as_text(file.text)
    if us_chess := msa.read_text(file.name, text) or uschess_report.read_text(file.name, text):
        return us_chess
    return plain_text.read_text(file.name, _as_text(_ROW.sub(_line_ends, file.text)) if tables else text) or found


def games_tables(file: InputFile) -> list[Report]:
    """Return the page's ordinary tables of games."""
    if not _IS_HTML(file.head) and not markdown.recognises(file):
        return []
    page, tables = page_sections.captioned_tables(_rows(file))
    if lists := [(caption, table) for caption, table in tables if isinstance(table.header, Boards)]:
        return ordinary.reports(file, page, lists)
    # Markdown may yet be a crosstable in plain text, and is otherwise refused as any table is.
    return _unknown_tables(file, page) if _IS_HTML(file.head) else []


def _unknown_tables(file: InputFile, page: Page) -> list[Report]:
    """Read the page's tables by the officer's mapping, or refuse them with a mapping to try."""
    layout = layouts.GAMES.under(file.options)
    standings = () if layout.options.columns else {row.table for row in page.others if heads_a_list(row)}
    rows = [row for row in page.others if row.table and row.table not in standings and len(row.filled) > 1]
    if not rows:
        message = "the page has no crosstable, pairings or table of games; save the view that shows the results"
        raise Refused(Problem(message, Place(file.name), headers.NO_TABLE))
    numbered = [(row.table, row.place.line or 0, row.cells) for row in rows]
    return [Report(**vars(table)) for table in page_tables.fitting(file.name, numbered, layout, rows[0].place.unit)]


def plain_tables(file: InputFile) -> list[list[headers.NumberedRow]]:
    """Return the rows of each table on the page, whatever it holds."""
    by_table: dict[int, list[headers.NumberedRow]] = {}
    for row in _rows(file) if _IS_HTML(file.head) or markdown.recognises(file) else ():
        if row.table and row.place.line:
            by_table.setdefault(row.table, []).append((row.place.line, row.cells))
    return list(by_table.values())


def _rows(file: InputFile) -> Iterator[TextRow]:
    """Yield the page's rows. Markdown may have tables in HTML as well as its own."""
    is_markdown = markdown.recognises(file) and not file.head.lstrip().startswith("<!")
    if is_markdown:
        limits.check(file.name, lines=file.text.count("\n"))
        lines = list(markdown.lines(file))
        has_headings = any(line.level for line in lines)
        if not any(line.table for line in lines):
            lines = [line for line in lines if line.level][:1]  # the title
        for number, cells, table, level in lines:
            yield TextRow(Place(file.name, number), cells, bool(level) or not has_headings, table, level)
    if not is_markdown or _IS_HTML(file.text):
        yield from html_rows.rows(file.name, shown_markup(file))


def _as_text(markup: str) -> str:
    from html import unescape

    markup = re.sub(r"(?i)</t[dh]>|<br\b", r" \g<0>", markup)
    return unescape(re.sub(r"</?[A-Za-z!][^<>]*>", _line_ends, markup))


def _line_ends(found: re.Match[str]) -> str:
    return "\n" * found[0].count("\n")
