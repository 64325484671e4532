"""One module or folder for each rulebook: its arithmetic, classes, titles and the wording of its steps. No I/O."""

from collections.abc import Mapping
from contextlib import suppress
from datetime import date
from importlib import import_module

from ratingbook.model.problems import Misused, Refused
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
    "dwz": "dwz.Dwz",
    "cfc": "cfc.Cfc",
}


def rulebook_names() -> list[str]:
    """Return the names of ours, and then of those that other packages offer."""
    from ratingbook.rulebooks import packages  # the search for packages is slow, and ours do not need it

    return list(dict.fromkeys([*RULEBOOKS, *packages.offered()]))


def rulebook_classes() -> list[type[Rulebook]]:
    """Return every rulebook that can be used. A broken package must not stop a menu or a backtest."""
    found = []
    for name in rulebook_names():
        with suppress(Refused):
            found.append(rulebook_class(name))
    return found


def rulebook_class(name: str) -> type[Rulebook]:
    if name not in RULEBOOKS:
        from ratingbook.rulebooks import packages

        if name in packages.offered():
            return packages.load(name)
        message = f"there is no rulebook {name!r}; choose from {', '.join(rulebook_names())}"
        raise Misused(f"{message}, or install the package that has it", code="unknown-rulebook")
    module, _, class_name = RULEBOOKS[name].rpartition(".")
    found: type[Rulebook] = getattr(import_module(f"{__name__}.{module}"), class_name)
    return found


def open_rulebook(name: str, start: float | None = None, settings: Mapping[str, object] | None = None) -> Rulebook:
    return rulebook_class(name)(start, settings or {})


def package_digest(name: str) -> str:
    """Return a text that changes with the source of another package's rulebook. It is blank for one of ours."""
    if name in RULEBOOKS:
        return ""
    from ratingbook.rulebooks import packages

    with suppress(Refused):
        return packages.digest(rulebook_class(name))
    return "missing"


def governing_rulebook(body: str, day: date) -> str | None:
    """The name of the rulebook by which a body rated an event that ended on the day, if it is one of ours."""
    for name in RULEBOOKS:
        rulebook = rulebook_class(name)
        if rulebook.body == body and rulebook.in_force[0] <= day <= rulebook.in_force[1]:
            return name
    return None
