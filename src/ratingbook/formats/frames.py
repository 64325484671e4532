"""Tables that are already in memory: Polars, pandas and Arrow."""

from typing import Any

import polars as pl

from ratingbook.formats import grids
from ratingbook.formats.layouts import Layout
from ratingbook.model.problems import Place, Problem, Refused
from ratingbook.model.report import Table


def is_frame(given: object) -> bool:
    return isinstance(given, pl.LazyFrame) or hasattr(given, "__arrow_c_stream__")


def table(file_name: str, frame: Any, layout: Layout) -> Table:
    """Return the frame's columns under our names. Messages count its rows from 1."""
    is_pandas = hasattr(frame, "iloc")
    if not is_pandas and not isinstance(frame, pl.LazyFrame):
        frame = pl.DataFrame(frame).lazy()
    cells = [str(name) for name in (frame.columns if is_pandas else frame.collect_schema())]
    positions = layout.positions(cells)
    grids.check_header(file_name, grids.Header(0, cells, positions, layout.lacks(positions)), layout)
    if is_pandas:
        # An object column may mix numbers and text, which Arrow cannot hold.
        columns = {name: frame.iloc[:, at] for name, at in positions.items()}
        chosen = pl.LazyFrame(
            {name: pl.from_pandas(c.astype("string") if c.dtype == object else c) for name, c in columns.items()}
        )
    else:
        chosen = grids.named_columns(frame, positions)
    try:
        rows = grids.compact(chosen)
    except pl.exceptions.PolarsError as error:
        raise Refused(Problem(f"the table cannot be read: {str(error).splitlines()[0]}", Place(file_name))) from None
    return Table(file_name, rows, lambda found: [Place(file_name, row + 1, "row") for row in found])
