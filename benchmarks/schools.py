"""Three years of an invented schools' federation whose true people are known, imported as its officer would.

Run it for the counts and times in docs/schools-league.md. tests/book/test_schools_simulation.py runs a small one.
"""

import csv
import io
import random
import shutil
import tempfile
from collections import Counter
from dataclasses import dataclass
from datetime import date, timedelta
from itertools import product
from pathlib import Path

from ratingbook import Book, Refused

FIRST_NAMES = """
Aaron Abigail Adrian Aisha Alice Amara Andre Anika Arjun Bella Benjamin Bianca Caleb Camila Carlos Chloe Connor Daniel
Daniela Deepa Diego Dylan Elena Elijah Emily Ethan Farah Felix Fiona Gabriel Grace Hannah Hassan Henry Imani Isaac
Isabel Jacob Jasmine Javier Joshua Julia Julian Kavya Keiko Kevin Laura Leah Liam Logan Lucas Lucy Marcus Maria Mason
Maya Miguel Nadia Naomi Nathan Nikhil Noah Olivia Omar Oscar Owen Paige Priya Quinn Rachel Rafael Rohan Ruby Ryan
Samuel Sarah Simon Sofia Tariq Tessa Thomas Uma Victor Violet Wesley Xavier Yara Yusuf Zachary Zoe
""".split()  # noqa: SIM905
_STEMS = """
Ash Birch Black Bram Brook Clay Cold Crow Dun East Elm Fair Fern Fox Gold Green Hart Hawk Hazel High Holly King Lang
Marsh Mill Moor North Oak Pen Red Rush Salt Sand Stone Thorn Under Wake West White Wood
""".split()  # noqa: SIM905
_ENDINGS = """
bank berry bourne bridge brook bury by combe cott croft dale den field ford gate grove ham hill holme hurst land ley
more ridge shaw stead ton well wick worth
""".split()  # noqa: SIM905
SURNAMES = [stem + ending for stem, ending in product(_STEMS, _ENDINGS)]
FIRST_YEAR, ROUNDS = 2022, 3
STAGES = (range(6), range(6, 9), range(9, 13))  # the grades that a school has


@dataclass(frozen=True)
class Terms:
    children: int = 3000
    tournaments: int = 150  # a year
    entries: int = 40  # a tournament
    seed: int = 1
    namesakes: float = 0.01  # children given another's name, beyond those who share one by chance
    moves: float = 0.05  # children a year who change school, beyond those who outgrow theirs
    initials_only: float = 0.02
    typos: float = 0.02  # of the names that a director types
    missing_ids: float = 0.02  # entries of known children that a director with the file types all the same
    wrong_ids: float = 0.001


@dataclass(eq=False)
class Child:
    name: str
    grade: int
    school: str = ""
    player: int | None = None  # in the book


class Federation:
    """In the first year directors type every name. From the second they load the directors' file."""

    def __init__(self, folder: Path, terms: Terms) -> None:
        self.folder, self.terms, self.chance = folder, terms, random.Random(terms.seed)
        self.book = Book.create(folder / "schools.ratingbook", "elo")
        self.book.configure(issue_ids=10001, school_year="08-15")
        self.towns = _STEMS[: max(2, terms.children // 150)]
        self.children: list[Child] = []
        self.counts = {"typed": Counter[str](), "with ids": Counter[str]()}
        self.faults: list[str] = []
        self.owner: dict[int, Child] = {}
        self.ids: dict[str, Child] = {}
        for _ in range(terms.children):
            self._join(self.chance.randrange(13))

    def run(self) -> None:
        for year in range(FIRST_YEAR, FIRST_YEAR + 3):
            if year > FIRST_YEAR:
                self._new_year()
            for number in range(self.terms.tournaments):
                day = date(year, 9, 1) + timedelta(number * 280 // self.terms.tournaments)
                self._enter(day, f"Scholastic {year}-{number}", with_ids=year > FIRST_YEAR)

    def _join(self, grade: int) -> None:
        chance = self.chance
        name = f"{chance.choice(FIRST_NAMES)} {chance.choice(SURNAMES)}"
        if self.children and chance.random() < self.terms.namesakes:
            name = chance.choice(self.children).name
        self.children.append(Child(name, grade, self._school(chance.choice(self.towns), grade)))

    def _school(self, town: str, grade: int) -> str:
        return f"{town} {('Elementary', 'Middle', 'High')[[grade in stage for stage in STAGES].index(True)]}"

    def _new_year(self) -> None:
        self.children = [child for child in self.children if child.grade < 12]
        for child in self.children:
            child.grade += 1
            moves = self.chance.random() < self.terms.moves
            child.school = self._school(
                self.chance.choice(self.towns) if moves else child.school.split()[0], child.grade
            )
        while len(self.children) < self.terms.children:
            self._join(self.chance.choice((0, 0, 0, 1, 2, 3)))

    def crosstable(self, day: date, title: str, with_ids: bool) -> tuple[Path, list[tuple[Child, str, str]]]:
        """Write one tournament's file. Return it with each entry's child, and the name and id that it prints."""
        chance, terms, stage = self.chance, self.terms, self.chance.choice(STAGES)
        eligible = [child for child in self.children if child.grade in stage]
        field = chance.sample(eligible, min(terms.entries, len(eligible)) // 2 * 2)
        listed = dict(self.book.directors_table().select("ID", "Name").iter_rows()) if with_ids else {}
        own_id = {child: each for each, child in self.ids.items()}
        entries = []
        for child in field:
            name, printed_id = child.name, ""
            if own_id.get(child) in listed and chance.random() >= terms.missing_ids:
                name, printed_id = listed[own_id[child]], own_id[child]
                if chance.random() < terms.wrong_ids:
                    printed_id = printed_id[:-1] + str((int(printed_id[-1]) + chance.randint(1, 9)) % 10)
            elif chance.random() < terms.typos:
                at = chance.randrange(name.index(" ") + 2, len(name) - 1)
                name = name[:at] + chance.choice(["", name[at] * 2]) + name[at + 1 :]
            entries.append((child, name, printed_id))
        cells, half = [[""] * ROUNDS for _ in field], len(field) // 2
        for turn, first in product(range(ROUNDS), range(half)):
            second, (own, other) = half + (first + turn) % half, chance.choice(["WL", "LW", "WL", "LW", "DD"])
            cells[first][turn], cells[second][turn] = f"{own}{second + 1}", f"{other}{first + 1}"
        text = io.StringIO()
        rows = csv.writer(text)
        rows.writerow(["#", "Name", "ID", "Grade", "Team", *(f"Rd {turn + 1}" for turn in range(ROUNDS))])
        for number, (child, name, printed_id) in enumerate(entries):
            rows.writerow([number + 1, name, printed_id, child.grade or "K", child.school, *cells[number]])
        path = self.folder / f"{title}.csv"
        path.write_text(text.getvalue(), encoding="utf-8")
        return path, entries

    def _enter(self, day: date, title: str, with_ids: bool) -> None:
        path, entries = self.crosstable(day, title, with_ids)
        counts, answers = self.counts["with ids" if with_ids else "typed"], dict[str, str | None]()
        asked: set[Child] = set()
        while True:
            try:
                change = self.book.import_results(path, date=day, event=title, update=True, answers=answers)
                break
            except Refused as refusal:
                questions = [each for each in refusal.problems if each.subject and each.subject not in answers]
                if not questions:
                    raise
                for question in questions:
                    child = _meant(question.subject, entries)
                    answers[question.subject] = None if child.player is None else f"#{child.player}"
                    asked.add(child)
                    counts.update(["questions", f"questions: {question.code}"])
        counts["entries"] += len(entries)
        self._judge(title, entries, asked, counts)
        for player, issued in change.newcomers.select("player_id", "id").iter_rows():
            if (child := self.owner[player]).player == player:
                self.ids[issued] = child
                if self.chance.random() < self.terms.initials_only:
                    self.book.edit(player, initials_only=True)

    def _judge(
        self, title: str, entries: list[tuple[Child, str, str]], asked: set[Child], counts: Counter[str]
    ) -> None:
        """Find whom the book took each entry for. The games of round 1 come in the order of the file's rows."""
        games = self.book.games(event=title).filter(round="1").select("white_player", "black_player")
        for (child, *printed), player in zip(entries, [*games["white_player"], *games["black_player"]], strict=True):
            owner = self.owner.setdefault(player, child)
            if owner is not child:
                counts["entries given to another child" + " after a question" * (child in asked)] += 1
                self.faults.append(f"{title}: {printed}, who is {child}, was taken for {owner}")
                alike = (owner.name, owner.school) == (child.name, child.school) and abs(owner.grade - child.grade) < 2
                counts["of those, to a namesake at the same school within a grade"] += alike
            elif child.player is None:
                child.player = player
            elif child.player != player:
                counts["entries that made a second player of a child"] += 1
                self.faults.append(f"{title}: {printed} made a second player of {child}")
                self.book.merge(player, child.player)


def _meant(subject: str, entries: list[tuple[Child, str, str]]) -> Child:
    """Return the child whom a question is about, as the officer would learn from the director."""
    name, _, details = subject.partition(" / ")
    if "(no. " in name:
        return entries[int(name.rpartition(" ")[2].rstrip(")")) - 1][0]
    fitting = [each for each in entries if each[1] == name]
    return max(fitting, key=lambda each: bool(each[2]) and each[2] in details)[0]


def main() -> None:
    from timing import RATINGBOOK, Timing, in_turn, process, report

    with tempfile.TemporaryDirectory() as name:
        federation = Federation(folder := Path(name), Terms())
        federation.run()
        for years, counts in federation.counts.items():
            print(years, dict(sorted(counts.items())))
        print(*federation.faults, sep="\n")
        day = date(FIRST_YEAR + 3, 6, 20)
        path, _ = federation.crosstable(day, "One more", with_ids=True)

        def imported() -> Timing:
            shutil.rmtree(folder / "copy", ignore_errors=True)
            shutil.copytree(folder, folder / "copy", ignore=shutil.ignore_patterns("*.csv"))
            book = folder / "copy" / federation.book.path.name
            options = ["--date", day, "--event", "One more", "--accept-new", "--update", "--book", book]
            return process([*RATINGBOOK, "import", path, *options], 1)

        listing = [*RATINGBOOK, "list", "--book", federation.book.path]
        ours, peer = in_turn(imported, lambda: process(listing, 1), 5)
        report("Import one more crosstable", ours, "`list`", peer)


if __name__ == "__main__":
    main()
