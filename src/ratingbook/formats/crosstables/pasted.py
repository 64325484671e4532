"""Text copied from a browser, which parts cells with tabs but starts a new line at each box inside a cell."""

import re
from collections import deque
from collections.abc import Iterable, Iterator, Sequence

from ratingbook.formats.crosstables import boards, columns, vega
from ratingbook.formats.crosstables.columns import TextRow, key
from ratingbook.model.names import CHESS_TITLE

_FLAG_LABELS = ("", "fed", "flag")
_IS_TITLE = re.compile(CHESS_TITLE).fullmatch
_IS_SCORE = re.compile(r"(?:[10½=+-]|1/2|0[.,]5) ?F?|\.\.\.").fullmatch
_IS_OPPONENT = re.compile(r"(?i)[0-9]{1,5}|[a-z]{3}").fullmatch
_IS_PLAYER_DETAIL = re.compile(r"[0-9]{1,4}|-|[A-Z]{1,3}").fullmatch


def mended(given: Iterable[TextRow]) -> Iterator[TextRow]:
    """Yield the rows, with each that the browser broke over several lines joined again."""
    lines = deque(given)
    table: _Table | None = None
    while lines:
        row = lines.popleft()
        if table and not row.cells[-1] and len(row.cells) <= len(table.labels):
            row = row._replace(cells=table.whole_row(row.cells, lines))
        elif not row.cells[0].isdigit():
            table = _table_under(row) or table
        yield row


def _table_under(row: TextRow) -> "_Table | None":
    if header := boards.header_of(row):
        return _Table(row.cells, header.names, ())
    name, rounds = columns.labelled(row).get("name"), columns.round_columns(row)
    return _Table(row.cells, [name], rounds) if name is not None and rounds else None


class _Table:
    def __init__(self, labels: Sequence[str], names: Sequence[int], rounds: Sequence[int]) -> None:
        self.labels, self.names, self.rounds = labels, names, rounds

    def whole_row(self, start: Sequence[str], lines: deque[TextRow]) -> list[str]:
        """Return the row whose first line ends in an empty cell, taking the rest of it from `lines`."""
        cells = list(start)
        while lines and not cells[-1] and len(cells) <= len(self.labels):
            column = len(cells) - 1
            if column in self.rounds and _has_game(lines):
                cells[column:] = self._games(column, lines)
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

    def _games(self, column: int, lines: deque[TextRow]) -> list[str]:
        """Take Vega's rounds from this column on. Each is a line with the score and a line with the opponent."""
        found: list[str] = []
        while column + len(found) in self.rounds and _has_game(lines):
            found.append(vega.game_text(lines.popleft().cells[0], lines.popleft().cells[0]))
        return found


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
