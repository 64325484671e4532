"""A view laid out for readers, and written for the screen, a web site or a spreadsheet."""

from collections.abc import Sequence
from typing import NamedTuple

import polars as pl

from ratingbook.formats.writing import PAGE_STYLE, html_bytes, table_bytes
from ratingbook.views.text import frame_text, headed

STYLE = PAGE_STYLE
"""The style sheet inside a printout's web page."""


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
            return html_bytes(self.title, [(caption, headed(table)) for caption, table in self.parts], self.footnotes)
        return table_bytes(self.table, form, self.sheet)
