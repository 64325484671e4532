"""A web page's markup, taken apart into headings and the rows of its tables."""

import re
from collections.abc import Iterator

from selectolax.lexbor import LexborHTMLParser, LexborNode

from ratingbook.formats.crosstables import boards, vega
from ratingbook.formats.crosstables.columns import TextRow, row_of
from ratingbook.model.problems import Place

_HEADINGS = {"h1": 1, "h2": 2, "h3": 3, "h4": 4, "h5": 5, "h6": 6, "caption": 7, "summary": 7}
_BLOCKS = ", ".join(("table", "tr", *_HEADINGS))
_CELLS = ("td", "th")
_WIDEST_SPAN = 50
_LONGEST_CAPTION = 80


def rows(file_name: str, markup: str) -> Iterator[TextRow]:
    """Yield the page's headings and rows. Rows are numbered straight through; one that frames a table is left out."""
    page = LexborHTMLParser(markup)
    is_vegas = vega.wrote(markup)
    if is_vegas and not page.css_first("h1, h2") and (title := page.css_first("title")):
        yield row_of(Place(file_name), [title.text()], level=1)
    page.strip_tags(["nav", "select", "head"])
    frames: set[int] = set()
    if len(page.tags("table")) > 1:
        _flatten_inner_tables(page)
        frames = {row.mem_id for table in page.css("tr table") if (row := _around(table, "tr"))}
    rewritten = vega.cells(page) if is_vegas else {}
    spans = page.css("[colspan], [rowspan]") if "span" in markup.lower() else []
    spanning = {cell.parent.mem_id for cell in spans if cell.parent}
    # Papi's title is a row of its table, and any heading on the page belongs to the site around it.
    papi_titles = {row.mem_id for row in page.css("tr.papi_titre")} if "papi_titre" in markup else set()
    blocks = page.css(_BLOCKS)
    has_headings = bool(papi_titles) or any(node.tag in _HEADINGS for node in blocks)
    number = tables = 0
    from_above: dict[int, tuple[str, int]] = {}
    for node in blocks:
        if node.tag == "table":
            tables += 1
            from_above.clear()
            yield row_of(Place(file_name), [_line_before(node)], may_be_title=False)
        elif node.tag != "tr":
            yield row_of(Place(file_name), [node.text()], not papi_titles, level=_HEADINGS[node.tag or ""])
        elif node.mem_id in papi_titles:
            number += 1
            yield from (row_of(Place(file_name), [line], level=1) for line in _lines(node))
        elif node.mem_id not in frames:
            number += 1
            cells = [cell for cell in node.iter() if cell.tag in _CELLS]
            if rewritten:
                texts = [rewritten.get(cell.mem_id) or cell.text(separator=" ") for cell in cells]
            else:
                texts = [cell.text(separator=" ") for cell in cells]
            if from_above or node.mem_id in spanning:
                texts = _spread(cells, texts, from_above)
            yield row_of(Place(file_name, number, "table row"), texts, not has_headings, tables)


def _flatten_inner_tables(page: LexborHTMLParser) -> None:
    """Replace with its text each table that only lays out one cell of a wider row."""
    for table in page.css("tr table"):
        row = _around(table, "tr")
        if not row or sum(cell.tag in _CELLS for cell in row.iter()) < 3 or _has_inner_table(table):
            continue
        if (box := table.parent and table.parent.parent) and box.attrs.get("class") == "papi_joueur_box":
            table.decompose()  # Papi's pop-up repeats the player's games
        elif len(table.css(_BLOCKS)) <= 2 and len(table.css("td")) <= 2:
            # In a team match, chess-results puts a white or a black square beside each name.
            table.replace_with(table.text(separator=" ") + boards.HAS_BLACK * bool(table.css_first("div.FarbesT")))


def _has_inner_table(table: LexborNode) -> bool:
    return len(table.css("table")) > 1  # the table itself is the first


def _around(inner: LexborNode, tag: str) -> LexborNode | None:
    node = inner.parent
    while node and node.tag != tag:
        node = node.parent
    return node


def _lines(node: LexborNode) -> list[str]:
    for line_break in node.css("br"):
        line_break.replace_with("\v")
    return node.text().split("\v")


def _line_before(table: LexborNode) -> str:
    """Return the short line of text just before a table, where many pages give the round or the date."""
    node: LexborNode | None = table
    for _ in range(6):
        if node is None:
            break
        if node.prev is None:
            node = node.parent
            continue
        node = node.prev
        if node.is_element_node and node.css_first(_BLOCKS):
            break
        if text := node.text().strip():
            line = text.rpartition("\n")[2].lstrip("# ")
            return line if len(line) <= _LONGEST_CAPTION else ""
    return ""


def _spread(cells: list[LexborNode], texts: list[str], from_above: dict[int, tuple[str, int]]) -> list[str]:
    """Return the row's texts, each under its column. A cell that spans rows holds for each of them.

    `from_above` has such cells by column, each with the number of rows that it has yet to fill.
    """
    found: list[str] = []

    def take_from_above() -> None:
        while len(found) in from_above:
            text, rows_left = from_above.pop(len(found))
            if rows_left > 1:
                from_above[len(found)] = (text, rows_left - 1)
            found.append(text)

    for cell, text in zip(cells, texts, strict=True):
        take_from_above()
        height = _span(cell, "rowspan")
        for each in [text] + [""] * (min(_span(cell, "colspan"), _WIDEST_SPAN) - 1):
            if height > 1:
                from_above[len(found)] = (each, height - 1)
            found.append(each)
    take_from_above()
    return found


def _span(cell: LexborNode, attribute: str) -> int:
    text = cell.attrs.get(attribute) or ""
    return int(text) if re.fullmatch("[0-9]{1,4}", text) else 1
