"""The rulebooks, their settings and their tables."""

import polars as pl

from ratingbook import rulebooks
from ratingbook.rulebooks import open_rulebook, rulebook_class
from ratingbook.rulebooks.rulebook import Rulebook
from ratingbook.views.text import aligned, frame_text


def rulebook_classes() -> list[type[Rulebook]]:
    return rulebooks.rulebook_classes()


def settings_in_force(rulebook: Rulebook) -> list[tuple[str, str, str]]:
    """Return the label, the value and the meaning of each of the rulebook's settings."""
    return [
        (each.label, each.in_words(rulebook.changed.get(each.name, each.default)), each.meaning)
        for each in rulebook.known_settings
    ]


def departures(rulebook: Rulebook) -> list[str]:
    """Return each setting that departs from the official rules, as its label and its value."""
    departing = {each.partition("=")[0] for each in rulebook.departures()}
    return [
        f"{each.label}: {each.in_words(rulebook.changed[each.name])}"
        for each in rulebook.known_settings
        if each.name in departing
    ]


def rulebooks_table() -> pl.DataFrame:
    rows = [
        (each.name, each.title, ", ".join(each.lists), ", ".join(setting.name for setting in each.known_settings))
        for each in rulebook_classes()
    ]
    broken = sorted({*rulebooks.rulebook_names()} - {name for name, *_ in rows})
    rows += [(name, "(cannot be used; ask for it by name to see why)", "", "") for name in broken]
    return pl.DataFrame(rows, ["rulebook", "title", "lists", "settings"], orient="row")


def settings_table(name: str) -> pl.DataFrame:
    rows = [(each.name, each.default, each.meaning) for each in rulebook_class(name).known_settings]
    return pl.DataFrame(rows, dict.fromkeys(["setting", "default", "meaning"], pl.String), orient="row")


def rules_text(name: str) -> str:
    rulebook = open_rulebook(name)
    parts = [f"{rulebook.name}: {rulebook.title}\n{rulebook.summary}\nLists: {', '.join(rulebook.lists)}"]
    if rulebook.known_settings:
        parts.append(frame_text(settings_table(name)))
    parts += ["\n".join([table.title, *aligned(table.columns, table.rows)]) for table in rulebook.tables()]
    return "\n\n".join(parts)
