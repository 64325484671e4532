"""The first rows of a table as they stand in its file, and which of our columns each is read as."""

from collections.abc import Sequence
from typing import NamedTuple

import polars as pl

from ratingbook.formats import FORMATS, bundles, delimited, frames, headers, is_page, parquet, xlsx
from ratingbook.formats.game_columns import OTHER
from ratingbook.formats.headers import Header, NumberedRow
from ratingbook.formats.input_file import InputFile
from ratingbook.formats.layouts import Layout

MOST_ROWS, MOST_COLUMNS, LONGEST_CELL = 5, 40, 60


class PreviewColumn(NamedTuple):
    header: str
    theirs: str | int
    """How a mapping names it."""
    ours: str
    """What it is read as, or blank."""
    usual: str
    """What it would be read as with no mapping."""


class Preview(NamedTuple):
    name: str
    columns: list[PreviewColumn]
    rows: list[list[str]]
    is_complete: bool
    offered: Sequence[str]
    """Our columns."""


def preview(file: InputFile, layout: Layout) -> Preview | None:
    """Return the preview of the file's likeliest table, or None if its format has no columns to map."""
    layout = layout.under(file.options)
    if not (found := _tables(file, layout)):
        return None
    header, top = max(found, key=lambda each: (not each[0].lacks, len(each[0].positions), len(each[1])))
    if header.lacks and (evident := headers.evident_columns(header, top, layout)):
        header = headers.best_header(top, layout._replace(options=layout.options._replace(columns=evident)))
    likely, below = headers.likely_header(header, top, layout)
    ours = {at: name for name, at in likely.positions.items() if name in layout.headers and not name.startswith(OTHER)}
    unmapped = layout._replace(options=layout.options._replace(columns={}))
    usual = {at: name for name, at in unmapped.named(likely.cells).items()}
    width = min(len(likely.cells), MOST_COLUMNS)
    columns = [
        PreviewColumn(likely.cells[at].strip()[:LONGEST_CELL], likely.theirs(at), ours.get(at, ""), usual.get(at, ""))
        for at in range(width)
    ]
    rows = [[cell[:LONGEST_CELL] for cell in [*cells, *[""] * width][:width]] for cells in below[:MOST_ROWS]]
    return Preview(file.name, columns, rows, not header.lacks, list(layout.headers)) if width else None


def _tables(file: InputFile, layout: Layout) -> list[tuple[Header, list[NumberedRow]]]:
    if bundles.bundle_in(file):
        return []
    if is_page(file):
        from ratingbook.formats.crosstables import webpage

        tops = [rows[: headers.HEADER_WITHIN] for rows in webpage.plain_tables(file)]
        return [(headers.best_header(top, layout), top) for top in tops]
    form = next((form for form in FORMATS if form.recognises(file)), None)
    if form is xlsx:
        return [(sheet.header(layout), list(sheet.top())) for sheet in xlsx.sheets(file).values()]
    if form is parquet:
        try:
            frame = pl.scan_parquet(file.content, glob=False)
            return [(headers.header_at(0, frame.collect_schema().names(), layout), list(frames.top_rows(frame)))]
        except (pl.exceptions.PolarsError, pl.exceptions.PanicException, OSError):
            return []  # reading the file says what is wrong with it
    if form is delimited:
        header, separator = delimited.find_header(file, layout)
        return [(header, list(delimited.top_rows(file, separator)))]
    return []
