"""What players held before each change, as an event that started earlier still uses those figures."""

from typing import Annotated, NamedTuple

import numpy as np

from ratingbook.rulebooks.interface import Column, Player, Table, rule, state


@state
class PlayerWithPast(Player):
    past: int = 0  # the latest of `Past.entries`
    past_until: int = 0  # that entry's `until`, which saves looking it up


@state
class PastEntry:
    earlier: int = 0
    until: int = 0  # the day from which it no longer held
    rating: Annotated[float, np.float32] = 0.0  # it is a whole number, so nothing is lost
    games: int = 0
    peak: Annotated[float, np.float32] = 0.0


class Past(NamedTuple):
    """Each player's entries are a chain from the latest back. Entry 0 is none."""

    entries: Table[PastEntry]
    used: Column[int]  # one number


@rule
def remember(player: PlayerWithPast, until: int, past: Past) -> None:
    past.used[0] += 1
    entry = past.entries[past.used[0]]
    entry.earlier, entry.until = player.past, until
    entry.rating, entry.games, entry.peak = player.rating, player.games, player.peak
    player.past, player.past_until = past.used[0], until


@rule
def remember_slot(slot: int, players: Table[PlayerWithPast], until: int, past: Past) -> float:
    """Remember what the slot holds, and return its rating."""
    remember(players[slot], until, past)
    return players[slot].rating


@rule
def held_on(player: PlayerWithPast, day: int, past: Past) -> tuple[float, int, float]:
    """The rating, games and peak in force on the day."""
    rating, games, peak = player.rating, player.games, player.peak
    number = player.past if player.past_until > day else 0
    while number and past.entries[number].until > day:
        entry = past.entries[number]
        rating, games, peak, number = entry.rating, entry.games, entry.peak, entry.earlier
    return rating, games, peak
