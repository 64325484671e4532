"""The desk: everything that needs a sign-in. Importing each module registers its addresses."""

from ratingbook.web.desk import (
    accounts,
    analysis,
    backups,
    entry,
    erasing,
    exports,
    games,
    imports,
    players,
    queue,
    reports,
    settings,
    upkeep,
)
from ratingbook.web.desk.routes import HANDLERS

__all__ = [
    "HANDLERS",
    "accounts",
    "analysis",
    "backups",
    "entry",
    "erasing",
    "exports",
    "games",
    "imports",
    "players",
    "queue",
    "reports",
    "settings",
    "upkeep",
]
