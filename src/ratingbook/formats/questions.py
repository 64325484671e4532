"""Questions about how one table is to be read. A book remembers their answers for the table's source."""

from collections.abc import Mapping

from ratingbook.formats.file_options import FileOptions
from ratingbook.model.problems import Choice, Place, Problem

BLANK_WINNER, RESULT_OF, MIRRORED_ROWS, SHORT_YEAR = "blank winner", "result of", "mirrored rows", "short year"
UNPLAYED, MINUS_ONE, NOT_WON = "unplayed", "minus one", "not won"
_SUBJECTS = (BLANK_WINNER, RESULT_OF, MIRRORED_ROWS, SHORT_YEAR, UNPLAYED, MINUS_ONE, NOT_WON)
SHEET = "sheet "
"""Begins the subject of the question about a sheet, whose name follows."""


def is_about_a_table(subject: str) -> bool:
    return subject in _SUBJECTS or subject.startswith(SHEET)


def answer(
    options: FileOptions, problems: list[Problem], subject: str, message: str, place: Place, labels: Mapping[str, str]
) -> str | None:
    """Return the officer's answer, which is a key of `labels`. If there is none, add the question to `problems`."""
    if (given := options.answers.get(subject)) in labels:
        return given
    choices = tuple(Choice(label, {"answers": {subject: value}}) for value, label in labels.items())
    problems.append(Problem(message, place, subject.replace(" ", "-"), choices))
    return None
