"""The choices of problems and notes as a form's controls, and the answers that such a form sends back.

A control's value is its whole answer, so the server keeps nothing between one page and the next.
"""

import json
import re
from collections.abc import Collection, Iterable, Mapping, Sequence
from typing import Any, NamedTuple, TypedDict

import msgspec

from ratingbook.model.problems import Advice, Blank, Choice, Place, Problem, Refused
from ratingbook.model.wording import some
from ratingbook.web.forms import WebForm

ANSWER, BLANK = "answer:", "blank:"
"""How the names of these controls begin."""
_UNFILLED = "\0"
_FILE = Blank("FILE")


class Keywords(TypedDict, total=False):
    """Every keyword that an answer can set, with the type that is checked when it comes back."""

    answers: dict[str, str | None]
    same: dict[str, str]
    columns: dict[str, str | int]
    accept_new: bool
    accept_same: bool
    overlap: str
    update: bool
    event: str
    events: str
    date: str
    day_first: bool
    month_first: bool
    date_is_end: bool
    time_control: str
    encoding: str
    no_moves: str
    partial: bool
    use_printed: bool
    roster_ratings: str
    roster: str
    replace: str
    id: str
    reason: str
    rules: str
    start: float
    settings: dict[str, str]
    first_ratings: dict[str, str]
    conflicts: dict[str, str]
    keep: str


OF_DATES = ("day_first", "month_first")
OF_GAMES = (*OF_DATES, "answers", "same", "accept_new", "accept_same", "overlap", "update", "event", "events", "date",
            "time_control")  # fmt: skip
OF_FILES = (*OF_GAMES, "date_is_end", "encoding", "no_moves", "partial", "use_printed", "roster_ratings", "columns")
"""The keywords that can settle a question about dates, about typed games, and about files."""


class Answered(NamedTuple):
    question: str
    label: str
    keywords: Keywords

    @property
    def value(self) -> str:
        return json.dumps(self, ensure_ascii=False)


class Control(NamedTuple):
    """A radio button, or a box for each of `blanks`. With an `address` it is a link to where the choice is made."""

    label: str
    value: str = ""
    blanks: Sequence[Blank] = ()
    address: str = ""


class Question(NamedTuple):
    """Problems of one kind. `controls` settle them all, and each problem comes with those that settle it alone."""

    problems: list[tuple[Problem, list[Control]]]
    controls: list[Control]


def folded(problems: Iterable[Problem]) -> list[Problem]:
    """Return the problems, with those that differ only in their line of a file as one that names the lines."""
    alike: dict[object, list[Problem]] = {}
    for at, each in enumerate(problems):
        is_in_a_file = each.place.source and each.place.line is not None and not each.subject
        alike.setdefault((each.message, each.place._replace(line=0)) if is_in_a_file else at, []).append(each)
    found = []
    for first, *rest in alike.values():
        source, _, unit = first.place
        lines = some([each.place.line for each in (first, *rest)], 6)
        found.append(first._replace(place=Place(f"{source}, {unit}s {lines}")) if rest else first)
    return found


def answers_in(form: WebForm) -> list[Answered]:
    """Return the answers in the order of their controls' names, in which a later one outranks an earlier one."""
    found = []
    for name, value in sorted(form.fields, key=lambda field: field[0]):
        if name.startswith(ANSWER) and value and all(typed := form.all(BLANK + name.removeprefix(ANSWER))):
            found.append(_read(value, typed))
    return found


def _read(value: str, typed: list[str]) -> Answered:
    texts = map(json.dumps, typed)
    filled = re.sub(re.escape(json.dumps(_UNFILLED)), lambda _: next(texts, "null"), value)
    try:
        answer = msgspec.json.decode(filled, type=Answered, strict=False)
    except msgspec.DecodeError:
        raise Refused("an answer could not be read; go back and give it again") from None
    return answer._replace(label=f"{answer.label}: {' = '.join(typed)}") if typed else answer


def with_answers(options: Mapping[str, Any], answers: Iterable[Answered], keywords: Collection[str]) -> dict[str, Any]:
    """Return a call's options with the answers added, as far as they set the `keywords` that it takes."""
    merged = dict(options)
    for answer in answers:
        for name, value in answer.keywords.items():
            if name in keywords:
                merged[name] = merged.get(name, {}) | value if isinstance(value, dict) else value
    return merged


class Asker(NamedTuple):
    """Makes the controls for one form."""

    keywords: Collection[str]
    """Those that the form's call takes."""
    addresses: Mapping[str, str] = {}
    """For other keywords, the page on which each is set. `{}` stands for the number in the choice's value."""

    def questions(self, problems: Iterable[Problem]) -> tuple[list[Problem], list[Question]]:
        """Return the problems that no choice settles here, and the others grouped by kind."""
        to_mend, kinds = [], dict[object, list[Problem]]()
        for each in map(self._with_first_rating, problems):
            if choices := self._usable(each.choices):
                kind = each.code, "" if each.subject else repr(choices)
                kinds.setdefault(kind, []).append(each._replace(choices=choices))
            else:
                to_mend.append(each)
        return folded(to_mend), [self._question(folded(group)) for group in kinds.values()]

    def notes(self, notes: Iterable[str]) -> list[tuple[str, list[Control]]]:
        """Return each note with the controls for what can be done about it."""
        offered = ((note, self._usable(note.choices if isinstance(note, Advice) else ())) for note in notes)
        return [(note, [self._control(each, [Problem(note)]) for each in choices]) for note, choices in offered]

    def _with_first_rating(self, problem: Problem) -> Problem:
        """A rulebook names the player who lacks a rating. A change to a book can bring that rating with it."""
        if problem.code != "no-start" or not problem.doubt or "first_ratings" not in self.keywords:
            return problem
        name = problem.doubt.name
        own = Choice(f"First rating of {name}", {"first_ratings": {name: Blank("RATING")}})
        return problem._replace(subject=name, choices=(own, *problem.choices))

    def _usable(self, choices: Iterable[Choice]) -> tuple[Choice, ...]:
        return tuple(each for each in choices if self._is_taken(each) or set(each.answer) <= set(self.addresses))

    def _is_taken(self, choice: Choice) -> bool:
        return set(choice.answer) <= set(self.keywords) and _FILE not in choice.answer.values()

    def _question(self, group: list[Problem]) -> Question:
        offered = [{(choice.label, choice.alone) for choice in each.choices} for each in group]
        shared = [choice for choice in group[0].choices if all((choice.label, choice.alone) in own for own in offered)]

        def apart(problem: Problem) -> list[Control]:
            own = (each for each in problem.choices if each.alone != "" or each not in shared)
            return [self._control(each, [problem]) for each in own] if problem.subject and len(group) > 1 else []

        return Question([(each, apart(each)) for each in group], [self._control(each, group) for each in shared])

    def _control(self, choice: Choice, problems: list[Problem]) -> Control:
        """Where it can, the control settles only these problems, so that none is answered unseen."""
        if not self._is_taken(choice):
            keyword, value = next(iter(choice.answer.items()))
            return Control(choice.label, address=self.addresses[keyword].format(str(value).removeprefix("#")))
        blanks: list[Blank] = []
        is_apart = problems[0].subject and choice.alone != ""
        keywords = {"answers": {each.subject: choice.alone for each in problems}} if is_apart else choice.answer
        question = problems[0].message + (f" (and {len(problems) - 1:,} like it)" if len(problems) > 1 else "")
        return Control(choice.label, Answered(question, choice.label, _marked(keywords, blanks)).value, blanks)


def _marked(value: Any, blanks: list[Blank]) -> Any:
    """Return the value with a mark in place of each Blank, and add those to `blanks`."""
    if isinstance(value, Mapping):
        return {_marked(key, blanks): _marked(each, blanks) for key, each in value.items()}
    if isinstance(value, Blank):
        blanks.append(value)
        return _UNFILLED
    return value
