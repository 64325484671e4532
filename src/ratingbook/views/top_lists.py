"""The top of a list, or of each grade, school or other group in it."""

import polars as pl

from ratingbook.model.fields import GRADE
from ratingbook.model.grades import read_grades, written_grades
from ratingbook.model.problems import Misused


def top_rows(table: pl.DataFrame, top: int | None, per: str | None = None) -> pl.DataFrame:
    """Return the rated rows whose rank is `top` or better, so that all who tie for the last place are kept.

    With `per`, ranks are within each value of that column, and rows that have no value are left out.
    """
    if top is not None and top < 1:
        raise Misused("a top list has at least one place", code="bad-number")
    table = table.drop_nulls(["rating", *filter(None, [per])])
    order = [pl.col("list").cast(pl.Enum(table["list"].unique(maintain_order=True)))]
    if per:
        table = table.with_columns(_in_one_spelling(table[per]))
        if per == GRADE:
            order.append(pl.lit(read_grades(table[per])))
        order += [pl.col(per).str.to_lowercase() if table[per].dtype == pl.String else pl.col(per)]
    rank = pl.col("rating").rank("min", descending=True).over("list", *filter(None, [per])).cast(pl.Int32)
    table = table.with_columns(rank=rank).sort(order, maintain_order=True, nulls_last=True)
    return table if top is None else table.filter(pl.col("rank") <= min(top, len(table)))


def _in_one_spelling(values: pl.Series) -> pl.Series:
    """Make `3rd` and `3` one group, and so too values that differ only in letter case."""
    if values.dtype != pl.String:
        return values
    if values.name == GRADE:
        values = written_grades(read_grades(values)).fill_null(values).alias(GRADE)
    return values.to_frame().select(pl.first().first().over(pl.first().str.to_lowercase())).to_series()
