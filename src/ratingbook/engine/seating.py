"""Lays the games of one event out by player, as on a crosstable."""

import math
from typing import Any, NamedTuple

import numpy as np

from ratingbook.engine.runners import Scratch, clear, prefetch
from ratingbook.rulebooks.arithmetic import rule
from ratingbook.rulebooks.pool import Pool
from ratingbook.rulebooks.procedures import Entrant, Event, Player, Result
from ratingbook.rulebooks.storage import Column, Table, state


@state
class Seats:
    """The rows that one list of the event in hand takes up."""

    list_number: int = 0
    first_entrant: int = 0
    stop_entrant: int = 0
    stop_result: int = 0


class Room(NamedTuple):
    """The games, and tables that fit the largest event and are used again for each."""

    white: Column[int]
    black: Column[int]
    score: Column[int]
    lists: Column[int]  # by game, a bit a list
    seat_of: Column[int]  # by player; -1 between events
    entrants: Any  # a Scratch, like the next; a loop slices them
    results: Any
    seats: Table[Seats]

    @classmethod
    def to_fit(cls, pool: Pool, entrant: type[Entrant]) -> "Room":
        games, lists, list_count = pool.season.games, pool.lists_by_game, len(pool.rulebook.lists)
        shared = lists[lists & lists - 1 != 0]
        most_lists = max(map(int.bit_count, np.flatnonzero(np.bincount(shared)).tolist()), default=1)
        results = 2 * most_lists * int((pool.events.stop_game - pool.events.first_game).max(initial=0))
        return cls(
            games.white,
            games.black,
            games.score,
            lists,
            seat_of=np.full(pool.players, -1, dtype=np.int32),
            entrants=Scratch(entrant, min(results, pool.players * list_count)),
            results=Scratch(Result, results),
            seats=Scratch(Seats, list_count),
        )


@rule
def seat_event(event: Event, room: Room, players: Table[Player]) -> int:
    """Seat the players on each list that takes some of the games. Return the number of rows used in `room.seats`."""
    lists = used = list_number = entrants = results = 0
    for game in range(event.first_game, event.stop_game):
        lists |= room.lists[game]
    while lists >> list_number:
        if lists >> list_number & 1:
            seats = room.seats[used]
            seats.list_number, seats.first_entrant, seats.stop_result = list_number, entrants, results
            _seat_list(event, seats, room, players)
            used, entrants, results = used + 1, seats.stop_entrant, seats.stop_result
        list_number += 1
    return used


@rule
def _seat_list(event: Event, seats: Seats, room: Room, players: Table[Player]) -> None:
    whites, blacks, scores, lists, seat_of, entrants, results, _ = room
    first = stop = seats.first_entrant
    bit, offset = 1 << seats.list_number, seats.list_number * len(seat_of)
    for game in range(event.first_game, event.stop_game):
        if lists[game] & bit:
            for number in (whites[game], blacks[game]):
                seat = seat_of[number]
                if seat < 0:
                    seat_of[number] = seat = stop
                    stop += 1
                    prefetch(players, offset + number)
                    clear(entrants, seat)
                    entrant = entrants[seat]
                    entrant.player_number, entrant.slot, entrant.game_number = number, offset + number, game
                entrants[seat].played += 1
    seats.stop_entrant = stop
    for entrant in entrants[first:stop]:
        entrant.first_result = entrant.stop_result = seats.stop_result
        seats.stop_result += entrant.played
    for game in range(event.first_game, event.stop_game):
        if lists[game] & bit:
            white_seat, black_seat, score = seat_of[whites[game]], seat_of[blacks[game]], scores[game]
            white, black = entrants[white_seat], entrants[black_seat]
            ours, theirs = results[white.stop_result], results[black.stop_result]
            ours.opponent, ours.half_points, ours.is_white = black_seat - first, score, True
            theirs.opponent, theirs.half_points, theirs.is_white = white_seat - first, 2 - score, False
            ours.game_number = theirs.game_number = game
            white.stop_result += 1
            black.stop_result += 1
            white.half_points += score
            black.half_points += 2 - score
    for entrant in entrants[first:stop]:
        seat_of[entrant.player_number], player = -1, players[entrant.slot]
        entrant.before, entrant.private_before = player.rating, player.private
        entrant.already_counted = event.due <= player.frozen and not math.isnan(player.rating)
