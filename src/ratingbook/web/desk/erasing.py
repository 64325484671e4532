"""Erasing a player: a preview of what goes, and the name typed to confirm it."""

from dataclasses import replace

from ratingbook.model.mentions import words_of
from ratingbook.model.problems import Problem, Refused
from ratingbook.views.erasure import BEYOND_REACH, Erasure
from ratingbook.web.desk.routes import Call, desk_page, shows, takes
from ratingbook.web.render import Page


def _page(erasure: Erasure, *problems: Problem) -> Page:
    title = "The player is erased" if erasure.id else "Erase a player"
    shown = {"erasure": erasure, "beyond_reach": BEYOND_REACH, "is_preview": not erasure.id}
    return desk_page("erase", title, problems=problems, **shown)


@shows("/desk/players/{number:int}/erase")
def erase_form(call: Call, number: int) -> Page:
    return _page(call.book.erase(number))


@takes("/desk/players/{number:int}/erase")
def erase(call: Call, number: int) -> Page:
    book, form = call.book, call.form
    try:
        people = book.snapshot().people
        if words_of(form["name"]) != words_of(people.name(people.find(number))) or not form["expect"]:
            raise Refused("that is not the player's name, so nothing was erased; type it as it is shown")
        erasure = book.erase(number, yes=True, reason=form["reason"][:500], who=call.who, expect=form["expect"])
    except Refused as refusal:
        return _page(book.erase(number), *refusal.problems)
    call.site.versions.latest()  # so that the old pages leave the site's memory, even if nobody visits
    # The reply is kept in case the form is sent twice, so it names nobody.
    return _page(replace(erasure, name="the player", goes=[]))
