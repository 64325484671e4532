"""How good the ratings are. These pages are the officer's: they take long to work out, and single players out."""

from collections.abc import Callable
from typing import Any

from ratingbook.model.problems import Refused
from ratingbook.office.analysis import Analysis
from ratingbook.web.desk.changes import ADDRESSES
from ratingbook.web.desk.routes import Call, desk_page, shows
from ratingbook.web.questions import Asker
from ratingbook.web.render import Page

_PATIENCE = 4
_ASKER = Asker((), ADDRESSES)


def _analysed(call: Call, template: str, title: str, variant: str, work: Callable[[Analysis], Any]) -> Page:
    """A page that is not ready in a few seconds says so, and asks again by itself."""
    analyses = call.site.versions.latest().analyses
    lists = analyses.book.rulebook.lists
    name = call.form["list"] if call.form["list"] in lists else lists[0]
    page = desk_page(template, title, lists=lists, name=name)
    try:
        job = analyses.job(f"{template} {name} {variant}", lambda: work(analyses.on_list(name)))
        found = job.result(_PATIENCE)
        page.values.update(found=found, notes=_ASKER.notes(found.notes))
    except TimeoutError:
        page.values["working"] = True
    except Refused as refusal:
        problems, questions = _ASKER.questions(refusal.problems)
        page.values.update(problems=problems, questions=questions, status=200)
    return page


@shows("/desk/health")
def health(call: Call) -> Page:
    return _analysed(call, "health", "Health of the pool", "", lambda analysis: analysis.health)


@shows("/desk/backtest")
def backtest(call: Call) -> Page:
    tune = bool(call.form["tune"])
    return _analysed(call, "backtest", "Backtest", str(tune), lambda analysis: analysis.backtest(tune=tune))
