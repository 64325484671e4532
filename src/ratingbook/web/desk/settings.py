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

_OF_THE_RULES, _PUBLIC = "set:", "public:"


def _fields(book: Book) -> Fields:
    settings = book.settings
    return {
        "name": Field("Name of the club, school or league", settings.name),
        "public_ages": Field("Show age lists and school grades to the public", settings.public_ages),
        **{
            _PUBLIC + name: Field(f"Show the field {quoted(name)} to the public", name in settings.public_fields)
            for name in sorted({*book.snapshot().people.fields.own_names, *settings.public_fields})
        },
        "issue_ids": Field("Issue ids from", settings.issue_ids),
        "school_year": Field("School year from", settings.school_year),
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
    ticks = {name.removeprefix(_PUBLIC): text for name, text in changed.items() if name.startswith(_PUBLIC)}
    given: dict[str, Any] = {
        "issue_ids": call.form.number("issue_ids", "the first id") if "issue_ids" in changed else None,
        "school_year": changed.get("school_year") or None,
        "public_fields": [name for name, ticked in ticks.items() if ticked],
        "private_fields": [name for name, ticked in ticks.items() if not ticked],
        "rules": changed.get("rules"),
        "name": changed.get("name"),
        "public_ages": bool(changed["public_ages"]) if "public_ages" in changed else None,
        "start": call.form.number("start", "the starting rating") if "start" in changed else None,
    }
    # An answer outranks the form, and so can give a value to a setting that the form has cleared.
    given |= how | {"settings": {name: text for name, text in own.items() if text} | how.get("settings", {})}
    unset = [name for name in own if name in book.settings.rule_settings and name not in given["settings"]]
    unset += [name for name in ("start", "issue_ids", "school_year") if name in changed and given[name] is None]
    return book.configure(unset=unset, **given)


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
