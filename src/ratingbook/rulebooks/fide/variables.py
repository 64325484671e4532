"""What the FIDE steps work on, and the notes that they make for the working."""

from typing import NamedTuple

from ratingbook.rulebooks.fide.editions import Edition
from ratingbook.rulebooks.fide.past_ratings import Past, PlayerWithPast
from ratingbook.rulebooks.fide.tables import Tables
from ratingbook.rulebooks.interface import Column, Entrant, Event, Int8, Int64, Section, Table, noted, state

# Why a game is not rated at all, besides NO_LIST.
TOO_SHORT, FEW_MOVES, BOTH_UNRATED, UNRATED_IN_MATCH, MISMATCH, TOO_LATE = range(2, 8)
# What a game does for one of its players.
RATED, POOLED, OPPONENT_UNRATED, ALREADY_COUNTED = range(4)
# Where the rating used in an event comes from.
LISTED, FROM_STANDARD, ASSUMED, SINCE_RATED, UNRATED = range(5)
# Why K is what it is.
REACHED_2400, JUNIOR, NEWCOMER, USUAL, SPEED, OWN, OWN_JUNIOR = range(7)
# How an event stands with an unrated player.
COUNTED, FIRST_ZERO = range(2)


@state
class FidePlayer(PlayerWithPast):
    pooled: int = 0  # the latest of `Terms.pooled`
    last_month: int = 0  # of the last list with a rated game
    performance: int = 0  # in the last event against rated players
    own_k: int = 0
    own_k_stage: Int8 = 0  # where the career stood when the roster's K was first used
    has_performance: bool = False
    has_begun: bool = False  # an unrated player's first event is behind them
    dropped: bool = False
    # The list in hand. `played` has the games that change the rating or go toward a first one.
    rated: int = 0  # games that change the rating
    base: int = 0  # the rating used by a player who has none on this list
    at_40: int = 0  # score less expectation at each K, in hundredths
    at_20: int = 0
    at_10: int = 0
    at_own: int = 0


@state
class FideEntrant(Entrant):
    source: int = LISTED
    shown: float = 0.0  # the rating that opponents see; NaN if unrated
    own: float = 0.0  # the rating from which the player's own change is worked out
    peak: float = 0.0
    games: int = 0
    # Of the games that count:
    counted: int = 0
    counted_half_points: int = 0
    opponents: Int64 = 0  # the sum of their ratings
    surplus: int = 0  # score less expectation, in hundredths
    upgraded: int = -1  # the one game in which the 400-point rule helped, where it could only once


@state
class FideEvent(Event):
    """The games of one event that go on one monthly list and use one day's ratings."""

    permit: bool = False
    met_unrated: bool = False  # set by the rules: somebody met an unrated player
    edition: Int8 = 0
    basis: int = 0  # that day
    month: int = 0  # of the list


@state
class MonthlyList:
    month: int = 0
    edition: int = 0


@state
class Pooled:
    """An unrated player's games against rated ones on one monthly list, in a chain from the latest back."""

    earlier: int = 0
    month: int = 0
    games: int = 0
    half_points: int = 0
    opponents: Int64 = 0  # the sum of their ratings


@state
class Control:
    minutes: int = 0  # for 60 moves
    first_moves: int = 0  # of the first period


@state
class Adulthood:
    """Both are LONG_AGO if the birth date is not known."""

    birthday: int = 0  # the 18th
    next_new_year: int = 0


class Terms(NamedTuple):
    start: float  # NaN if the officer gave none
    tables: Tables
    editions: Table[Edition]
    first_due: int
    monthly_lists: Table[MonthlyList]  # by day, from `first_due` on
    day_of: Column[int]  # by game, like the next
    control_of: Column[int]
    controls: Table[Control]
    adulthood: Table[Adulthood]  # by player
    past: Past
    pooled: Table[Pooled]  # row 0 is none
    pooled_used: Column[int]  # one number


FideSection = Section[FidePlayer, FideEntrant, FideEvent, Terms]


@noted
class Opponent(NamedTuple):
    game_number: int
    effect: int
    rating: float
    difference: int
    expected: int  # hundredths


@noted
class EventPlayed(NamedTuple):
    """It follows the notes on its opponents."""

    rating: float
    source: int
    k: int
    why: int  # the reason for K, or how the event stands with an unrated player
    performance: int
    upgraded: int


@noted
class Change(NamedTuple):
    games: int
    most_k: int
    hundredths: int
    rounded: int


@noted
class Dropped(NamedTuple):
    rating: float
    floor: int


@noted
class FirstRating(NamedTuple):
    games: int
    half_points: int
    opponents: int
    edition: int
    percentage: int  # -1 if the rating was found from half points above 50%
    rating: int
