"""Finds the mistakes in what a rulebook declares, and says how to mend each."""

import inspect
import re
import traceback
from collections.abc import Iterator
from dataclasses import fields
from difflib import get_close_matches
from pathlib import Path
from typing import Any

import polars as pl

from ratingbook.model.record import PLAYERS, STARTS
from ratingbook.rulebooks.declarations import RosterColumn
from ratingbook.rulebooks.procedures import ByEvent, ByGame, ByPeriod, Procedure
from ratingbook.rulebooks.rulebook import Rulebook
from ratingbook.rulebooks.settings import Setting

_ARGUMENTS = {
    "new_rating": "player, period, terms, trace",
    "before_game": "player, game, terms",
    "before_period": "player, period, terms",
    "add_game": "player, opponent, game, terms, trace",
    "rate_section": "section",
    "before_event": "section",
}
_PERIODS = ("event", "day", "week", "month")
_WORD = "[a-z][a-z0-9_]*"


def declaration_mistakes(name: str, rulebook: Any) -> list[str]:
    """Return what is wrong with the class that is offered under this name."""
    if not (isinstance(rulebook, type) and issubclass(rulebook, Rulebook)):
        return ["its entry point must name a subclass of Rulebook, as in `my_package:MyRules`"]
    if mistakes := [*_in_names(name, rulebook), *_in_settings(rulebook), *_in_roster(rulebook)]:
        return mistakes
    try:
        opened = rulebook(None, {})
    except Exception as error:
        return [f"it cannot be made with its default settings: {error_in_words(error)}"]
    if isinstance(opened.lists, str) or not opened.lists:
        return ['`lists` must be a tuple of names; a single one needs a comma, as in ("main",)']
    if not isinstance(steps := getattr(opened, "steps", None), ByGame | ByPeriod | ByEvent):
        return ["set `steps` to a ByGame, a ByPeriod or a ByEvent, as in `steps = ByGame(new_rating)`"]
    return list(_in_steps(steps))


def error_in_words(error: BaseException) -> str:
    """Return an error with the last line of the author's own code that led to it."""
    ours = Path(__file__).parents[1]
    lines = [
        f" ({Path(frame.f_code.co_filename).name}, line {line})"
        for frame, line in traceback.walk_tb(error.__traceback__)
        if not Path(frame.f_code.co_filename).is_relative_to(ours)
        and not re.match(r"(_frozen_)?importlib|numpy|polars|numba|dataclasses", frame.f_globals.get("__name__", ""))
    ]
    return f"{type(error).__name__}: {error}{''.join(lines[-1:])}"


def _in_names(name: str, rulebook: type[Rulebook]) -> Iterator[str]:
    for each in ("name", "title", "summary"):
        if not isinstance(getattr(rulebook, each, None), str):
            yield f"give the class a `{each}`, as text"
    if getattr(rulebook, "name", name) != name:
        yield f"its class has the name {rulebook.name!r}; the class and the entry point must have the same name"
    if not re.fullmatch("[a-z][a-z0-9-]*", name):
        yield "write its name in lower-case letters, digits and hyphens"
    known = [*dir(Rulebook), "name", "title", "summary", "steps"]
    for each in vars(rulebook):
        if each not in known and each[0] != "_" and (meant := get_close_matches(each, known, 1, 0.9)):
            yield f"a rulebook has no `{each}`; write `{meant[0]}`, or begin a name of your own with an underscore"


def _in_settings(rulebook: type[Rulebook]) -> Iterator[str]:
    if not all(isinstance(each, Setting) for each in rulebook.known_settings):
        yield "`known_settings` must be a tuple of Settings; a single one needs a comma, as in (Setting(...),)"
        return
    for each in rulebook.known_settings:
        if not re.fullmatch(_WORD, each.name):
            yield f"write the name of the setting {each.name!r} in lower-case letters, digits and underscores"
        if not isinstance(each.default, str):
            yield f'give the default of the setting {each.name} as text: "{each.default}"'


def _in_roster(rulebook: type[Rulebook]) -> Iterator[str]:
    for name, column in rulebook.roster_columns.items():
        if name in (*STARTS, *PLAYERS, "id"):
            yield f"every roster has a column {name!r} already; give yours another name"
        elif not (re.fullmatch(_WORD, name) and isinstance(column, RosterColumn)):
            yield f"the roster column {name!r} needs a name in lower case, with no spaces, and a RosterColumn"
    if rulebook.body is not None and not re.fullmatch("[a-z]{2,12}", rulebook.body):
        yield "`body` is written before an id, as in fide:1234567, so it must be 2 to 12 lower-case letters"
    if rulebook.id_pattern:
        if rulebook.body is None:
            yield "`id_pattern` needs a `body`, which names the id scheme"
        if pl.Series([""]).str.contains(rulebook.id_pattern, strict=False).has_nulls():
            yield "`id_pattern` must be a regular expression with no look-ahead or back-reference"
        elif rulebook.id_pattern.startswith("^") or rulebook.id_pattern.endswith("$"):
            yield "`id_pattern` is matched against the whole id, so leave out ^ and $"


def _in_steps(steps: Procedure) -> Iterator[str]:
    if isinstance(steps, ByPeriod) and steps.period not in _PERIODS:
        yield f"ByPeriod takes the period first, which is one of {', '.join(_PERIODS)}"
    for field in fields(steps):
        given = getattr(steps, field.name)
        if isinstance(base := field.default, type):
            if not (isinstance(given, type) and issubclass(given, base) and "__dataclass_fields__" in vars(given)):
                yield f"`{field.name}=` takes a subclass of {base.__name__} with @state on the line above it"
        elif field.name in _ARGUMENTS and given is not None:
            is_by_game = isinstance(steps, ByGame) and field.name == "new_rating"
            wanted = _ARGUMENTS["add_game" if is_by_game else field.name]
            if not inspect.isfunction(given):
                yield f"the step {field.name} must be a function; give a @state class by keyword, as in player=Member"
            elif len(inspect.signature(given).parameters) != len(wanted.split()):
                yield f"the step {given.__name__} must take ({wanted})"
