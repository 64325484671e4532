"""The menus over the columns of an uploaded table, and the mapping that they send back.

A menu's value is blank while the officer has not chosen, so that only real choices are remembered for the source.
"""

import json
from collections.abc import Mapping
from typing import NamedTuple

import msgspec

from ratingbook.model.problems import Refused
from ratingbook.office.previews import Preview, with_columns
from ratingbook.web.forms import WebForm

_FIRST = ("white", "black", "result", "winner", "loser", "draw", "date", "event", "round")
Columns = Mapping[str, str | int]


class Menu(NamedTuple):
    label: str
    choices: list[tuple[str, str]]
    """Each value with its words. The first is how the column is read now."""


class _Chosen(NamedTuple):
    is_new: bool
    ours: str
    theirs: str | int


def chosen_columns(form: WebForm) -> Columns:
    try:
        chosen = [msgspec.json.decode(value, type=_Chosen) for value in form.all("column") if value]
    except msgspec.DecodeError:
        raise Refused("a column's menu could not be read; go back and choose again") from None
    earlier, new = ({each.ours: each.theirs for each in chosen if each.is_new == is_new} for is_new in (False, True))
    # A column that is given a meaning outranks another that has just lost it.
    new |= {each.ours: each.theirs for each in chosen if each.is_new and each.theirs != ""}
    return with_columns(earlier, new)


def kept_values(chosen: Columns, previews: list[Preview]) -> list[str]:
    """Return the values of the earlier choices that no menu shows, for the form to send again."""
    shown = {(ours, column.theirs) for each in previews for column in each.columns for ours in each.offered}
    return [_value(False, *each) for each in chosen.items() if each not in shown]


def menus(preview: Preview, chosen: Columns) -> list[Menu]:
    offered = sorted(preview.offered, key=lambda name: _FIRST.index(name) if name in _FIRST else len(_FIRST))
    found = []
    for column in preview.columns:
        own = next((name for name in offered if chosen.get(name) == column.theirs), "")
        now = own or column.ours
        choices = [(_value(False, own, column.theirs) if own else "", _words(now))]
        if now:
            choices.append((_value(True, own or column.usual or now, ""), _words("")))
        choices += [(_value(True, name, column.theirs), _words(name)) for name in offered if name != now]
        found.append(Menu(column.header or f"Column {column.theirs}", choices))
    return found


def _value(is_new: bool, ours: str, theirs: str | int) -> str:
    return json.dumps(_Chosen(is_new, ours, theirs), ensure_ascii=False)


def _words(name: str) -> str:
    return name.replace("_", " ").capitalize() or "Not used"
