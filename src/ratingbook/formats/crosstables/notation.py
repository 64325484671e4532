"""The notations in which crosstables write a round's result.

A whole table is read in one notation, because `-1` is a bye in one and a loss to no. 1 in another.
"""

import re
from collections.abc import Callable, Iterable
from functools import lru_cache
from typing import NamedTuple
from unicodedata import normalize

from ratingbook.formats.crosstables import uschess
from ratingbook.formats.crosstables.section import BLACK, IDLE, WHITE, Cell, Kind

Cells = tuple[Cell, ...]
_IS_PLAIN = re.compile(r"[0-9A-Za-z½+=:-]*").fullmatch
_SCORES = {"1": 2, "½": 1, "0": 0, "=": 1}
_SIGNS = {"+": 2, "=": 1, "-": 0}
_EITHER = _SIGNS | _SCORES
_NO_OPPONENT = re.compile(r"(?:0* ?- ?)?([1½0+-]?)").fullmatch
_OPPONENT_FIRST = re.compile(r"([0-9]{1,5}) ?([^\W\d½]|-(?= ?[+-])|(?=/[+-])) ?/?([1½0=+-]?)").fullmatch
_FRENCH_FORFEITS = {">": 2, "<": 0}
_COLOUR_AFTER_OPPONENT = re.compile(r"(?m)^[0-9]+ ?([^\W\d½])")
_DOUBLE_ROUND = re.compile(r"(?m)^[$#%][0-9]")
_LETTERS = {"W": 2, "D": 1, "L": 0}
# White's initial in the languages of the pairing programs. In English, German and Dutch, `b` is not white.
_WHITE_FIRST = "wvбfb"


class Notation(NamedTuple):
    read: Callable[[str], Cells | None]
    example: str


@lru_cache(maxsize=4096)
def plain(text: str) -> str:
    """Return a cell with one spelling for a half and one for a dash, and without a spreadsheet's additions."""
    if _IS_PLAIN(text):
        return text
    text = re.sub(
        r"1[/⁄]2|(?<![0-9])0?[.,]50?(?![0-9])", "½", re.sub("[‐-―−]", "-", normalize("NFKC", text).strip().lstrip("'"))
    )
    return re.sub(r"^(-?[0-9]+)[.,]0+$", r"\1", text)


def _opponent_first(white: str) -> Notation:
    """chess-results: `17b1`, `32b+`, `4w`, and `-1`, `-½`, `-0` for byes. Swiss-Chess: `3w/1`, `8/+`."""

    def read(text: str) -> Cells | None:
        if bye := _NO_OPPONENT(text):
            return (Cell(Kind.BYE, _EITHER.get(bye[1], 0)),)
        found = _OPPONENT_FIRST(text)
        if not found:
            return None
        colour = "" if found[2] in ("", "-") else WHITE if found[2].lower() == white else BLACK
        result = found[3]
        kind = Kind.PLAYED if result in _SCORES else Kind.FORFEIT if result else Kind.PENDING
        return (Cell(kind, _EITHER.get(result, 0), int(found[1]), colour),)

    return Notation(read, "17b1, 4w½, 32b+ or -1")


def _sign_first(text: str) -> Cells | None:
    """Vega: `+W5`, `=B2`, `+F8`, `=HPB`, `--`. Also `+12` and `- 7B`."""
    if not text.strip("-"):
        return (IDLE,)
    found = re.fullmatch(r"([+=?-]) ?(?:([WBF]?) ?([0-9]{1,5})([WB]?)|[A-Z]{3})", text.upper())
    if not found:
        return None
    mark, score = found[2] or found[4] or "", _SIGNS.get(found[1], 0)
    if not found[3]:
        return (Cell(Kind.BYE, score),)
    kind = Kind.PENDING if found[1] == "?" else Kind.FORFEIT if mark == "F" else Kind.PLAYED
    return (Cell(kind, score, int(found[3]), mark.lower().strip("f")),)


def _french(text: str) -> Cells | None:
    """Papi: `+ 5B` is a win with White (blancs) and `- 2N` a loss with Black. `>` and `<` are forfeits."""
    if text.upper() in ("EXE", "EXEMPT"):
        return (Cell(Kind.BYE, 2),)
    found = re.fullmatch(r"([+=<>-]?) ?(?:([0-9]{1,5}) ?([BN]?))?", text)
    if not found or (found[2] and not found[3] and found[1] not in _FRENCH_FORFEITS):
        return None
    sign, opponent, colour = found[1], int(found[2] or 0), {"B": WHITE, "N": BLACK}.get(found[3], "")
    if sign in _FRENCH_FORFEITS:
        return (Cell(Kind.FORFEIT, _FRENCH_FORFEITS[sign], opponent, colour),)
    kind = Kind.BYE if not opponent else Kind.PLAYED if sign else Kind.PENDING
    return (Cell(kind, _SIGNS.get(sign, 0), opponent, colour),)


def _score_first(text: str) -> Cells | None:
    """Swiss-Chess: `1w12` and `½s3`, where `s` is Black (schwarz), `+w4` for a forfeit, and `+` for a bye."""
    found = re.fullmatch(r"([1½0+-]?) ?(?:([ws]) ?([0-9]{1,5})|-*)", text.lower())
    if not found:
        return None
    if not found[3]:
        return (Cell(Kind.BYE, _EITHER.get(found[1], 0)),)
    kind = Kind.PLAYED if found[1] in _SCORES else Kind.FORFEIT if found[1] else Kind.PENDING
    return (Cell(kind, _EITHER.get(found[1], 0), int(found[3]), WHITE if found[2] == "w" else BLACK),)


def _with_colon(text: str) -> Cells | None:
    """SwissPerfect: `3:W`, and `7:+` for an unplayed game."""
    found = re.fullmatch(r"([0-9]{0,5}) ?:? ?([WDL+=-]?)", text.upper())
    if not found or (text and ":" not in text):
        return None
    opponent, result = int(found[1] or 0), found[2]
    if result in _LETTERS:
        return (Cell(Kind.PLAYED, _LETTERS[result], opponent),)
    return (Cell(Kind.FORFEIT if result else Kind.PENDING, _SIGNS.get(result, 0), opponent),)


@lru_cache(maxsize=32)
def _notations(white: str, double: bool) -> list[Notation]:
    """Return the notations, each remembering what it has read, as a federation's files repeat the same cells."""
    notations = (
        _opponent_first(white),
        Notation(
            lambda text: uschess.read_cell("B" if text.upper() == "BYE" else text, double), "W12, L3, D7, X4, H or U"
        ),
        Notation(_with_colon, "3:W, 4:D or 7:+"),
        Notation(_sign_first, "+W5, =B2 or -F8"),
        Notation(_french, "+ 5B, = 2N, > 8B or EXE"),
        Notation(_score_first, "1w12, ½s3 or +w4"),
    )
    return [Notation(lru_cache(maxsize=4096)(read), example) for read, example in notations]


def notation_of(texts: Iterable[str]) -> Notation | None:
    """Return the notation that finds the most opponents in these cells, or None if none finds any."""
    sample = set(texts) - {"-1"}
    lines = "\n".join(sample)
    colours = set(_COLOUR_AFTER_OPPONENT.findall(lines.lower()))
    white = next((letter for letter in _WHITE_FIRST if letter in colours), WHITE)
    notations = _notations(white, bool(_DOUBLE_ROUND.search(lines)))
    found_by = [len([1 for cells in map(each.read, sample) if cells and cells[0].opponent]) for each in notations]
    return notations[found_by.index(max(found_by))] if any(found_by) else None


@lru_cache(maxsize=4096)
def read_grid_cell(text: str) -> Cells | None:
    """Read a round robin's cell, which names no opponent. It may hold several results: `1 ½` is a win and a draw."""
    if re.fullmatch(r"(?i)[*x×.\\/_■█♔-♟ ]*|-{2,}|n/a", text):
        return ()
    # A spreadsheet turns 1/2 into a date.
    if re.fullmatch(r"(?i)draw|½ ?[-:] ?½|0?2-jan|0?1-feb|[0-9]{4}-(?:01-02|02-01)(?: 00:00:00)?", text):
        return (Cell(Kind.PLAYED, 1),)
    text = {"WIN": "1", "LOSS": "0", "1-0": "1", "0-1": "0", "1:0": "1", "0:1": "0"}.get(text.upper(), text.upper())
    parts = re.findall(r"[10]F|\S", re.sub("[,;/]", " ", text))
    cells = tuple(_GRID[part] for part in parts if part in _GRID)
    return cells if cells and len(cells) == len(parts) else None


_GRID = {
    **{text: Cell(Kind.PLAYED, score) for text, score in {**_SCORES, **_LETTERS}.items()},
    **{text: Cell(Kind.FORFEIT, score) for text, score in {"+": 2, "1F": 2, "-": 0, "0F": 0}.items()},
}
