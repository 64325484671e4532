"""The figures in a working. They stay values until they are shown, so that a public page can leave some out.

    Line("K is {k}, so the change is {change}.", k=Figure(k, private=is_junior), change=Figure(change, signed))

A line or a cell with nothing to hide can be a plain string.
"""

from collections.abc import Callable
from dataclasses import dataclass

from ratingbook.model.wording import number


@dataclass(slots=True)
class Figure:
    value: float
    write: Callable[[float, int], str] = number
    places: int = 2
    private: bool = False
    """It tells somebody's age, or the age can be worked out from it."""
    public_places: int = 0
    """The places that the public sees in a book whose fractions are private."""

    def __str__(self) -> str:
        raise TypeError("a Figure would lose its mark in a string; give it to a Line")


class Line:
    """A sentence, with a `{name}` in `words` for each value. A private line is left out of public pages whole."""

    __slots__ = ("private", "values", "words")

    def __init__(self, words: str, /, *, private: bool = False, **values: "Text") -> None:
        self.words, self.private, self.values = words, private, values


Text = str | Figure | Line


def is_private(text: Text) -> bool:
    """Return whether the text, or any value in it, is marked as private."""
    if isinstance(text, str):
        return False
    return text.private or (isinstance(text, Line) and any(map(is_private, text.values.values())))


def in_full(text: Text) -> str:
    """Return the text as the officer sees it."""
    if isinstance(text, str):
        return text
    if isinstance(text, Figure):
        return text.write(text.value, text.places)
    return text.words.format_map({name: in_full(value) for name, value in text.values.items()})


def fixed(value: float, places: int) -> str:
    """Write a figure with its trailing zeros, as in a column: 0.5000."""
    return f"{value:.{places}f}"
