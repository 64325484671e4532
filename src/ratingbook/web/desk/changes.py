"""Every change goes the same way: a form, any questions, a preview, and a confirmation."""

import hashlib
import json
from collections.abc import Callable, Collection, Mapping
from typing import Any

from ratingbook.model.problems import Refused, Stale
from ratingbook.views.changes import Change
from ratingbook.web.desk.edits import Fields, editing
from ratingbook.web.desk.routes import Answer, Call, desk_page, redirect
from ratingbook.web.forms import WebForm
from ratingbook.web.questions import ANSWER, BLANK, Asker, answers_in, with_answers
from ratingbook.web.render import Page

MOST_SHOWN = 200
ADDRESSES = {
    **dict.fromkeys(("start", "rules", "settings"), "/desk/settings"),
    "roster": "/desk/import",
    "whole_event": "/desk/events/{}?do=correct",
    "adjustment": "/desk/players",
}
"""Where the officer makes a choice that is a change of its own, by the choice's keyword."""
_STEERING = ("token", "expect", "previewed", "back", "reason")


def decide(
    call: Call,
    act: Callable[..., Change],
    form_page: Callable[[], Page] | None = None,
    keywords: Collection[str] = (),
    options: Mapping[str, Any] = {},
    done: Callable[[Change], None] | None = None,
    template: str = "preview",
    then: str = "/desk",
    **shown: Any,
) -> Answer:
    """Take a change one step on, and return the page for that step.

    `act` is called with the keywords that all changes share, the `options`, and the answers that set its `keywords`.
    `form_page` is shown with the problems that no answer can settle. `then` is the address to go to afterwards.
    """
    keywords = (*keywords, "first_ratings")
    form, asker = call.form if call.posted else WebForm(), Asker(keywords, ADDRESSES)
    answers = answers_in(form)
    if form["back"] and form_page:
        # Answers go by row numbers, which editing may change. Only what was typed for a box of the form is kept.
        typed = [(name, text) for name, text in with_answers({}, answers, keywords).items() if isinstance(text, str)]
        call.form = WebForm([*form.fields, *typed])
        return form_page()
    given = with_answers({"who": call.who, "reason": form["reason"][:500], **options}, answers, keywords)
    # The reason moves no rating, so it may still be written on the page that confirms.
    previewed = hashlib.sha256(json.dumps(given | {"reason": ""}, sort_keys=True).encode()).hexdigest()
    kept = [field for field in form.fields if field[0] not in _STEERING and not field[0].startswith((ANSWER, BLANK))]
    shown |= {
        "reason": given["reason"],
        "kept": kept,
        "answers": answers,
        "can_go_back": form_page is not None,
        "is_preview": True,
    }
    try:
        if expect := form["expect"]:
            shown["altered"] = form["previewed"] != previewed
            if not shown["altered"]:
                try:
                    change = act(expect=expect, **given)
                except Stale:
                    shown["stale"] = True
                else:
                    if done:
                        done(change)
                    return redirect(then, done=change.id or "")
        change = act(dry_run=True, **given)
    except Refused as refusal:
        problems, questions = asker.questions(refusal.problems)
        if problems and form_page:
            page = form_page()
            page.values.update(problems=problems, stale=shown.get("stale"))
            return page
        title = "Nothing was changed" if problems else "Something to settle"
        return desk_page(template, title, problems=problems, questions=questions, **shown)
    return desk_page(
        template,
        "Check and confirm",
        change=change,
        notes=asker.notes(change.notes),
        previewed=previewed,
        most=MOST_SHOWN,
        several_lists=len(call.book.rulebook.lists) > 1,
        **shown,
    )


def decide_edit(
    call: Call,
    fields: Fields,
    act: Callable[..., Change],
    form_page: Callable[[], Page],
    keywords: Collection[str] = (),
    then: str = "/desk",
) -> Answer:
    """As `decide`, for a form that opens with the present values of these `fields`.

    `act` is first given the text of each field that the officer changed, by name.
    """
    edit = editing(call.form, fields, call.book.version, act)
    return decide(call, edit, form_page, (*keywords, "conflicts"), then=then)


def just_done(call: Call) -> str:
    """Return the summary of the change from which `decide` has sent the officer to this page, if any."""
    number = None if call.posted else call.form.number("done")
    return next(iter(call.book.log().filter(id=number)["summary"]), "") if number else ""
