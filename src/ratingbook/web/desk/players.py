"""Players: finding, enrolling, editing, adjusting and merging them, and the working that the public may not see."""

from dataclasses import replace
from functools import partial
from typing import Any

import polars as pl
from litestar import Response

from ratingbook.model.problems import Refused
from ratingbook.office.book import Book
from ratingbook.views import queries
from ratingbook.views.public.public_book import Missing
from ratingbook.views.search import matching, searchable
from ratingbook.web.desk.changes import decide, edited, player_meant
from ratingbook.web.desk.paging import for_each_version, paged
from ratingbook.web.desk.routes import Answer, Call, desk_page, shows, takes
from ratingbook.web.pages.players import on_page, step_pages
from ratingbook.web.questions import OF_DATES
from ratingbook.web.render import Page

_DETAILS = ("club", "grade", "title", "born", "joined")
_START = ("rating", "games")


@for_each_version
def _members(book: Book) -> pl.DataFrame:
    table = queries.members(book.snapshot())
    return searchable(table, table["name"]).sort("key", "id")


@shows("/desk/names")
def names(call: Call) -> Response[Any]:
    found = matching(_members(call.book), call.form["q"]).head(12).select("name", "id", "shared").rows()
    return Response([f"{name} #{key}" if shared else name for name, key, shared in found])


@shows("/desk/players")
def find_players(call: Call) -> Page:
    return desk_page("players", "Players", **paged(call, matching(_members(call.book), call.form["q"])))


@shows("/desk/enrol")
def enrol_form(call: Call) -> Page:
    return desk_page("enrol", "Enrol a player", lists=call.book.rulebook.lists)


@takes("/desk/enrol")
def enrol(call: Call) -> Answer:
    form = call.form
    fields: dict[str, Any] = form.given(("id", "list", *_DETAILS, *_START))
    act = partial(call.book.enrol, form["name"], **fields)
    return decide(call, act, partial(enrol_form, call), (*OF_DATES, "answers", "accept_new", "id"))


@shows("/desk/players/{number:int}")
def player_form(call: Call, number: int) -> Page:
    book = call.book
    try:
        member = queries.member(book.snapshot(), number)
    except Refused:
        raise Missing from None
    was = member.details | {"name": member.name, "id": next(iter(member.ids), "")}
    was["initials_only"] = "yes" if was["initials_only"] else ""
    return desk_page(
        "player",
        member.name,
        key=member.id,
        was=was,
        ratings=book.ratings().rows.filter(player_id=member.id).select("list", "rating").rows(),
        other_names=member.other_names,
        rulebook=book.rulebook,
        adjustments=book.adjustments().filter(player_id=member.id).rows(named=True),
    )


@takes("/desk/players/{number:int}")
def change_player(call: Call, number: int) -> Answer:
    form, book = call.form, call.book

    def act(**how: Any) -> Any:
        match form["do"]:
            case "merge":
                return book.merge(number, player_meant(form["into"]), **how)
            case "withdraw":
                return book.void(adjustment=form.number("adjustment"), **how)
            case "adjust":
                return book.adjust(
                    number,
                    form["kind"],
                    form["value"] or None,
                    date=form["date"] or None,
                    list=form["list"] or None,
                    event=form["event"] or None,
                    amount=form.number("amount", "the prize"),
                    **how,
                )
            case "start":
                return book.edit(number, **{name: form[name] for name in ("list", *_START)}, **how)  # type: ignore[arg-type]
        fields: dict[str, Any] = edited(form, "name", "id", "initials_only", *_DETAILS)
        if "initials_only" in fields:
            fields["initials_only"] = bool(fields["initials_only"])
        return book.edit(number, **fields, **how)

    return decide(call, act, partial(player_form, call, number), (*OF_DATES, "reason"))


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
