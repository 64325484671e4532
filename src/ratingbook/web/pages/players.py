"""A player's page: ratings, chart, each step with its working, and the record against each opponent."""

from collections.abc import Sequence
from typing import Any, NamedTuple, TypeVar

from ratingbook.views.explanation import Explanation
from ratingbook.views.history_chart import HistoryChart
from ratingbook.views.public.bands import Band
from ratingbook.views.public.player_history import (
    PublicStep,
    opponents,
    public_steps,
    rating_chart,
    ratings_by_list,
    since_last_list,
)
from ratingbook.views.public.public_book import PublicBook
from ratingbook.views.since.page_summary import Total
from ratingbook.web.forms import WebForm
from ratingbook.web.render import Page, Pages, page

MOST_STEPS, MOST_OPPONENTS = 300, 500  # on one page
T = TypeVar("T")


class _ListPanel(NamedTuple):
    """What the page shows of one of the player's ratings."""

    list: str
    row: dict[str, Any]
    opening: str
    steps: Sequence[PublicStep]
    chart: HistoryChart | None
    why: Sequence[Total] | None


def step_pages(explanation: Explanation, query: WebForm) -> Pages:
    """Return the page of steps that the query asks for. Every list is paged alike, from its latest step back."""
    most = max((len(history.steps) for history in explanation.histories), default=0)
    return Pages.of(query.number("page"), most, query.page_link, MOST_STEPS)


def on_page(steps: Sequence[T], pages: Pages) -> Sequence[T]:
    return steps[::-1][pages.offset : pages.offset + pages.size][::-1]


def player_page(
    book: PublicBook, player_id: int, band: Band = (), latest: int | None = None, query: WebForm | None = None
) -> Page:
    """Return a player's page. `band` is their strength through time, which goes on the chart of the first list.

    `latest` is how many steps come with their working. With no `query`, as on the static site, all is on one page.
    """
    player = book.player_number(player_id)
    explanation, held = book.explainer.explain(player), ratings_by_list(book, player)
    pages, met = step_pages(explanation, query or WebForm()), opponents(book, player)
    if query is None:
        pages = pages._replace(size=max(pages.total, 1))
    why = since_last_list(book, player, explanation)
    ratings = [
        _ListPanel(
            each.list,
            row := held.get(each.list, {}),
            each.opening,
            public_steps(book, on_page(each.steps, pages), latest),
            rating_chart(book, each.steps, row, () if number else band),
            why.get(each.list),
        )
        for number, each in enumerate(explanation.histories)
    ]
    return page(
        "player",
        book.names[player],
        "ratings",
        book=book,
        player_id=player_id,
        about=next(iter(held.values()), {}),
        ratings=ratings,
        pages=pages,
        all_working=f"?all=yes&page={pages.number}",
        opponents=met if query is None or query["opponents"] else met[:MOST_OPPONENTS],
        met=len(met),
        not_rated=explanation.not_rated,
    )
