"""An event's players in order of standing, each with their results and their ratings before and after."""

from collections import defaultdict
from dataclasses import dataclass, field, replace
from typing import NamedTuple

import numpy as np
import polars as pl

from ratingbook.model import rounds
from ratingbook.model.record import NOBODY, whole
from ratingbook.model.results import HALF_POINT_BYE, SIDES_SWAPPED, Result
from ratingbook.rulebooks.kernel import SLOT, A, B
from ratingbook.views.games import games_table
from ratingbook.views.public.public_book import PublicBook

# By the result as the player sees it: the letter, the words and the half points.
_SEEN = (
    ("L", "lost to", 0),
    ("D", "drew with", 1),
    ("W", "beat", 2),
    ("X", "won by forfeit against", 2),
    ("F", "lost by forfeit to", 0),
    ("F", "double forfeit with", 0),
    ("*", "yet to finish against", 0),
)
_BYES = (("U", "not paired"), ("H", "half-point bye"), ("B", "bye"))  # by half points
_COLOURS = ("", "white", "black")
_HALF_POINTS = np.array([half_points for *_, half_points in _SEEN])
_SWAPPED = np.array(SIDES_SWAPPED)


class ResultCell(NamedTuple):
    letter: str
    words: str
    opponent: int  # the player's number, or NOBODY
    colour: str  # "white" or "black"; blank if no game was played, or its report showed no colours


@dataclass
class CrosstableLine:
    number: int
    half_points: int = 0
    cells: defaultdict[int, list[ResultCell]] = field(default_factory=lambda: defaultdict(list))  # by round
    ratings: dict[int, tuple[int | None, int | None]] = field(default_factory=dict)  # before and after, by list


class Crosstable:
    """One event's crosstable. Lines are made a page at a time, as an event may have many thousands of players."""

    def __init__(self, book: PublicBook, event: int) -> None:
        self.event, rows = event, book.event_games[event]
        rows = rows[np.lexsort((book.games["round"][rows], book.games["day"][rows]))]
        white, black, result, codes = (book.games[name][rows] for name in ("white", "black", "result", "round"))
        self.control = book.record.controls[int(np.bincount(book.games["control"][rows]).argmax())]
        """The time control of most of its games."""
        self.played = int((result <= Result.WHITE_WINS.value).sum())
        self._numbered = bool((codes != rounds.NO_ROUND).all())
        # One entry for each side of each game.
        self._player, self._opponent = np.column_stack((white, black)).ravel(), np.column_stack((black, white)).ravel()
        self._seen = np.column_stack((result, _SWAPPED[result])).ravel()
        snapshot = book._snapshot
        coloured = snapshot.state["games"]["coloured"].gather(snapshot.game_ids[rows] - 1).to_numpy()
        coloured = coloured & (result <= Result.WHITE_WINS.value) & (white != NOBODY) & (black != NOBODY)
        self._colour = np.outer(coloured, (1, 2)).ravel()
        self.has_colours = bool(coloured.any())
        causes = np.array([each == HALF_POINT_BYE for each in book.record.terminations])
        is_half = causes[book.games["termination"][rows]]
        self._seen[np.repeat(is_half, 2) & (self._opponent == NOBODY)] = Result.DRAW
        self._round = np.repeat(codes // rounds.PARTS, 2)
        seated = self._player != NOBODY
        players, seat = np.unique(self._player[seated], return_inverse=True)
        score = np.bincount(seat, _HALF_POINTS[self._seen[seated]], len(players))

        steps = book.replay.notes[book.step_notes[book.event_steps[event]]]
        on_list, rated = np.divmod(steps[:, SLOT].astype(np.int64), len(book.names))
        self._steps = np.column_stack((rated, on_list, steps[:, A], steps[:, B]))
        self.lists: list[int] = np.unique(on_list).tolist()
        """The numbers of the lists on which the event was rated."""
        # Steps come by list and then by date, so a player's first has the rating that they brought.
        stepped, first = np.unique(rated, return_index=True)
        brought = dict(zip(stepped.tolist(), np.nan_to_num(np.floor(steps[first, A] + 0.5)).tolist(), strict=True))
        standings = [
            (-half_points, -brought.get(player, 0), book.names[player], player)
            for player, half_points in zip(players.tolist(), score.tolist(), strict=True)
        ]
        self.order = [player for *_, player in sorted(standings)]
        """The players' numbers, in order of score, then rating, then name."""
        self.places = {player: place for place, player in enumerate(self.order, 1)}

    def lines(self, offset: int, size: int) -> list[CrosstableLine]:
        """Return `size` lines from `offset` on. Without round numbers, a player's games are in the order played."""
        lines = {player: CrosstableLine(player) for player in self.order[offset : offset + size]}
        whole_event = len(lines) == len(self.order)
        entries = self._player != NOBODY if whole_event else np.isin(self._player, list(lines))
        columns = (self._player, self._opponent, self._seen, self._round, self._colour)
        for player, opponent, seen, round_number, colour in zip(
            *(each[entries].tolist() for each in columns), strict=True
        ):
            line, (letter, words, half_points) = lines[player], _SEEN[seen]
            if opponent == NOBODY:
                letter, words = _BYES[half_points]
            line.half_points += half_points
            line.cells[round_number if self._numbered else len(line.cells) + 1].append(
                ResultCell(letter, words, opponent, _COLOURS[colour])
            )
        steps = self._steps if whole_event else self._steps[np.isin(self._steps[:, 0], list(lines))]
        for player, on_list, before, after in steps.tolist():
            if player in lines:
                ratings = lines[player].ratings
                ratings[int(on_list)] = (ratings[on_list][0] if on_list in ratings else whole(before), whole(after))
        return list(lines.values())


def event_games(book: PublicBook, event: int) -> pl.DataFrame:
    """Return the event's games, in the form that `import` reads."""
    record = book.record
    theirs = replace(record, games=record.games[book.event_games[event]], aliases=record.aliases.clear())
    table = games_table(theirs).with_columns(event=pl.lit(book.event_rows[event][0]))
    return table.select(pl.col("date", "event", "round", "white", "black", "result").fill_null(""))
