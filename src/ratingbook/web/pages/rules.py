"""The rules in force."""

from ratingbook.views.public.public_book import PublicBook
from ratingbook.views.rules import settings_in_force
from ratingbook.web.render import Page, page


def rules_page(book: PublicBook) -> Page:
    return page("rules", "Rules", "rules", rulebook=book.rulebook, settings=settings_in_force(book.rulebook))
