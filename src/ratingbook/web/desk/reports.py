"""A reporter's side of the queue. A reporter sees nothing of the book that the public does not."""

from typing import Any

from ratingbook.model.problems import Refused
from ratingbook.office.rating import read
from ratingbook.web.desk.imports import TYPED, enclosures_of, typed_games, typed_rows
from ratingbook.web.desk.report_files import games_if_clear, inputs_of, with_games
from ratingbook.web.desk.routes import SIGNED_IN, Answer, Call, desk_page, redirect, shows, takes
from ratingbook.web.forms import LARGEST_REPORT, WebForm
from ratingbook.web.inbox import Enclosure
from ratingbook.web.render import Page, Pages
from ratingbook.web.reports import MOST_GAMES

_REPORTS_A_PAGE = 20


@shows("/desk/report", to=SIGNED_IN)
def report_form(call: Call, **values: Any) -> Page:
    reports, query = call.site.reports, WebForm() if call.posted else call.form
    theirs = reports.numbers(call.who)
    if (number := query.number("report")) in theirs:
        return desk_page("sent_report", f"Report {number}", report=with_games(reports, [number or 0])[0])
    pages = Pages.of(query.number("page"), len(theirs), "?page={}".format, _REPORTS_A_PAGE)
    return desk_page(
        "report",
        "Send results",
        sent=with_games(reports, theirs[pages.offset : pages.offset + pages.size]),
        pages=pages,
        rows=typed_rows(call.form),
        largest=LARGEST_REPORT >> 20,
        **values,
    )


@takes("/desk/report", sender=SIGNED_IN, largest=LARGEST_REPORT + 2**16)
def send_report(call: Call) -> Answer:
    try:
        enclosures = enclosures_of(call.form, ("games",))
        if typed_rows(call.form):
            enclosures.append(Enclosure("games", TYPED, typed_games(call.form).write_json().encode()))
        if not enclosures:
            raise Refused("type some games, choose a file, or paste some results")
        try:
            read(inputs_of(enclosures))
        except Refused as refusal:
            # Questions are for the officer, who can see the book.
            if own := [each for each in refusal.problems if not each.choices]:
                raise Refused(own) from None
        games = games_if_clear(enclosures, MOST_GAMES)
        call.site.reports.send(call.who, enclosures, games, call.form["note"], call.form.digest(call.who))
    except Refused as refusal:
        return report_form(call, problems=refusal.problems)
    return redirect("/desk/report", sent="yes")
