"""The games that a few players' ratings rest on: those of their events, of their opponents' earlier events, and so on.

Going back from the last game, that circle soon takes in everybody. Until it does, most events can be left unrated.
"""

import numpy as np

from ratingbook.engine.runners import Runner
from ratingbook.model.arrays import Flags, Ints
from ratingbook.rulebooks.season import Games
from ratingbook.rulebooks.storage import Column

_MOST_EVENTS = 5000  # each is rated by a call of its own, so past this it is quicker to rate everything


def needed_spans(games: Games, players: Flags, run: Runner) -> Ints:
    """Return the first and the stop of each run of games that these players' ratings need, in rating order.

    `players` is flagged further, with everyone whom they rest on.
    """
    spans = np.zeros(2 * _MOST_EVENTS + 2, dtype=np.int64)
    used = run(_look_back, games, players, spans)(0, len(games.event))
    return spans[:used].reshape(-1, 2)[::-1]


def _look_back(first: int, stop: int, games: Games, needed: Column[bool], spans: Column[int]) -> int:
    """Write the spans, the latest first, and return how many numbers that took. The last has all earlier games."""
    used = 0
    while stop > first and used < len(spans) - 2:
        start, is_needed = stop, False
        while start > first and games.event[start - 1] == games.event[stop - 1]:
            start -= 1
            is_needed = is_needed or needed[games.white[start]] or needed[games.black[start]]
        if is_needed:
            for game in range(start, stop):
                needed[games.white[game]] = needed[games.black[game]] = True
            spans[used], spans[used + 1] = start, stop
            used += 2
        stop = start
    spans[used], spans[used + 1] = first, stop
    return used + 2
