"""Rulebooks from other packages, which name them in the entry-point group `ratingbook.rulebooks`."""

from functools import cache
from importlib.metadata import EntryPoint, entry_points

from ratingbook.model.problems import Problem, Refused
from ratingbook.rulebooks.mistakes import declaration_mistakes, error_in_words
from ratingbook.rulebooks.rulebook import Rulebook
from ratingbook.rulebooks.sources import source_digest

GROUP = "ratingbook.rulebooks"


@cache
def offered() -> dict[str, list[EntryPoint]]:
    """Return the entry points under each name. No package is imported for this."""
    found: dict[str, list[EntryPoint]] = {}
    for entry in sorted(entry_points(group=GROUP), key=lambda entry: (entry.name, _package(entry))):
        found.setdefault(entry.name, []).append(entry)
    return found


def load(name: str) -> type[Rulebook]:
    """Return the class of an offered rulebook, or raise Refused with what is wrong with it."""
    if isinstance(found := _loaded(name), list):
        raise Refused(Problem(message, code="broken-rulebook") for message in found)
    return found


def digest(rulebook: type[Rulebook]) -> str:
    """Return a text that changes with the source of the rulebook, and of the classes that it inherits from."""
    packages = {each.__module__.partition(".")[0] for each in rulebook.__mro__} - {"ratingbook", "builtins"}
    return " ".join(source_digest(name) or "" for name in sorted(packages))


@cache
def _loaded(name: str) -> type[Rulebook] | list[str]:
    """A failure is remembered too, or every page with a menu of rulebooks would import the package again."""
    entry, *others = entries = offered()[name]
    if others:
        packages = " and ".join(map(_package, entries))
        return [f"the packages {packages} each have a rulebook {name!r}; uninstall all but one"]
    whose = f"the rulebook {name!r} of the package {_package(entry)}"
    try:
        found: type[Rulebook] = entry.load()
    except (Exception, SystemExit) as error:
        return [f"{whose} could not be imported from {entry.value}: {error_in_words(error)}"]
    if mistakes := declaration_mistakes(name, found):
        return [f"{whose} cannot be used: {mistake}" for mistake in mistakes]
    digest(found)  # now, as the files may be upgraded while this process still runs the old code
    return found


def _package(entry: EntryPoint) -> str:
    return entry.dist.name if entry.dist else entry.module
