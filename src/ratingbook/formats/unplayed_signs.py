"""Signs, in columns that are not otherwise read, that a game with a result was never played."""

import re
from collections.abc import Callable, Iterable

import numpy as np

from ratingbook.formats import questions
from ratingbook.formats.coded_columns import CodedColumns
from ratingbook.formats.file_options import FileOptions
from ratingbook.formats.game_columns import MOVES, REMARK
from ratingbook.formats.headers import Header
from ratingbook.formats.outcome_words import says_yes
from ratingbook.model.arrays import Flags
from ratingbook.model.report import Table
from ratingbook.model.results import means_unplayed
from ratingbook.model.wording import count, quoted

MOVES_READ = 24  # characters, which hold more than one move and a result
_AT_MOST_ONE_MOVE = re.compile(r"[01](?:\.0)?|(?:1\.\s*)?[NSCP]?[a-h][34]\s*(?:1-0|0-1|1/2-1/2)?")


def tests(columns: Iterable[str]) -> dict[str, Callable[[str], bool]]:
    """Return the columns that may hold such a sign, each with the test of its cells."""
    kinds = {REMARK: _is_noted, MOVES: _is_too_short}
    return {name: test for name in columns for kind, test in kinds.items() if name.startswith(kind)}


def forfeits(table: Table, cells: CodedColumns, header: Header, options: FileOptions, is_played: Flags) -> Flags:
    """Ask about the games that have such a sign and would be rated. Return those that the answer makes forfeits."""
    signs = {name: cells.each(name, test) for name, test in tests(header.positions).items()}
    if not signs:
        return np.zeros_like(is_played)
    rows: Flags = is_played & np.any(list(signs.values()), axis=0) & ~cells.each("termination", means_unplayed)
    rows &= ~cells.each("rated", lambda text: text != "" and says_yes(text) is False)
    if not rows.any():
        return rows
    row = int(rows.argmax())
    name = next(name for name in signs if signs[name][row])
    message = (
        f"{quoted(cells.text(name)[row])} under {header.shown(header.positions[name])} suggests "
        f"that a player made no move ({count(int(rows.sum()), 'game')} in all)"
    )
    labels = {"forfeit": "Such games are forfeits, and are not rated", "played": "Such games were played"}
    answer = questions.answer(options, table.problems, questions.UNPLAYED, message, table.locate([row])[0], labels)
    return rows & (answer == "forfeit")


def _is_noted(remark: str) -> bool:
    return len(remark) > 1 and means_unplayed(remark[:200])


def _is_too_short(moves: str) -> bool:
    return _AT_MOST_ONE_MOVE.fullmatch(moves.strip()) is not None
