"""The overview, the log and undo, publishing, and the check of the book."""

from datetime import date, timedelta
from functools import partial

from ratingbook.web.accounts import OFFICER
from ratingbook.web.desk.changes import decide, just_done
from ratingbook.web.desk.games import event_labels
from ratingbook.web.desk.newcomers import just_entered
from ratingbook.web.desk.paging import paged
from ratingbook.web.desk.routes import SIGNED_IN, Answer, Call, desk_page, redirect, shows, takes
from ratingbook.web.render import Page


@shows("/desk", to=SIGNED_IN)
def overview(call: Call) -> Answer:
    if not call.account or call.account.role != OFFICER:
        return redirect("/desk/my-games" if call.account and call.account.player else "/desk/report")
    return desk_page(
        "overview",
        "The desk",
        done=just_done(call),
        entered=just_entered(call),
        rows=call.book.log().reverse().head(6).rows(named=True),
        waiting=len(call.site.reports.waiting()) + len(call.site.claims.waiting(call.book)),
        backups=call.site.backups,
        empty=not len(call.book.snapshot().player_ids),
    )


@shows("/desk/log")
def log(call: Call) -> Page:
    return desk_page("log", "Log", **paged(call, call.book.log().reverse()))


@shows("/desk/undo/{number:int}")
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


@shows("/desk/check")
def check(call: Call) -> Page:
    found = call.book.check()
    events = event_labels(call.book.events()) if "event" in found.table["kind"] else {}
    return desk_page("check", "Check the book", found=found, events=events)
