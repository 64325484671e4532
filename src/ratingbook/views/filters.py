"""Which rows of a list are wanted: the filters, the club's own fields, and the top of each group."""

from collections.abc import Mapping, Sequence
from datetime import date
from math import inf
from typing import NamedTuple, TypedDict

import numpy as np
import polars as pl

from ratingbook.ledger.snapshot import Snapshot
from ratingbook.model.dates import date_of, option_day
from ratingbook.model.fields import CLUB, GRADE, field_name
from ratingbook.model.grades import grades_meant, read_grades
from ratingbook.model.leaving import last_games
from ratingbook.model.names import one_line
from ratingbook.model.problems import Misused
from ratingbook.rulebooks.rulebook import Rulebook
from ratingbook.views.book_list import ages, known_label

Texts = str | Sequence[str]
Ages = int | Sequence[int]


class Filters(TypedDict, total=False):
    """A list of values means any of them. A player whose birth date is not known is on no age list."""

    list: Texts | None
    rating_class: Texts | None
    club: Texts | None
    grade: Texts | int | Sequence[str | int] | None  # each a grade, or a range such as K-3
    under: Ages | None
    over: Ages | None  # this age or more
    active_since: str | date | Sequence[str | date] | None
    where: Mapping[str, Texts] | None  # by the name of a field; a blank value finds those who have none


class Selection(NamedTuple):
    """The rows and the further columns that are wanted of a list."""

    filters: Filters
    top: int | None = None
    per: str | None = None
    show: Texts = ()


def check_filters(filters: Filters) -> None:
    if unknown := set(filters) - set(Filters.__annotations__):
        raise Misused(f"there is no filter {', '.join(sorted(unknown))}")


def each_of(given: object) -> list[str]:
    """Return a filter's values as texts, whether it was given one, several or none."""
    values = given if isinstance(given, list | tuple | set | frozenset | range) else [given]
    return [one_line(each) for each in values if each is not None]


def is_filtered(filters: Filters) -> bool:
    return any(map(each_of, filters.values()))


def filtered(
    snapshot: Snapshot, rulebook: Rulebook, table: pl.DataFrame, filters: Filters, day: int, fields_day: int
) -> pl.DataFrame:
    """Return the rows that pass the filters. The table has `player_id`, list, class, club and grade.

    Ages and activity are those of `day`, and the club's own fields those of `fields_day`.
    """
    classes = [name for name, _ in rulebook.classes]
    for column, given, known in (
        ("list", filters.get("list"), rulebook.lists),
        ("class", filters.get("rating_class"), classes),
    ):
        if labels := [known_label(column, label, known) for label in each_of(given) if label]:
            table = table.filter(pl.col(column).is_in(labels))
    for column, values in ((CLUB, filters.get("club")), (GRADE, filters.get("grade"))):
        if labels := list(filter(None, each_of(values))):
            table = table.filter(is_any(table[column], labels))
    wanted: dict[str, list[str]] = {}
    for name, texts in (filters.get("where") or {}).items():
        wanted.setdefault(_meant(snapshot, name), []).extend(each_of(texts))
    for name, labels in wanted.items():
        table = table.filter(is_any(values_of(snapshot, table, name, fields_day), labels))
    return _by_age_and_activity(snapshot, table, filters, day)


def _meant(snapshot: Snapshot, written: str) -> str:
    name, fields = field_name(written), snapshot.people.fields
    if name in (CLUB, GRADE):
        return name
    return CLUB if name in ("school", "team") and name not in fields.own_names else fields.own_name(written)


def values_of(snapshot: Snapshot, table: pl.DataFrame, written: str, day: int) -> pl.Series:
    """Return each row's club, grade or value of one of the club's own fields."""
    name = _meant(snapshot, written)
    return table[name] if name in (CLUB, GRADE) else snapshot.people.fields.on(name, table["player_id"].to_numpy(), day)


def is_any(values: pl.Series, labels: Sequence[str]) -> pl.Series:
    """Return whether each value is one of the labels, in any letter case. For grades, a label may be a range."""
    found = values.fill_null("").str.to_lowercase().is_in([label.lower() for label in labels])
    if values.name != GRADE:
        return found
    grades = [grade for label in labels for grade in grades_meant(label) or ()]
    return found | read_grades(values).is_in(grades).fill_null(False)


def _by_age_and_activity(snapshot: Snapshot, table: pl.DataFrame, filters: Filters, as_of: int) -> pl.DataFrame:
    under, over = (list(map(float, each_of(given))) for given in (filters.get("under"), filters.get("over")))
    if under or over:
        age = ages_on(snapshot, table, as_of).cast(pl.Float64)
        table = table.filter((age >= min(over, default=0.0)) & (age < max(under, default=inf)))
    if since := [option_day(each, "active_since") for each in each_of(filters.get("active_since"))]:
        last = last_games(
            snapshot.people, snapshot.standing.filter("rated", pl.col("day").is_between(min(since), as_of))
        )
        table = table.filter(np.asarray(last[table["player_id"].to_numpy()] >= min(since)))
    return table


def field_column(name: str, table: pl.DataFrame) -> str:
    """Return the header for one of the club's own fields. A school's `class` is not the list's."""
    return f"{name}_field" if name in table.columns else name


def with_fields(
    snapshot: Snapshot, table: pl.DataFrame, selection: Selection, day: int, fields_day: int
) -> tuple[pl.DataFrame, str | None]:
    """Return the table with the fields to be shown, and the header of the column that its top lists go by."""
    fields, shown, per = snapshot.people.fields, each_of(selection.show), selection.per and field_name(selection.per)
    names = fields.own_names if "all" in shown else list(map(fields.own_name, shown))
    if per == "age" and per not in fields.own_names:
        table = table.with_columns(ages_on(snapshot, table, day))
    elif per and (per != "class" or per in fields.own_names):
        per = _meant(snapshot, per)
        names = [*names, *[per] * (per in fields.own_names)]
    headers = {name: field_column(name, table) for name in names}
    columns = {header: values_of(snapshot, table, name, fields_day) for name, header in headers.items()}
    return table.with_columns(**columns), headers.get(per, per) if per else None


def ages_on(snapshot: Snapshot, table: pl.DataFrame, day: int) -> pl.Series:
    return ages(snapshot.people.players["born"].gather(table["player_id"] - 1), date_of(day)).alias("age")
