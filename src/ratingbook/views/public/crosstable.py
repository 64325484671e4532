"""An event's standings with each player's results, laid out by round or, for an all-play-all, by opponent."""

from collections import defaultdict
from dataclasses import replace
from typing import NamedTuple

import numpy as np
import polars as pl

from ratingbook.engine.list_history import NO_STEP
from ratingbook.model import rounds
from ratingbook.model.record import NOBODY, whole
from ratingbook.views.all_play_all import MARKS
from ratingbook.views.games import games_table
from ratingbook.views.public.public_book import PublicBook
from ratingbook.views.standings import before_and_after
from ratingbook.views.tally import DRAW, HALF_BYE, OPEN, UNPLAYED_WIN, WIN

# Both go by the outcome, as the player sees it.
_LETTERS = "LDWXFF*"
_WORDS = (
    "lost to", "drew with", "beat", "won by forfeit against", "lost by forfeit to", "double forfeit with",
    "yet to finish against",
)  # fmt: skip
_FULL, _HALF, _UNPAIRED = ("B", "bye"), ("H", "half-point bye"), ("U", "not paired")
_BYES = {WIN: _FULL, UNPLAYED_WIN: _FULL, DRAW: _HALF, HALF_BYE: _HALF}
_COLOURS = ("", "white", "black")
Ratings = tuple[int | None, int | None]
"""Before and after."""
ResultCell = tuple[str, str, int, str]
"""A mark, its meaning in words, the opponent's number or NOBODY, and the player's colour if the report gave it."""


class CrosstableLine(NamedTuple):
    rank: int
    number: int
    points: float
    remaining: int
    sonneborn_berger: float | None
    performance: int | None
    ratings: list[Ratings]  # on each of the crosstable's lists
    cells: defaultdict[int, list[ResultCell]]  # by round, or by the opponent's line


class OpenGame(NamedTuple):
    round: str
    white: int  # by number in the record
    black: int


class Crosstable:
    """One event's crosstable. Lines are made a page at a time, as an event may have many thousands of players."""

    def __init__(self, book: PublicBook, event: int) -> None:
        self.event, self._book = event, book
        (self.standings,) = book.tables.standings(event).sections
        self._sides = sides = self.standings.sides
        self.control = book.record.controls[int(np.bincount(book.games["control"][sides.rows]).argmax())]
        """The time control of most of its games."""
        self._is_played = (sides.outcome <= WIN) & (sides.player != NOBODY) & (sides.opponent != NOBODY)
        self.played = int(self._is_played.sum()) // 2
        coloured = book.tables.coloured[sides.rows]
        self._colour = np.concatenate([coloured, 2 * coloured]) * self._is_played
        self.has_colours = bool(self._colour.any())
        self.order: list[int] = self.standings.columns["number"]
        """The players' numbers, in order of standing."""
        self.line_numbers = {player: line for line, player in enumerate(self.order, 1)}
        self.lists = [name for name in book.tables.rated.lists_taking(sides.rows) if self._is_rated_on(name)]
        """The lists on which a game of the event has been rated."""
        self.shown_lists = self.lists or [self.standings.list_name or book.rulebook.lists[0]]
        self._ratings = list(zip(*map(self._ratings_on, self.shown_lists), strict=True))

    def _is_rated_on(self, list_name: str) -> bool:
        games = self._book.tables.rated.history(list_name).games
        return any((games[side].to_numpy()[self._sides.rows] != NO_STEP).any() for side in ("white_step", "black_step"))

    def _ratings_on(self, list_name: str) -> list[Ratings]:
        columns, book = self.standings.columns, self._book
        if self.standings.list_name in (list_name, None):
            return list(zip(columns["before"], columns["after"], strict=True))
        numbers, start = np.sort(self.order), book.record.events["start"][self.event]
        ratings = before_and_after(self._sides, book.tables.rated.history(list_name), numbers, start)
        before, after = (map(whole, each[numbers.searchsorted(self.order)].tolist()) for each in ratings)
        return list(zip(before, after, strict=True))

    def lines(self, offset: int, size: int) -> list[CrosstableLine]:
        """Return `size` lines from `offset` on."""
        page, names = slice(offset, offset + size), CrosstableLine._fields[:-2]
        figures = zip(*(self.standings.columns[name][page] for name in names), self._ratings[page], strict=True)
        cells = self._cells(self.order[page])
        return [CrosstableLine._make((*line, theirs)) for line, theirs in zip(figures, cells, strict=True)]

    def _cells(self, players: list[int]) -> list[defaultdict[int, list[ResultCell]]]:
        """Return these players' results. Without round numbers, a player's games are in the order played."""
        sides, is_grid = self._sides, self.standings.is_all_play_all
        codes = self._book.games["round"][sides.rows]
        is_numbered = bool((codes != rounds.NO_ROUND).all())
        entries = np.arange(len(sides.player)).reshape(2, -1).T.ravel()  # game by game
        if len(players) < len(self.order):
            entries = entries[np.isin(sides.player[entries], players)]
        columns = (sides.player, sides.opponent, sides.outcome, np.tile(codes // rounds.PARTS, 2), self._colour)
        cells = {player: defaultdict[int, list[ResultCell]](list) for player in players}
        for player, opponent, outcome, number, colour in zip(
            *(each[entries].tolist() for each in columns), strict=True
        ):
            if player == NOBODY or (is_grid and opponent == NOBODY):
                continue
            if opponent == NOBODY:
                mark, words = _BYES.get(outcome, _UNPAIRED)
            else:
                mark, words = (MARKS if is_grid else _LETTERS)[outcome], _WORDS[outcome]
            theirs = cells[player]
            column = self.line_numbers[opponent] if is_grid else number if is_numbered else len(theirs) + 1
            theirs[column].append((mark, words, opponent, _COLOURS[colour]))
        return list(cells.values())

    def open_games(self) -> list[OpenGame]:
        """Return the pairings that have no result, in order of round."""
        if not self.standings.remaining:
            return []
        sides = self._sides
        found = np.flatnonzero(((sides.outcome == OPEN) & (sides.player != NOBODY))[: len(sides.rows)])
        columns = (self._book.games[name][sides.rows[found]].tolist() for name in ("round", "white", "black"))
        return [OpenGame(rounds.written(code), white, black) for code, white, black in zip(*columns, strict=True)]


def event_games(book: PublicBook, event: int) -> pl.DataFrame:
    """Return the event's games, in the form that `import` reads."""
    record = book.record
    theirs = replace(record, games=record.games[book.event_games[event]], aliases=record.aliases.clear())
    table = games_table(theirs).with_columns(event=pl.lit(book.event_rows[event][0]))
    return table.select(pl.col("date", "event", "round", "white", "black", "result").fill_null(""))
