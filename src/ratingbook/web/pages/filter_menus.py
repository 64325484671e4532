"""The menus by which a visitor filters a list, and the chosen filters in words."""

from collections.abc import Sequence
from datetime import date
from typing import NamedTuple

from ratingbook.model.grades import read_grade
from ratingbook.views.public.list_filters import BANDS, SHOWING, Chosen, wanted_fields
from ratingbook.views.public.public_book import PublicBook
from ratingbook.views.public.public_fields import FIELD, field_label
from ratingbook.views.public.top_lists import AGE_BANDS, GRADE_RANGES

MOST_FIELD_VALUES = 100  # a field with more, such as a date, is filtered by the address alone


class Menu(NamedTuple):
    label: str
    name: str
    choices: Sequence[tuple[str, str]]
    chosen: str
    blank: str


def filter_menus(book: PublicBook, day: date | None, chosen: Chosen) -> list[Menu]:
    """Return a menu for each filter that has a choice, and one more for each further value that the address gives."""
    found, menus = book.choices(day), list[Menu]()

    def offer(label: str, name: str, choices: Sequence[str], values: Sequence[str], prefix: str = "") -> None:
        offered = [(prefix + each, each) for each in dict.fromkeys([*choices, *values])]
        blank = "Everyone" if name == "show" else "All"
        for value in [prefix + each for each in values] or [""] * (len(choices) > 1):
            menus.append(Menu(label, name, offered, value, blank))

    ranges = GRADE_RANGES if any(read_grade(each) is not None for each in found["grade"]) else ()
    offer("Class", "class", found["class"], chosen.get("class", ()))
    offer("Club", "club", found["club"], chosen.get("club", ()))
    offer("Grade", "grade", [*found["grade"], *ranges], chosen.get("grade", ()))
    offer("Age on 1 January", "age", list(AGE_BANDS) * book.public_ages, chosen.get("age", ()))
    wanted = wanted_fields(chosen.get("where", ()))
    for column, values in found.items():
        if column.startswith(FIELD):
            name, few = column.removeprefix(FIELD), values * (len(values) <= MOST_FIELD_VALUES)
            offer(field_label(name), "where", few, wanted.get(name, ()), f"{name}=")
    offer("Show", "show", list(SHOWING), chosen.get("show", ()))
    return menus


def filters_in_words(chosen: Chosen) -> list[str]:
    labels = {"q": "Name: ", **dict.fromkeys(BANDS, "")}
    words = [
        labels.get(name, f"{name.title()}: ") + " or ".join(values)
        for name, values in chosen.items()
        if name != "where"
    ]
    fields = wanted_fields(chosen.get("where", ())).items()
    return words + [f"{field_label(name)}: {' or '.join(each or 'none' for each in values)}" for name, values in fields]
