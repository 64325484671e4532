"""Markdown, taken apart into headings, lines of text and the rows of its tables.

Tables are cut up here because a renderer drops the cells that a row has past its header, where we must report them.
"""

import re
from collections.abc import Iterator
from functools import cache
from typing import TYPE_CHECKING, NamedTuple

from ratingbook.formats import page_tables
from ratingbook.formats.input_file import InputFile
from ratingbook.formats.layouts import Layout
from ratingbook.model.report import Table

if TYPE_CHECKING:
    from markdown_it import MarkdownIt

NAME = "Markdown"
_RULE = re.compile(r"(?m)^(?=[-|: \t]+$)(?=.*\|)(?=.*(?:--|:-|-:)|[ \t]*\|).*-.*")
_HEADING = re.compile(r"(#{1,6})[ \t]+(.*)")
_FRONT_MATTER = re.compile(r"(?s)---[ \t]*\n(\w+:.*?\n)---[ \t]*\n")
_TITLE = re.compile(r"(?m)^title:(.*)")
_BAR = re.compile(r"(?<!\\)\|")
_HAS_MARKUP = re.compile(r"[*_`~<&\[\\]").search
_LONGEST_MARKUP = 500


class Line(NamedTuple):
    number: int
    cells: list[str]
    table: int = 0  # counted from 1, and 0 outside a table
    level: int = 0  # of a heading


def recognises(file: InputFile) -> bool:
    has_html_table = file.head.startswith(("---", "# ")) and "<table" in file.head
    return has_html_table or ("|" in file.head and bool(_RULE.search(file.head)))


def tables(file: InputFile, layout: Layout) -> list[Table]:
    rows = ((line.table, line.number, line.cells) for line in lines(file) if line.table)
    return page_tables.fitting(file.name, rows, layout)


def lines(file: InputFile) -> Iterator[Line]:
    """Yield the lines that have text, without their markup. A title in the front matter is the first heading."""
    front = _FRONT_MATTER.match(file.text)
    if front and (title := _TITLE.search(front[1])):
        yield Line(1, [title[1].strip(" \t\"'")], level=1)
    skipped = front[0].count("\n") if front else 0
    texts = [text.strip().lstrip("> ") for text in _without_comments(file.text).split("\n")[skipped:]]
    tables_seen = table = 0
    for number, (text, below) in enumerate(zip(texts, [*texts[1:], ""], strict=True), skipped + 1):
        if not text.strip("-=") or text.startswith(("```", "{:")):
            table = 0
        elif heading := _HEADING.fullmatch(text):
            table = 0
            yield Line(number, [_shown(heading[2].rstrip("# "))], level=len(heading[1]))
        elif "|" not in text:
            level = 0 if table or not below or below.strip(below[0]) else {"=": 1, "-": 2}.get(below[0], 0)
            yield Line(number, [_shown(text)], table, level)
        elif not _RULE.fullmatch(text):
            if not table or _RULE.fullmatch(below):
                table = tables_seen = tables_seen + 1
            cells = _BAR.split(text.removeprefix("|"))
            yield Line(number, [_shown(cell) for cell in (cells if cells[-1] else cells[:-1])], table)


def _without_comments(text: str) -> str:
    return re.sub(r"(?s)<!--.*?(?:-->|\Z)", lambda comment: "\n" * comment[0].count("\n"), text)


def _shown(text: str) -> str:
    """Return the text as a reader sees it: a link as its words, and no emphasis, pictures or tags."""
    if _HAS_MARKUP(text) and len(text) <= _LONGEST_MARKUP:
        tokens = _parser().parseInline(text)[0].children or []
        text = "".join(
            token.content if token.type in ("text", "code_inline") else " " * token.content.startswith("<br")
            for token in tokens
        )
    return " ".join(text.split())


@cache
def _parser() -> "MarkdownIt":
    from markdown_it import MarkdownIt

    return MarkdownIt()
