"""Settling, one by one, the reported names that share a name or an id with somebody else."""

from collections import Counter, defaultdict
from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import NamedTuple

import numpy as np
import polars as pl

from ratingbook.intake import lookalikes
from ratingbook.intake.name_questions import CONTRADICTED, NameQuestion
from ratingbook.intake.proposal import Proposal
from ratingbook.intake.schools import Schooling, known_schooling, reported_schooling
from ratingbook.model import names
from ratingbook.model.arrays import Flags, Ints
from ratingbook.model.dates import date_of
from ratingbook.model.name_order import MOST_INITIALS, ROW_NUMBER, initials
from ratingbook.model.wording import quoted
from ratingbook.rulebooks.rulebook import Rulebook

INITIALS = pl.col("key").str.contains(r"^\p{L}(?: \p{L})*$")


def comparable_ids(ids: pl.Series, rulebook: Rulebook) -> pl.Series:
    """Return ids as they are compared, with a plain one that looks like the rulebook's body's in that scheme."""
    if not (ids != "").any():
        return ids
    if number := rulebook.id_pattern:
        ids = ids.str.replace_all(rf"local:(?<id>{number})(?<end>\||$)", f"{rulebook.body}:${{id}}${{end}}")
    return names.id_keys(ids)


class _Name(NamedTuple):
    row: int
    name: str
    key: str
    written_ids: str
    ids: str  # as they are compared, parted by |
    birth_year: int | None
    grade: int | None
    report: int
    schooling: Schooling = Schooling()


@dataclass
class _Person:
    report: int  # the one that brought them in; -1 if they were known before
    spellings: dict[str, str] = field(default_factory=dict)  # by key
    schemes: set[str] = field(default_factory=set)
    birth_years: set[int] = field(default_factory=set)
    schooling: Schooling = field(default_factory=Schooling)

    def add(self, birth_year: int | None, schooling: Schooling) -> None:
        self.birth_years |= {birth_year} if birth_year is not None else set()
        self.schooling = self.schooling.joined(schooling)

    def contradicts(self, name: _Name, least_gap: int) -> bool:
        other_year = name.birth_year is not None and self.birth_years and name.birth_year not in self.birth_years
        known = self.schooling
        return bool(other_year) or known.grade_gap(name.schooling) >= least_gap or known.other_school(name.schooling)


class Namesakes:
    """Each name is settled in the light of those before it. They go report by report, and in each those with ids first.

    A name with no id waits for the last report that has it, so that it is judged against every namesake until then.
    """

    def __init__(
        self, proposal: Proposal, known: pl.DataFrame, distinct: pl.DataFrame, unclear: Flags, is_new: Flags
    ) -> None:
        self.questions: list[NameQuestion] = []
        self.without_ids: list[int] = []
        """The rows whose id is somebody else's."""
        self.confirmed: set[int] = set()
        """The players whom a name with another school or grade means, on the officer's word."""
        self._reading, self._is_new, self._fields = proposal.reading, is_new, proposal.people().fields
        # Where the directors use the office's ids, one who has none is mostly a newcomer.
        share = pl.col("id").ne("").mean().over("report")
        self._among_ids = set(distinct.filter(share > 0.5)["report"]) if self._fields.school_year else set()
        self._first_new = len(proposal.draft.state["players"]) + 1
        rows = (
            distinct.drop("row", strict=False)
            .with_row_index("row")
            .filter(pl.Series(unclear))
            .sort(
                "last_report" if "last_report" in distinct.columns else "report",
                pl.col("id") == "",
                maintain_order=True,
            )
        )
        columns = ("row", "name", "key", "id", "id_key", "birth_year", "grade", "report")
        schooling = reported_schooling(self._fields, rows)
        self._names = [
            _Name._make((*row, own)) for row, own in zip(rows.select(columns).iter_rows(), schooling, strict=True)
        ]
        self._people: dict[int, _Person] = {}
        self._owner: dict[str, int] = {}
        self._known_schemes: set[str] = set()
        self._bearers: defaultdict[str, dict[int, None]] = defaultdict(dict)
        self._answered: defaultdict[tuple[object, ...], set[int]] = defaultdict(set)
        self._load(proposal, known, rows)
        self._year_old = self._with_last_years_grades() - self._among_ids
        self._new_ids = Counter((each.key, each.report, self._schemes(each)[0]) for each in self._names if each.ids)

    def _load(self, proposal: Proposal, known: pl.DataFrame, rows: pl.DataFrame) -> None:
        numbers = rows["id_key"].str.extract_all("[^:|]+").explode().drop_nulls().implode()
        touched = pl.col("key").is_in(rows["key"].implode()) | pl.col("id").str.splitn(":", 2).struct[1].is_in(numbers)
        known = known.filter(pl.col("player").is_in(known.filter(touched)["player"].implode()))
        known = known.with_columns(reported=comparable_ids(known["reported_ids"], proposal.rulebook))
        for player, name, key, ids, reported, year, grade in known.select(
            "player", "name", "key", "id", "reported", "birth_year", "grade"
        ).iter_rows():
            # These grades have no dates, so they say nothing in a book whose grades move up.
            undated = Schooling(frozenset([grade] if grade is not None and not self._fields.school_year else []))
            self._remember(player, _Name(0, name, key, ids, ids, year, grade, -1, undated))
            self._answered[key, reported, *(() if reported else (year, grade))].add(player)
        players, schooling = list(self._people), known_schooling(self._fields, list(self._people))
        births = proposal.people().players["born"].gather(np.array(players, dtype=np.int64) - 1)
        for player, born in zip(players, births, strict=True):
            self._people[player].add(None if born is None else date_of(born).year, schooling[player])

    def _with_last_years_grades(self) -> set[int]:
        """Return the reports that put most known names, and at least two, one grade below the book's."""
        behind: defaultdict[int, Counter[bool]] = defaultdict(Counter)
        for name in self._names if self._fields.school_year else ():
            known = [self._people[each].schooling for each in self._bearers[name.key]]
            if name.schooling.grades and any(each.grades for each in known):
                behind[name.report][any(each.is_a_grade_ahead(name.schooling) for each in known)] += 1
        return {report for report, found in behind.items() if found[True] > max(1, found[False])}

    def settle(self, player: Ints, meant: Mapping[int, int], like_row: Mapping[int, int]) -> None:
        """Fill in `player`. By row, the officer has said which known player is `meant`, or which other row."""
        waiting = []
        for name in self._names:
            found = self._by_id(name, name.row in meant or name.row in like_row)
            if found is None and name.row in like_row:
                waiting.append(name.row)
                continue
            if name.row in self.without_ids:
                name = name._replace(ids="")
            player[name.row] = found = found or meant.get(name.row) or self._by_name(name) or self._first_new + name.row
            is_answered = name.row in meant or (self._reading.accept_same and not name.ids)
            if is_answered and found in self._people and self._contradicts(found, name):
                self.confirmed.add(found)
            self._remember(found, name)
        for row in waiting * 2:  # twice, as one answer may lead to another
            player[row] = player[like_row[row]]

    def _by_id(self, name: _Name, is_answered: bool) -> int | None:
        """Return the player whom the name's ids decide on, if any."""
        if not name.ids:
            return None
        ids = name.ids.split("|")
        owners = {self._owner[each] for each in ids if each in self._owner}
        # A roster's plain id column often holds the federation's number.
        twins = {
            self._owner.get(f"{scheme}:{each.partition(':')[2]}") for each in ids for scheme in self._known_schemes
        }
        alike = {each for each in owners or twins if each is not None and self._resembles(each, name)}
        if len(alike) == 1 and len(owners) <= 1:
            return alike.pop()
        if len(before := self._answered[name.key, name.ids]) == 1:
            self.without_ids.append(name.row)
            return min(before)
        if not owners:
            return None
        if not (is_answered or self._is_called_new(name)):
            shown = " and ".join(quoted(next(iter(self._people[each].spellings.values()))) for each in sorted(owners))
            message = f"id {_shown(name)} is on unlike names, {quoted(name.name)} and {shown}"
            self.questions.append(NameQuestion(name.row, "id-on-unlike-names", message, sorted(owners)))
            return min(owners)
        self.without_ids.append(name.row)
        return None

    def _by_name(self, name: _Name) -> int | None:
        """Return the one player of this name whom the report does not contradict. None is somebody new."""
        schemes, bearers = set(self._schemes(name)), list(self._bearers[name.key])
        other_id = [each for each in bearers if schemes & self._people[each].schemes]
        fitting = [each for each in bearers if each not in other_id and not self._contradicts(each, name)]
        if len(fitting) > 1 and (name.birth_year, name.grade) != (None, None):
            fitting = self._told_apart_before(name, fitting)
        # Where one report gives a known name two new ids, nothing says which is the known player's.
        is_contested = bool(schemes) and self._new_ids[name.key, name.report, self._schemes(name)[0]] > 1
        if len(fitting) == 1 and not is_contested:
            return fitting[0]
        contradicted = [each for each in bearers if each not in other_id]
        if not name.ids and name.report in self._among_ids:
            contradicted = [each for each in contradicted if not self._people[each].schooling.rules_out(name.schooling)]
        earlier = [each for each in other_id if self._people[each].report < name.report]
        if self._reading.accept_same and not fitting and len(contradicted) == 1:
            return contradicted[0]
        if self._is_called_new(name):
            return None
        who = quoted(name.name)
        if fitting:
            how = f"with id {_shown(name)} is known with no id" if is_contested else "fits several players"
            self.questions.append(NameQuestion(name.row, "several-players", f"{who} {how}", fitting))
        elif contradicted:
            said: dict[str, object] = {"born in": name.birth_year, "in grade": "K" if name.grade == 0 else name.grade}
            if name.schooling.grades - {name.grade}:  # the candidates are shown with today's grades
                said["in grade"] = f"{said['in grade']} ({min(name.schooling.grades)} by today)"
            said["at"] = name.schooling.shown
            how = " and ".join(f"{words} {value}" for words, value in said.items() if value is not None)
            message = f"{who} is {how} here, which does not fit the known player of that name"
            self.questions.append(NameQuestion(name.row, CONTRADICTED, message, contradicted))
        elif earlier:
            message = f"{who} has id {_shown(name)} here, and is known under another"
            self.questions.append(NameQuestion(name.row, "another-id", message, earlier))
        return None

    def _contradicts(self, player: int, name: _Name) -> bool:
        person = self._people[player]
        is_explained = name.report in self._year_old and person.schooling.is_a_grade_ahead(name.schooling)
        is_exact = self._fields.school_year and not name.ids and not is_explained
        return person.contradicts(name, least_gap=1 if is_exact else 2)

    def _told_apart_before(self, name: _Name, fitting: list[int]) -> list[int]:
        """Return the one player who has been reported with just these details, unless another has such details too."""
        if self._fields.school_year and name.birth_year is None:
            return fitting  # that grade may have been another year's
        before = self._answered[name.key, "", name.birth_year, name.grade] & set(fitting)
        agreeing = {
            each
            for each in fitting
            if (name.birth_year is not None and self._people[each].birth_years)
            or (name.grade is not None and self._people[each].schooling.grades)
        }
        return list(before) if len(before) == 1 and agreeing == before else fitting

    def _is_called_new(self, name: _Name) -> bool:
        return self._reading.accept_new or bool(self._is_new[name.row])

    def _schemes(self, name: _Name) -> list[str]:
        return [each.partition(":")[0] for each in name.ids.split("|") if each]

    def _remember(self, player: int, name: _Name) -> None:
        person = self._people.setdefault(player, _Person(name.report))
        for each in filter(None, name.ids.split("|")):
            self._owner.setdefault(each, player)
            self._known_schemes.add(each.partition(":")[0])
        person.schemes.update(self._schemes(name))
        person.spellings.setdefault(name.key, name.name)
        person.add(name.birth_year, name.schooling)
        self._bearers[name.key][player] = None

    def _resembles(self, player: int, name: _Name) -> bool:
        spellings = self._people[player].spellings
        if name.key in spellings:
            return True
        new, *old = lookalikes.folded(pl.Series([name.name, *spellings.values()]).str.replace(ROW_NUMBER, ""))
        return any(lookalikes.alike(new, other) for other in old) or self._has_initials(player, name)

    def _has_initials(self, player: int, name: _Name) -> bool:
        """Whether the name is the player's initials, in any order and with or without spaces."""
        letters = sorted(filter(str.isalpha, name.key))
        if len(letters) > MOST_INITIALS:
            return False
        spellings = pl.Series(list(self._people[player].spellings.values()))
        theirs = pl.select(initials(pl.lit(spellings)).str.to_lowercase()).to_series()
        return any(letters == sorted(filter(str.isalpha, each)) for each in theirs)


def _shown(name: _Name) -> str:
    return names.written_id(name.written_ids.partition("|")[0])
