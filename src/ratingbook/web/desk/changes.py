"""Every change goes the same way: a form, any questions about names, a preview, and a confirmation."""

import re
from collections.abc import Callable
from typing import Any

from ratingbook.model.problems import Doubt, Refused, Stale
from ratingbook.views.changes import Change
from ratingbook.web.desk.routes import Answer, Call, desk_page, redirect
from ratingbook.web.forms import WebForm
from ratingbook.web.render import Page

MOST_SHOWN = 200
_SAME = "same:"
_ANSWER = "who:"
_STEERING = ("token", "expect", "back")


def decide(
    call: Call,
    act: Callable[..., Change],
    form_page: Callable[[], Page] | None = None,
    done: Callable[[Change], None] | None = None,
    **shown: Any,
) -> Answer:
    """`act` takes the keywords that all changes share. `form_page` is shown with the problems, if there are any."""
    form, stale = call.form if call.posted else WebForm(), False
    if form["back"] and form_page:
        return form_page()
    how = {"who": call.who, "reason": form["reason"][:500]}
    kept = [(name, value) for name, value in form.fields if name not in _STEERING]
    try:
        if (expect := form.number("expect")) is not None:
            try:
                change = act(expect=expect, **how)
            except Stale:
                stale = True
            else:
                if done:
                    done(change)
                return redirect("/desk", done=change.id or "")
        change = act(dry_run=True, **how)
    except Refused as refusal:
        doubts = list(dict.fromkeys(each.doubt for each in refusal.problems if each.doubt))
        problems = [each for each in refusal.problems if not each.doubt]
        page = form_page() if form_page else desk_page("refused", "Nothing was changed")
        page.values.update(problems=problems, doubts=doubts, answers=_answers(form), stale=stale, **shown)
        return page
    template = shown.pop("template", "preview")
    return desk_page(
        template,
        "Check and confirm",
        change=change,
        kept=kept,
        stale=stale,
        can_go_back=form_page is not None,
        answers=_answers(form),
        most=MOST_SHOWN,
        several_lists=len(call.book.rulebook.lists) > 1,
        **shown,
    )


def _answers(form: WebForm) -> dict[str, str]:
    return {name.removeprefix(_ANSWER): value for name, value in form.fields if name.startswith(_ANSWER)}


def with_names(form: WebForm, act: Callable[..., Change], same: dict[str, str] | None = None) -> Callable[..., Change]:
    """`act` with the officer's answers about names. Calling one name new does not wave the others through."""
    answers = _answers(form)
    meant = {name: answer.removeprefix(_SAME) for name, answer in answers.items() if answer.startswith(_SAME)}
    pairs = (line.partition("=") for line in form["same"].splitlines())
    meant |= {name.strip(): player.strip() for name, _, player in pairs if name.strip()} | (same or {})

    def is_settled(doubt: Doubt | None) -> bool:
        return doubt is not None and answers.get(doubt.name) == "new"

    def answered(**how: Any) -> Change:
        try:
            return act(same=meant, **how)
        except Refused as refusal:
            doubtful = [each for each in refusal.problems if each.doubt]
            if not doubtful or not all(is_settled(each.doubt) for each in doubtful):
                raise
        return act(same=meant, accept_new=True, **how)

    return answered


def split_name(text: str) -> tuple[str, str]:
    """Name completion tells namesakes apart as `Sam Hale #12`. Gives the name, and the number if there is one."""
    found = re.fullmatch(r"(.*?) ?(#[0-9]{1,9})", text[:300])
    return (found[1], found[2]) if found else (text, "")


def player_meant(text: str) -> str:
    name, number = split_name(text)
    return number or name


def edited(form: WebForm, *names: str) -> dict[str, str]:
    """The fields that differ from what the form showed, so that it does not write old values over a newer change."""
    return {name: form[name] for name in names if form[name] != form[f"was:{name}"]}
