"""What a table's columns look like, from its first rows. A guess is only ever offered to the officer."""

import re
from collections.abc import Callable, Mapping, Sequence
from itertools import zip_longest

from ratingbook.formats.layouts import GAMES, ROSTER, Layout
from ratingbook.model.dates import read_date
from ratingbook.model.results import Result, read_result
from ratingbook.model.vocabulary import word_key, words

_MOST_COLUMNS, _MOST_ROWS = 40, 20
_OUTCOMES = words("white", "black", "draw", "win", "loss")
Rows = Sequence[Sequence[str]]


def could_be_header(cells: Sequence[str], below: Rows) -> bool:
    """Whether a row has no date, number or result in it, no winner's name, and nothing that its column repeats."""
    texts = [cell.strip()[:80] for cell in cells[:_MOST_COLUMNS]]
    filled, keys = [text for text in texts if text], set(map(word_key, texts))
    if any(re.fullmatch(r"[\d\W½_TZ]*", text) and re.search(r"[\d½]", text) for text in filled):
        return False
    if len(filled) == 3 and (
        len(set(filled)) == 2 or (len(keys & set(_OUTCOMES)) == 1 and word_key(filled[2]) in _OUTCOMES)
    ):
        return False
    columns = _columns([row for row in below if list(row) != list(cells)])
    return not any(text and text in column for text, column in zip(texts, columns, strict=False))


def rating_columns(rows: Rows) -> list[int]:
    return [at for at, column in enumerate(_columns(rows)) if _mostly(column, _is_rating)]


def mapping(found: Mapping[str, int], rows: Rows, layout: Layout) -> dict[str, int]:
    """Return columns that would complete those that were `found`, or none if the rows do not look like the layout."""
    columns = _columns(rows)
    free, guess = [at for at in range(len(columns)) if at not in found.values()], dict[str, int]()

    def take(name: str, test: Callable[[str], bool]) -> None:
        fits = (at for at in free if _mostly(columns[at], test))
        if name not in found and name not in guess and (at := next(fits, None)) is not None:
            guess[name] = at
            free.remove(at)

    if layout.kind == ROSTER.kind:
        take("player", _is_name)
        take("rating", _is_rating)
    elif layout.kind == GAMES.kind:
        take("date", _is_date)
        free.sort(key=lambda at: len(set(columns[at])) == 1)  # one text all the way down is rather an event
        take("white", _is_name)
        take("black", _is_name)
        if "result" in layout.lacks({**found, **guess}):
            sides = [columns[at] for name, at in {**found, **guess}.items() if name in ("white", "black")
                     and at < len(columns)]  # fmt: skip
            players = {text for side in sides for text in side}
            take("result", lambda text: _is_result(text) and not text.isdigit())
            if "result" not in guess:
                take("winner", lambda text: text in players or word_key(text) in _OUTCOMES)
                take("winner", lambda text: text in players or _is_side(text))
            if "winner" not in guess:
                take("result", _is_result)
    return {} if layout.lacks({**found, **guess}) else dict(sorted(guess.items(), key=lambda each: each[1]))


def _columns(rows: Rows) -> list[tuple[str, ...]]:
    tidy = ([cell.strip()[:80] for cell in cells[:_MOST_COLUMNS]] for cells in rows[:_MOST_ROWS])
    return list(zip_longest(*tidy, fillvalue=""))


def _mostly(column: Sequence[str], test: Callable[[str], bool]) -> bool:
    filled = [text for text in column if text]
    return 3 * sum(map(test, filled)) > 2 * len(filled)


def _is_rating(text: str) -> bool:
    number = re.fullmatch(r"([1-3][,. ]?\d{3}|[1-9]\d\d)(?:[.,]\d+|[Pp/]\d+|[A-Z*?])?|0|(?i:unr\w*\.?)", text)
    return number is not None and text != "0"


def _is_date(text: str) -> bool:
    return len(text) > 5 and any(map(str.isdigit, text)) and any(read_date(text, first) for first in (True, False))


def _is_result(text: str) -> bool:
    is_word = word_key(text) in ("l", *words("win", "loss"))
    return is_word or (
        read_result(text) not in (None, Result.PENDING) and word_key(text) not in words("white", "black")
    )


def _is_side(text: str) -> bool:
    return (
        word_key(text) in words("white", "black", "draw")
        or re.fullmatch(r"(?:.*[\W_])?[12abAB]|tie.*", text) is not None
    )


def _is_name(text: str) -> bool:
    return any(map(str.isalpha, text)) and not _is_result(text) and word_key(text) not in words("white", "black")
