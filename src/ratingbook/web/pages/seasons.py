"""A season's highlights and table, for any dates and events."""

from urllib.parse import urlencode

from ratingbook.model.dates import written
from ratingbook.views.days import Days
from ratingbook.views.public.public_book import PublicBook
from ratingbook.views.public.seasons import HIGHLIGHTS, SeasonQuestion, Seasons, season_sorting
from ratingbook.web.forms import WebForm
from ratingbook.web.pages.lists import PAGE
from ratingbook.web.render import Page, Pages, page

MOST_PLACES, MOST_TITLES = 8, 30  # rows of one highlight, of which a large book may have thousands level
LATEST_NAMED = 5  # seasons, and as many years, that a page links to
_FIELDS = ("from", "to", "event", "list", "min_games", "points")


def season_question(query: WebForm, name: str = "") -> SeasonQuestion:
    events = [WebForm([("event", each)]).number("event") or 0 for each in query.all("event") if each]
    fewest = query.number("min_games", "the fewest games")
    return SeasonQuestion(name, query["from"], query["to"], events, query["list"], fewest, query["points"])


def linked_seasons(seasons: Seasons) -> list[str]:
    """Return the names of the latest seasons and then of the latest years, newest first."""
    names = list(seasons.named)[::-1]
    return [name for years in (False, True) for name in [n for n in names if n.isdigit() == years][:LATEST_NAMED]]


def season_page(book: PublicBook, seasons: Seasons, query: WebForm | None, name: str = "") -> Page:
    """With no `query`, as on the static site, all the rows are on one page."""
    asked = query or WebForm()
    question, sorting = season_question(asked, name), season_sorting(asked["sort"])
    season = seasons.season(seasons.terms(question))
    kept = [(field, value) for field, value in asked.fields if field in _FIELDS and value]

    def address(**more: object) -> str:
        fields = [*kept, *((field, value) for field, value in more.items() if value)]
        return f"?{urlencode(fields)}" if fields else ""

    total = len(season.table)
    size = PAGE if query is not None else max(total, 1)
    pages = Pages.of(asked.number("page"), total, lambda number: address(sort=sorting.asked, page=number), size)
    days, found = season.terms.days, season.highlights
    named = next((each for each, theirs in seasons.named.items() if theirs == days), "")
    first, last = (written(day) if day != open_end else "" for day, open_end in zip(days, Days(), strict=True))
    highlights = {
        each: (table.head(MOST_TITLES if each == "new_titles" else MOST_PLACES).rows(named=True), len(table))
        for each in (HIGHLIGHTS if pages.number == 1 and not sorting.asked else ())
        if len(table := getattr(found, each))
    }
    return page(
        "season",
        f"{'Year' if named.isdigit() else 'Season'} {named.replace('-', '–')}".strip(),
        "season",
        book=book,
        season=season,
        question=question,
        named=named,
        first=first,
        last=last,
        tabs=linked_seasons(seasons),
        highlights=highlights,
        rows=season.rows(sorting, pages.offset, size).rows(),
        sorting=sorting,
        pages=pages,
        address=address,
        suffix=f"/{name}" if name else "",
    )
