"""Questions about how one table is to be read. A book remembers their answers for the table's source."""

import re
from collections.abc import Mapping

from ratingbook.formats.file_options import FileOptions
from ratingbook.model.problems import Blank, Choice, Place, Problem

BLANK_WINNER, RESULT_OF, MIRRORED_ROWS, SHORT_YEAR = "blank winner", "result of", "mirrored rows", "short year"
UNPLAYED, MINUS_ONE, NOT_WON, CODES, SCORES = "unplayed", "minus one", "not won", "codes", "scores"
YEAR, CLOCKS = "year", "clocks"
_SUBJECTS = (BLANK_WINNER, RESULT_OF, MIRRORED_ROWS, SHORT_YEAR, UNPLAYED, MINUS_ONE, NOT_WON, CODES, SCORES, CLOCKS)
SHEET, PLAYER_IN = "sheet ", "player in "
"""Begin the subjects of questions about one sheet or file, whose name follows."""


def is_about_a_table(subject: str) -> bool:
    """The year is not remembered, as it would misdate the next year's file."""
    return subject in _SUBJECTS or subject.startswith((SHEET, PLAYER_IN))


def answer(
    options: FileOptions, problems: list[Problem], subject: str, message: str, place: Place, labels: Mapping[str, str]
) -> str | None:
    """Return the officer's answer, which is a key of `labels`. If there is none, add the question to `problems`."""
    if (given := options.answers.get(subject)) in labels:
        return given
    choices = tuple(Choice(label, {"answers": {subject: value}}) for value, label in labels.items())
    problems.append(Problem(message, place, subject.replace(" ", "-"), choices))
    return None


def player_in(source: str) -> str:
    """Return the subject of the question whose log a file or a sheet is."""
    return PLAYER_IN + re.split(r"[/\\]", source)[-1].replace("=", " ")


def whose_log(place: Place) -> Problem:
    choice = Choice("Name the player whose games they are", {"answers": {player_in(place.source): Blank("NAME")}})
    return Problem("the table names the opponents, but not who played them", place, "whose-log", (choice,))
