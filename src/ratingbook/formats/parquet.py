"""Parquet."""

import polars as pl

from ratingbook.formats import frames
from ratingbook.formats.input_file import InputFile
from ratingbook.formats.layouts import Layout
from ratingbook.model.report import Table

NAME = "Parquet"
FREE_ROWS, MOST_ROWS_A_BYTE = 1_000_000, 10


def recognises(file: InputFile) -> bool:
    return file.first_bytes(4) == b"PAR1"


def tables(file: InputFile, layout: Layout) -> list[Table]:
    try:
        rows = pl.scan_parquet(file.content, glob=False)
        # The count comes from the file's footer. Real games take several bytes each.
        if rows.select(pl.len()).collect().item() > max(FREE_ROWS, MOST_ROWS_A_BYTE * file.size):
            file.refuse(f"it has more than {MOST_ROWS_A_BYTE} rows for each of its bytes, as no file of results does")
        return [frames.table(file.name, rows, layout)]
    except (pl.exceptions.PolarsError, pl.exceptions.PanicException, OSError) as error:
        file.refuse(f"the Parquet file is damaged or cut short ({str(error).splitlines()[0]})")
