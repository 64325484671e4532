"""Players: finding, enrolling, editing, adjusting and merging them, and the working that the public may not see."""

from collections.abc import Mapping
from dataclasses import replace
from functools import partial
from typing import Any

from litestar import Response

from ratingbook.model.problems import Advice, Choice, Refused
from ratingbook.office.book import Book
from ratingbook.views import queries
from ratingbook.views.changes import Change
from ratingbook.views.player import Member
from ratingbook.views.public.public_book import Missing
from ratingbook.views.public.public_fields import field_label
from ratingbook.views.search import matching
from ratingbook.web.desk.changes import decide, decide_edit
from ratingbook.web.desk.edits import Field, Fields
from ratingbook.web.desk.member_filters import offered
from ratingbook.web.desk.routes import Answer, Call, desk_page, shows, takes
from ratingbook.web.desk.typed_names import MOST_OFFERED, members, with_players
from ratingbook.web.forms import WebForm
from ratingbook.web.pages.players import on_page, step_pages
from ratingbook.web.questions import OF_DATES
from ratingbook.web.render import Page

_DETAILS = {"club": "Club or school", "grade": "Grade", "title": "Title", "born": "Born", "joined": "Joined"}
_START = ("rating", "games")
_OWN = "field:"
_NEW_FIELD = {"new_field": Field("A new field", None), "new_value": Field("Its value", None)}


@shows("/desk/names")
def names(call: Call) -> Response[Any]:
    found = matching(members(call.book), call.form["q"]).head(MOST_OFFERED).select("name", "id", "shared").rows()
    return Response([f"{name} #{key}" if shared else name for name, key, shared in found])


@shows("/desk/enrol")
def enrol_form(call: Call) -> Page:
    return desk_page("enrol", "Enrol a player", lists=call.book.rulebook.lists, own_fields=offered(call.book).fields)


@takes("/desk/enrol")
def enrol(call: Call) -> Answer:
    form = call.form
    fields: dict[str, Any] = form.given(("id", "list", *_DETAILS, *_START))
    own = _own_values({name: form[name] for name, _ in form.fields if form[name]})
    act = partial(call.book.enrol, form["name"], fields=own, **fields)
    return decide(call, act, partial(enrol_form, call), (*OF_DATES, "answers", "accept_new", "id"))


def _own_values(texts: Mapping[str, str]) -> dict[str, str]:
    """Return the values of the club's own fields among a form's texts, with that of any new field."""
    own = {name.removeprefix(_OWN): text for name, text in texts.items() if name.startswith(_OWN)}
    name, value = texts.get("new_field"), texts.get("new_value")
    if bool(name) != bool(value):
        raise Refused("a new field needs both its name and its value")
    return own | ({name: value} if name and value else {})


def _member(book: Book, number: int) -> Member:
    try:
        return queries.member(book.snapshot(), number)
    except Refused:
        raise Missing from None


def _details(member: Member) -> dict[str, Field]:
    return {
        "name": Field("Name", member.name),
        "id": Field("ID", next(iter(member.ids), "")),
        **{name: Field(label, member.details[name]) for name, label in _DETAILS.items()},
        "initials_only": Field("Show the public only this player's initials", bool(member.details["initials_only"])),
    }


def _own_fields(call: Call, member: Member) -> Fields:
    """A field that was on the form stays there, though somebody may have cleared its last value meanwhile."""
    sent = [name.removeprefix(_OWN) for name, _ in call.form.fields if name.startswith(_OWN)]
    names = dict.fromkeys([*offered(call.book).fields, *sent])
    return {_OWN + name: Field(field_label(name), member.fields.get(name)) for name in names}


def _leaving(member: Member) -> Fields:
    return {"left": Field("Left on", member.details["left"]), "came_back": Field("Back on", None)}


def _starts(book: Book, member: Member) -> dict[str, Fields]:
    """Return the fields of the player's starting rating on each list."""
    held = {row["list"]: row for row in book.snapshot().starts().filter(person=member.id).to_dicts()}
    labels = {"rating": "Starting rating", "games": "On how many games"}
    return {
        on: {name: Field(label, held.get(on, {}).get(name)) for name, label in labels.items()}
        for on in book.rulebook.lists
    }


@shows("/desk/players/{number:int}")
def player_form(call: Call, number: int) -> Page:
    book, member = call.book, _member(call.book, number)
    return desk_page(
        "player",
        member.name,
        key=member.id,
        details=_details(member) | _NEW_FIELD,
        own_fields=_own_fields(call, member),
        public_fields=[_OWN + name for name in book.settings.public_fields],
        leaving=_leaving(member),
        starts=_starts(book, member),
        untouched=WebForm(),
        ratings=book.ratings().rows.filter(player_id=member.id).select("list", "rating").rows(),
        other_names=member.other_names,
        rulebook=book.rulebook,
        adjustments=book.adjustments().filter(player_id=member.id).rows(named=True),
    )


@takes("/desk/players/{number:int}")
def change_player(call: Call, number: int) -> Answer:
    form, book, again = call.form, call.book, partial(player_form, call, number)
    member = _member(book, number)
    match form["do"]:
        case "merge":
            options = {"keep": form["keep"]}
            return decide(call, partial(_merge, book, member, form["into"]), again, ("answers", "keep"), options)
        case "withdraw":
            return decide(call, partial(book.void, adjustment=form.number("adjustment")), again)
        case "adjust":
            given: dict[str, Any] = form.given(("value", "date", "list", "event", "amount"))
            return decide(call, partial(book.adjust, number, form["kind"], **given), again, (*OF_DATES, "reason"))
        case "leave":
            return decide_edit(call, _leaving(member), partial(_leave, book, number), again)
        case "start":
            on = form["list"] or book.rulebook.lists[0]
            start = _starts(book, member).get(on, {})
            return decide_edit(call, start, lambda changed, **how: book.edit(number, list=on, **changed, **how), again)

    def edit(changed: dict[str, Any], **how: Any) -> Change:
        if "initials_only" in changed:
            changed["initials_only"] = bool(changed["initials_only"])
        columns = {name: text for name, text in changed.items() if name in _details(member)}
        return book.edit(number, fields=_own_values(changed), from_date=form["from_date"] or None, **columns, **how)

    return decide_edit(call, {**_details(member), **_own_fields(call, member), **_NEW_FIELD}, edit, again, OF_DATES)


def _leave(book: Book, number: int, days: Mapping[str, str], **how: Any) -> Change:
    return book.edit(number, left=days.get("left"), back=days.get("came_back"), **how)


def _merge(book: Book, member: Member, other: str, keep: str, **how: Any) -> Change:
    """`keep` is `this` for the player whose page it is. The preview says who is kept, and offers the reverse."""

    def merge(meant: Mapping[str, str], **how: Any) -> Change:
        people = book.snapshot().people
        goes, stays = (member.id, people.find(meant[other]))[:: -1 if keep == "this" else 1]
        gone, kept = (f"{people.name(each)} (#{each})" for each in (goes, stays))
        turn = Choice(f"Turn it round, and keep {gone}", {"keep": "other" if keep == "this" else "this"})
        note = Advice(f"{kept} is kept, with that name and those details, and gets the games of {gone}.", turn)
        change = book.merge(goes, stays, **how)
        return replace(change, notes=[note, *change.notes])

    return with_players(book, [other], merge, how, may_be_new=False)


@shows("/desk/players/{number:int}/working")
def working(call: Call, number: int) -> Page:
    book = call.book
    explanation, days = book.explain(number), book.published_dates()[::-1]
    values: dict[str, Any] = {}
    if call.form["since"]:
        try:
            values["since"] = book.explain(number, since=call.form["since"], every_change=bool(call.form["every"]))
        except Refused as refusal:
            values["problems"] = refusal.problems
    pages = step_pages(explanation, call.form)
    histories = tuple(each._replace(steps=tuple(on_page(each.steps, pages))) for each in explanation.histories)
    shown = replace(explanation, histories=histories)
    return desk_page("working", shown.player, explanation=shown, pages=pages, number=number, days=days, **values)
