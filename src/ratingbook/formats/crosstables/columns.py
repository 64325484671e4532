"""The header of a crosstable: which column holds what, in the languages and programs that we know."""

import re
from collections.abc import Sequence
from functools import lru_cache
from itertools import count, takewhile
from typing import NamedTuple
from unicodedata import normalize

from ratingbook.formats.crosstables.section import whole_number
from ratingbook.model.problems import Place

_LABELS = {
    "number": "# no nr n n° num number sno snr stnr startno pair pairno pairnum seed tnr tlnnr ном",
    "rank": "rk rank rg rang platz place pl pos position plaats cl ord psto м место",
    "name": "name names player players playername nameteam nameratingid namertngid "
    "nombre nome nom naam namn navn nimi jmeno jméno meno név "
    "isim ime nazwisko spieler teilnehmer jugador joueur имя фио",
    "id": "id locid playerid memberid idno code",
    "uschess_id": "uscfid uscf uschessid",
    "fide_id": "fideid idfide intlid",
    "rating": "rtg rtng rating rate rat elo twz rapide blitz uscfrating prerating prertg рейт рейтинг",
    "grade": "grade schoolgrade",  # a school grade, or in Britain a rating
    "fide_rating": "rtgi eloi irtg fiderating fideelo elofide",
    "national_rating": "rtgn elon nrtg loc dwz nwz",
    "total": "pts points total tot score scr pkt punk punkte puntos pt ptn punten pont pontos punti poäng body очки",
    "tie_break": "tb1 wtg1 des1 dep1 dép1 доп1",
}
_IN_STANDINGS = ("played", "games", "won", "wins", "lost", "losses", "club", "verein", "partien", "partidas")
_CLUB = ("school", "schoolname", "club", "verein", "team", "teamname", "teamcode")  # the likeliest first
_WIDEST_NAMED_GRID = 300
_MEANING = {label: meaning for meaning, labels in _LABELS.items() for label in labels.split()}
_ROUND = re.compile(r"(?:r|rd|rnd|round|runde|ronda|ronde|тур)?[. #]{0,2}([0-9]{1,4})(?:\.0)?\.? ?[^\W\d]{0,6}\.?")


class TextRow(NamedTuple):
    place: Place
    cells: Sequence[str]
    may_be_title: bool = True  # not so a web page's menu
    table: int = 0  # tells a page's tables apart, where its markup does
    level: int = 0  # of a heading

    def at(self, column: int | None) -> str:
        return self.cells[column] if column is not None and column < len(self.cells) else ""

    @property
    def filled(self) -> list[str]:
        return [cell for cell in self.cells if cell]


class CrosstableHeader(NamedTuple):
    columns: dict[str, int]
    results: list[int]
    """The column of each round, or of each opponent."""
    opponents: Sequence[str] = ()
    """The names over the columns of a grid that has no numbers."""


def row_of(place: Place, cells: Sequence[str], may_be_title: bool = True, table: int = 0, level: int = 0) -> TextRow:
    return TextRow(place, [" ".join(cell.split()) for cell in cells], may_be_title, table, level)


def key(label: str) -> str:
    return _key(label[:200])


@lru_cache(maxsize=4096)
def _key(label: str) -> str:
    return re.sub(r"[^\w#°]+", "", normalize("NFKC", label).casefold())


@lru_cache(maxsize=4096)
def round_number(label: str) -> int | None:
    found = _ROUND.fullmatch(label.casefold())
    return int(found[1]) if found else None


def meaning_of(label: str) -> str | None:
    return _MEANING.get(key(label))


def labelled(row: TextRow) -> dict[str, int]:
    columns: dict[str, int] = {}
    for at, label in enumerate(row.cells):
        if meaning := meaning_of(label):
            columns.setdefault(meaning, at)
    return columns


def heads_a_list(row: TextRow) -> bool:
    """Whether the row is the header of a table with a row for each player, such as the standings."""
    if any(map(str.isdigit, row.cells[:1])):
        return False
    columns = labelled(row)
    known = len(columns) + sum(key(label) in _IN_STANDINGS for label in row.cells)
    return len(columns) > 2 or (known > 1 and "name" in columns)


def round_columns(row: TextRow) -> list[int]:
    return _counting([round_number(label) for label in row.cells])


def header_of(row: TextRow, below: Sequence[TextRow]) -> CrosstableHeader | None:
    """Return the row as a crosstable's header, or None. `below` are the next few rows that are not empty."""
    if len(row.cells) < 3 or not below:
        return None
    columns = labelled(row)
    results = round_columns(row) or _counting(
        [ord(label) - 64 if len(label) == 1 and label.isupper() else None for label in row.cells], fewest=3
    )
    if results and ("name" in columns or (len(results) > 2 and (columns or not any(row.cells[1 : results[0]])))):
        if "name" not in columns:
            letters = [sum(char.isalpha() for each in below for char in each.at(at)) for at in range(results[0])]
            if not any(letters):
                return None
            columns["name"] = letters.index(max(letters))
        first = whole_number(below[0].at(0))
        if "number" not in columns and columns["name"] and first is not None:
            if columns.get("id") == 0 and first <= len(below):  # Vega's ID is the pairing number
                columns["number"] = columns.pop("id")
            elif 0 not in columns.values():
                columns["number"] = 0
        # Over a grid's columns, these could be a player's initials, so they count only here.
        for at, label in enumerate(row.cells):
            if key(label) in ("gr", "grd"):
                columns.setdefault("grade", at)
        if clubs := [at for label in _CLUB for at, cell in enumerate(row.cells) if key(cell) == label]:
            columns["club"] = clubs[0]
        return CrosstableHeader(columns, results)
    return _named_grid(row, below, columns)


def _counting(numbers: list[int | None], fewest: int = 1) -> list[int]:
    """Return the positions of the columns that are headed 1, 2, 3 and so on."""
    first = {number: at for at, number in reversed(list(enumerate(numbers)))}
    found = [first[number] for number in takewhile(first.__contains__, count(1))]
    return found if len(found) >= fewest else []


def names_of(label: str, name: str) -> bool:
    """Whether a column's label is the name, its beginning, one of its words, or its initials."""
    short, words = key(label), re.findall(r"\w+", normalize("NFKC", name[:200]).casefold())
    return bool(short) and (key(name).startswith(short) or short in (*words, "".join(word[0] for word in words)))


def _named_grid(row: TextRow, below: Sequence[TextRow], columns: dict[str, int]) -> CrosstableHeader | None:
    if len(row.cells) > _WIDEST_NAMED_GRID:
        return None
    for name_at in [columns["name"]] if "name" in columns else range(2):
        names = [each.at(name_at) for each in below[:3]]
        if len(names) < 2 or not all(any(map(str.isalpha, name)) for name in names[:2]):
            continue
        others = [at for at in range(len(row.cells)) if row.cells[at] and at not in (name_at, *columns.values())]
        if name_at not in columns.values():
            others = [at for at in others if at > name_at]
        if sum(any(names_of(row.cells[at], name) for at in others) for name in names) >= 2:
            return CrosstableHeader({**columns, "name": name_at}, others, [row.cells[at] for at in others])
    return None
