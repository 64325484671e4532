"""A reporter's side of the queue. A reporter sees nothing of the book that the public does not."""

from typing import Any

from ratingbook.model.problems import Refused
from ratingbook.office.rating import read
from ratingbook.office.uploads import Upload
from ratingbook.web.desk.imports import TYPED, enclosures_of, typed_games, typed_rows
from ratingbook.web.desk.routes import SIGNED_IN, Answer, Call, desk_page, redirect, shows, takes
from ratingbook.web.forms import LARGEST_REPORT
from ratingbook.web.inbox import WAITING, Enclosure
from ratingbook.web.render import Page


@shows("/desk/report", to=SIGNED_IN)
def report_form(call: Call, **values: Any) -> Page:
    sent = call.site.inbox.sent_by(call.who)
    return desk_page(
        "report", "Send results", sent=sent, rows=typed_rows(call.form), largest=LARGEST_REPORT >> 20, **values
    )


@takes("/desk/report", sender=SIGNED_IN, largest=LARGEST_REPORT + 2**16)
def send_report(call: Call) -> Answer:
    try:
        enclosures = enclosures_of(call.form, ("games",))
        inputs: list[Any] = [Upload(each.name, each.content) for each in enclosures]
        if typed_rows(call.form):
            inputs.append(games := typed_games(call.form))
            enclosures.append(Enclosure("games", TYPED, games.write_json().encode()))
        if not enclosures:
            raise Refused("type some games, choose a file, or paste some results")
        try:
            read(inputs)
        except Refused as refusal:
            # Questions are for the officer, who can see the book.
            if own := [each for each in refusal.problems if not each.choices]:
                raise Refused(own) from None
        call.site.inbox.put(call.who, WAITING, enclosures, call.form["note"])
    except Refused as refusal:
        return report_form(call, problems=refusal.problems)
    return redirect("/desk/report", sent="yes")
