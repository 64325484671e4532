"""Changing by hand what is known of a player from a date on: club, grade, leaving and the club's own fields."""

from collections.abc import Mapping
from typing import NamedTuple

import numpy as np
import polars as pl

from ratingbook.formats.layouts import ROSTER
from ratingbook.intake.cells import LONGEST_TEXT
from ratingbook.intake.dated_values import write_values
from ratingbook.intake.options import Day
from ratingbook.ledger import file as ledger
from ratingbook.model.dates import LONG_AGO, option_day, today, written
from ratingbook.model.fields import GRADE, LEFT, YES, field_name
from ratingbook.model.leaving import days_of_leaving
from ratingbook.model.names import one_line
from ratingbook.model.problems import Misused, Refused
from ratingbook.model.wording import quoted
from ratingbook.office.transaction import Transaction


class Dated(NamedTuple):
    """The keywords of `enrol` and `edit` that are about dates and the club's own fields."""

    fields: Mapping[str, str] | None = None
    from_date: Day | None = None
    back: Day | None = None

    @property
    def day(self) -> int:
        return today() if self.from_date is None else option_day(self.from_date, "from_date")


def set_value(transaction: Transaction, player: int, name: str, value: str, day: int) -> None:
    """Make a value hold from this day on. Others that were entered for the days from then until today give way."""
    people, who = transaction.people(), np.array([player])
    rows = transaction.draft.state.live("fields").filter(pl.col("name") == name, pl.col("day") > day)
    rows = rows.filter(people.kept[rows["player"].to_numpy()] == player, pl.col("day") <= today())
    transaction.draft.put("fields", rows.with_columns(gone=True))
    fields = transaction.people().fields
    # A blank is written over a grade that has run out, too, as that would still be compared with reports.
    held = fields.on(name, who, day)[0] if value else fields.in_force(name, who, day)["value"][0]
    if (held or "") != value:
        write_values(transaction, name, pl.DataFrame({"player": [player], "day": [day], "value": [value]}))


def set_own_fields(transaction: Transaction, player: int, dated: Dated) -> None:
    layout = ROSTER.with_columns(transaction.rulebook.roster_columns)
    for header, value in (dated.fields or {}).items():
        name = field_name(one_line(header))
        if not name or (layout.named([name]) and name not in transaction.people().fields.own_names):
            why = "is a column of the roster, and is set by its own name" if name else "has no letter or digit"
            raise Misused(f"{quoted(header)} cannot be a field of the club's own, as it {why}", code="bad-field")
        if len((text := one_line("" if value is None else value)).encode()) > LONGEST_TEXT:
            raise Refused(f"{name} is longer than {LONGEST_TEXT:,} bytes", code="bad-cell")
        set_value(transaction, player, name, text, dated.day)


def set_left(transaction: Transaction, player: int, day: int | None) -> None:
    """Set the day of leaving, in the place of one that stands. None says that the player did not leave after all."""
    people, now = transaction.people(), transaction.now()
    rows = transaction.draft.state.live("fields").filter(name=LEFT)
    rows = rows.filter(people.kept[rows["player"].to_numpy()] == player).sort("day")
    for row in rows.reverse().iter_slices(1):
        on = max(row["day"][0], today())
        if row["value"][0] != YES or days_of_leaving(people, now.standing, np.array([player]), on)[0] is None:
            break
        if row["day"][0] != day:
            transaction.draft.put("fields", row.with_columns(gone=True))
    if day is None:
        return
    transaction.draft.put("fields", rows.filter(pl.col("day") > day).with_columns(gone=True))
    write_values(transaction, LEFT, pl.DataFrame({"player": [player], "day": [day], "value": [YES]}))
    if days_of_leaving(transaction.people(), now.standing, np.array([player]), max(day, today()))[0] is None:
        raise Refused(
            f"{quoted(people.name(player))} has played since {written(day)}; give that game's day or a later one",
            code="played-after-leaving",
        )


def set_back(transaction: Transaction, player: int, back: Day) -> None:
    day, people = option_day(back, "back"), transaction.people()
    if people.fields.on(LEFT, np.array([player]), day)[0] is None:
        raise Refused(f"{quoted(people.name(player))} had not left by {written(day)}", code="not-left")
    write_values(transaction, LEFT, pl.DataFrame({"player": [player], "day": [day], "value": [""]}))


def date_old_grades(transaction: Transaction) -> None:
    """Give each grade that has no date the day on which it was entered, so that it can move up."""
    state, grades = transaction.draft.state, transaction.people().fields.rows.filter(name=GRADE)
    undated = grades.filter(pl.col("day").max().over("player") == LONG_AGO)
    if undated.is_empty():
        return
    history = state.every_row("players").sort("id", "change")
    entered = history.filter(pl.col(GRADE).ne_missing(pl.col(GRADE).shift().over("id"))).drop_nulls(GRADE)
    entered = entered.select("change", player=transaction.people().kept[entered["id"].to_numpy()], value=GRADE)
    log = ledger.changes(transaction.db).select(change="id", day=pl.col("at").str.head(10).str.to_date().cast(pl.Int32))
    rows = entered.join(undated, on=["player", "value"], how="semi").join(log.cast({"change": pl.Int32}), on="change")
    write_values(transaction, GRADE, rows.sort("change", "player").unique("player", keep="last", maintain_order=True))
