"""The book's settings, and its rulebook's."""

from functools import partial
from typing import Any

from ratingbook.model.problems import Problem, Refused
from ratingbook.model.wording import quoted
from ratingbook.office.book import Book
from ratingbook.views.changes import Change
from ratingbook.views.rules import rulebook_classes
from ratingbook.web.desk.changes import decide_edit
from ratingbook.web.desk.edits import Field, Fields
from ratingbook.web.desk.routes import Answer, Call, desk_page, shows, takes
from ratingbook.web.render import Page

_OF_THE_RULES = "set:"


def _fields(book: Book) -> Fields:
    settings = book.settings
    return {
        "name": Field("Name of the club, school or league", settings.name),
        "public_ages": Field("Show age lists and school grades to the public", settings.public_ages),
        "start": Field("Starting rating", settings.start),
        "rules": Field("Rate by", settings.rules, {each.name: each.title for each in rulebook_classes()}),
        **{
            _OF_THE_RULES + each.name: Field(
                each.label, settings.rule_settings.get(each.name, each.default), each.choices
            )
            for each in book.rulebook.known_settings
        },
    }


@shows("/desk/settings")
def settings_form(call: Call) -> Page:
    return desk_page("settings", "Settings", fields=_fields(call.book), rulebook=call.book.rulebook)


@takes("/desk/settings")
def configure(call: Call) -> Answer:
    act, again = partial(_configure, call), partial(settings_form, call)
    return decide_edit(call, _fields(call.book), act, again, ("rules", "start", "settings"))


def _configure(call: Call, changed: dict[str, str], **how: Any) -> Change:
    book = call.book
    own = {name.removeprefix(_OF_THE_RULES): text for name, text in changed.items() if name.startswith(_OF_THE_RULES)}
    _check(book, own)
    given: dict[str, Any] = {
        "rules": changed.get("rules"),
        "name": changed.get("name"),
        "public_ages": bool(changed["public_ages"]) if "public_ages" in changed else None,
        "start": call.form.number("start", "the starting rating") if "start" in changed else None,
    }
    # An answer outranks the form, and so can give a value to a setting that the form has cleared.
    given |= how | {"settings": {name: text for name, text in own.items() if text} | how.get("settings", {})}
    unset = [name for name in own if name in book.settings.rule_settings and name not in given["settings"]]
    return book.configure(unset=unset + ["start"] * ("start" in changed and given["start"] is None), **given)


def _check(book: Book, texts: dict[str, str]) -> None:
    """Refuse a value under the label of its box, as the rulebook's own message has the setting's short name."""
    problems = []
    for each in book.rulebook.known_settings:
        try:
            each.read(texts.get(each.name) or each.default)
        except ValueError as error:
            problems.append(Problem(f"{each.label}: give {error}, not {quoted(texts[each.name])}"))
    if problems:
        raise Refused(problems)
