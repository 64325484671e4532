"""What US Chess's formats have in common: letters, lists and member ids."""

import re
from functools import lru_cache

from ratingbook.formats.crosstables import limits
from ratingbook.formats.crosstables.section import IDLE, Cell, Entry, Kind, Section
from ratingbook.model.report import Rating

BODY = "uschess"
LISTS = {
    "R": "regular", "Q": "quick", "B": "blitz", "OR": "online-regular", "OQ": "online-quick", "OB": "online-blitz",
}  # fmt: skip
LETTERS = {
    "W": (Kind.PLAYED, 2), "D": (Kind.PLAYED, 1), "L": (Kind.PLAYED, 0),
    "X": (Kind.FORFEIT, 2), "Z": (Kind.FORFEIT, 1), "F": (Kind.FORFEIT, 0),
    "B": (Kind.BYE, 2), "H": (Kind.BYE, 1), "U": (Kind.BYE, 0),
    "N": (Kind.ONE_SIDED, 2), "R": (Kind.ONE_SIDED, 1), "S": (Kind.ONE_SIDED, 0),
    "A": (Kind.PENDING, 0),
}  # fmt: skip
DOUBLE_ROUND = {"$": (2, 2), "#": (2, 1), "W": (2, 0), "%": (1, 1), "D": (1, 0), "L": (0, 0)}
# A time control of each kind, for files that name the lists and not the clock.
_STAND_INS = {("quick", "regular"): "G/45;d5", ("quick",): "G/15;d3", ("blitz",): "G/5"}
_CELL = re.compile(r"-?([A-Z$#%])[- ]*([0-9]{0,5}) ?\(?([WB]?)\)?")


@lru_cache(maxsize=16384)
def read_cell(text: str, double: bool = False) -> tuple[Cell, ...] | None:
    """Read a cell such as `W12`, `W--12`, `W12B`, `H---` or `-H-`. Return None for anything else."""
    text = text.strip().upper()
    if not text.strip("-*"):
        return (IDLE,)
    found = _CELL.fullmatch(text)
    if not found:
        return None
    letter, opponent, colour = found[1], int(found[2] or 0), found[3].lower()
    if double and letter in DOUBLE_ROUND:
        return tuple(Cell(Kind.PLAYED, score, opponent, colour) for score in DOUBLE_ROUND[letter])
    if letter == "N" and not opponent:  # WinTD's "not paired"
        return (IDLE,)
    if letter not in LETTERS or (opponent and LETTERS[letter][0] == Kind.BYE):
        return None
    return (Cell(*LETTERS[letter], opponent, colour),)


def add_cells(section: Section, rows: list[tuple[Entry, list[str]]], double: bool = False) -> None:
    """Give the players their cells. A letter means two games if the section says so, or if any cell must mean that."""
    double = double or any(text.lstrip()[:1] in ("$", "#", "%") for _, texts in rows for text in texts)
    for entry, texts in rows:
        limits.check(entry.place.source, rounds=len(texts))
        section.entries.append(entry)
        for round_number, text in enumerate(texts, 1):
            if cells := read_cell(text, double):
                entry.cells += [(round_number, cell) for cell in cells]
            else:
                section.unreadable(entry, round_number, text.strip(), "W12, L3, D7, X, F, B, H or U")
    section.totals_in_doubt |= double  # a bye may be worth one game or two


def member_id(text: str) -> str:
    return f"{BODY}:{text}" if re.fullmatch(r"[0-9]{8}", text) and int(text) else ""


def with_result(before: Rating, after: Rating) -> Rating:
    return before._replace(after=after.before, games_after=after.games, rounded=after.rounded)


def settle_lists(section: Section, dual: bool = False) -> None:
    """Make sure that the games go on the lists whose ratings the section prints."""
    lists = {rating.list for entry in section.entries for rating in entry.ratings} | ({"quick"} if dual else set())
    section.online = any(name.startswith("online") for name in lists)
    stand_in = _STAND_INS.get(tuple(sorted({name.removeprefix("online-") for name in lists})))
    if stand_in and not section.control:
        section.control = stand_in
        section.notes.append(
            f"rated as {' and '.join(sorted(lists))} with no time control shown, so {stand_in} stands in."
        )
