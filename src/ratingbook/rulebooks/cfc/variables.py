"""The figures that the CFC's steps keep, and those that they note for the working."""

from typing import NamedTuple

from ratingbook.rulebooks.interface import NO_DAY, Column, Entrant, Event, Player, Section, noted, state

UNRATED, PROVISIONAL, ESTABLISHED = range(3)
"""An entrant's group."""
TOO_FAR_APART, NO_FIRST_GUESS = 2, 3
"""Reasons for not rating a game."""
ESTABLISHED_GAMES = 25
HALF_K_FROM = 2200
BONUS_GAMES = 4
WIDEST_GAP, MATCH_LIMIT = 400, 50
FLOOR, LOWEST = 800, 200
LAPSES_UNDER = 1400


@state
class CfcPlayer(Player):
    lapses: int = NO_DAY  # the day on which five idle years are up


@state
class CfcEvent(Event):
    five_years_on: int = 0


@state
class CfcEntrant(Entrant):
    group: int = UNRATED
    games: int = 0  # before the event
    counts_as: float = 0.0  # for opponents, in the step in hand
    new: float = 0.0  # the result of the player's latest step


class Terms(NamedTuple):
    start: float
    high_bonus: float
    jump_factor: float
    jump_threshold: float
    expected: Column[int]
    control_of: Column[int]  # by game
    k: Column[int]  # by time control, for a rating under 2200


CfcSection = Section[CfcPlayer, CfcEntrant, CfcEvent, Terms]


@noted
class Opponent(NamedTuple):
    game_number: int
    rating: float
    group: int
    expected: float  # 0 if the player is not established, like the next
    k: float


@noted
class FirstGuess(NamedTuple):
    rating: float
    is_start: bool
    performance: float


@noted
class Average(NamedTuple):
    earlier_games: int
    games: int
    mean_opponent: float
    performance: float
    exact: float
    rating: float


@noted
class Change(NamedTuple):
    rating: float
    after_crossing: float


@noted
class Bonus(NamedTuple):
    games: int
    ke: float
    old_high: float
    high: float
    jump: float


@noted
class Rounded(NamedTuple):
    exact: float
    rating: float


@noted
class MatchLimit(NamedTuple):
    rating: float
    allowed: float


@noted
class LiftedToFloor(NamedTuple):
    rating: float
    floor: float
