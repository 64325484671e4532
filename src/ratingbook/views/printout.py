"""A view laid out for readers, and written for the screen, a web site or a spreadsheet."""

from collections.abc import Sequence
from typing import NamedTuple

import polars as pl

from ratingbook.formats.writing import table_bytes
from ratingbook.views.templating import template
from ratingbook.views.text import frame_text, headed

# Every rule is tied to the class, so that the block can be pasted into a page and change nothing else there.
STYLE = """
.ratingbook { font-family: system-ui, sans-serif; overflow-x: auto }
.ratingbook table { border-collapse: collapse; margin-bottom: 1em; font-variant-numeric: tabular-nums }
.ratingbook caption { font-weight: bold; padding: .4em .6em; text-align: left }
.ratingbook tr { border-bottom: 1px solid #8886; white-space: nowrap }
.ratingbook th, .ratingbook td { padding: .3em .6em; text-align: left }
.ratingbook .figure { text-align: right }
"""


class Printout(NamedTuple):
    title: str
    parts: Sequence[tuple[str, pl.DataFrame]]
    """The tables that people read, each with its caption."""
    footnotes: Sequence[str]
    table: pl.DataFrame
    """The same figures as one table, for programs."""
    sheet: str
    """What a workbook calls that table."""

    def text(self) -> str:
        parts = [f"{caption}\n{frame_text(table)}" for caption, table in self.parts]
        return "\n\n".join([*parts, "\n".join(self.footnotes)]).rstrip()

    def file(self, form: str) -> bytes:
        """Return the bytes of a file in this form: html, csv, xlsx or json."""
        if form == "html":
            tables = [(caption, headed(table)) for caption, table in self.parts]
            page = template("printout.html", autoescape=False).render(
                title=self.title, style=STYLE, tables=tables, footnotes=self.footnotes, filled=_filled
            )
            # In ASCII, names come through whatever encoding a web server or an editor takes the file to have.
            return page.encode("ascii", "xmlcharrefreplace")
        return table_bytes(self.table, form, self.sheet)


def _filled(row: str, table: pl.DataFrame) -> str:
    """Return the markup of a row once for each of the table's, with its cells escaped. Jinja's loop is far slower."""
    texts = (column.cast(pl.String).fill_null("") for column in table)
    cells = (pl.lit(text.str.replace_many(["&", "<", ">"], ["&amp;", "&lt;", "&gt;"])) for text in texts)
    return str(pl.select(pl.format(row, *cells).str.join("")).item())
