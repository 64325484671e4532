"""A chess rating office: results in, ratings out, with the working shown."""

from importlib import import_module
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from ratingbook.model.problems import Busy, Choice, Misused, NoRulebook, Problem, Refused, Stale
    from ratingbook.office.analysis import backtest, health, predict, strength
    from ratingbook.office.audit import audit
    from ratingbook.office.book import Book
    from ratingbook.office.rating import rate, read
    from ratingbook.office.rulebook_checks.checks import check_rulebook
    from ratingbook.views.erasure import Erasure
    from ratingbook.views.highlights import Highlights
    from ratingbook.views.leagues import LeagueTable, MatchCard
    from ratingbook.views.ratings import Ratings
    from ratingbook.views.season import SeasonTable
    from ratingbook.views.standings import SectionStandings, Standings

__all__ = [
    "Book",
    "Busy",
    "Choice",
    "Erasure",
    "Highlights",
    "LeagueTable",
    "MatchCard",
    "Misused",
    "NoRulebook",
    "Problem",
    "Ratings",
    "Refused",
    "SeasonTable",
    "SectionStandings",
    "Stale",
    "Standings",
    "audit",
    "backtest",
    "check_rulebook",
    "health",
    "predict",
    "rate",
    "read",
    "strength",
]

# Loaded on first use, so that `ratingbook --help` does not wait for Polars.
_HOMES = {
    "model.problems": ("Busy", "Choice", "Misused", "NoRulebook", "Problem", "Refused", "Stale"),
    "office.analysis": ("backtest", "health", "predict", "strength"),
    "office.audit": ("audit",),
    "office.book": ("Book",),
    "office.rating": ("rate", "read"),
    "office.rulebook_checks.checks": ("check_rulebook",),
    "views.erasure": ("Erasure",),
    "views.highlights": ("Highlights",),
    "views.leagues": ("LeagueTable", "MatchCard"),
    "views.ratings": ("Ratings",),
    "views.season": ("SeasonTable",),
    "views.standings": ("SectionStandings", "Standings"),
}


def __getattr__(name: str) -> object:
    for home, names in _HOMES.items():
        if name in names:
            return getattr(import_module(f"ratingbook.{home}"), name)
    raise AttributeError(f"module 'ratingbook' has no attribute {name!r}")
