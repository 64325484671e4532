"""What a change did to the register: its newcomers with their ids, changed clubs and grades, and the fields it kept.

It is read from the book each time, so it can be fetched again later, and it holds nobody who has been erased.
"""

from typing import NamedTuple

import polars as pl

from ratingbook.views.printout import Printout
from ratingbook.views.public.public_book import Missing
from ratingbook.views.register import details_changed_by, entered_by, fields_written_by
from ratingbook.web.desk.printouts import download_printout
from ratingbook.web.desk.routes import Answer, Call, desk_page, shows
from ratingbook.web.render import Page

_MOST_SHOWN = 50


class Entered(NamedTuple):
    change: int
    newcomers: pl.DataFrame
    details: pl.DataFrame
    fields: list[str]
    most: int = _MOST_SHOWN


def _entered(call: Call, change: int) -> Entered:
    now = call.book.snapshot()
    return Entered(change, entered_by(now, change), details_changed_by(now, change), fields_written_by(now, change))


def just_entered(call: Call) -> Entered | None:
    """Return what was done by the change from which `decide` has sent the officer to this page, if any."""
    number = None if call.posted else call.form.number("done")
    return _entered(call, number) if number and number <= call.book.version else None


def _summary(call: Call, number: int) -> str:
    if not 0 < number <= call.book.version:
        raise Missing
    return str(call.book.log().filter(id=number)["summary"].item())


@shows("/desk/log/{number:int}")
def change_page(call: Call, number: int) -> Page:
    return desk_page(
        "logged", f"Change {number}", summary=_summary(call, number), entered=_entered(call, number), logged=True
    )


@shows("/desk/log/{number:int}/newcomers")
def export_newcomers(call: Call, number: int) -> Answer:
    title, table = _summary(call, number), entered_by(call.book.snapshot(), number)
    table = table.select(ID="id", Name="player", Grade="grade", Team="club")
    return download_printout(
        "newcomers", Printout(title, [("Newcomers", table)], [], table, "Newcomers"), call.form["format"]
    )
