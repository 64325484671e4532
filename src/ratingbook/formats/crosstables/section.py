"""A section of a crosstable, in the form that every reader gives and every writer takes."""

import re
from dataclasses import dataclass, field
from enum import Enum
from functools import lru_cache
from typing import NamedTuple

from ratingbook.model.problems import Place, Problem
from ratingbook.model.report import Rating
from ratingbook.model.results import HALF_POINT_BYE, Result
from ratingbook.model.wording import quoted

WHITE, BLACK = "w", "b"
BYES = ("not paired", HALF_POINT_BYE, "full-point bye")
"""The termination of a row with no opponent, by half points scored."""


class Kind(Enum):
    PLAYED = "played"
    UNRATED = "played, not to be rated"
    ONE_SIDED = "played, with a result that the opponent's does not mirror"
    FORFEIT = "forfeit"
    BYE = "bye"
    PAIRING_BYE = "pairing bye"  # given to the odd player out; the value is its termination
    PENDING = "paired, with no result yet"


class Cell(NamedTuple):
    kind: Kind
    score: int = 0  # in half points
    opponent: int = 0  # 0 for none
    colour: str = ""


IDLE = Cell(Kind.BYE)


class Gap(NamedTuple):
    """A sign that games are missing from a section."""

    sign: str
    place: Place


class Seat(NamedTuple):
    """Where a player sits in a team match."""

    home: str
    away: str
    board: int
    at_home: bool


@dataclass(slots=True)
class Entry:
    """One player's row."""

    number: int
    name: str
    place: Place
    cells: list[tuple[int, Cell]] = field(default_factory=list)  # each with its round, which is 0 in a grid
    total: float | None = None
    id: str = ""  # with its scheme
    born: str = ""
    grade: str = ""  # at school
    club: str = ""  # or school, or team
    ratings: list[Rating] = field(default_factory=list)
    cut: bool = False  # the name fills its column
    title: str = ""

    def __str__(self) -> str:
        return f"no. {self.number} {quoted(self.name)}"


@dataclass
class Section:
    event: str = ""
    name: str = ""
    start: str = ""
    end: str = ""
    round_dates: dict[int, str] = field(default_factory=dict)
    control: str = ""
    online: bool = False
    half_k: bool = False
    match: bool = False
    entries: list[Entry] = field(default_factory=list)
    label: str = ""  # stands for the title of a section that has none
    stated_players: int = 0
    grid: bool = False
    whole: bool = True  # not so for a page of pairings
    totals_in_doubt: bool = False  # the column may be a tie-break, or may hold penalties
    seats: dict[tuple[int, int], Seat] = field(default_factory=dict)  # by round and player's number
    unnamed_boards: list[tuple[int, Seat, Result]] = field(default_factory=list)  # each with its round
    match_points: str = ""  # for a win, a draw and a loss, as 2-1-0
    if_cut_short: str = "get the whole list"
    problems: list[Problem] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)

    def complain(self, place: Place, message: str) -> None:
        self.problems.append(Problem(message, place))

    def unreadable(self, entry: Entry, round_number: int, text: str, example: str) -> None:
        self.complain(entry.place, f"{entry}, round {round_number}: {quoted(text)} is not a result such as {example}")


@lru_cache(maxsize=4096)
def whole_number(text: str) -> int | None:
    found = re.fullmatch(r"\s*([0-9]{1,6})(?:\.0?)?\s*", text)
    return int(found[1]) if found else None


@lru_cache(maxsize=256)
def read_total(text: str) -> float | None:
    found = re.fullmatch(r"([0-9]{0,4}(?:[.,][0-9]{1,4})?) ?(½|1/2)?", text.strip())
    if not found or not found[0]:
        return None
    return float(found[1].replace(",", ".") or 0) + 0.5 * bool(found[2])


@lru_cache(maxsize=4096)
def read_rating(text: str, body: str = "", list_name: str = "") -> Rating:
    """Read a rating such as `1794`, `1486P12`, `1340/5` or `2200 (1965)`. Anything else means an unrated player."""
    found = re.match(
        r"\s*([0-9]{1,4}(?:\.[0-9]{1,6})?)(?![0-9])\s*(?:[Pp/]\s*([0-9]{1,3}))?",
        re.sub(r"(?<=\d)[,. ](?=\d{3}$)", "", text),
    )
    if not found or not 0 < float(found[1]) <= 4000:
        return Rating(None, None, body, list_name)
    return Rating(float(found[1]), int(found[2]) if found[2] else None, body, list_name, rounded="." not in found[1])
