"""The rules in force."""

from ratingbook.views.public.public_book import PublicBook
from ratingbook.views.rules import departures, settings_in_force
from ratingbook.web.render import Page, page


def rules_page(book: PublicBook) -> Page:
    rulebook = book.rulebook
    return page(
        "rules",
        "Rules",
        "rules",
        rulebook=rulebook,
        settings=settings_in_force(rulebook),
        departures=departures(rulebook),
    )
