"""The overview, the log and undo, publishing and settings."""

from datetime import date, timedelta
from functools import partial
from typing import Any

import polars as pl

from ratingbook.views.rules import rulebook_classes
from ratingbook.web.accounts import OFFICER
from ratingbook.web.desk.changes import decide, edited
from ratingbook.web.desk.games import event_labels
from ratingbook.web.desk.paging import paged
from ratingbook.web.desk.routes import SIGNED_IN, Answer, Call, desk_page, redirect, shows, takes
from ratingbook.web.render import Page


@shows("/desk", to=SIGNED_IN)
def overview(call: Call) -> Answer:
    if not call.account or call.account.role != OFFICER:
        return redirect("/desk/report")
    log = call.book.log().reverse()
    done = log.filter(pl.col("id") == (call.form.number("done") or 0)).rows(named=True)
    return desk_page(
        "overview",
        "The desk",
        done=done[0] if done else None,
        rows=log.head(6).rows(named=True),
        waiting=len(call.site.inbox.waiting()),
        empty=not len(call.book.snapshot().player_ids),
    )


@shows("/desk/log")
def log(call: Call) -> Page:
    return desk_page("log", "Log", **paged(call, call.book.log().reverse()))


@takes("/desk/undo/{number:int}")
def undo(call: Call, number: int) -> Answer:
    return decide(call, partial(call.book.undo, number))


@shows("/desk/publish")
def publish_form(call: Call) -> Page:
    month_end = date.today().replace(day=1) - timedelta(1)
    return desk_page("publish", "Publish a list", days=call.book.published_dates()[::-1], usual=month_end)


@takes("/desk/publish")
def publish(call: Call) -> Answer:
    return decide(call, partial(call.book.publish, call.form["date"]), partial(publish_form, call))


@shows("/desk/settings")
def settings_form(call: Call) -> Page:
    settings, rulebook = call.book.settings, call.book.rulebook
    was = {
        "name": settings.name,
        "start": "" if settings.start is None else f"{settings.start:g}",
        "public_ages": "yes" if settings.public_ages else "",
        **{f"set:{each.name}": settings.rule_settings.get(each.name, "") for each in rulebook.known_settings},
    }
    rulebooks = [(each.name, each.title) for each in rulebook_classes()]
    return desk_page("settings", "Settings", was=was, rulebook=rulebook, rulebooks=rulebooks)


@takes("/desk/settings")
def configure(call: Call) -> Answer:
    own = (f"set:{each.name}" for each in call.book.rulebook.known_settings)
    changed = edited(call.form, "name", "start", "public_ages", *own)
    options = {
        "rules": call.form["rules"] or None,
        "name": changed.get("name") or None,
        "public_ages": True if changed.get("public_ages") else None,
        "settings": {name[4:]: value for name, value in changed.items() if value and name.startswith("set:")},
    }
    cleared = [name.removeprefix("set:") for name, value in changed.items() if not value]

    def act(**how: Any) -> Any:
        start = call.form.number("start", "the starting rating") if "start" in changed else None
        # An answer can give a value to a setting that the form has cleared.
        unset = [name for name in cleared if (how | how["settings"]).get(name) is None]
        return call.book.configure(unset=unset, **{"start": start, **how})

    return decide(call, act, partial(settings_form, call), ("rules", "start", "settings"), options)


@shows("/desk/check")
def check(call: Call) -> Page:
    found = call.book.check()
    events = event_labels(call.book.events()) if "event" in found.table["kind"] else {}
    return desk_page("check", "Check the book", found=found, events=events)
