"""What is wrong with the input, where, and what to do about it."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from itertools import groupby
from typing import TYPE_CHECKING, NamedTuple

if TYPE_CHECKING:
    from ratingbook.model.arrays import Ints

MOST_LISTED = 1000


class Place(NamedTuple):
    source: str = ""
    line: int | None = None
    unit: str = "line"

    def __str__(self) -> str:
        return ", ".join(filter(None, [self.source, "" if self.line is None else f"{self.unit} {self.line}"]))


Locate = Callable[[Sequence[int]], list[Place]]
"""Finds where rows of a table came from. Called only when there is something to report."""


def through(rows: "Ints", locate: Locate) -> Locate:
    """Return a Locate for a table that is made of these rows of another."""
    return lambda found: locate([int(rows[each]) for each in found])


def unplaced(rows: Sequence[int]) -> list[Place]:
    """The Locate of what the officer has typed."""
    return [Place()] * len(rows)


class Blank(str):
    """Stands in an answer for a value that the officer supplies, such as a date. Its text says what kind of value."""


class Choice(NamedTuple):
    """One way to settle a problem. The command line shows it as an option, and the desk as a control."""

    label: str
    answer: Mapping[str, object]
    """The keywords to repeat the call with, such as {"overlap": "same"}. They settle every problem of this kind."""
    alone: str | None = ""
    """The value that settles only this problem, as `answers={problem.subject: value}`."""


NAME_THE_ENCODING = Choice(
    "Name the file's encoding, such as cp1250 (Central European), cp1251 (Cyrillic), cp1252 (Western) or utf-8",
    {"encoding": Blank("NAME")},
)


class Doubt(NamedTuple):
    """A reported name, and the known players whom it may mean."""

    name: str
    candidates: tuple[str, ...]


class Problem(NamedTuple):
    """Something that stops a call. The message names no option: the ways to go on are in `choices`."""

    message: str
    place: Place = Place()
    code: str = "bad-input"
    choices: tuple[Choice, ...] = ()
    subject: str = ""
    """The key in `answers` of a question that can be answered apart from the others."""
    doubt: Doubt | None = None

    def __str__(self) -> str:
        return f"{self.place}: {self.message}" if str(self.place) else self.message


class Advice(str):
    """A note that comes with something that the officer can do about it."""

    choices: tuple[Choice, ...]

    def __new__(cls, text: str, *choices: Choice) -> "Advice":
        advice = super().__new__(cls, text)
        advice.choices = choices
        return advice


def choice_lines(choices: Iterable[Choice], spell: Callable[[str, object], str]) -> list[str]:
    """Return a line for each choice. `spell` writes one keyword and its value as the user would type them."""
    return [f"    {each.label}: {' '.join(spell(*item) for item in each.answer.items())}" for each in choices]


def problem_lines(problems: Iterable[Problem], spell: Callable[[str, object], str]) -> list[str]:
    """Return a line for each problem. Choices that several problems in a row share are written once, after them."""
    return [
        line
        for choices, alike in groupby(problems, lambda problem: choice_lines(problem.choices, spell))
        for line in (*map(str, alike), *choices)
    ]


def _as_keyword(name: str, value: object) -> str:
    return f"{name}={value if isinstance(value, Blank) else repr(value)}"


class Refused(ValueError):
    """The input cannot be used. `problems` holds every cause."""

    code = "bad-input"

    def __init__(self, problems: str | Problem | Iterable[Problem], *choices: Choice, code: str = "") -> None:
        """`choices` and `code` go with a message that is given as text."""
        if isinstance(problems, str):
            problems = Problem(problems, code=code or self.code, choices=choices)
        self.problems = [problems] if isinstance(problems, Problem) else list(problems)
        super().__init__(self.problems)

    def __str__(self) -> str:
        return "\n".join(problem_lines(self.problems, _as_keyword))


class Misused(Refused):
    """An option or setting is wrong, rather than the results."""

    code = "bad-option"


class Busy(Refused):
    """Another writer holds the book. Nothing was written, and the same call may be made again."""

    code = "busy"


class Stale(Refused):
    """The book has changed since the version that the caller expected. Nothing was written."""

    code = "stale"


class NoRulebook(Refused):
    """The book's rulebook is not installed, or cannot be used. The first problem names it, and any others say why."""

    code = "no-rulebook-installed"


class Findings:
    """Problems and notes, collected so that all of them are reported at once."""

    def __init__(self) -> None:
        self.problems: list[Problem] = []
        self.notes: list[str] = []

    def problem(self, message: str, place: Place | None = None, *choices: Choice, code: str = Refused.code) -> None:
        self.problems.append(Problem(message, place or Place(), code, choices))

    def at_rows(
        self,
        rows: Iterable[int],
        locate: Locate,
        message: Callable[[int], str],
        *choices: Choice,
        code: str = Refused.code,
    ) -> None:
        """Report one problem for each row, up to a limit for this kind of problem."""
        rows = list(rows)
        listed = [int(row) for row in rows[:MOST_LISTED]]
        if not listed:
            return
        places = locate(listed)
        for row, place in zip(listed, places, strict=True):
            self.problem(message(row), place, *choices, code=code)
        if len(rows) > MOST_LISTED:
            rest = f"{len(rows) - MOST_LISTED:,} more rows have this kind of problem"
            self.problem(rest, Place(places[-1].source), *choices, code=code)

    def refuse_if_any(self) -> None:
        """Raise Refused with what must be mended, in the order of files and lines, and then the questions by code."""
        if not self.problems:
            return
        unique = {(each.message, each.place): each for each in self.problems}.values()
        kinds = {kind: at for at, kind in enumerate(dict.fromkeys(["", *map(_kind, unique)]))}
        files = {name: at for at, name in enumerate(dict.fromkeys(each.place.source for each in unique))}
        raise Refused(
            sorted(unique, key=lambda each: (kinds[_kind(each)], files[each.place.source], each.place.line or 1e18))
        )


def _kind(problem: Problem) -> str:
    return problem.code if problem.choices else ""
