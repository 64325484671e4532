"""A view's table as CSV or JSON, for a download or for standard output."""

from typing import IO

import polars as pl

from ratingbook.formats.writing import table_bytes, write_csv, write_json


def write_table(table: pl.DataFrame, form: str, out: IO[bytes]) -> None:
    """Write the table as "csv" or "json"."""
    (write_csv if form == "csv" else write_json)(table, out)


def csv_bytes(table: pl.DataFrame) -> bytes:
    return table_bytes(table, "csv", "")


def json_bytes(table: pl.DataFrame) -> bytes:
    return table_bytes(table, "json", "")
