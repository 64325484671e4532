"""Web pages, taken apart into rows of cells and preformatted text."""

import re
from collections.abc import Iterator

from selectolax.lexbor import LexborHTMLParser, LexborNode

from ratingbook.formats import grids, layouts
from ratingbook.formats.crosstables import boards, limits, msa, plain_text, sheets, uschess_report
from ratingbook.formats.crosstables.columns import TextRow
from ratingbook.formats.crosstables.html_limits import shown_markup
from ratingbook.formats.crosstables.notation import plain
from ratingbook.formats.crosstables.section import Section
from ratingbook.formats.input_file import InputFile
from ratingbook.model.problems import Place
from ratingbook.model.report import Report

_HEADINGS = ("h1", "h2", "h3", "h4", "h5", "h6", "caption")
_WIDEST_SPAN = 50
_VEGA_SIGNS = {"1": "+", "½": "=", "0": "-", "+": "+", "-": "-", "=": "=", "": "?"}


def _parsed(file: InputFile) -> LexborHTMLParser | None:
    if not re.search(r"(?i)<(?:html|table|pre|body|!doctype)\b", file.head):
        return None
    page = LexborHTMLParser(shown_markup(file))
    page.strip_tags(["nav", "select", "head"])
    # In a team match, chess-results puts each name in a table of its own, beside a white or a black square.
    for square in page.css("table table div.FarbewT, table table div.FarbesT"):
        if (row := _row_around(square)) and len(row.css("td")) == 2 and row.parent and (table := row.parent.parent):
            is_white = "FarbewT" in (square.attrs.get("class") or "")
            table.replace_with(row.text() + ("" if is_white else boards.HAS_BLACK))
    return page


def games_tables(file: InputFile) -> list[Report]:
    page = _parsed(file)
    if not page:
        return []
    rows = [(row.place.line, row.cells) for row in _rows(file.name, page) if row.place.line]
    if grids.best_header(rows, layouts.GAMES).lacks:
        file.refuse("the page has no crosstable, pairings or table of games; save the view that shows the results")
    return [Report(**vars(grids.table_from_rows(file.name, iter(rows), layouts.GAMES, "table row")))]


def sections(file: InputFile) -> list[Section]:
    page = _parsed(file)
    if not page:
        return []
    has_text = bool(page.css_first("pre"))
    found = sheets.read_rows(_rows(file.name, page), chess_results="chess-results" in file.head.lower())
    if found and (lower := file.text.lower()).rfind("<tr") > lower.rfind("</table"):
        file.refuse("the page is cut short, as its last table has no end; save it again")
    if not has_text and (found or file.text.count("\n") >= limits.MOST["lines"]):
        return found
    # Tags are dropped and line ends kept, so that lines are numbered as in the file.
    text = _as_text(file.text)
    for read in (msa.read_text, uschess_report.read_text, plain_text.read_text):
        if as_text := read(file.name, text):
            return as_text
    return found


def _as_text(markup: str) -> str:
    from html import unescape

    markup = re.sub(r"(?i)</t[dh]>|<br\b", r" \g<0>", markup)
    return unescape(re.sub(r"</?[A-Za-z!][^<>]*>", lambda tag: "\n" * tag[0].count("\n"), markup))


def _rows(file_name: str, page: LexborHTMLParser) -> Iterator[TextRow]:
    """Return the rows of the page's tables, numbered straight through. A row that only frames a table is left out."""
    has_headings = bool(page.css_first(", ".join(_HEADINGS)))
    frames = {row.mem_id for table in page.css("tr table") if (row := _row_around(table))}
    is_vega, number = bool(page.css_first("div.res")), 0
    for node in page.css(", ".join(("tr", *_HEADINGS))):
        if node.tag != "tr":
            yield sheets.row_of(Place(file_name), [node.text()])
        elif node.mem_id not in frames:
            number += 1
            cells: list[str] = []
            for cell in node.iter():
                if cell.tag in ("td", "th"):
                    cells.append(_vega_cell(cell) if is_vega else cell.text(separator=" "))
                    if span := cell.attrs.get("colspan"):
                        cells += [""] * (min(int(span), _WIDEST_SPAN) - 1 if re.fullmatch("[0-9]{1,4}", span) else 0)
            yield sheets.row_of(Place(file_name, number, "table row"), cells, not has_headings)


def _row_around(table: LexborNode) -> LexborNode | None:
    node = table.parent
    while node and node.tag != "tr":
        node = node.parent
    return node


def _vega_cell(cell: LexborNode) -> str:
    """Rewrite a cell of Vega's page as its text has it.

    Two boxes hold the result and opponent; their class is the colour.
    """
    result, against = cell.css_first("div.res"), cell.css_first("div.cw, div.cb, div.cf")
    if not result or not against:
        return cell.text(separator=" ")
    written, opponent = plain(result.text()).upper(), against.text().strip()
    mark = "F" if written.endswith("F") or written in ("+", "-") else (against.attrs.get("class") or "")[-1:].upper()
    sign = _VEGA_SIGNS.get(written.removesuffix("F").strip(), written)
    return sign + (mark + opponent if opponent.isdigit() else "BYE")
