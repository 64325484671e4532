"""Parquet."""

import polars as pl

from ratingbook.formats import frames, parquet_footer
from ratingbook.formats.input_file import InputFile
from ratingbook.formats.layouts import Layout
from ratingbook.model.report import Table

NAME = "Parquet"


def recognises(file: InputFile) -> bool:
    return file.first_bytes(4) == b"PAR1"


def tables(file: InputFile, layout: Layout) -> list[Table]:
    try:
        rows = pl.scan_parquet(file.content, glob=False)
        # Both figures come from the file's footer.
        file.check_rows(rows.select(pl.len()).collect().item(), file.size)
        with file.open() as stream:
            file.check_packing(parquet_footer.unpacked_size(stream), file.size)
        # A category is stored once, and is copied for each row when it is read as text.
        for name, kind in rows.collect_schema().items():
            if isinstance(kind, pl.Categorical | pl.Enum):
                sizes = pl.col(name).cat.len_bytes().cast(pl.Int64)
                file.check_packing(rows.select(sizes.sum()).collect().item(), file.size)
        return [frames.table(file.name, rows, layout)]
    except (pl.exceptions.PolarsError, pl.exceptions.PanicException, OSError, LookupError) as error:
        file.refuse(f"the Parquet file is damaged or cut short ({str(error).splitlines()[0]})")
