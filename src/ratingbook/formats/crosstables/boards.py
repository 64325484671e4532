"""Reads pages of pairings and results, which have a row for each board under a caption that gives the round."""

import re
from collections.abc import Sequence
from typing import NamedTuple

from ratingbook.formats import layouts
from ratingbook.formats.crosstables.columns import TextRow, key
from ratingbook.formats.crosstables.notation import plain
from ratingbook.formats.crosstables.player_rows import player_name
from ratingbook.formats.crosstables.section import BLACK, WHITE, Cell, Entry, Kind, Section, read_rating, whole_number
from ratingbook.model.names import NOBODY_KEYS
from ratingbook.model.results import Result, read_result
from ratingbook.model.wording import quoted

HAS_BLACK = "■"  # after a name
_WHITE = ("white", "whiteplayer", "weiß", "weiss", "blancas", "blancs", "bianco", "brancas", "wit", "белые")
_BLACK = ("black", "blackplayer", "schwarz", "negras", "noirs", "nero", "pretas", "zwart", "черные")
_NAME = ("name", "nombre", "nome", "nom", "naam", "имя")
_RESULT = ("result", "res", "ergebnis", "resultado", "résultat", "risultato", "uitslag", "результат")
_NOBODY = (*NOBODY_KEYS, "", "nichtausgelost", "noemparejado", "nonapparié", "libre", "pleasewait")
_SIDES = {
    Result.BLACK_WINS: (Kind.PLAYED, 0, 2),
    Result.DRAW: (Kind.PLAYED, 1, 1),
    Result.WHITE_WINS: (Kind.PLAYED, 2, 0),
    Result.WHITE_BY_FORFEIT: (Kind.FORFEIT, 2, 0),
    Result.BLACK_BY_FORFEIT: (Kind.FORFEIT, 0, 2),
    Result.DOUBLE_FORFEIT: (Kind.FORFEIT, 0, 0),
    Result.PENDING: (Kind.PENDING, 0, 0),
}
_WITH_DETAILS = re.compile(r"(.*?) ?\( ?(unr\.?|[0-9][0-9./]*)(?: [^()]*)?\)")  # Name (2200 W 3.0)


class Boards(NamedTuple):
    """The positions of White's and Black's columns in a page of pairings."""

    names: Sequence[int]
    results: Sequence[int]
    ratings: Sequence[int]
    numbers: Sequence[int]
    teams: bool = False  # the columns are the two teams', and either may have White


def header_of(row: TextRow) -> Boards | None:
    keys = [key(cell) for cell in row.cells]

    def columns(*labels: str) -> list[int]:
        return [at for at, each in enumerate(keys) if each in labels]

    ratings, numbers = columns("rtg", "elo", "rating"), columns("no", "nr", "sno")
    if len(keys) > 6 and "-" in row.cells[3:-3] and keys[0] in ("bo", "br", "m") and re.search("[:-]", row.filled[-1]):
        last = max(at for at, cell in enumerate(row.cells) if cell)
        return Boards(
            [2, list(row.cells).index("-", 3) + 2], [last], ratings if len(ratings) == 2 else [], [], teams=True
        )
    names, results = columns(*_WHITE)[:1] + columns(*_BLACK)[:1] or columns(*_NAME), columns(*_RESULT)
    if len(names) != 2 or not (len(results) == 1 or (results == columns("res") and len(results) == 2)):
        return None
    if {"date", "round", "event"} & set(layouts.GAMES.positions(row.cells)):
        return None  # an ordinary table of games
    return Boards(names, results, ratings if len(ratings) == 2 else [], numbers if len(numbers) == 2 else [])


class BoardResults:
    """Gathers the boards of one section, round by round."""

    def __init__(self, section: Section) -> None:
        self.section = section
        self._entries: dict[tuple[str, int | None], Entry] = {(entry.name, None): entry for entry in section.entries}
        self._known: set[tuple[int, int, int]] = set()
        self._in_standings = {at for entry in section.entries for at, cell in entry.cells if cell.kind == Kind.PLAYED}
        self._has_standings = bool(section.entries)
        self._last_number = max((entry.number for entry in section.entries), default=0)

    def add(self, header: Boards, rows: Sequence[TextRow], round_number: int) -> None:
        """Add a round's boards to the section, unless the page has shown them already, as boards or in standings."""
        if self._has_standings and (not round_number or round_number in self._in_standings):
            return
        added = set()
        for row in rows:
            if self._has_standings and any(key(row.at(at)) in _NOBODY for at in header.names):
                continue
            texts = [plain(row.at(at)) for at in header.results]
            one_score = texts in (["1"], ["½"], ["0"])
            # Whatever the page's word for a bye, it has one score and no opponent's number.
            is_bye = one_score and bool(header.numbers) and not whole_number(row.at(header.numbers[1]))
            white, black = self._player(header, row, 0), None if is_bye else self._player(header, row, 1)
            if white and black:
                result = read_result(_joined(texts))
                if result is None or one_score:
                    self.section.unreadable(white, round_number, " ".join(texts), "1 - 0, ½ - ½ or + - -")
                    continue
                kind, *scores = _SIDES[result]
                colours = (BLACK, WHITE) if row.at(header.names[0]).endswith(HAS_BLACK) else (WHITE, BLACK)
                cells = [
                    (white, Cell(kind, scores[0], black.number, colours[0])),
                    (black, Cell(kind, scores[1], white.number, colours[1])),
                ]
            elif alone := white or black:
                cells = [
                    (
                        alone,
                        Cell(Kind.BYE, {"1": 2, "+": 2, "½": 1}.get("".join(texts)[: 1 if white else None][-1:], 0)),
                    )
                ]
            else:
                continue
            for entry, cell in cells:
                if (entry.number, round_number, cell.opponent) not in self._known:
                    if self._has_standings:  # they are older than this round
                        entry.cells = [each for each in entry.cells if each[0] != round_number]
                        entry.total = None
                    entry.cells.append((round_number, cell))
                    added.add((entry.number, round_number, cell.opponent))
        self._known |= added if round_number else set()

    def _player(self, header: Boards, row: TextRow, side: int) -> Entry | None:
        name = row.at(header.names[side]).removesuffix(HAS_BLACK).strip()
        rating = row.at(header.ratings[side]) if header.ratings else ""
        if detailed := _WITH_DETAILS.fullmatch(name[:300]):
            name, rating = detailed.groups()
        name = player_name(name)
        if key(name) in _NOBODY:
            return None
        who = (name, whole_number(row.at(header.numbers[side])) if header.numbers and not self._has_standings else None)
        if who not in self._entries:
            self._last_number += 1
            self._entries[who] = Entry(self._last_number, name, row.place, ratings=[read_rating(rating)])
            self.section.entries.append(self._entries[who])
            if self._has_standings:
                self.section.complain(
                    row.place, f"{quoted(name)} is paired, but is not in the standings; save the two apart"
                )
        return self._entries[who]


def _joined(texts: Sequence[str]) -> str:
    """Return one result from one cell or two. SwissSys writes forfeits as 1 X and 0 F."""
    sides = [re.sub(r"^(?:0 ?)?F$", "0F", re.sub(r"^(?:1 ?)?X$", "1F", text.upper())) for text in texts]
    return "-".join(sides) if any(sides) else ""
