"""The figures that the DWZ's steps keep, and those that they note for the working."""

from typing import NamedTuple

from ratingbook.rulebooks.dwz.tables import Tables
from ratingbook.rulebooks.interface import Column, Entrant, Event, Int64, Player, Section, Table, noted, state

RATED, FIRST_GROUP, SECOND_GROUP, UNRATED = range(4)
"""An entrant's group. The two in the middle earn a first rating in the event."""
NO_RATING, UNRATED_IN_MATCH = 2, 3
"""Reasons for not rating a game."""
NO_BIRTH_YEAR = -1000
"""It is so long ago that the player counts as an adult."""
FEWEST_GAMES = 5
"""For a first rating, and for a performance."""
MOST_ROUNDS = 500
SPECIAL_ABOVE = 300
LOWEST = 1100


@state
class DwzPlayer(Player):
    index: int = 0
    birth_year: int = NO_BIRTH_YEAR
    first_held: int = 0  # in `Terms.held`, like the next
    last_held: int = 0
    held_games: int = 0
    held_half_points: int = 0


@state
class HeldGame:
    """A game that waits for a first rating. Each player's are a chain from the earliest on, and game 0 is none."""

    later: int = 0
    last_day: int = 0  # on which it still counts
    game_number: int = 0
    opponent: int = 0  # the rating that the opponent had then
    half_points: int = 0


@state
class DwzEvent(Event):
    year: int = 0
    two_years_on: int = 0


@state
class DwzEntrant(Entrant):
    group: int = RATED
    rating: int = 0  # R0; for a newcomer Rp, then Ri, then R1
    counts_as: int = 0  # for rated opponents: the rating, or the special rating
    games: int = 0  # those that count in the step in hand, like the next two
    score: int = 0  # in half points
    opponents: Int64 = 0  # the sum of their ratings
    step: int = 0


class Terms(NamedTuple):
    start: float
    junior_divisor: float
    adult_bonus: float
    brake: float
    highest_k: float
    first_lift: float
    tables: Tables
    held: Table[HeldGame]
    held_used: Column[int]  # one number


DwzSection = Section[DwzPlayer, DwzEntrant, DwzEvent, Terms]


@noted
class Opponent(NamedTuple):
    game_number: int
    rating: int
    expected: float
    group: int
    is_special: bool
    is_held: bool


@noted
class Expired(NamedTuple):
    games: int


@noted
class StartValue(NamedTuple):
    group: int
    games: int
    half_points: int
    mean: int
    rating: int


@noted
class ImaginaryDraw(NamedTuple):
    rating: int
    expected: float


@noted
class FirstRating(NamedTuple):
    rounds: int
    iterated: int
    rating: int


@noted
class Waiting(NamedTuple):
    """The held games of a player who is still unrated."""

    added: int
    games: int
    half_points: int


@noted
class Performance(NamedTuple):
    rating: int
    is_special: bool


@noted
class Factor(NamedTuple):
    old_index: int
    row: int
    k0: int
    brake: float
    bonus: float
    age: int


@noted
class Change(NamedTuple):
    rating: int
    half_points: int
    expected: float
    k: float
    rounded: int
