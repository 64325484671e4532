"""Whether a reported school and grade fit a known child."""

from collections import defaultdict
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
import polars as pl

from ratingbook.intake.name_questions import NameQuestion
from ratingbook.model.dates import LONG_AGO, today
from ratingbook.model.fields import CLUB, GRADE, Fields
from ratingbook.model.grades import read_grades
from ratingbook.model.names import plain_key


class Schooling(NamedTuple):
    """The grades and schools that are known of somebody, or that one report gives."""

    grades: frozenset[int] = frozenset()
    """Where grades move up, each is what it would be by today, so that those of any two dates can be compared."""
    schools: frozenset[str] = frozenset()
    """Their letters and digits."""
    shown: str | None = None
    """A reported school as it was printed."""

    def joined(self, other: "Schooling") -> "Schooling":
        return Schooling(self.grades | other.grades, self.schools | other.schools)

    def grade_gap(self, reported: "Schooling") -> int:
        return min((abs(own - other) for own in self.grades for other in reported.grades), default=0)

    def is_a_grade_ahead(self, reported: "Schooling") -> bool:
        return any(other + 1 in self.grades for other in reported.grades)

    def other_school(self, reported: "Schooling") -> bool:
        """A name that a pairing program has cut short is the same school."""
        pairs = [(own, other) for own in self.schools for other in reported.schools]
        return bool(pairs) and not any(own.startswith(other) or other.startswith(own) for own, other in pairs)

    def rules_out(self, reported: "Schooling") -> bool:
        """A child may move, and a grade may be mistyped, but hardly both at once."""
        return self.grade_gap(reported) >= 2 and self.other_school(reported)


def reported_schooling(fields: Fields, reported: pl.DataFrame) -> list[Schooling]:
    """Return what each row says. A row has a `grade`, and in a book for schools a `club` and a `day`."""
    if CLUB not in reported.columns:
        return [Schooling(frozenset([] if grade is None else [grade])) for grade in reported[GRADE]]
    rows = reported.select(_by_today(fields, reported[GRADE], reported["day"]), plain_key(pl.col(CLUB)), shown=CLUB)
    return [
        Schooling(frozenset([] if grade is None else [grade]), frozenset([school] if school else []), shown)
        for grade, school, shown in rows.iter_rows()
    ]


def known_schooling(fields: Fields, players: Sequence[int]) -> defaultdict[int, Schooling]:
    """Return the grades that the book has had for each player, and in a book for schools their schools."""
    rows, found = fields.rows.filter(pl.col("player").is_in(players)), defaultdict[int, Schooling](Schooling)
    grades = rows.filter(name=GRADE)
    if fields.school_year:  # a grade that was corrected within its school year no longer counts
        days = grades["day"].replace(LONG_AGO, today())
        numbers = _by_today(fields, fields.grade_numbers(grades["player"].to_numpy(), days.to_numpy()), days)
    else:
        numbers = read_grades(grades["value"])
    for player, grade in grades.select("player", numbers).drop_nulls().iter_rows():
        found[player] = found[player].joined(Schooling(frozenset([grade])))
    schools = rows.filter(pl.col("value") != "", fields.for_schools, name=CLUB)
    for player, school in schools.select("player", plain_key(pl.col("value"))).iter_rows():
        found[player] = found[player].joined(Schooling(schools=frozenset([school])))
    return found


def _by_today(fields: Fields, grades: pl.Series, days: pl.Series) -> pl.Series:
    if not (year := fields.school_year):
        return grades
    return grades + pl.Series(year.of(np.array([today()])) - year.of(days.fill_null(today()).to_numpy()))


def without_other_children(fields: Fields, questions: list[NameQuestion], reported: pl.DataFrame) -> list[NameQuestion]:
    """Keep of the close names those that could be one child."""
    if not questions or CLUB not in reported.columns:
        return questions
    known, kept = known_schooling(fields, [player for each in questions for player in each.candidates]), []
    for question, own in zip(questions, reported_schooling(fields, reported[[q.row for q in questions]]), strict=True):
        fitting = [each for each in question.candidates if not known[each].rules_out(own)]
        if fitting:
            kept.append(question._replace(candidates=fitting))
    return kept
