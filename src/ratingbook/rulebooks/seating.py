"""The games of one event or period, laid out by player, as on a crosstable."""

from typing import NamedTuple

import numpy as np

from ratingbook.model.arrays import Ints, run_starts
from ratingbook.rulebooks.kernel import Column, Games, Held, read_ahead, rule


class Seats(NamedTuple):
    """Each player of one event has a seat, and each of a seat's games is an entry.

    Seat s has the entries from first[s] up to first[s + 1]. The columns fit the largest event, and are used again.
    """

    seat_of: Column  # by player; -1 between batches
    player: Column  # by seat
    first: Column  # by seat
    opponent: Column  # by entry: a seat
    score: Column  # by entry: half points
    game: Column  # by entry
    spare: Column  # for read_ahead

    @classmethod
    def room_for(cls, batch: Ints, players: int) -> "Seats":
        entries = 2 * int(np.diff(run_starts(batch), append=len(batch)).max(initial=0))
        seats = min(entries, players) + 2
        numbers = [np.zeros(size, dtype=np.int32) for size in (seats, seats, entries, entries, entries)]
        return cls._make([np.full(players, -1, dtype=np.int32), *numbers, np.zeros(1)])

    def by_seat(self, kind: type = np.float64) -> Column:
        return np.zeros(len(self.player), dtype=kind)


@rule
def seat_players(first: int, stop: int, games: Games, lists: Column, list_number: int, seats: Seats) -> int:
    """Seat the players of the games on this list, and return how many. `lists` has a game's lists as bits."""
    seat_of, ends, seated = seats.seat_of, seats.first, 0
    for game in range(first, stop):
        if lists[game] >> list_number & 1:
            for player in (games.white[game], games.black[game]):
                if seat_of[player] < 0:
                    seat_of[player], seats.player[seated], ends[seated] = seated, player, 0
                    seated += 1
                ends[seat_of[player]] += 1
    if seated == 0:
        return 0
    for seat in range(1, seated):
        ends[seat] += ends[seat - 1]
    ends[seated] = ends[seated - 1]
    # Filled from the back, which turns each seat's end into its start and keeps the games in order.
    for game in range(stop - 1, first - 1, -1):
        if lists[game] >> list_number & 1:
            white, black = seat_of[games.white[game]], seat_of[games.black[game]]
            ends[white] -= 1
            ends[black] -= 1
            ours, theirs = ends[white], ends[black]
            seats.opponent[ours], seats.score[ours], seats.game[ours] = black, games.score[game], game
            seats.opponent[theirs], seats.score[theirs], seats.game[theirs] = white, 2 - games.score[game], game
    for seat in range(seated):
        seat_of[seats.player[seat]] = -1
    return seated


@rule
def read_seated(seated: int, offset: int, seats: Seats, held: Held) -> None:
    """Bring what the seated players hold into the processor's cache. See `read_ahead`."""
    read_ahead(held.rating, offset, seats.player, 0, seated, seats.spare)
    read_ahead(held.ceiling, offset, seats.player, 0, seated, seats.spare)


@rule
def most_meetings(seat: int, seats: Seats, tally: Column) -> int:
    """The most games that the seat has against one opponent. `tally` is by seat, and is all zeros before and after."""
    most = 0
    for entry in range(seats.first[seat], seats.first[seat + 1]):
        tally[seats.opponent[entry]] += 1
        most = max(most, tally[seats.opponent[entry]])
    for entry in range(seats.first[seat], seats.first[seat + 1]):
        tally[seats.opponent[entry]] = 0
    return most
