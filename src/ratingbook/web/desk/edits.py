"""Forms that change values which the book holds already, while somebody else may be changing them too.

Such a form sends each field twice: as it is now, and as `was:NAME`, the value with which the form opened.
"""

from collections.abc import Callable, Mapping
from typing import Any, NamedTuple

import polars as pl

from ratingbook.model.problems import Choice, Problem, Refused
from ratingbook.views.changes import Change, value_words
from ratingbook.web.forms import WebForm

WAS = "was:"
_MINE, _THEIRS = "mine", "theirs"


class Field(NamedTuple):
    label: str
    value: object
    """What the book holds now. A flag is shown as a tick box."""
    choices: Mapping[str, str] | None = None
    """For a menu, each value with its words."""

    @property
    def text(self) -> str:
        """The value as a form sends it."""
        if self.value is None or self.value is False or self.value == "":
            return ""
        return value_words(self.value).strip()

    def words(self, text: str) -> str:
        if isinstance(self.value, bool):
            return value_words(bool(text))
        return (self.choices or {}).get(text) or value_words(text)


Fields = Mapping[str, Field]


def editing(form: WebForm, fields: Fields, version: int, act: Callable[..., Change]) -> Callable[..., Change]:
    """Return a call that gives `act` the texts of just the fields that the officer changed, and its own keywords.

    It asks about each of those that somebody else has changed too. `version` is the book's.
    """

    def edit(conflicts: Mapping[str, str] = {}, **how: Any) -> Change:
        if changed := _changed(form, fields, conflicts):
            return act(changed, **how)
        return Change(None, version, "nothing differs from the book", False, pl.DataFrame())

    return edit


def _changed(form: WebForm, fields: Fields, conflicts: Mapping[str, str]) -> dict[str, str]:
    if any(name.startswith(WAS) and name.removeprefix(WAS) not in fields for name, _ in form.fields):
        raise Refused("somebody changed the rulebook after you opened this form; look over it and try again")
    changed, problems = {}, []
    for name, field in fields.items():
        if name not in form and WAS + name not in form:
            continue
        mine, theirs = form[name], field.text
        was = next(iter(form.all(WAS + name)), theirs)
        if mine in (was, theirs):
            continue
        # An answer holds only for the value that its question showed.
        conflict = f"{name}={theirs}"
        if theirs == was or conflicts.get(conflict) == _MINE:
            changed[name] = mine
        elif conflict not in conflicts:
            message = (
                f"{field.label}: somebody changed this from {field.words(was)} to {field.words(theirs)} "
                "after you opened the form"
            )
            choices = (
                Choice(f"Keep theirs: {field.words(theirs)}", {"conflicts": {conflict: _THEIRS}}),
                Choice(f"Use mine: {field.words(mine)}", {"conflicts": {conflict: _MINE}}),
            )
            problems.append(Problem(message, code="changed-meanwhile", choices=choices))
    if problems:
        raise Refused(problems)
    return changed
