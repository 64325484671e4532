"""Finds a section's games by matching each player's cell with the opponent's, and checks that the two agree."""

import re
from collections import defaultdict
from collections.abc import Sequence
from typing import NamedTuple

from ratingbook.formats.crosstables.section import BLACK, BYES, WHITE, Cell, Entry, Gap, Kind, Section
from ratingbook.model.problems import MOST_LISTED, Problem
from ratingbook.model.results import Result
from ratingbook.model.wording import count, some

_WORD = re.compile(r"\w")
_PLAYED = (Kind.PLAYED, Kind.UNRATED, Kind.ONE_SIDED)
_BY_SCORE = (Result.BLACK_WINS, Result.DRAW, Result.WHITE_WINS)
_IS_BLACK = {("", ""): False, (WHITE, BLACK): False, (BLACK, WHITE): True}
_BY_FORFEIT = {(2, 0): Result.WHITE_BY_FORFEIT, (0, 2): Result.BLACK_BY_FORFEIT}


class ShownGame(NamedTuple):
    round: int
    part: int  # of a double round, or else 0
    white: Entry
    black: Entry | None
    result: Result
    termination: str = ""
    rated: bool = True
    coloured: bool = True  # if not, White is only the player with the lower number


class Meetings:
    """A section's games. `gaps` are signs that games are missing, which the officer may accept."""

    def __init__(self, section: Section) -> None:
        self.section = section
        self.games: list[ShownGame] = []
        self.problems: list[Problem] = []
        self.gaps: list[Gap] = []
        self.entries: dict[int, Entry] = {}
        for entry in section.entries:
            if self.entries.setdefault(entry.number, entry) is not entry:
                self._complain(entry, f"{entry} has the same number as {self.entries[entry.number]}; mend one")
            if not _WORD.search(entry.name):
                self._complain(entry, f"no. {entry.number} has no name; add it")
        if not self.problems:
            self._pair()
        self.games.sort(key=lambda game: (game.round, game.part, game.black is None))

    def _complain(self, entry: Entry, message: str) -> None:
        self.problems.append(Problem(message, entry.place))

    def _pair(self) -> None:
        sides: defaultdict[tuple[int, int, int], list[Cell]] = defaultdict(list)
        for entry in self.section.entries:
            for round_number, cell in entry.cells:
                if cell.opponent:
                    sides[entry.number, cell.opponent, round_number].append(cell)
                else:
                    self._alone(entry, round_number, cell)
        strays: defaultdict[int, list[int]] = defaultdict(list)
        for (number, opponent, round_number), ours in sides.items():
            theirs = sides.get((opponent, number, round_number))
            if (theirs and opponent < number) or len(self.problems) > MOST_LISTED:
                continue
            entry, other = self.entries[number], self.entries.get(opponent)
            if other is None:
                strays[number].append(opponent)
            elif other is entry:
                self._complain(entry, f"{entry} is their own opponent{_when(round_number)}; mend the number")
            elif theirs is None and all(cell.kind in (Kind.FORFEIT, Kind.BYE) for cell in ours):
                for cell in ours:
                    self._alone(entry, round_number, cell)
            elif not (theirs and self._ordinary_game(entry, other, round_number, ours, theirs)):
                self._meeting(entry, other, round_number, ours, theirs or [])
        for number, opponents in strays.items():
            entry = self.entries[number]
            self._complain(
                entry,
                f"{entry} meets no. {some(opponents)}, not among the table's {count(len(self.entries), 'player')}; "
                f"mend the number or, if the list is cut short, {self.section.if_cut_short}",
            )

    def _alone(self, entry: Entry, round_number: int, cell: Cell) -> None:
        """Record a cell with no opponent as a bye or a forfeit, whatever its letter says."""
        if cell.score or cell.kind == Kind.FORFEIT:
            result = Result.WHITE_BY_FORFEIT if cell.score == 2 else Result.DOUBLE_FORFEIT
            cause = "forfeit" if cell.kind == Kind.FORFEIT and cell.score != 1 else BYES[cell.score]
            cause = cell.kind.value if cell.kind == Kind.PAIRING_BYE else cause
            self.games.append(ShownGame(round_number, 0, entry, None, result, cause))

    def _ordinary_game(
        self, entry: Entry, other: Entry, round_number: int, ours: list[Cell], theirs: list[Cell]
    ) -> bool:
        """Record the meeting if it is one played game on which both sides agree, as most are. Return whether it was."""
        (kind, score, _, colour), (their_kind, their_score, _, their_colour) = ours[0], theirs[0]
        entry_is_black = _IS_BLACK.get((colour, their_colour))
        if score + their_score != 2 or len(ours) + len(theirs) != 2 or entry_is_black is None:
            return False
        if kind is not their_kind or kind is not _PLAYED[0]:
            return False
        if entry_is_black:
            entry, other, score = other, entry, their_score
        self.games.append(ShownGame(round_number, 0, entry, other, _BY_SCORE[score], "", True, colour != ""))
        return True

    def _meeting(self, entry: Entry, other: Entry, round_number: int, ours: list[Cell], theirs: list[Cell]) -> None:
        if Kind.ONE_SIDED in [cell.kind for cell in ours + theirs]:
            message = f"{entry} and {other} have results{_when(round_number)} that do not add up to one game"
            self.gaps.append(Gap(f"{message}, which cannot be rated", entry.place))
            return
        # Some formats give the two games of a double round best first, and not in the order of play.
        for order in (theirs, theirs[::-1]):
            if len(order) == len(ours) and all(map(_agree, ours, order)):
                break
        else:
            shown = theirs or [cell for at, cell in other.cells if at == round_number and round_number]
            self._complain(
                entry,
                f"the two sides disagree{_when(round_number)}: {entry} has {_said(ours)}, but {other} "
                f"({other.place.unit} {other.place.line}) has {_said(shown)}; mend the one that is wrong",
            )
            return
        first, reply = ours[0], theirs[0]
        if len(ours) == 1 and first.kind in _PLAYED and first.colour and first.colour == reply.colour:
            self._complain(entry, f"{entry} and {other} have the same colour{_when(round_number)}; mend one")
        is_black = first.colour == BLACK or (not first.colour and reply.colour == WHITE)
        for part, (cell, answer) in enumerate(zip(ours, order, strict=True), 1):
            if not self.section.whole:  # pairings give each game its own colours
                is_black = cell.colour == BLACK
            white, black, cells = (other, entry, (answer, cell)) if is_black else (entry, other, (cell, answer))
            rated = Kind.UNRATED not in (cell.kind, answer.kind)
            game = ShownGame(round_number, part * (len(ours) > 1), white, black, _result(*cells))
            self.games.append(game._replace(rated=rated, coloured=bool(first.colour or reply.colour)))
            is_black = not is_black


def _agree(ours: Cell, theirs: Cell) -> bool:
    if ours.kind in _PLAYED or theirs.kind in _PLAYED:
        return ours.kind in _PLAYED and theirs.kind in _PLAYED and ours.score + theirs.score == 2
    return ours.score + theirs.score <= 2


def _result(white: Cell, black: Cell) -> Result:
    if white.kind in _PLAYED:
        return Result(white.score)
    if white.kind == black.kind == Kind.PENDING:
        return Result.PENDING
    return _BY_FORFEIT.get((white.score, black.score), Result.DOUBLE_FORFEIT)


def _when(round_number: int) -> str:
    return f" in round {round_number}" if round_number else ""


def _said(cells: Sequence[Cell]) -> str:
    def words(cell: Cell) -> str:
        outcome = ("a loss", "a draw", "a win")[cell.score] + " by forfeit" * (cell.kind == Kind.FORFEIT)
        if not cell.opponent:
            return "no game"
        return f"{'no result' if cell.kind == Kind.PENDING else outcome} against no. {cell.opponent}"

    return some([words(cell) for cell in cells], 4, " and ") or "nothing"
