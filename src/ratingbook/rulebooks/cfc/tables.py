"""The Handbook's table of expected scores (414b), and the K of each time control (411 to 413)."""

from typing import NamedTuple

import numpy as np

from ratingbook.rulebooks.interface import Ints, read_time_control

# The least difference at which the higher-rated player expects .50, .51, ... 1.00
THRESHOLDS = (
    0, 4, 11, 18, 26, 33, 40, 47, 54, 62,
    69, 77, 84, 92, 99, 107, 114, 122, 130, 138,
    146, 154, 163, 171, 180, 189, 198, 207, 216, 226,
    236, 246, 257, 268, 279, 291, 303, 316, 329, 345,
    358, 375, 392, 412, 433, 457, 485, 518, 560, 620,
    735,
)  # fmt: skip
CERTAIN_FROM = THRESHOLDS[-1]


class Pace(NamedTuple):
    minutes: int  # the fewest that each player has for 60 moves
    lists: tuple[str, ...]
    k: int  # under 2200


PACES = (Pace(60, ("regular",), 32), Pace(15, ("quick",), 32), Pace(5, ("quick",), 16), Pace(0, (), 0))


def pace_of(control: str) -> Pace:
    """A game with no time control is Regular."""
    read = read_time_control(control) if control else None
    return next(pace for pace in PACES if read is None or read.minutes + read.increment + read.delay >= pace.minutes)


def expected_scores() -> Ints:
    """Return the expected score in hundredths, by difference + CERTAIN_FROM."""
    higher = 49 + np.searchsorted(THRESHOLDS, np.arange(CERTAIN_FROM + 1), side="right")
    scores: Ints = np.r_[100 - higher[:0:-1], higher]
    return scores
