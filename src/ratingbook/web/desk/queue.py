"""The officer's side of the reporters' queue, where each game is approved or declined."""

from functools import partial
from typing import Any

import polars as pl

from ratingbook.model.problems import Refused
from ratingbook.views.public.public_book import Missing
from ratingbook.web.claims import MOST_DECIDED
from ratingbook.web.desk.approving import Approving
from ratingbook.web.desk.changes import decide, just_done
from ratingbook.web.desk.import_questions import with_printed_ratings_settled
from ratingbook.web.desk.imports import LARGEST_ANSWERS
from ratingbook.web.desk.newcomers import just_entered
from ratingbook.web.desk.report_files import with_games
from ratingbook.web.desk.routes import Answer, Call, desk_page, redirect, shows, takes
from ratingbook.web.inbox import WAITING
from ratingbook.web.questions import OF_FILES
from ratingbook.web.reading import reading_options
from ratingbook.web.render import Page, Pages
from ratingbook.web.reports import Report

_REPORTS_A_PAGE = 20


@shows("/desk/queue")
def queue(call: Call, **values: Any) -> Page:
    reports, shows_decided = call.site.reports, bool(call.form["decided"])
    waiting = reports.waiting()
    numbers = sorted(set(reports.numbers()) - set(waiting), reverse=True) if shows_decided else waiting
    pages = Pages.of(call.form.number("page"), len(numbers), call.form.page_link, _REPORTS_A_PAGE)
    claimed = call.site.claims.waiting(call.book)
    open_games = call.book.open_games().filter(pl.col("id").is_in([each.id for each in claimed]))
    return desk_page(
        "queue",
        "Reports decided" if shows_decided else "Reports waiting",
        reports=with_games(reports, numbers[pages.offset : pages.offset + pages.size]),
        pages=pages,
        waiting=len(waiting) + len(claimed),
        claimed=[] if shows_decided or pages.number > 1 else claimed,
        open_games={row["id"]: row for row in open_games.iter_rows(named=True)},
        decided_claims=call.site.claims.decided(call.book) if shows_decided and pages.number == 1 else [],
        most_decided=MOST_DECIDED,
        name_of=call.book.snapshot().people.name,
        done=just_done(call),
        entered=just_entered(call),
        **values,
    )


def _report(call: Call, number: int) -> Report:
    for report in with_games(call.site.reports, [number]):
        return report
    raise Missing


@shows("/desk/queue/{number:int}")
def report_page(call: Call, number: int, **values: Any) -> Page:
    report = _report(call, number)
    waiting = {each.position for each in report.games if each.is_waiting}
    ticked = set(_chosen(call, report)) if call.posted else waiting
    others = len(set(call.site.reports.waiting()) - {number})
    return desk_page("queued_report", f"Report {number}", report=report, ticked=ticked, others=others, **values)


def _chosen(call: Call, report: Report) -> list[int]:
    """Return the positions of the game whose own button was pressed, or else of those that are ticked.

    A game that is in the book, perhaps through another officer, is no longer to be decided.
    """
    ids = set(call.form.all("approve_one") or call.form.all("decline_one") or call.form.all("game"))
    return [each.position for each in report.games if str(each.id) in ids and not each.is_in_book]


@takes("/desk/queue/{number:int}", largest=LARGEST_ANSWERS)
def decide_games(call: Call, number: int) -> Answer:
    report, form = _report(call, number), call.form
    if not report.games and report.status != WAITING:
        raise Refused("this report has been decided already")
    if report.games and form["unlisted"]:
        return approve(call, report, None) if form["approve"] else report_page(call, number)
    if not (chosen := _chosen(call, report)) and report.games:
        return report_page(call, number, problems=["tick at least one game that is not in the book yet"])
    if form["decline"] or form["decline_one"]:
        call.site.reports.decline(number, chosen, form["reply"])
        return redirect(call.path, declined=len(chosen))
    return approve(call, report, chosen or None)


def approve(call: Call, report: Report, chosen: list[int] | None) -> Answer:
    """With no `chosen` positions, the report's games were not listed when the officer began, and all are meant."""
    approving = Approving(call.book, call.site.reports, report)
    options = {**reading_options(call.form), **call.form.given(["replace", "encoding"]), "positions": chosen}
    answer = decide(
        call,
        partial(with_printed_ratings_settled, approving.enter),
        partial(report_page, call, report.id),
        (*OF_FILES, "replace"),
        options,
        lambda _: approving.record(call.form["reply"]),
        "approve",
        report=report,
        has_options=True,
    )
    if not isinstance(answer, Page):
        return redirect(call.path, approved=len(approving.approvals))
    games = _report(call, report.id).games
    answer.values["chosen"] = [each for each in games if (each.position in chosen if chosen else each.is_waiting)]
    return answer
