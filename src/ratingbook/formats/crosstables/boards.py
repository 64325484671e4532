"""The header of a table that has a row for each board: which columns hold the players and the result."""

import re
from collections.abc import Sequence
from typing import NamedTuple

from ratingbook.formats import layouts
from ratingbook.formats.crosstables.columns import TextRow, key, meaning_of

HAS_BLACK = "■"  # after a name
_WHITE = ("white", "whiteplayer", "weiß", "weiss", "blancas", "blancs", "bianco", "brancas", "wit", "белые")
_BLACK = ("black", "blackplayer", "schwarz", "negras", "noirs", "nero", "pretas", "zwart", "черные", "чёрные")
_RESULT = (
    "result", "res", "rés", "ergebnis", "ergeb", "erg", "resultat", "resultado", "résultat", "risultato", "ris",
    "uitslag", "результат", "рез",
)  # fmt: skip
_NUMBER = ("no", "nr", "sno", "tnr", "idw", "idb", "nw", "nb")
_PROGRAMS_BOARD = ("bo", "ech", "стол")
_PLAYERS = ("white", "black", "home_player", "away_player", "winner", "loser")
_OUTCOMES = ("result", "white_score", "winner")
_SAID_BY_PAIRINGS = {"white", "black", "result", "white_rating", "black_rating", "board"}
_IS_RESULT = re.compile(r"(?:[10½XF+–-]|1/2) ?[-–:] ?(?:[10½XF+–-]|1/2)").fullmatch
_IS_NAME = re.compile(r"[^\W\d½]{2}").search


class Boards(NamedTuple):
    """The positions of White's and Black's columns."""

    names: Sequence[int]
    results: Sequence[int]
    ratings: Sequence[int] = ()
    numbers: Sequence[int] = ()
    teams: bool = False  # the columns are the two teams', and either may have White
    lists_games: bool = False  # the table can be read as an ordinary table of games
    says_more: bool = False  # and has columns that pairings lack, such as each game's date


def header_of(row: TextRow) -> Boards | None:
    if len(row.cells) < 2:
        return None
    keys = [key(cell) for cell in row.cells]
    is_match = len(keys) > 6 and keys[0] in ("bo", "br", "m") and "-" in row.cells[3:-3]
    if not is_match and any(map(str.isdigit, keys)):
        return None

    def columns(*labels: str) -> list[int]:
        return [at for at, each in enumerate(keys) if each in labels]

    meanings = [meaning_of(cell) or "" for cell in row.cells]
    ratings = _pair([at for at, meaning in enumerate(meanings) if meaning.endswith("rating")])
    if is_match and re.search("[:-]", row.filled[-1]):
        last = max(at for at, cell in enumerate(row.cells) if cell)
        return Boards([2, list(row.cells).index("-", 3) + 2], [last], ratings, teams=True)
    ours = layouts.GAMES.positions(row.cells)
    lists_games = not layouts.GAMES.lacks(ours)
    names = columns(*_WHITE)[:1] + columns(*_BLACK)[:1] or [at for at, each in enumerate(meanings) if each == "name"]
    results = columns(*_RESULT) or _pair(columns("score"))
    if len(results) == 3 and results[2] - results[0] == 2:  # Swiss-Chess has a column for the dash
        del results[1]
    if len(names) == 2 and (len(results) == 1 or (len(results) == 2 and keys[results[0]] == keys[results[1]])):
        says_more = lists_games and not set(ours) <= _SAID_BY_PAIRINGS
        numbers = _pair(columns(*_NUMBER))
        is_a_programs = bool(ratings or numbers or len(results) == 2 or keys[0] in _PROGRAMS_BOARD)
        return Boards(
            names, results, ratings, numbers, False, says_more or (lists_games and not is_a_programs), says_more
        )
    if not lists_games:
        return None
    if {"white", "black", "result"} <= set(ours) <= _SAID_BY_PAIRINGS:
        return Boards([ours["white"], ours["black"]], [ours["result"]], ratings, lists_games=True)
    players, outcome = ([ours[name] for name in group if name in ours] for group in (_PLAYERS, _OUTCOMES))
    return Boards(players[:2], outcome, lists_games=True, says_more=True)


def header_implied_by(row: TextRow) -> Boards | None:
    """Return the columns of a row that has only two names, a result and perhaps numbers. White is named first."""
    results = [at for at, cell in enumerate(row.cells) if _IS_RESULT(cell)]
    names = [at for at, cell in enumerate(row.cells) if _IS_NAME(cell)] if len(results) == 1 else []
    return Boards(names, results) if len(names) == 2 else None


def _pair(columns: list[int]) -> list[int]:
    return columns if len(columns) == 2 else []
