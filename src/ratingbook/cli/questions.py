"""Asking the officer at a terminal. Without one nothing prompts, and the choices are printed as options."""

import sys
from collections.abc import Callable, Collection, Mapping, Sequence
from itertools import groupby
from typing import Any

import typer

from ratingbook.model.problems import Blank, Choice, Problem, Refused

_MOST_SHOWN = 20
_FEW = 5  # questions with choices of their own, which are simply asked in turn
_ONE_BY_ONE = Choice("Answer one by one", {})


def with_questions(call: Callable[[dict[str, Any]], None], answers: dict[str, Any], keywords: Collection[str]) -> None:
    """Make the call with the answers, and again with further ones for as long as questions alone stop it."""
    while True:
        try:
            return call(answers)
        except Refused as refusal:
            problems = [each._replace(choices=_usable(each.choices, keywords)) for each in refusal.problems]
            if not (sys.stdin.isatty() and sys.stderr.isatty() and all(each.choices for each in problems)):
                raise
            more = _asked(problems, answers)
            if more is None or more == answers:
                raise
            answers = more


def _usable(choices: Sequence[Choice], keywords: Collection[str]) -> tuple[Choice, ...]:
    return tuple(each for each in choices if set(each.answer) <= set(keywords))


def _asked(problems: list[Problem], answers: dict[str, Any]) -> dict[str, Any] | None:
    """Return the answers with those that the officer gives now, or None if the officer stops."""
    for _, alike in groupby(problems, lambda each: (each.code, each.choices if not each.subject else ())):
        group = list(alike)
        shared = [choice for choice in group[0].choices if all(choice in each.choices for each in group)]
        chosen: Choice | None = _ONE_BY_ONE
        if not group[0].subject or len(group) > (1 if len(shared) == len(group[0].choices) else _FEW):
            chosen = _prompt(group, [*shared, *[_ONE_BY_ONE] * bool(group[0].subject)]) if shared else chosen
        if chosen is None:
            return None
        if chosen is not _ONE_BY_ONE:
            answers = _with_choice(answers, chosen, group)
            continue
        for problem in group:
            if (chosen := _prompt([problem], problem.choices)) is None:
                return None
            answers = _with_choice(answers, chosen, [problem])
    return answers


def _prompt(problems: list[Problem], choices: Sequence[Choice]) -> Choice | None:
    numbered = {"n" if choice.alone is None else str(at): choice for at, choice in enumerate(choices, 1)}
    rest = [f"and {len(problems) - _MOST_SHOWN:,} more"] * (len(problems) > _MOST_SHOWN)
    lines = [*problems[:_MOST_SHOWN], *rest, *(f"  {at}  {choice.label}" for at, choice in numbered.items())]
    print(*lines, "  q  stop, and change nothing", sep="\n", file=sys.stderr)
    while (typed := typer.prompt("Which", err=True).strip().lower()) not in (*numbered, "q"):
        pass
    return numbered.get(typed)


def _with_choice(answers: dict[str, Any], choice: Choice, problems: list[Problem]) -> dict[str, Any]:
    """Add a choice to the answers. Where it can, it settles only these problems, and not others of their kind."""
    alone = problems[0].subject and choice.alone != ""
    given = {"answers": {each.subject: choice.alone for each in problems}} if alone else _filled_in(choice.answer)
    return answers | {
        name: {**answers.get(name, {}), **value} if isinstance(value, Mapping) else value
        for name, value in given.items()
    }


def _filled_in(value: Any) -> Any:
    if isinstance(value, Mapping):
        return {_filled_in(key): _filled_in(each) for key, each in value.items()}
    return typer.prompt(str(value), err=True) if isinstance(value, Blank) else value
