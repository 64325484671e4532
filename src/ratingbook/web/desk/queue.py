"""The officer's side of the reporters' queue, where each game is approved or declined."""

from functools import partial
from typing import Any

import polars as pl

from ratingbook.model.problems import Refused
from ratingbook.office import previews, reported_games
from ratingbook.office.reported_games import Approval
from ratingbook.views.changes import Change
from ratingbook.views.public.public_book import Missing
from ratingbook.web.desk.changes import decide
from ratingbook.web.desk.imports import without_numbers
from ratingbook.web.desk.report_files import inputs_of, with_games
from ratingbook.web.desk.routes import Answer, Call, desk_page, redirect, shows, takes
from ratingbook.web.inbox import WAITING
from ratingbook.web.questions import OF_FILES
from ratingbook.web.reading import reading_options
from ratingbook.web.render import Page, Pages
from ratingbook.web.reports import Report

_REPORTS_A_PAGE = 20
_LARGEST_ANSWERS = 8 * 2**20  # a file can raise thousands of questions
_NOT_OF_READING = ("who", "reason", "dry_run", "expect", "same", "replace", "positions")


@shows("/desk/queue")
def queue(call: Call) -> Page:
    reports, shows_decided = call.site.reports, bool(call.form["decided"])
    waiting = reports.waiting()
    numbers = sorted(set(reports.numbers()) - set(waiting), reverse=True) if shows_decided else waiting
    pages = Pages.of(call.form.number("page"), len(numbers), call.form.page_link, _REPORTS_A_PAGE)
    return desk_page(
        "queue",
        "Reports decided" if shows_decided else "Reports waiting",
        reports=with_games(reports, numbers[pages.offset : pages.offset + pages.size]),
        pages=pages,
        waiting=len(waiting),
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


@takes("/desk/queue/{number:int}", largest=_LARGEST_ANSWERS)
def decide_games(call: Call, number: int) -> Answer:
    report, form = _report(call, number), call.form
    if not report.games and report.status != WAITING:
        raise Refused("this report has been decided already")
    if report.games and form["unlisted"]:
        return _approve(call, report, None) if form["approve"] else report_page(call, number)
    if not (chosen := _chosen(call, report)) and report.games:
        return report_page(call, number, problems=["tick at least one game that is not in the book yet"])
    if form["decline"] or form["decline_one"]:
        call.site.reports.decline(number, chosen, form["reply"])
        return redirect(call.path, declined=len(chosen))
    return _approve(call, report, chosen or None)


def _approve(call: Call, report: Report, chosen: list[int] | None) -> Answer:
    """With no `chosen` positions, the report's games were not listed when the officer began, and all are meant."""
    reports = call.site.reports
    options: dict[str, Any] = reading_options(call.form) | call.form.given(["replace", "encoding"])
    as_sent = inputs_of(reports.enclosures(report.id), report.sender)
    inputs = list(as_sent)
    for at, each in enumerate(as_sent):
        if isinstance(each, pl.DataFrame):
            inputs[at], meant = without_numbers(each)
            options["same"] = meant | options["same"]
    title = f"{report.sender}'s report {report.id}"
    entered: dict[int, Approval] = {}

    def act(positions: list[int] | None, **how: Any) -> Change:
        reading = {**call.book.settings.reading, **{key: how[key] for key in how if key not in _NOT_OF_READING}}
        games = reported_games.listed(as_sent, reading | {"by_file": previews.as_remembered(call.book, reading)})
        reports.list_games(report.id, games)
        if positions and len(games) != len(report.games):
            raise Refused("read in this way, the report has other games; choose them again")
        if positions is None:
            positions = [each.position for each in _report(call, report.id).games if each.is_waiting]
        if not positions:
            raise Refused("this report has no game left to approve")
        earlier = {each.position: each.book_game for each in report.games if each.book_game}
        change, approvals = reported_games.enter(call.book, inputs, positions, earlier, title, **how)
        entered.update(zip(positions, approvals, strict=False))
        return change

    def done(_: Change) -> None:
        reports.approve(report.id, list(entered), list(entered.values()), call.form["reply"])

    again, keywords = partial(report_page, call, report.id), (*OF_FILES, "replace")
    answer = decide(call, act, again, keywords, options | {"positions": chosen}, done, "approve", parcel=report)
    if not isinstance(answer, Page):
        return redirect(call.path, approved=len(entered))
    games = _report(call, report.id).games
    answer.values["chosen"] = [each for each in games if (each.position in chosen if chosen else each.is_waiting)]
    return answer
