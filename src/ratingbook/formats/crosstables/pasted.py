"""Text copied from a browser, which parts cells with tabs but starts a new line at each box inside a cell."""

import re
from collections import deque
from collections.abc import Iterable, Sequence
from typing import NamedTuple

from ratingbook.formats.crosstables import boards, columns, limits, vega
from ratingbook.formats.crosstables.columns import TextRow, key
from ratingbook.model.names import CHESS_TITLE

_FLAG_LABELS = ("", "fed", "flag")
_IS_TITLE = re.compile(CHESS_TITLE).fullmatch
_IS_SCORE = re.compile(r"(?:[10½=+-]|1/2|0[.,]5) ?F?|\.\.\.").fullmatch
_IS_OPPONENT = re.compile(r"(?i)[0-9]{1,5}|[a-z]{3}").fullmatch
_IS_PLAYER_DETAIL = re.compile(r"[0-9]{1,4}|-|[A-Z]{1,3}|flag").fullmatch


class Paste(NamedTuple):
    rows: list[TextRow]
    hides_forfeits: bool  # as a copy of Vega's cross table does


class _Games(NamedTuple):
    """The games in a row of Vega's cross table. The copy drops each empty cell that comes after one of them."""

    row: list[str]
    first_column: int
    games: list[tuple[str, str]]  # the score and the opponent


def mended(given: Iterable[TextRow]) -> Paste:
    """Return the rows, with each that the browser broke over several lines joined again."""
    lines = deque(given)
    rows: list[TextRow] = []
    tables: list[_Table] = []
    cells = 0
    while lines:
        row = lines.popleft()
        if tables and not row.cells[-1] and len(row.cells) <= len(tables[-1].labels):
            row = row._replace(cells=tables[-1].whole_row(row.cells, lines))
        elif not row.cells[0].isdigit() and (table := _table_under(row)):
            tables.append(table)
        rows.append(row)
        cells += len(row.cells)
        limits.check(row.place.source, cells=cells)
    for table in tables:
        table.place_games()
    return Paste(rows, any(table.by_number for table in tables))


def _table_under(row: TextRow) -> "_Table | None":
    if header := boards.header_of(row):
        return _Table(row.cells, header.names, ())
    name, rounds = columns.labelled(row).get("name"), columns.round_columns(row)
    return _Table(row.cells, [name], rounds) if name is not None and rounds else None


class _Table:
    def __init__(self, labels: Sequence[str], names: Sequence[int], rounds: Sequence[int]) -> None:
        self.labels, self.names, self.rounds = labels, names, rounds
        self.by_number: dict[str, _Games] = {}

    def whole_row(self, start: Sequence[str], lines: deque[TextRow]) -> list[str]:
        """Return the row whose first line ends in an empty cell, taking the rest of it from `lines`."""
        cells = list(start)
        while lines and not cells[-1] and len(cells) <= len(self.labels):
            column = len(cells) - 1
            if column in self.rounds and _has_game(lines):
                self._take_games(cells, lines)
            elif column in self.names and len(lines[0].cells) == 1:
                cells[column] = _player(lines)
            elif key(self.labels[column]) in _FLAG_LABELS and len(cells) + len(lines[0].cells) <= len(self.labels):
                # An empty cell after a flag leaves no trace, so the title's column is filled only by a title.
                while not self.labels[len(cells)] and len(cells) + len(lines[0].cells) < len(self.labels):
                    if _IS_TITLE(lines[0].cells[0]) and self.labels[len(cells) + 1]:
                        break
                    cells.append("")
            else:
                break
            if not lines or len(cells) + len(lines[0].cells) > len(self.labels):
                break
            cells += lines.popleft().cells
        return cells

    def _take_games(self, cells: list[str], lines: deque[TextRow]) -> None:
        """Take Vega's rounds, each a line with the score and a line with the opponent, and leave room for them."""
        found = _Games(cells, len(cells) - 1, [])
        while found.first_column + len(found.games) in self.rounds and _has_game(lines):
            found.games.append((lines.popleft().cells[0], lines.popleft().cells[0]))
        self.by_number[cells[0].partition(" ")[0]] = found
        cells += [""] * (self.rounds[-1] + 1 - len(cells))

    def place_games(self) -> None:
        """Put each game in the first round in which it is the next for both of its players."""
        waiting = {number: deque(found.games) for number, found in self.by_number.items()}

        def next_opponent(number: str, column: int) -> str:
            has_game = waiting.get(number) and self.by_number[number].first_column <= column
            return waiting[number][0][1] if has_game else ""

        for column in self.rounds:
            opponents = {number: next_opponent(number, column) for number in waiting}
            for number, opponent in opponents.items():
                # With no round to spare, a game that is not mirrored is placed too, so that it is reported.
                is_due = len(waiting[number]) > self.rounds[-1] - column
                if opponent and (is_due or not opponent.isdigit() or opponents.get(opponent) == number):
                    self.by_number[number].row[column] = vega.game_text(*waiting[number].popleft())


def _has_game(lines: deque[TextRow]) -> bool:
    if len(lines) < 2 or len(lines[0].cells) + len(lines[1].cells) > 2:
        return False
    return bool(_IS_SCORE(lines[0].cells[0]) and _IS_OPPONENT(lines[1].cells[0]))


def _player(lines: deque[TextRow]) -> str:
    """Take Vega's box for a player: the name, and then the number, title and rating, each on its own line."""
    name, numbers = lines.popleft().cells[0], []
    while lines and len(lines[0].cells) == 1 and _IS_PLAYER_DETAIL(lines[0].cells[0]):
        if (detail := lines.popleft().cells[0]).isdigit():
            numbers.append(detail)
    number, rating = [*numbers, "", ""][:2]
    return vega.player_text(number, name, rating).strip()
