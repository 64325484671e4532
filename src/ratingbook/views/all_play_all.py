"""What only an all-play-all has: its two tie-breaks and its grid."""

from collections import defaultdict

import numpy as np
import polars as pl

from ratingbook.model.arrays import Floats, Ints
from ratingbook.model.points import Points
from ratingbook.model.record import NOBODY
from ratingbook.views.tally import Sides, Tally, worth

MARKS = ("0", "½", "1", "+", "-", "-", "*")  # by outcome
_OWN_SQUARE = "X"


def is_all_play_all(sides: Sides, scheduled: bool) -> bool:
    """It takes three players, every two of them paired, and no two of them paired twice more than another two.

    That allows for a cycle that is under way or was left early. An event that was `scheduled` as one stays one,
    though some of its games have been made void.
    """
    paired = _paired(sides)
    players = len(np.unique(sides.player[paired]))
    if not scheduled and len(paired) < players * (players - 1):
        return False
    pairs = sides.player[paired].astype(np.int64) * sides.players + sides.opponent[paired]
    meetings = np.unique(pairs, return_counts=True)[1]
    return players >= 3 and (scheduled or (len(meetings) == players * (players - 1) and int(np.ptp(meetings)) <= 1))


def tie_breaks(tally: Tally, sides: Sides, points: Points) -> tuple[Floats, Floats]:
    """Return each player's Sonneborn-Berger score, and their points against those who are level on that and on points.

    A forfeit counts as the game would have, and a bye adds nothing.
    """
    paired, numbers = _paired(sides), tally.number
    player, opponent = (numbers.searchsorted(each[paired]) for each in (sides.player, sides.opponent))
    outcome, total = sides.outcome[paired], tally.points
    berger = np.bincount(player, worth(Points())[outcome] * total[opponent], len(total)).round(3)
    is_level = (total[player] == total[opponent]) & (berger[player] == berger[opponent])
    between = np.bincount(player, worth(points)[outcome] * is_level, len(total)).round(2)
    return berger.astype(np.float64), between.astype(np.float64)


def grid(numbers: list[int], sides: Sides) -> pl.DataFrame:
    """Return a row and a column for each of these players. A square has the row's results, in the order of play."""
    squares: defaultdict[tuple[int, int], list[str]] = defaultdict(list)
    paired = _paired(sides)
    paired = paired[np.argsort(paired % len(sides.rows), kind="stable")]
    columns = (each[paired].tolist() for each in (sides.player, sides.opponent, sides.outcome))
    for player, opponent, outcome in zip(*columns, strict=True):
        squares[player, opponent].append(MARKS[outcome])
    return pl.DataFrame(
        {
            str(line): [_OWN_SQUARE if each == other else " ".join(squares.get((each, other), ())) for each in numbers]
            for line, other in enumerate(numbers, 1)
        }
    )


def _paired(sides: Sides) -> Ints:
    return np.flatnonzero((sides.player != NOBODY) & (sides.opponent != NOBODY))
