"""What a table's columns look like, from its first rows. A guess is offered, and only what is evident is used."""

import re
from collections.abc import Callable, Mapping, Sequence
from itertools import zip_longest

from ratingbook.formats.layouts import GAMES, ROSTER, Layout
from ratingbook.formats.pairing_column import BETWEEN_PLAYERS
from ratingbook.model.dates import is_date
from ratingbook.model.results import Result, read_match_score, read_result
from ratingbook.model.vocabulary import word_key, words

_MOST_COLUMNS, _MOST_ROWS = 40, 50
_OUTCOMES = words("white", "black", "draw", "win", "loss")
Rows = Sequence[Sequence[str]]
Test = Callable[[str], bool]


class _Columns:
    """The columns of a table's first rows, and our names for those that have been told so far."""

    def __init__(self, rows: Rows, found: Mapping[str, int]) -> None:
        self.texts, self.found, self.told = _columns(rows), found, dict[str, int]()

    @property
    def named(self) -> dict[str, int]:
        return {**self.found, **self.told}

    def fitting(self, test: Test) -> list[int]:
        """Return the columns that have no name yet, and most of whose cells pass the test."""
        taken = self.named.values()
        return [at for at, column in enumerate(self.texts) if at not in taken and _mostly(column, test)]

    def take(self, name: str, fits: Sequence[int]) -> None:
        if name not in self.named and fits:
            self.told[name] = fits[0]

    def take_if_alone(self, name: str, test: Test) -> None:
        fits = self.fitting(test)
        self.take(name, fits if len(fits) == 1 else [])

    def take_scores(self, pair: Sequence[int]) -> None:
        """Take a column of points for each side, in the order in which the players stand."""
        is_black_first = self.named.get("black", 0) < self.named.get("white", 0)
        self.told |= dict(zip(("white_score", "black_score"), sorted(pair, reverse=is_black_first), strict=True))

    def unexplained(self) -> list[int]:
        """Return the columns that have no name yet, and hold more than the rows' numbers."""
        return [at for at in self.fitting(bool) if not _counts_rows(self.texts[at])]

    @property
    def has_result(self) -> bool:
        return not self.named.keys().isdisjoint(("result", "winner", "white_won", "black_score"))


def could_be_header(cells: Sequence[str], below: Rows) -> bool:
    """Whether a row has no date, number or result in it, no winner's name, and nothing that its column repeats."""
    texts = [cell.strip()[:80] for cell in cells[:_MOST_COLUMNS]]
    filled, keys = [text for text in texts if text], set(map(word_key, texts))
    if any(re.fullmatch(r"[\d\W½_TZ]*", text) and re.search(r"[\d½]", text) for text in filled):
        return False
    if len(filled) == 3 and (
        len(set(filled)) == 2
        or (len(keys & set(_OUTCOMES)) == 1 and (word_key(filled[2]) in _OUTCOMES or _is_win_or_loss(filled[1])))
    ):
        return False
    columns = _columns([row for row in below if list(row) != list(cells)])
    return not any(text and text in column for text, column in zip(texts, columns, strict=False))


def rating_columns(rows: Rows) -> list[int]:
    return _Columns(rows, {}).fitting(_is_rating)


def mapping(found: Mapping[str, int], rows: Rows, layout: Layout) -> dict[str, int]:
    """Return columns that would complete those that were `found`, or none if the rows do not look like the layout."""
    columns = _Columns(rows, found)
    if layout.kind == ROSTER.kind:
        columns.take("player", columns.fitting(_is_name))
        columns.take("rating", columns.fitting(_is_rating))
    elif layout.kind == GAMES.kind:
        columns.take("date", columns.fitting(_is_date) or columns.fitting(_may_count_days))
        _guess_players(columns)
        if not columns.has_result:
            _guess_result(columns)
    return {} if _lacks(columns, layout) else dict(sorted(columns.told.items(), key=lambda each: each[1]))


def _lacks(columns: _Columns, layout: Layout) -> bool:
    return not columns.has_result if "pairing" in columns.told else bool(layout.lacks(columns.named))


def _guess_players(columns: _Columns) -> None:
    if not (lacking := [side for side in ("white", "black") if side not in columns.found]) or (
        "away_player" in columns.found
    ):
        return
    if len(lacking) == 2:
        columns.take_if_alone("pairing", _is_pairing)
    if "pairing" in columns.told:
        return
    # One text all the way down is rather an event.
    names = sorted(columns.fitting(_is_name), key=lambda at: len(set(columns.texts[at])) == 1)
    if "winner" in columns.found and len(lacking) == 2 and len(names) == 1:
        lacking = ["loser"]
    columns.told |= dict(zip(lacking, sorted(names[: len(lacking)]), strict=False))


def _guess_result(columns: _Columns) -> None:
    sides = [at for name, at in columns.named.items() if name in ("white", "black") and at < len(columns.texts)]
    players = {text for at in sides for text in columns.texts[at]}
    numbers = [at for at in columns.fitting(_is_points) if at in columns.unexplained()]
    columns.take_if_alone("result", lambda text: _is_result(text) and not text.isdigit())
    if not columns.has_result:
        columns.take("winner", columns.fitting(lambda text: text in players or word_key(text) in _OUTCOMES))
    if not columns.has_result and len(numbers) == 2:
        columns.take_scores(numbers)
    if not columns.has_result:
        columns.take_if_alone("result", _is_share)
    if not columns.has_result:
        columns.take_if_alone("winner", lambda text: text in players or _is_side(text) or text == "0")
    if not columns.has_result and not columns.unexplained() and columns.told.keys() >= {"white", "black"}:
        columns.told |= {"winner": columns.told.pop("white"), "loser": columns.told.pop("black")}


def evident(found: Mapping[str, int], rows: Rows, has_header: bool) -> dict[str, int]:
    """Return the columns of games that their cells tell beyond doubt, or none if that leaves any lacking."""
    columns = _Columns(rows, found)
    if not columns.has_result:
        _tell_result(columns, has_header)
    if not found.keys() & {"white", "black", "away_player"}:
        columns.take_if_alone("pairing", _is_pairing)
    if not has_header:
        columns.take_if_alone("date", _is_date)
        texts = [at for at in columns.fitting(bool) if any(map(str.isalpha, "".join(columns.texts[at])))]
        if not columns.has_result and len(texts) == 3 and texts[1] in columns.fitting(_is_win_or_loss):
            columns.told["result"] = texts.pop(1)
        if "pairing" not in columns.told and len(texts) == 2 and set(texts) <= set(columns.fitting(_is_name)):
            columns.told |= {"white": texts.pop(0), "black": texts.pop()}
        if texts or columns.fitting(_is_date) or ("date" not in columns.told and columns.fitting(_may_count_days)):
            return {}
    return {} if _lacks(columns, GAMES) else columns.told


def _tell_result(columns: _Columns, has_header: bool) -> None:
    columns.take_if_alone("result", _is_score)
    if columns.has_result:
        return
    shares = columns.fitting(_is_share)
    if len(shares) == 2 and _add_up_to_one(*(columns.texts[at] for at in shares)):
        columns.take_scores(shares)
    elif len(shares) == 1 and not has_header and _play_both_sides(columns):
        results = {read_result(text) for text in columns.texts[shares[0]]}
        # With no halves the numbers could be codes, and as winners they are asked about.
        if Result.DRAW in results or Result.BLACK_WINS in results:
            columns.take("result" if Result.DRAW in results else "winner", shares)


def _play_both_sides(columns: _Columns) -> bool:
    """Whether a name stands in two columns. In standings, which also have one column of points, none does."""
    names = [set(columns.texts[at]) - {""} for at in columns.fitting(_is_name)]
    return sum(map(len, names)) > len(set().union(*names))


def _columns(rows: Rows) -> list[tuple[str, ...]]:
    tidy = ([cell.strip()[:80] for cell in cells[:_MOST_COLUMNS]] for cells in rows[:_MOST_ROWS])
    return list(zip_longest(*tidy, fillvalue=""))


def _mostly(column: Sequence[str], test: Test) -> bool:
    filled = [text for text in column if text]
    return 3 * sum(map(test, filled)) > 2 * len(filled)


def _counts_rows(column: Sequence[str]) -> bool:
    numbers = [int(text) for text in column if text.isdecimal()]
    return len(set(numbers)) > 2 and numbers == sorted(numbers)


def _add_up_to_one(first: Sequence[str], second: Sequence[str]) -> bool:
    scores = [f"{one}-{other}" for one, other in zip(first, second, strict=True) if one and other]
    return _mostly(scores, lambda text: read_result(text) not in (None, Result.DOUBLE_FORFEIT))


def _is_rating(text: str) -> bool:
    number = re.fullmatch(r"([1-3][,. ]?\d{3}|[1-9]\d\d)(?:[.,]\d+|[Pp/]\d+|[A-Z*?])?|0|(?i:unr\w*\.?)", text)
    return number is not None and text != "0"


def _is_date(text: str) -> bool:
    """A score such as 2-1, or a short number, is rather no date."""
    return not re.fullmatch(r"\d{1,7}|\d\d?[-.]\d\d?|1/2", text) and is_date(text)


def _may_count_days(text: str) -> bool:
    """Whether a number could be a spreadsheet's day, a date such as 250317 or a Unix time, as well as an id."""
    return re.fullmatch(r"(?:4\d{4}|[12]\d[01]\d[0-3]\d|1\d{9}(?:\d{3})?)(?:\.\d+)?", text) is not None


def _is_points(text: str) -> bool:
    return re.fullmatch(r"\d\d?(?:[.,][05])?|½", text) is not None


def _is_share(text: str) -> bool:
    """Whether a text is one side's share of a game's point."""
    return re.fullmatch(r"[01](?:F|[.,]0*)?|0?[.,]5|½|1/2", text) is not None


def _is_score(text: str) -> bool:
    """Whether a text is a result for both sides, such as 1-0, which needs no header."""
    return bool(re.fullmatch(r"[^-–:]{1,4}[-–:][^-–:]{1,4}|[+-][/:][+-]", text)) and read_result(text) is not None


def _is_win_or_loss(text: str) -> bool:
    return word_key(text) in words("win", "loss", "draw")


def _is_result(text: str) -> bool:
    if word_key(text) in ("l", *words("win", "loss")) or (
        read_match_score(text) and not re.fullmatch(r"\d\d:\d\d", text)
    ):
        return True
    return read_result(text) not in (None, Result.PENDING) and word_key(text) not in words("white", "black")


def _is_side(text: str) -> bool:
    return (
        word_key(text) in words("white", "black", "draw")
        or re.fullmatch(r"(?:.*[\W_])?[12abAB]|tie.*", text) is not None
    )


def _is_name(text: str) -> bool:
    return any(map(str.isalpha, text)) and not _is_result(text) and word_key(text) not in words("white", "black")


def _is_pairing(text: str) -> bool:
    sides = re.split(BETWEEN_PLAYERS, text)
    return len(sides) == 2 and all(map(_is_name, sides))
