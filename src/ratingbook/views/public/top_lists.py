"""The top of a public list, or of each group in it. Nothing private can make a group."""

import polars as pl

from ratingbook.model.fields import CLUB, GRADE, field_name
from ratingbook.model.problems import Misused
from ratingbook.model.wording import quoted
from ratingbook.views.filters import is_any
from ratingbook.views.public.public_fields import FIELD, field_label, fields_in
from ratingbook.views.top_lists import top_rows

# Fixed bands, so that no question about an exact age can be asked.
AGE_BANDS = {
    **{f"Under {limit}": pl.col("age") < limit for limit in (8, 10, 12, 14, 16, 18, 20)},
    **{f"{limit} and over": pl.col("age") >= limit - 1 for limit in (50, 65)},
}
GRADE_RANGES = ("K-1", "K-3", "K-5", "K-6", "K-8", "K-12", "6-8", "9-12")
# No field's name has a hyphen, so none can be taken for these.
GRADE_RANGE, AGE_GROUP = "grade-range", "age-group"
_OTHER_NAMES = {"school": CLUB, "team": CLUB, "age": AGE_GROUP, "grade_range": GRADE_RANGE, "age_group": AGE_GROUP}


def groupings(table: pl.DataFrame, public_ages: bool) -> list[str]:
    """Return what a top list of these public rows may go by. An exact age is never among them."""
    by_age = [GRADE, GRADE_RANGE, *[AGE_GROUP] * ("age" in table.columns)]
    return list(dict.fromkeys([*by_age * public_ages, CLUB, "class", *fields_in(table)]))


def grouping_meant(table: pl.DataFrame, public_ages: bool, per: str) -> str:
    """Return which of `groupings` is meant, or raise Misused. A private field is refused like one that nobody has."""
    known, name = groupings(table, public_ages), field_name(per)
    if (name := name if name in known else _OTHER_NAMES.get(name, name)) not in known:
        raise Misused(
            f"a public list cannot go by {quoted(per)}, which is private or unknown; use {', '.join(known)}",
            code="private-field",
        )
    return name


def public_top(table: pl.DataFrame, top: int | None, per: str | None = None) -> pl.DataFrame:
    """Return the top rows of a public list. With `per`, one of `groupings`, each row has its `group`.

    Age groups and ranges of grades overlap, so a player may be in several.
    """
    if per is None:
        return top_rows(table, top)
    if per == AGE_GROUP:
        bands = {name: table.filter(test) for name, test in AGE_BANDS.items()}
    elif per == GRADE_RANGE:
        bands = {name: table.filter(is_any(table[GRADE], [name])) for name in GRADE_RANGES}
    else:
        column = FIELD + per if per in fields_in(table) else per
        if column not in table.columns:
            table = table.with_columns(pl.lit(None, pl.String).alias(column))
        rows = top_rows(table, top, column).with_columns(group=column)
        return _highest_class_first(rows) if column == "class" else rows
    return pl.concat(top_rows(rows, top).with_columns(group=pl.lit(name)) for name, rows in bands.items())


def _highest_class_first(rows: pl.DataFrame) -> pl.DataFrame:
    order = pl.col("list").rle_id(), -pl.col("rating").max().over("list", "group")
    return rows.sort(order, maintain_order=True)


def group_title(per: str, group: str) -> str:
    if per in (CLUB, AGE_GROUP):
        return group
    return f"Grades {group}" if per == GRADE_RANGE else f"{field_label(per)} {group}"
