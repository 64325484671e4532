"""One module or folder for each rulebook: its arithmetic, classes, titles and the wording of its steps. No I/O."""

from collections.abc import Mapping
from datetime import date
from importlib import import_module

from ratingbook.model.problems import Misused
from ratingbook.rulebooks.rulebook import Rulebook

# Name: class. A rulebook is imported only when it is used.
RULEBOOKS = {
    "ccla": "ccla.Ccla",
    "uscf-classic": "uscf_classic.UscfClassic",
    "uschess": "uschess.UsChess",
    "fide": "fide.Fide",
    "elo": "elo.Elo",
    "glicko": "glicko.Glicko",
    "glicko2": "glicko.Glicko2",
    "lichess": "lichess.Lichess",
}


def rulebook_class(name: str) -> type[Rulebook]:
    if name not in RULEBOOKS:
        raise Misused(f"there is no rulebook {name!r}; choose from {', '.join(RULEBOOKS)}")
    module, _, class_name = RULEBOOKS[name].rpartition(".")
    found: type[Rulebook] = getattr(import_module(f"{__name__}.{module}"), class_name)
    return found


def open_rulebook(name: str, start: float | None = None, settings: Mapping[str, object] | None = None) -> Rulebook:
    return rulebook_class(name)(start, settings or {})


def governing_rulebook(body: str, day: date) -> str | None:
    """The name of the rulebook by which a body rated an event that ended on the day, if there is one here."""
    for name in RULEBOOKS:
        rulebook = rulebook_class(name)
        if rulebook.body == body and rulebook.in_force[0] <= day <= rulebook.in_force[1]:
            return name
    return None
