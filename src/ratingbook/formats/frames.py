"""Tables that are already in memory: Polars, pandas and Arrow."""

from collections.abc import Iterator
from typing import Any

import polars as pl

from ratingbook.formats import grids, headers
from ratingbook.formats.layouts import Layout
from ratingbook.model.problems import Place, Problem, Refused
from ratingbook.model.report import Table

_GLANCE = 20  # rows


def is_frame(given: object) -> bool:
    return isinstance(given, pl.LazyFrame) or hasattr(given, "__arrow_c_stream__")


def table(file_name: str, frame: Any, layout: Layout) -> Table:
    """Return the frame's columns under our names. Messages count its rows from 1."""
    is_pandas = hasattr(frame, "iloc")
    if not is_pandas and not isinstance(frame, pl.LazyFrame):
        frame = pl.DataFrame(frame).lazy()
    header = headers.header_at(
        0, [str(name) for name in (frame.columns if is_pandas else frame.collect_schema())], layout
    )
    try:
        headers.check_header(file_name, header, layout, top=top_rows(frame))
        if is_pandas:
            # An object column may mix numbers and text, which Arrow cannot hold.
            columns = {name: frame.iloc[:, at] for name, at in header.positions.items()}
            chosen = pl.LazyFrame(
                {name: pl.from_pandas(c.astype("string") if c.dtype == object else c) for name, c in columns.items()}
            )
        else:
            chosen = grids.named_columns(frame, header.positions)
        rows = grids.compact(chosen)
    except pl.exceptions.PolarsError as error:
        raise Refused(Problem(f"the table cannot be read: {str(error).splitlines()[0]}", Place(file_name))) from None
    found = Table(file_name, rows, lambda found: [Place(file_name, row + 1, "row") for row in found])
    found.notes += headers.notes_on_mapping(file_name, header, layout)
    return grids.finished(found, header, layout)


def top_rows(frame: Any) -> Iterator[headers.NumberedRow]:
    """Return the first rows of a pandas or lazy frame as text."""
    if isinstance(frame, pl.LazyFrame):
        kinds = frame.collect_schema().dtypes()
        plain = (pl.lit("") if kind.is_nested() or kind in (pl.Binary, pl.Object, pl.Duration) else pl.nth(at)
                 for at, kind in enumerate(kinds))  # fmt: skip
        rows = (
            frame.head(_GLANCE)
            .select(each.cast(pl.String).alias(str(at)) for at, each in enumerate(plain))
            .collect()
            .rows()
        )
    else:
        rows = frame.head(_GLANCE).astype("string").fillna("").to_numpy().tolist()
    for number, row in enumerate(rows, 1):
        yield number, [cell or "" for cell in row]
