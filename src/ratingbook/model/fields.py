"""What is known of players from a date on: their club, grade, leaving, and the club's own fields.

A value holds from its day until the next one's. A player's first value also holds for all the time before it.
"""

import json
import re
from functools import cached_property

import numpy as np
import polars as pl

from ratingbook.model.arrays import Ints
from ratingbook.model.dates import LONG_AGO, NO_DAY
from ratingbook.model.grades import LAST_GRADE, SchoolYear, read_grades, written_grades
from ratingbook.model.problems import Misused
from ratingbook.model.state import State
from ratingbook.model.wording import quoted, some

CLUB, GRADE, LEFT = BUILT_IN = ("club", "grade", "left")
"""The names in the table `fields` that are not the club's own. LEFT is YES on leaving, and blank on coming back."""
YES = "yes"
LONGEST_FIELD_NAME = 60
_DAYS = NO_DAY - LONG_AGO + 1


def field_name(written: str) -> str:
    """Return the name under which a field is kept, so that `Membership Expiry` is `membership_expiry`."""
    return re.sub(r"[\W_]+", "_", written.casefold()).strip("_")[:LONGEST_FIELD_NAME]


class Fields:
    """Players are given by id. A merged player's values count as those of the one who was kept."""

    def __init__(self, state: State, kept: Ints) -> None:
        self._state, self._kept = state, kept

    @cached_property
    def _settings(self) -> dict[str, str]:
        return dict(self._state.live("settings").select("name", "value").iter_rows())

    @cached_property
    def school_year(self) -> SchoolYear | None:
        return SchoolYear.read(json.loads(text)) if (text := self._settings.get("school_year")) else None

    @property
    def for_schools(self) -> bool:
        """Whether the book has a school year or issues ids, so that a printed school helps to tell who is who."""
        return bool(self._settings.keys() & {"school_year", "issue_ids"})

    @cached_property
    def rows(self) -> pl.DataFrame:
        """The `name`, `player`, `day` and `value` of each value in force, by name, player and day."""
        players, dated = self._state["players"], self._state.live("fields")
        dated = dated.filter(~players["gone"].gather(dated["player"] - 1)).select("name", "player", "day", "value")
        # Books from before values had dates keep these two with the player.
        undated = [
            players.drop_nulls(name).select(name=pl.lit(name), player="id", day=pl.lit(LONG_AGO, pl.Int32), value=name)
            for name in (CLUB, GRADE)
            if players[name].count()
        ]
        rows = pl.concat([*undated, dated])
        kept = pl.Series(self._kept[rows["player"].to_numpy()])
        rows = rows.with_columns(player=kept, is_own=rows["player"] == kept)
        rows = rows.sort("name", "player", "day", "is_own", maintain_order=True).drop("is_own")
        return rows.unique(["name", "player", "day"], keep="last", maintain_order=True)

    @cached_property
    def own_names(self) -> list[str]:
        """The club's own fields that anybody has."""
        return sorted(set(self.rows.filter(pl.col("value") != "")["name"].unique()) - set(BUILT_IN))

    def own_name(self, written: str) -> str:
        """Return the name of one of the club's own fields, or raise Misused."""
        if (name := field_name(written)) not in self.own_names:
            known = f"it has {some(self.own_names, 20)}" if self.own_names else "a roster's further columns give them"
            raise Misused(f"the book has no field {quoted(written)}; {known}", code="no-field")
        return name

    def in_force(self, name: str, players: Ints, days: Ints | int) -> pl.DataFrame:
        """Return the `value` that holds for each player on each day as it was entered, with its `day`."""
        rows, players = self.rows.filter(pl.col("name") == name), self._kept[players]
        if rows.is_empty():
            return rows.select("value", "day").clear(len(players))
        days = np.broadcast_to(days, len(players))
        if name == GRADE and self.school_year:  # a grade holds for the whole of its school year
            days = np.minimum(self.school_year.first_days(self.school_year.of(days) + 1) - 1, NO_DAY)
        owner = rows["player"].to_numpy().astype(np.int64)
        after = np.searchsorted(owner * _DAYS + rows["day"].to_numpy(), players * np.int64(_DAYS) + days, side="right")
        owner = np.r_[owner, -1]
        later = -1 if name == LEFT else np.where(owner[after] == players, after, -1)
        at = pl.Series(np.where(owner[after - 1] == players, after - 1, later)).replace(-1, None)
        return rows.select(pl.col("value", "day").gather(at))

    def on(self, name: str, players: Ints, days: Ints | int) -> pl.Series:
        """Return each player's value on each day, or null. Grades have moved up, and end after the last one."""
        found = self.in_force(name, players, days)
        values = found["value"].replace("", None).alias(name)
        if name != GRADE or not self.school_year:
            return values
        entered, grade = read_grades(values), self._moved_up(found, days)
        at_school = (grade == entered) | grade.is_between(0, LAST_GRADE)
        shown = pl.when(entered.is_null()).then(values).when(at_school).then(written_grades(grade))
        return pl.select(shown.alias(name)).to_series()

    def grade_numbers(self, players: Ints, days: Ints | int) -> pl.Series:
        """Return each player's grade on each day as a number, which goes on rising after they have left school."""
        return self._moved_up(self.in_force(GRADE, players, days), days)

    def _moved_up(self, found: pl.DataFrame, days: Ints | int) -> pl.Series:
        grades, entered = read_grades(found["value"]), found["day"].fill_null(LONG_AGO).to_numpy()
        if not self.school_year:
            return grades
        years = self.school_year.of(np.broadcast_to(days, len(found))) - self.school_year.of(entered)
        return grades + pl.Series(np.where(entered == LONG_AGO, 0, years), dtype=pl.Int32)

    def with_club_and_grade(self, table: pl.DataFrame, players: Ints, day: int) -> pl.DataFrame:
        """Return the table, which has a row for each of the players, with their clubs and grades on this day."""
        if self._state["fields"].is_empty():
            return table
        return table.with_columns(self.on(name, players, day) for name in (CLUB, GRADE))
