"""How two statements of one game compare, detail by detail, and taking details from one into the other."""

from dataclasses import replace

from ratingbook.intake.duplicates import days_apart, rounds_fit, same_colours
from ratingbook.intake.known_games import GameRow
from ratingbook.model.dates import NO_DAY, Precision
from ratingbook.model.results import SIDES_SWAPPED, Result

_SIDES = ("white", "black", "white_player", "black_player", "coloured", "result")
_COLUMNS = {
    "players": _SIDES,
    "result": _SIDES,
    "colours": _SIDES,
    "date": ("day", "precision"),
    "time": ("time",),
    "round": ("round",),
    "time control": ("control",),
    "termination": ("termination",),
    "rated": ("rated", "rated_stated"),
    "event": ("heading", "about"),
}
OF_THE_PLAY = {"players", "result", "colours"}
_NUMBERED = {"time": "time", "time control": "control", "termination": "termination"}


def contradicted(row: GameRow, other: GameRow) -> set[str]:
    """Return the details that both give, and on which they disagree."""
    have_results, same_players = not (row.is_pending or other.is_pending), row.pair == other.pair
    found = {
        "players": not same_players,
        "result": have_results and same_players and row.score != other.score,
        "colours": same_players and row.is_pending == other.is_pending and not same_colours(row, other),
        "date": have_results and days_apart(row, other) > 0,
        "round": not rounds_fit(row, other),
        "rated": _says_rated(row) and _says_rated(other) and row.rated != other.rated,
        "event": bool(row.about.title and other.about.title) and row.about.title != other.about.title,
    }
    for detail, column in _NUMBERED.items():
        ours, theirs = getattr(row, column), getattr(other, column)
        found[detail] = bool(ours and theirs and ours != theirs)
    if not row.black and row.result == other.result == Result.WHITE_BY_FORFEIT:
        found["termination"] = False  # formats have several names for a bye that is worth a point
    return {detail for detail, differs in found.items() if differs}


def supplied(row: GameRow, other: GameRow) -> set[str]:
    """Return the details that the row gives and the other leaves blank, or gives less exactly."""
    is_fuller = row.precision < other.precision and (other.precision >= Precision.EVENT or not days_apart(row, other))
    found = {
        "result": other.is_pending and not row.is_pending,
        "colours": row.coloured and not other.coloured and row.score == other.score,
        # A pairing's date is only a plan.
        "date": row.day != NO_DAY and (other.is_pending or other.day == NO_DAY or (is_fuller and not row.is_pending))
        and (row.day, row.precision) != (other.day, other.precision),
        "round": bool(row.round and not other.round),
        "rated": not row.rated and not _says_rated(other),
    }  # fmt: skip
    for detail, column in _NUMBERED.items():
        found[detail] = bool(getattr(row, column) and not getattr(other, column))
    return {detail for detail, is_new in found.items() if is_new}


def _says_rated(row: GameRow) -> bool:
    return row.rated_stated or not row.rated


def with_details(game: GameRow, row: GameRow, details: set[str]) -> GameRow:
    """Return the game with these details as the row gives them."""
    if "result" in details and row.pair == game.pair and game.coloured and not row.coloured:
        # A result with no colours leaves the known ones.
        turned = row.white_player != game.white_player
        game = replace(game, result=SIDES_SWAPPED[row.result] if turned else row.result)
        details = details - OF_THE_PLAY
    return replace(game, **{column: getattr(row, column) for detail in details for column in _COLUMNS[detail]})
